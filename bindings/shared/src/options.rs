//! The options of a REST request, turned into the library's builders. `None` leaves the library's default.

use pointgate_core::{Error, Options, PairingChecker, Validator};
use std::str::FromStr;

/// The options of `/v1/validate`.
#[expect(missing_docs, reason = "the fields are those of the request")]
pub struct PointOptions<'a> {
    pub curve: &'a str,
    pub group: &'a str,
    pub encoding: Option<&'a str>,
    pub output_encoding: Option<&'a str>,
    pub method: Option<&'a str>,
    pub reject_identity: bool,
    pub subgroup: bool,
}

impl PointOptions<'_> {
    /// A validator with these options.
    pub fn validator(&self, options: Options) -> Result<Validator, Error> {
        let validator = Validator::new(self.curve.parse()?, self.group.parse()?)
            .reject_identity(self.reject_identity)
            .subgroup(self.subgroup)
            .options(options);
        let validator = set(validator, parse(self.encoding)?, Validator::encoding);
        let validator = set(validator, parse(self.output_encoding)?, Validator::output_encoding);
        Ok(set(validator, parse(self.method)?, Validator::method))
    }
}

/// The options of `/v1/pairing-check`.
#[expect(missing_docs, reason = "the fields are those of the request")]
pub struct EquationOptions<'a> {
    pub curve: &'a str,
    pub encoding: Option<&'a str>,
    pub algorithm: Option<&'a str>,
    pub reject_identity: bool,
}

impl EquationOptions<'_> {
    /// A checker with these options.
    pub fn checker(&self, options: Options) -> Result<PairingChecker, Error> {
        let checker = PairingChecker::new(self.curve.parse()?).reject_identity(self.reject_identity).options(options);
        let checker = set(checker, parse(self.encoding)?, PairingChecker::encoding);
        Ok(set(checker, parse(self.algorithm)?, PairingChecker::algorithm))
    }
}

fn parse<T: FromStr>(name: Option<&str>) -> Result<Option<T>, T::Err> {
    name.map(str::parse).transpose()
}

fn set<B, T>(builder: B, value: Option<T>, setter: fn(B, T) -> B) -> B {
    value.into_iter().fold(builder, setter)
}
