//! The public entry points.

mod arithmetic;
mod catalogue;
mod hint;
mod pairing_checker;
mod validator;

pub use arithmetic::Arithmetic;
pub use pairing_checker::{Equation, PairingChecker};
pub use validator::Validator;
