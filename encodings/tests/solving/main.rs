//! Both engines and both exports, against brute force and against problems with known answers.

mod properties;
mod random;
