//! A file becomes a scheme's items, which are verified here or by a service.
//!
//! Each kind of file has one `Reader`, which finds the items of a `Document` and hands them to an `Examination`.
//! A file's content picks its reader, but never escapes the caller's [`Demands`]: one that goes unused is an error.

mod blobs;
mod columns;
mod demands;
mod deposits;
mod document;
mod examination;
mod inputs;
mod node;
mod proofs;
mod records;
mod ssz;
mod transaction_object;
mod transactions;
mod zkvm;

pub use demands::{Demands, KeyFile, read_versioned_hashes};
pub use document::ParsedFile;
pub use examination::{Located, Runner, VerifiedFile};
pub use inputs::read_inputs;

use anyhow::{Result, bail};
use document::Document;
use examination::Examination;

const READERS: &[Reader] = &[
    transactions::READER,
    blobs::BUNDLE_READER,
    blobs::SIDECAR_READER,
    blobs::BARE_READER,
    columns::READER,
    deposits::READER,
    proofs::READER,
    zkvm::SP1_READER,
    zkvm::RISC0_READER,
];

/// One kind of file.
struct Reader {
    /// Its name for `--kind`.
    kind: &'static str,
    /// Completes "the file is …".
    description: &'static str,
    /// The members that make a JSON object an item's record, and no envelope.
    marks: &'static [&'static str],
    /// The other members of a record that it examines or reports on. The rest are listed as not checked.
    members: &'static [&'static [&'static str]],
    /// A quick look. A file that two readers recognise is refused.
    recognises: fn(&Document<'_>, &Demands) -> bool,
    /// An error means that the file gets no verdict.
    verify: fn(&Document<'_>, Examination<'_>) -> Result<VerifiedFile>,
}

/// The names that [`Demands::kind`] can have.
pub fn kinds() -> impl Iterator<Item = &'static str> {
    READERS.iter().map(|reader| reader.kind)
}

/// The verdicts on every item of a file. Fails if it has none, is not wholly understood, or leaves a demand unused.
pub fn verify(file: &ParsedFile, demands: &Demands, runner: &Runner<'_>) -> Result<VerifiedFile> {
    let document = &Document::new(file);
    document
        .explain_unreadable()
        .or_else(|cause| if proofs::is_calldata(document, demands) { Ok(()) } else { Err(cause) })?;
    let mut fitting = READERS.iter().filter(|reader| (reader.recognises)(document, demands));
    let reader = match (fitting.next(), fitting.next()) {
        (Some(reader), None) => reader,
        (Some(one), Some(other)) => bail!("it could be {} or {}", one.description, other.description),
        (None, _) => {
            let known = Vec::from_iter(READERS.iter().map(|reader| reader.description)).join("; ");
            bail!("it is none of these: {known}. A proof in bytes needs --key. For points alone, use `pointgate check`")
        }
    };
    if let Some(kind) = demands.kind.as_ref().filter(|kind| *kind != reader.kind) {
        bail!("it is {}, and --kind is {kind}", reader.description);
    }
    let mut verified = (reader.verify)(document, Examination::new(reader.description, demands, runner))?;
    verified.not_checked.extend(document.passed_over(reader));
    if file.is_ssz() {
        verified.layout += ", in SSZ";
    }
    Ok(verified)
}
