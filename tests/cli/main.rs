//! The query layer, the `rado` program and the docs, as their users meet them.
//!
//! `RADO_BLESS=1 cargo test --test cli` rewrites the golden seeds and the outputs shown in the docs.

mod authors;
mod commands;
mod data;
mod docs;
mod dungeon;
mod expectations;
mod explanations;
mod fairness;
mod files;
mod graphs;
mod hosts;
mod import;
mod names;
mod replies;
mod requests;
mod seeds;
mod serving;
mod shipped;
mod support;
mod tracker;
mod tricks;
