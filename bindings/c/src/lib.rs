//! Rado for C: JSON in and JSON out. The doc comments here become those of `include/rado.h`.

#![allow(clippy::missing_safety_doc, reason = "the top of the header has the rules for all functions")]

use std::ffi::{CStr, CString, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::ptr::null_mut;
use std::slice;
use std::time::Duration;

use rado::query::{QueryError, Session};
use rado::{Budget, Disk, Files, Folder, Logic, Memory, Shipped, ShippedLogic};

type Result<T> = std::result::Result<T, QueryError>;

/// A loaded logic. Any number of threads can query it at once.
pub struct RadoLogic(Session);

/// A switch that stops queries. Once thrown, it stays so.
pub struct RadoCancel(Budget);

/// A file held in memory.
#[repr(C)]
pub struct RadoFile {
    /// What `paths` and `include` call it.
    pub path: *const c_char,
    /// Its bytes, which need no NUL at the end.
    pub contents: *const c_char,
    /// How many bytes it has.
    pub length: usize,
}

/// The library's version. Do not free it.
#[unsafe(no_mangle)]
pub extern "C" fn rado_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// The shipped logics, as a JSON array of `{name, about}`. Free it with `rado_string_free`.
#[unsafe(no_mangle)]
pub extern "C" fn rado_shipped() -> *mut c_char {
    reply(|| Ok(serde_json::json!(ShippedLogic::all()).to_string()))
}

/// Loads `count` files, or shipped logics by name, in order. Free the result with `rado_logic_free`.
///
/// On failure it returns NULL. Unless `error` is NULL, `*error` is set to NULL on success, and otherwise to a
/// JSON reply with `error` and any `diagnostics`, to be freed with `rado_string_free`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rado_load(
    paths: *const *const c_char,
    count: usize,
    error: *mut *mut c_char,
) -> *mut RadoLogic {
    unsafe { load(|| Ok(Disk), paths, count, error) }
}

/// Like `rado_load`, for logics from strangers: paths are relative to `folder`, and nothing outside it is read.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rado_load_within(
    folder: *const c_char,
    paths: *const *const c_char,
    count: usize,
    error: *mut *mut c_char,
) -> *mut RadoLogic {
    let files = || {
        let folder = unsafe { text(folder, "the folder") }?;
        Folder::new(folder).map_err(|error| QueryError::Invalid(format!("cannot read `{folder}`: {error}")))
    };
    unsafe { load(files, paths, count, error) }
}

/// Like `rado_load`, with these `file_count` files in place of the disk.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rado_load_files(
    files: *const RadoFile,
    file_count: usize,
    paths: *const *const c_char,
    count: usize,
    error: *mut *mut c_char,
) -> *mut RadoLogic {
    let add = |memory: Memory, file: &RadoFile| unsafe {
        let contents = array(file.contents.cast::<u8>(), file.length, "a file's contents")?;
        Ok(memory.with(text(file.path, "a file's path")?, contents))
    };
    unsafe {
        load(
            || array(files, file_count, "the files")?.iter().try_fold(Memory::new(), add),
            paths,
            count,
            error,
        )
    }
}

/// Frees a logic, which no query may still be using. NULL is ignored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rado_logic_free(logic: *mut RadoLogic) {
    if !logic.is_null() {
        // There is nobody to tell of a failure.
        let _ = guarded(|| {
            drop(unsafe { Box::from_raw(logic) });
            Ok(())
        });
    }
}

/// Answers a JSON request as `rado query` does. `cancel` may be NULL.
///
/// The reply is never NULL, and has `error` or `unknown` if there is no answer. Free it with `rado_string_free`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rado_query(
    logic: *const RadoLogic,
    request: *const c_char,
    cancel: *const RadoCancel,
) -> *mut c_char {
    reply(|| {
        let RadoLogic(session) = unsafe { logic.as_ref() }.ok_or_else(|| null("the logic"))?;
        let budget = unsafe { cancel.as_ref() }.map(|cancel| cancel.0.clone()).unwrap_or_default();
        Ok(session.ask_json_within(unsafe { text(request, "the request") }?, &budget))
    })
}

/// Frees a string that this library returned. NULL is ignored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rado_string_free(string: *mut c_char) {
    if !string.is_null() {
        drop(unsafe { CString::from_raw(string) });
    }
}

/// A switch that has not been thrown. Free it with `rado_cancel_free`.
#[unsafe(no_mangle)]
pub extern "C" fn rado_cancel_new() -> *mut RadoCancel {
    Box::into_raw(Box::new(RadoCancel(Budget::default())))
}

/// Stops the queries that were or will be given this switch, as if their budget had run out. Any thread or signal
/// handler can call it. NULL is ignored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rado_cancel(cancel: *const RadoCancel) {
    if let Some(RadoCancel(budget)) = unsafe { cancel.as_ref() } {
        budget.cancel();
    }
}

/// Frees a switch, which no call may still be using. NULL is ignored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rado_cancel_free(cancel: *mut RadoCancel) {
    if !cancel.is_null() {
        drop(unsafe { Box::from_raw(cancel) });
    }
}

/// Runs `job` with enough stack, and turns a panic into an error.
fn guarded<T>(job: impl FnOnce() -> Result<T>) -> Result<T> {
    let roomy = || stacker::maybe_grow(rado::STACK_BYTES / 2, rado::STACK_BYTES, job);
    catch_unwind(AssertUnwindSafe(roomy)).unwrap_or_else(|panic| {
        let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
        Err(QueryError::Invalid(format!("a fault in Rado: {}", message.unwrap_or("it panicked"))))
    })
}

fn reply(job: impl FnOnce() -> Result<String>) -> *mut c_char {
    let json = guarded(job).unwrap_or_else(|error| error.to_json(Duration::ZERO));
    CString::new(json).expect("JSON escapes NUL").into_raw()
}

unsafe fn load<F: Files>(
    files: impl FnOnce() -> Result<F>,
    paths: *const *const c_char,
    count: usize,
    error: *mut *mut c_char,
) -> *mut RadoLogic {
    let loaded = guarded(|| {
        let paths = unsafe { array(paths, count, "the paths") }?.iter();
        let paths = paths.map(|&path| unsafe { text(path, "a path") }).collect::<Result<Vec<_>>>()?;
        if paths.is_empty() {
            return Err(QueryError::Invalid("give at least one path".into()));
        }
        Ok(Box::new(RadoLogic(Session::new(Logic::load_from(&Shipped(files()?), &paths)?))))
    });
    let (logic, failure) = match loaded {
        Ok(logic) => (Box::into_raw(logic), None),
        Err(failure) => (null_mut(), Some(failure)),
    };
    if !error.is_null() {
        unsafe { error.write(failure.map_or(null_mut(), |failure| reply(|| Err(failure)))) };
    }
    logic
}

fn null(what: &str) -> QueryError {
    QueryError::Invalid(format!("NULL was given as {what}"))
}

unsafe fn text<'a>(string: *const c_char, what: &str) -> Result<&'a str> {
    if string.is_null() {
        return Err(null(what));
    }
    let text = unsafe { CStr::from_ptr(string) }.to_str();
    text.map_err(|error| QueryError::Invalid(format!("{what} is not UTF-8: {error}")))
}

unsafe fn array<'a, T>(first: *const T, count: usize, what: &str) -> Result<&'a [T]> {
    match count {
        0 => Ok(&[]),
        _ if first.is_null() => Err(null(what)),
        _ => Ok(unsafe { slice::from_raw_parts(first, count) }),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_an_error_reply() {
        let json = unsafe { CString::from_raw(reply(|| panic!("{} legs", std::hint::black_box(3)))) };
        assert_eq!(json, cr#"{"error":"a fault in Rado: 3 legs","micros":0}"#);
    }

    /// `RADO_BLESS=1` rewrites it.
    #[test]
    fn the_header_is_current() {
        let config = cbindgen::Config::from_file("cbindgen.toml").unwrap();
        let header = cbindgen::Builder::new().with_config(config).with_src("src/lib.rs").generate().unwrap();
        if std::env::var_os("RADO_BLESS").is_some() {
            header.write_to_file("include/rado.h");
        }
        let mut fresh = Vec::new();
        header.write(&mut fresh);
        assert_eq!(
            std::fs::read_to_string("include/rado.h").unwrap().replace('\r', ""),
            String::from_utf8(fresh).unwrap()
        );
    }
}
