//! `rado query`.

use std::io::{BufRead, BufReader, Write};

use rado::query::Request;
use serde_json::json;

use crate::support::{Folder, finish};

const REQUEST: &str = r#"{"query": "where", "item": "Lamp"}"#;

#[test]
fn each_reply_comes_before_the_next_request() {
    let folder = Folder::new();
    let mut child = folder.spawn("query cave.rado");
    let mut replies = BufReader::new(child.stdout.take().unwrap()).lines();
    for (request, start) in [("", r#"{"error":"#), (REQUEST, r#"{"locations":["Porch"]"#)] {
        writeln!(child.stdin.as_mut().unwrap(), "{request}").unwrap();
        assert!(replies.next().unwrap().unwrap().starts_with(start));
    }
    drop(replies);
    writeln!(child.stdin.as_mut().unwrap(), "{REQUEST}").unwrap();
    assert_eq!(finish(child).exits(0).err, "");
}

#[test]
fn a_bad_line_gets_an_error_and_the_next_is_served() {
    let bad = [
        (b"{\"query\": \"\xff\"}".to_vec(), "not UTF-8"),
        (vec![b' '; Request::MAX_BYTES + 100], "longer than the limit"),
        (b"{\r".to_vec(), "one object on one line"),
        (vec![b'['; 200_000], "not JSON"),
    ];
    let input: Vec<_> = bad.iter().flat_map(|(line, _)| [line, REQUEST.as_bytes()]).collect();
    let replies = Folder::new().feed("query cave.rado", &input.join(&b'\n')).exits(0).replies();
    assert_eq!(replies.len(), 2 * bad.len());
    for ((_, words), pair) in bad.iter().zip(replies.chunks(2)) {
        assert!(pair[0]["error"].as_str().unwrap().contains(words), "{}", pair[0]);
        assert_eq!(pair[1]["locations"], json!(["Porch"]));
    }
}

#[test]
fn requests_read_the_same_as_windows_saves_them() {
    let text = format!("\u{feff}{REQUEST}\r\n{REQUEST}\r\n");
    for bytes in [text.clone().into(), text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()] {
        let replies = Folder::new().feed("query cave.rado", &bytes).exits(0).replies();
        assert_eq!(replies.iter().map(|reply| &reply["locations"][0]).collect::<Vec<_>>(), ["Porch"; 2]);
    }
}

#[test]
fn a_stream_in_utf_16_is_answered_line_by_line() {
    let folder = Folder::new();
    let mut child = folder.spawn("query cave.rado");
    let mut replies = BufReader::new(child.stdout.take().unwrap()).lines();
    for mark in ["\u{feff}", "", "\u{feff}"] {
        let line: Vec<_> = format!("{mark}{REQUEST}\r\n").encode_utf16().flat_map(u16::to_be_bytes).collect();
        child.stdin.as_mut().unwrap().write_all(&line).unwrap();
        assert!(replies.next().unwrap().unwrap().starts_with(r#"{"locations":["Porch"]"#));
    }
    finish(child).exits(0);
}
