//! The optimal ate pairing of each curve: Miller loops, elliptic nets and the final exponentiation, generic over the
//! tower. [`Engine`] offers them free of field types.

mod affine;
mod ate;
mod engine;
mod final_power;
mod lines;
#[cfg(feature = "measure")]
pub mod measure;
mod net;
mod power;
mod quadratic;
mod sextic;
mod spread;
#[cfg(test)]
mod tests;
mod witness;

pub(crate) use engine::{Engine, LineCache, MillerValue, Pair, build_engine};
pub(crate) use spread::build_spread_engine;
pub(crate) use witness::Witness;
