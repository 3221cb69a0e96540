//! The options of a REST request, turned into the library's builders. `None` leaves the library's default.

use pointgate_core::{Error, PairingChecker, Validator};
use pointgate_proofs::Verifier;
use pointgate_proofs::snark::Key;
use std::str::FromStr;

/// The options of every call.
#[derive(Clone, Copy)]
pub struct Options {
    /// From 1 to 256.
    pub soundness_bits: Option<u32>,
    /// Whether every invalid item is to be named.
    pub identify: bool,
}

impl Options {
    /// A verifier with these options.
    pub fn verifier(self) -> Verifier {
        set(Verifier::new().identify(self.identify), self.soundness_bits, Verifier::soundness_bits)
    }
}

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
            .identify(options.identify);
        let validator = set(validator, options.soundness_bits, Validator::soundness_bits);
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
        let checker =
            PairingChecker::new(self.curve.parse()?).reject_identity(self.reject_identity).identify(options.identify);
        let checker = set(checker, options.soundness_bits, PairingChecker::soundness_bits);
        let checker = set(checker, parse(self.encoding)?, PairingChecker::encoding);
        Ok(set(checker, parse(self.algorithm)?, PairingChecker::algorithm))
    }
}

/// The options that say how to read a SNARK's verification key.
#[expect(missing_docs, reason = "the fields are those of the request")]
pub struct KeyOptions<'a> {
    pub key_format: Option<&'a str>,
    pub curve: Option<&'a str>,
    pub commitment_hash: Option<&'a str>,
}

impl KeyOptions<'_> {
    /// Reads, validates and prepares a key.
    pub fn read(&self, bytes: &[u8]) -> Result<Key, Error> {
        let commitment_hash = parse(self.commitment_hash)?;
        Ok(set(Key::read(bytes, parse(self.key_format)?, parse(self.curve)?)?, commitment_hash, Key::commitment_hash))
    }
}

fn parse<T: FromStr>(name: Option<&str>) -> Result<Option<T>, T::Err> {
    name.map(str::parse).transpose()
}

fn set<B, T>(builder: B, value: Option<T>, setter: fn(B, T) -> B) -> B {
    value.into_iter().fold(builder, setter)
}
