//! The games in `logics/`, checked against what their players know.

mod alttp;
mod combo;
mod super_metroid;
mod support;
