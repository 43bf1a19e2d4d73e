//! Running the program in a scratch folder, and asking a session in JSON.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::{env, fs, thread};

use rado::Logic;
use rado::query::Session;
use serde_json::Value;
use tempfile::TempDir;

pub const RADO: &str = env!("CARGO_BIN_EXE_rado");

/// Two locations, of which only the porch can hold the lamp.
pub const CAVE: &str = "setting dark: bool = true
preset Bright { dark = false }
item Lamp
filler Moss
location Porch
location Cave needs Lamp or not dark
goal Lamp
";

/// A scratch folder that holds `cave.rado` and the teaching logics.
pub struct Folder(TempDir);

pub struct Ran {
    pub code: i32,
    pub out: String,
    pub err: String,
}

impl Folder {
    pub fn new() -> Self {
        Self::fill(TempDir::new().unwrap())
    }

    fn fill(empty: TempDir) -> Self {
        let folder = Self(empty);
        folder.write("cave.rado", CAVE);
        fs::create_dir_all(folder.path("logics/teaching")).unwrap();
        for logic in files_in("logics/teaching") {
            fs::copy(&logic, folder.path(&logic)).unwrap();
        }
        folder
    }

    /// The same, with a link to the program, which is then the one that runs. A test can put files beside it.
    pub fn with_own_program() -> Self {
        // A hard link cannot leave its file system, and a copy cannot run while another test's fork has it open.
        let folder = Self::fill(TempDir::new_in(env!("CARGO_TARGET_TMPDIR")).unwrap());
        fs::hard_link(RADO, folder.own_program()).unwrap();
        folder
    }

    fn own_program(&self) -> PathBuf {
        self.path(Path::new(RADO).file_name().unwrap())
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Starts `rado` with arguments that are separated by spaces.
    pub fn spawn(&self, arguments: &str) -> Child {
        let mut command =
            Command::new(if self.own_program().is_file() { self.own_program() } else { RADO.into() });
        command.args(arguments.split(' ')).current_dir(self.path("")).env("NO_COLOR", "1");
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
    }

    pub fn rado(&self, arguments: &str) -> Ran {
        self.feed(arguments, b"")
    }

    pub fn feed(&self, arguments: &str, input: &[u8]) -> Ran {
        let mut child = self.spawn(arguments);
        let mut stdin = child.stdin.take().unwrap();
        thread::scope(|scope| {
            scope.spawn(move || stdin.write_all(input).unwrap());
            finish(child)
        })
    }
}

pub fn finish(child: Child) -> Ran {
    let output = child.wait_with_output().unwrap();
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Ran { code: output.status.code().unwrap(), out, err }
}

impl Ran {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "{}{}", self.out, self.err);
        self
    }

    #[track_caller]
    pub fn complains(self, words: &str) {
        assert!(self.err.contains(words), "no `{words}` in: {}", self.err);
    }

    pub fn replies(&self) -> Vec<Value> {
        self.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

pub fn files_in(folder: impl AsRef<Path>) -> Vec<PathBuf> {
    let mut files: Vec<_> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    files.sort();
    files
}

pub fn teaching_logics() -> impl Iterator<Item = PathBuf> {
    files_in("logics/teaching")
        .into_iter()
        .filter(|file| file.extension().is_some_and(|found| found == "rado"))
}

/// Compares a file of the repository with what it should hold, or rewrites it under `RADO_BLESS`.
#[track_caller]
pub fn expect_file(path: impl AsRef<Path>, actual: &str) {
    let path = path.as_ref();
    let expected = fs::read_to_string(path).unwrap_or_default().replace("\r\n", "\n");
    if expected == actual {
        return;
    }
    if env::var_os("RADO_BLESS").is_some() {
        return fs::write(path, actual).unwrap();
    }
    let same = expected.lines().zip(actual.lines()).take_while(|(a, b)| a == b).count();
    let [expected, actual] = [&*expected, actual].map(|text| text.lines().nth(same).unwrap_or("(the end)"));
    panic!(
        "{}:{}: expected\n  {expected}\nbut got\n  {actual}\nIf that is meant: RADO_BLESS=1 cargo test --test cli",
        path.display(),
        same + 1
    );
}

/// A session on a logic called `test.rado`.
pub struct Asker(pub Session);

impl Asker {
    pub fn new(logic: &str) -> Self {
        Self(Session::new(Logic::from_text("test.rado", logic).unwrap_or_else(|error| panic!("{error}"))))
    }

    pub fn reply(&self, request: impl ToString) -> Value {
        let reply: Value = serde_json::from_str(&self.0.ask_json(&request.to_string())).unwrap();
        assert!(reply["micros"].is_u64(), "{reply}");
        reply
    }

    #[track_caller]
    pub fn ask(&self, request: Value) -> Value {
        let reply = self.reply(request);
        assert!(reply.get("error").is_none() && reply.get("unknown").is_none(), "{reply}");
        reply
    }

    #[track_caller]
    pub fn refuses(&self, request: impl ToString, words: &str) {
        let reply = self.reply(request);
        assert!(
            reply["error"].as_str().is_some_and(|error| error.contains(words)),
            "no `{words}` in {reply}"
        );
    }
}
