//! `rado tracker`'s files, server and messages. The page itself is tested in a browser, by `bindings/wasm/tests`.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};

use rado::{Logic, Memory, Shipped};
use serde_json::{Value, json};

use crate::support::Folder;

/// A folder whose program has a module: the embedded one, or else a stand-in with the right stamp.
fn equipped() -> Folder {
    let folder = Folder::with_own_program();
    folder.write("rado.wasm", env!("RADO_STAMP"));
    folder
}

fn game_in(folder: &Folder) -> Value {
    serde_json::from_str(&folder.read("site/tracker/game.json")).unwrap()
}

#[test]
fn the_site_holds_every_file_of_the_logic_under_relative_names() {
    let folder = equipped();
    fs::create_dir_all(folder.path("games/well")).unwrap();
    folder.write("games/well/main.rado", r#"include "../../cave.rado""#);
    folder.write("games/extra.rado", "\u{feff}location Attic");
    folder.rado("tracker games/well games/extra.rado --preset bright --set DARK=true --out site").exits(0);

    let game = game_in(&folder);
    assert_eq!(
        json!([game["id"], game["presets"], game["settings"]]),
        json!(["well", ["Bright"], {"dark": true}])
    );
    assert_eq!(game["source"]["names"], json!(["well/main.rado", "extra.rado"]));
    let files = game["source"]["files"].as_object().unwrap();
    assert_eq!(Vec::from_iter(files.keys()), ["../cave.rado", "extra.rado", "well/main.rado"]);
    let memory =
        files.iter().fold(Memory::new(), |memory, (path, text)| memory.with(path, text.as_str().unwrap()));
    let original = Logic::load(&[folder.path("games/well"), folder.path("games/extra.rado")]).unwrap();
    let copy = Logic::load_from(&Shipped(memory), &["well/main.rado", "extra.rado"]).unwrap();
    assert_eq!(copy.fingerprint(), original.fingerprint());
}

#[test]
fn it_replaces_a_tracker_and_no_other_site() {
    let folder = equipped();
    folder.rado("tracker cave.rado --out site").exits(0);
    folder.rado("tracker teaching/town --title Town --out site").exits(0);
    assert_eq!(game_in(&folder)["title"], "Town");

    folder.write("index.html", "mine");
    folder.rado("tracker cave.rado --out .").exits(2).complains("index.html: --out would replace this file");
    assert_eq!((folder.read("index.html"), folder.path("tracker").exists()), ("mine".into(), false));
    folder.rado("tracker cave.rado --set drak=true --out site").exits(2).complains("did you mean `dark`?");
    folder.rado("tracker cave.rado").exits(2).complains("--out");
}

#[test]
fn it_serves_only_the_site_and_only_by_a_local_name() {
    let folder = equipped();
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = taken.local_addr().unwrap();
    let command = format!("tracker cave.rado --serve --port {}", address.port());
    folder.rado(&command).exits(2).complains("choose another --port");
    drop(taken);

    let mut server = folder.spawn(&command);
    let mut announced = String::new();
    BufReader::new(server.stdout.as_mut().unwrap()).read_line(&mut announced).unwrap();
    let get = |(host, path)| {
        let (mut stream, mut response) = (TcpStream::connect(address)?, Vec::new());
        write!(stream, "GET {path} HTTP/1.1\r\nHost: {host}\r\nConnection: close\r\n\r\n")?;
        stream.read_to_end(&mut response).map(|_| String::from_utf8_lossy(&response).into_owned())
    };
    let local = |path| ("localhost", path);
    let responses =
        [local("/"), local("/lib/rado.wasm"), local("/cave.rado"), ("other.invalid", "/")].map(get);
    server.kill().unwrap();
    server.wait().unwrap();
    assert!(announced.contains(&format!("http://{address}/")), "{announced}");
    for (response, words) in
        responses.into_iter().zip(["<!doctype html>", "application/wasm", "1.1 404", "1.1 403"])
    {
        assert!(response.unwrap().contains(words), "no `{words}`");
    }
}

#[cfg(not(embeds_wasm))]
#[test]
fn without_a_current_module_it_says_what_to_run() {
    let folder = Folder::with_own_program();
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/bindings/wasm/build.sh");
    let beside = folder.path("").canonicalize().unwrap().join("rado.wasm");
    for trouble in ["built without the WebAssembly module", "built from other sources"] {
        let ran = folder.rado("tracker cave.rado --out site").exits(2);
        let command = ran.err.lines().find(|line| line.starts_with("    ")).and_then(shlex::split).unwrap();
        assert_eq!(command, ["sh", script, beside.to_str().unwrap()]);
        ran.complains(trouble);
        assert!(!folder.path("site").exists());
        folder.write("rado.wasm", "src@0000000000000000");
    }
}
