//! The groups that contain G1, G2 and GT, and the curves as data.

mod affine_sums;
pub(crate) mod chain;
pub(crate) mod compressed;
mod constant;
mod cyclotomic;
mod digits;
mod law;
pub(crate) mod net;
mod polynomial;
pub(crate) mod record;
mod records;
mod relation;
#[cfg(test)]
pub(crate) mod tests;
mod weierstrass;

pub(crate) use cyclotomic::{Cyclotomic, HalfField, TwistElem};
pub(crate) use digits::Digits;
pub(crate) use law::{Addition, Law, Summable, Units, double_and_add};
#[cfg(test)]
pub(crate) use polynomial::InSeed;
pub(crate) use polynomial::{constant, evaluate, evaluate_all};
pub(crate) use record::Record;
pub(crate) use relation::Relation;
pub(crate) use weierstrass::{Affine, Jacobian, Weierstrass};
