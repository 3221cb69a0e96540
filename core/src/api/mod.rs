//! The public entry points.

mod arithmetic;
#[cfg(feature = "arkworks")]
mod arkworks;
mod catalogue;
mod hint;
mod pairing_checker;
pub mod typed;
mod validator;

pub use arithmetic::Arithmetic;
#[cfg(feature = "arkworks")]
pub use arkworks::ArkworksPoint;
pub use pairing_checker::{Equation, PairingChecker};
pub use validator::Validator;
