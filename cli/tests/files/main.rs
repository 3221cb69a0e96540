//! `pointgate check`, run as users run it.

mod cases;
mod command;
mod deposits;
mod disguises;
mod nodes;
mod public;
mod remote;
mod snarks;
mod support;
mod transactions;
mod verify;
