//! `pointgate serve` as a process, and the commands that read no file.

mod command;
mod seeds;
#[path = "../../../service/tests/service/support.rs"]
#[expect(dead_code, reason = "the service's own tests use the rest")]
mod support;
#[path = "../../../service/tests/service/vectors.rs"]
#[expect(dead_code, reason = "the service's own tests use the rest")]
mod vectors;
