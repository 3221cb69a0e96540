//! What a call to any scheme of the registry needs: its key, its KZG setup, and its report.

use pointgate_core::{Error, Warning};
use pointgate_files::Input;
use pointgate_proofs::{
    kzg::Setup,
    request::Datum,
    schemes::{Computed, KeyKind, PreparedKey, snark_key::KEY},
    snark::Key,
};
use std::io::Cursor;

/// The report of every call.
pub type Report = pointgate_core::Report<Computed>;

/// The report on points or equations, which have no results.
pub fn of_points(report: pointgate_core::Report) -> Report {
    report.map_results(|()| Computed::Absent)
}

/// The options that say how to read a key.
#[derive(Default)]
#[expect(missing_docs, reason = "the fields are those of the request")]
pub struct KeyOptions<'a> {
    /// The option that would hold the key in a request. By default `key`, a SNARK's.
    pub kind: Option<&'a str>,
    pub key_format: Option<&'a str>,
    pub curve: Option<&'a str>,
    pub commitment_hash: Option<&'a str>,
}

impl KeyOptions<'_> {
    /// Reads, validates and prepares a key.
    pub fn read(&self, bytes: &[u8]) -> Result<PreparedKey, Error> {
        let Some(name) = self.kind.filter(|name| *name != KEY.name) else { return self.read_snark_key(bytes) };
        if self.key_format.or(self.curve).or(self.commitment_hash).is_some() {
            return Err(Error::bad_option(
                "kind",
                "key_format, curve and commitment_hash are for a SNARK's key".into(),
            ));
        }
        let mut names: Vec<_> = KeyKind::all().map(|kind| kind.field.name).collect();
        names.sort_unstable();
        names.dedup();
        let kind = KeyKind::all().find(|kind| kind.field.name == name);
        (kind.ok_or_else(|| Error::unknown_name("kind", name, &names))?.prepare)(bytes, None, &|_, _| {})
    }

    fn read_snark_key(&self, bytes: &[u8]) -> Result<PreparedKey, Error> {
        let commitment_hash = self.commitment_hash.map(str::parse).transpose()?;
        let key =
            Key::read(bytes, self.key_format.map(str::parse).transpose()?, self.curve.map(str::parse).transpose()?)?;
        Ok(PreparedKey::new(commitment_hash.into_iter().fold(key, Key::commitment_hash)))
    }
}

/// The faults of a key, each of which a call under it must waive.
pub fn key_warnings(key: &PreparedKey) -> Vec<Warning> {
    key.admit(pointgate_proofs::Waiver::ALL.iter().copied().collect()).unwrap_or_default()
}

/// A setup from a file's bytes. It lives as long as the process.
pub fn read_kzg_setup(bytes: &[u8]) -> Result<&'static Setup, Error> {
    let refusal = |error| Error::bad_option("kzg_setup", format!("cannot use the KZG setup: {error:#}"));
    let setup = pointgate_files::read_kzg_setup(Input::seekable(Cursor::new(bytes))).map_err(refusal)?;
    Ok(Box::leak(Box::new(setup)))
}

/// C and Go have one type for a proof's bytes and for its JSON. No binary proof is text between braces.
pub fn bytes_or_json(bytes: &[u8]) -> Datum<'_> {
    let text = str::from_utf8(bytes).map(|text| text.trim_start_matches('\u{feff}').trim());
    text.ok()
        .filter(|text| text.starts_with('{') && text.ends_with('}'))
        .map_or(bytes.into(), |it| Datum::Json(it.into()))
}
