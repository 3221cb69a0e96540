//! What `sp1` and `risc0` share: the options that narrow down the release and the program, and the result.

use super::{Computed, Context, Held, scheme::word, snark_key};
use crate::{
    Error, Report,
    request::{Field, Kind, Record},
    snark::{Key, ZkvmReport, ZkvmRules},
};

// A request needs no key, so an empty key or name must fail: if it vanished, any built-in release would do.
pub(super) const KEY: Field = snark_key::KEY.explicit();
pub(super) const KEY_NAME: Field = super::KEY_NAME.explicit();
pub const RELEASE: Field = Field::new(
    "release",
    11,
    Kind::Text,
    "Takes only this built-in release, as `pointgate releases` names it. By default a proof's selector picks one.",
)
.explicit()
.pinnable();

pub const PROOFS_RELEASE: Field =
    Field::new("release", 10, Kind::Text, "The release that made a zkVM's proof, if it is a built-in one.");
/// More than the name of any release.
pub(super) const RESULT_BYTES: usize = 16;
/// More than the built-in keys of either zkVM take, once all are prepared.
pub(super) const TABLE_BYTES: usize = 3 << 19;

/// The owner of a request's [`ZkvmRules`].
#[derive(PartialEq)]
pub(super) struct Demands {
    key: Option<Held<Key>>,
    release: Option<String>,
    program: Option<[u8; 32]>,
    root: Option<[u8; 32]>,
}

impl Demands {
    /// `program` and `root` are the zkVM's own options for them.
    pub fn new(options: Record<'_>, context: &Context, [program, root]: [Field; 2]) -> Result<Self, Error> {
        Ok(Self {
            key: snark_key::given(options, context)?,
            release: options.get(RELEASE).text().map(str::to_owned),
            program: word(options, program)?,
            root: word(options, root)?,
        })
    }

    pub fn rules(&self) -> ZkvmRules<'_> {
        let [program, root] = [&self.program, &self.root].map(|word| word.as_ref().map(|word| &word[..]));
        ZkvmRules::new().key(self.key.as_deref()).release(self.release.as_deref()).program(program).root(root)
    }
}

pub(super) fn with_results(report: ZkvmReport) -> Report<Computed> {
    report.map_results(|release| vec![PROOFS_RELEASE.with(release.map(|release| release.name))].into())
}
