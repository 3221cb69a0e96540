//! `pointgate check`, run as users run it.

mod command;
mod public;
mod remote;
mod support;
