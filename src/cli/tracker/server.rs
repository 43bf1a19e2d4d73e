//! Serving a site from memory, on loopback.

use std::net::{Ipv4Addr, SocketAddr};
use std::path::Path;

use oxhttp::model::header::{CACHE_CONTROL, CONTENT_TYPE};
use oxhttp::model::{Body, Request, Response, StatusCode};
use oxhttp::{ListeningServer, Server};

use super::site::{INDEX, Site};
use crate::cli::outcome::{Result, about};

pub fn start(site: Site, port: u16) -> Result<ListeningServer> {
    let address = SocketAddr::from((Ipv4Addr::LOCALHOST, port));
    let server = Server::new(move |request| answer(&site, request)).bind(address).spawn();
    server.map_err(|error| about(address.to_string(), format_args!("{error}; choose another --port")))
}

fn answer(site: &Site, request: &Request<Body>) -> Response<Body> {
    let path = Path::new(match request.uri().path().trim_start_matches('/') {
        "" => INDEX,
        path => path,
    });
    // Under any other name, a stranger's page has pointed its own domain here to read the logic.
    let is_local = matches!(request.uri().host(), Some("127.0.0.1" | "localhost"));
    let response = Response::builder().header(CACHE_CONTROL, "no-cache");
    let response = match site.get(path) {
        _ if !is_local => response.status(StatusCode::FORBIDDEN).body(Body::empty()),
        Some(contents) => response.header(CONTENT_TYPE, media_type(path)).body(contents.to_vec().into()),
        None => response.status(StatusCode::NOT_FOUND).body(Body::empty()),
    };
    response.expect("the headers are valid")
}

fn media_type(path: &Path) -> &'static str {
    match path.extension().and_then(|it| it.to_str()) {
        Some("html") => "text/html",
        Some("css") => "text/css",
        Some("js") => "text/javascript",
        Some("json") => "application/json",
        Some("svg") => "image/svg+xml",
        Some("wasm") => "application/wasm",
        _ => "application/octet-stream",
    }
}
