//! Proofs that a program ran on SP1 or RISC Zero: which release each belongs to, and whether the caller takes it.

mod releases;
mod risc0;
mod sp1;

pub use releases::{Release, Zkvm};
pub use risc0::Risc0Receipt;
pub(super) use risc0::key_digest as risc0_key_digest;
pub use sp1::Sp1Proof;

use super::Key;
use super::proof::Statement;
use crate::report::Fault;
use crate::{Error, Report, Verifier, Waiver, Warning, scalar};
use pointgate_core::typed::{Bn254, Fr};
use pointgate_core::{Method, Reason};
use releases::{Selector, Word};

/// No zkVM's key takes more.
pub(super) const MAX_INPUTS: usize = 5;

/// The result for a valid proof is its release, unless that is none of the built-in ones.
pub type ZkvmReport = Report<Option<&'static Release>>;

/// What a caller demands of a zkVM's proofs. Every demand is enforced, and those that contradict each other are an error.
///
/// With none, a proof's selector picks any built-in [`Release`] that is not withdrawn, and the item names its program.
#[derive(Clone, Copy, Debug, Default)]
#[must_use]
pub struct ZkvmRules<'a> {
    program: Option<&'a [u8]>,
    release: Option<&'a str>,
    key: Option<&'a Key>,
    root: Option<&'a [u8]>,
    control_id: Option<&'a [u8]>,
}

impl<'a> ZkvmRules<'a> {
    /// With no demand.
    pub fn new() -> Self {
        Self::default()
    }

    /// Only this program: SP1's program key or RISC Zero's image id. An item may then leave its own empty.
    pub fn program(self, program: impl Into<Option<&'a [u8]>>) -> Self {
        Self { program: program.into(), ..self }
    }

    /// Only the built-in release of this name, such as `6.1`.
    pub fn release(self, name: impl Into<Option<&'a str>>) -> Self {
        Self { release: name.into(), ..self }
    }

    /// Only under this key. With the constants below, it can stand for a release that is not built in. Take all of them
    /// from the release, and never from a prover.
    pub fn key(self, key: impl Into<Option<&'a Key>>) -> Self {
        Self { key: key.into(), ..self }
    }

    /// Only with these recursion programs: SP1's `vk_root` or RISC Zero's `control_root`.
    pub fn root(self, root: impl Into<Option<&'a [u8]>>) -> Self {
        Self { root: root.into(), ..self }
    }

    /// Only with this `bn254_control_id` of RISC Zero, in the order in which its `ControlID.sol` prints it.
    pub fn control_id(self, control_id: impl Into<Option<&'a [u8]>>) -> Self {
        Self { control_id: control_id.into(), ..self }
    }

    /// The built-in releases that meet every demand.
    fn built_in(&self, zkvm: Zkvm) -> Vec<&'static Release> {
        let meets =
            |demand: Option<&[u8]>, own: &Option<Word>| demand.is_none_or(|it| own.is_some_and(|own| own == it));
        let meets_all = |release: &&Release| {
            self.release.is_none_or(|name| name == release.name)
                && meets(self.root, &release.root)
                && meets(self.control_id, &release.control_id)
                && self.key.is_none_or(|key| release.has_key(key))
        };
        Release::of(zkvm).filter(meets_all).collect()
    }

    /// The one of `accepted` that made the item.
    fn release_of<T: Item>(&self, item: &T, accepted: &[&Release]) -> Result<usize, Fault> {
        let Some(selector) = item.selector()? else {
            let hint = "it has no selector, so its release is not known; pin one with `release`";
            return if accepted.len() == 1 { Ok(0) } else { Err(Fault::new(Reason::Unsupported, T::PROOF).hint(hint)) };
        };
        accepted.iter().position(|release| release.selector == selector).ok_or_else(|| {
            let reason = match (self.release, self.key, self.root.or(self.control_id)) {
                (Some(_), ..) => Reason::NotAllowed,
                (None, None, None) => Reason::Unsupported,
                _ => Reason::HashMismatch,
            };
            Fault::new(reason, T::PROOF).hint(stray_selector(selector, accepted))
        })
    }

    fn program_of<'b, T: Item>(&'b self, item: &'b T) -> Result<&'b [u8], Fault> {
        match (self.program, item.program()) {
            (Some(wanted), []) => Ok(wanted),
            (Some(wanted), named) if named != wanted => {
                Err(Fault::new(Reason::NotAllowed, T::PROGRAM).hint("the item names another program"))
            }
            (_, named) => Ok(named),
        }
    }
}

fn stray_selector(selector: Selector, accepted: &[&Release]) -> String {
    let spelt = const_hex::encode(selector);
    match (Release::all().iter().find(|release| release.selector == selector), accepted) {
        (Some(own), _) => format!("its selector {spelt} is that of {own} in {}, which was not asked for", own.protocol),
        (None, [only]) => format!("its selector is {spelt}, and not {}", const_hex::encode(only.selector)),
        (None, _) => format!(
            "no built-in release has its selector {spelt}; if it is of a later release, upgrade pointgate or give that \
             release's key and constants, but never an earlier one's, which is unsound"
        ),
    }
}

/// One zkVM's proof, with the program and the output that it is claimed for.
trait Item: Sync {
    const ZKVM: Zkvm;
    /// The names of its fields.
    const PROOF: &str;
    const PROGRAM: &str;

    /// The release that the rules describe, where no built-in one meets them.
    fn unlisted_release(rules: &ZkvmRules<'_>) -> Result<Release, Error>;

    /// `None` if it is well formed without one.
    fn selector(&self) -> Result<Option<Selector>, Fault>;

    fn program(&self) -> &[u8];

    /// The SNARK that it comes down to.
    fn statement(&self, release: &Release, program: &[u8]) -> Result<Statement<'_>, Fault>;
}

/// Each item is in the batch of one release only, so each batch may have the whole error budget.
fn verify<T: Item>(verifier: &Verifier, items: &[T], rules: ZkvmRules<'_>) -> Result<ZkvmReport, Error> {
    let verification = verifier.begin()?;
    if rules.program.is_some_and(|program| program.len() != size_of::<Word>()) {
        return Err(Error::bad_option(T::PROGRAM, format!("{} must be 32 bytes", T::PROGRAM)));
    }
    let built_in = rules.built_in(T::ZKVM);
    let unlisted = match (built_in.is_empty(), rules.release) {
        (false, _) => None,
        (true, None) => Some(T::unlisted_release(&rules)?),
        (true, Some(name)) => return Err(Release::unmet(T::ZKVM, name)),
    };
    let accepted = Vec::from_iter(built_in.iter().copied().chain(&unlisted));

    let mut report = Report::valid(items.len(), verification.soundness_bits(), Method::Batch);
    let mut results = vec![None; items.len()];
    let mut batches = vec![Vec::new(); accepted.len()];
    for (index, item) in items.iter().enumerate() {
        match rules.release_of(item, &accepted) {
            Ok(place) => batches[place].push(index),
            Err(fault) => report.invalid.push(fault.of_item(index)),
        }
    }
    for (place, (release, batch)) in accepted.iter().zip(batches).enumerate() {
        // A caller's own key is refused for its faults even when no item needs it.
        if batch.is_empty() && unlisted.is_none() {
            continue;
        }
        if let Some(withdrawal) = release.withdrawal().filter(|_| !batch.is_empty()) {
            let waiver = Waiver::WithdrawnRelease;
            if !verifier.allowed.contains(waiver) {
                let fault =
                    Fault::new(Reason::NotAllowed, T::PROOF).hint(format!("{withdrawal}; allow {waiver} to take it"));
                report.invalid.extend(batch.into_iter().map(|index| fault.clone().of_item(index)));
                continue;
            }
            let mut warning = Warning::new(waiver.name(), withdrawal);
            warning.items.clone_from(&batch);
            report.warnings.push(warning);
        }
        let verdicts = release.key().verify(verifier, T::PROOF, &batch, |&index| {
            items[index].statement(release, rules.program_of(&items[index])?)
        })?;
        batch.iter().for_each(|&index| results[index] = Some(built_in.get(place).copied()));
        report.warnings.extend(verdicts.warnings);
        for mut invalid in verdicts.invalid {
            invalid.index = batch[invalid.index];
            results[invalid.index] = None;
            // A circuit's hint on a false proof is about hashes that the prover may choose. A zkVM fixes them.
            invalid.hint.take_if(|_| invalid.reason == Reason::EquationFalse);
            report.invalid.push(invalid);
        }
    }
    report.invalid.sort_by_key(|invalid| invalid.index);
    if verification.identifies() {
        report.results = results;
    }
    Ok(report)
}

/// The selector that stands for this digest.
fn selector(&[a, b, c, d, ..]: &Word) -> Selector {
    [a, b, c, d]
}

/// A constant that becomes an input as it is.
fn scalar_word(option: &'static str, bytes: &[u8]) -> Result<Word, Error> {
    let word = bytes.try_into().ok().filter(|_| scalar::from_big_endian::<Fr<Bn254>>(bytes).is_ok());
    word.ok_or_else(|| Error::bad_option(option, format!("{option} must be 32 bytes, of a number below r")))
}
