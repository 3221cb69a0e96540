//! The built-in releases of SP1 and RISC Zero.
//!
//! To add one, add its record, and for SP1 put its keys in `keys/`, a PLONK key without its 33,792 bytes of lines. A test
//! recomputes each selector. Before each release of pointgate, look for withdrawals in SP1's advisories and in
//! `deployment.toml` of risc0-ethereum.

use crate::Error;
use crate::snark::{Key, Protocol};
use pointgate_core::{Curve, names};
use std::{fmt, sync::OnceLock};

pub(super) type Word = [u8; 32];
pub(super) type Selector = [u8; 4];

names! {
    /// A virtual machine whose runs can be proved.
    Zkvm, "zkvm" {
        Sp1 = "sp1",
        Risc0 = "risc0",
    }
}

impl Zkvm {
    /// As its makers write it.
    pub const fn title(self) -> &'static str {
        match self {
            Self::Sp1 => "SP1",
            Self::Risc0 => "RISC Zero",
        }
    }
}

/// One release of a zkVM's circuits, in one proof system: what one of its verifier contracts holds.
#[derive(Debug)]
#[non_exhaustive]
pub struct Release {
    /// The zkVM.
    pub zkvm: Zkvm,
    /// Such as `6.1`. SP1 has each release in two protocols.
    pub name: &'static str,
    /// The versions of the zkVM's tools that make its proofs.
    pub versions: &'static str,
    /// The proof system.
    pub protocol: Protocol,
    /// The bytes that its proofs start with.
    pub selector: Selector,
    /// What names its recursion programs: SP1's `vk_root`, from 6.0 on, or RISC Zero's `control_root`.
    pub root: Option<Word>,
    /// RISC Zero's `bn254_control_id`.
    pub control_id: Option<Word>,
    /// If its makers have withdrawn it: their advisory, or what else they did.
    pub withdrawn: Option<&'static str>,
    /// As published, but without the lines of a PLONK key.
    pub key_file: &'static [u8],
    key: OnceLock<Key>,
}

const fn bytes<const N: usize>(digits: &str) -> [u8; N] {
    match const_hex::const_decode_to_array(digits.as_bytes()) {
        Ok(bytes) => bytes,
        Err(_) => panic!("not so many bytes in hex"),
    }
}

/// The release `name` in one protocol, with its key from the file of that name.
macro_rules! sp1 {
    ($name:literal, $versions:literal, $protocol:ident, $selector:literal, $root:expr, $withdrawn:expr) => {
        Release {
            zkvm: Zkvm::Sp1,
            name: $name,
            versions: $versions,
            protocol: Protocol::$protocol,
            selector: bytes($selector),
            root: $root,
            control_id: None,
            withdrawn: $withdrawn,
            key_file: include_bytes!(concat!("keys/sp1-", $name, "-", $selector, ".bin")),
            key: OnceLock::new(),
        }
    };
}

/// All releases so far have the same key.
const fn risc0(
    [name, versions, selector]: [&'static str; 3],
    control_root: &str,
    control_id: &str,
    withdrawn: Option<&'static str>,
) -> Release {
    Release {
        zkvm: Zkvm::Risc0,
        name,
        versions,
        protocol: Protocol::Groth16,
        selector: bytes(selector),
        root: Some(bytes(control_root)),
        control_id: Some(bytes(control_id)),
        withdrawn,
        key_file: include_bytes!("keys/risc0.json"),
        key: OnceLock::new(),
    }
}

const SP1_ROOT_6_0: Option<Word> = Some(bytes("008cd56e10c2fe24795cff1e1d1f40d3a324528d315674da45d26afb376e8670"));
const SP1_ROOT_6_1: Option<Word> = Some(bytes("002f850ee998974d6cc00e50cd0814b098c05bfade466d28573240d057f25352"));
const CONTROL_ID_FROM_1_2: &str = "04446e66d300eb7fb45c9726bb53c793dda407a62e9601618bb43c5c14657ac0";
const OFF_THE_ROUTER: Option<&str> = Some("removed from its makers' router");

static RELEASES: [Release; 19] = [
    sp1!("2.0", "2.0", Groth16, "6a2906ac", None, Some("GHSA-8m24-3cfx-9fjw")),
    sp1!("2.0", "2.0", Plonk, "4aca240a", None, Some("GHSA-8m24-3cfx-9fjw")),
    sp1!("3.0", "3.x", Groth16, "09069090", None, Some("GHSA-c873-wfhp-wx5m")),
    sp1!("3.0", "3.x", Plonk, "54bdcae3", None, Some("GHSA-c873-wfhp-wx5m")),
    sp1!("4.0", "4.x", Groth16, "11b6a09d", None, Some("GHSA-6248-228x-mmvh")),
    sp1!("4.0", "4.x", Plonk, "1b34fe11", None, Some("GHSA-6248-228x-mmvh")),
    sp1!("5.0", "5.x", Groth16, "a4594c59", None, None),
    sp1!("5.0", "5.x", Plonk, "d4e8ecd2", None, None),
    sp1!("6.0", "6.0", Groth16, "0e78f4db", SP1_ROOT_6_0, Some("GHSA-63x8-x938-vx33")),
    sp1!("6.0", "6.0", Plonk, "bb1a6f29", SP1_ROOT_6_0, Some("GHSA-63x8-x938-vx33")),
    sp1!("6.1", "6.1 to 6.10", Groth16, "4388a21c", SP1_ROOT_6_1, None),
    sp1!("6.1", "6.1 to 6.10", Plonk, "5a093a2f", SP1_ROOT_6_1, None),
    risc0(
        ["1.0", "1.0", "310fe598"],
        "a516a057c9fbf5629106300934d48e0e775d4230e41e503347cad96fcbde7e2e",
        "0eb6febcf06c5df079111be116f79bd8c7e85dc9448776ef9a59aaf2624ab551",
        Some("GHSA-5c79-r6x7-3jx9"),
    ),
    risc0(
        ["1.1", "1.1", "50bd1769"],
        "8b6dcf11d463ac455361b41fb3ed053febb817491bdea00fdb340e45013b852e",
        "05a022e1db38457fb510bc347b30eb8f8cf3eda95587653d0eac19e1f10d164e",
        OFF_THE_ROUTER,
    ),
    risc0(
        ["1.2", "1.2", "c101b42b"],
        "8cdad9242664be3112aba377c5425a4df735eb1c6966472b561d2855932c0469",
        CONTROL_ID_FROM_1_2,
        OFF_THE_ROUTER,
    ),
    risc0(
        ["2.0", "2.0", "9f39696c"],
        "539032186827b06719244873b17b2d4c122e2d02cfb1994fe958b2523b844576",
        CONTROL_ID_FROM_1_2,
        Some("GHSA-g3qg-6746-3mg9"),
    ),
    risc0(
        ["2.1", "2.1", "f536085a"],
        "884389273e128b32475b334dec75ee619b77cb33d41c332021fe7e44c746ee60",
        CONTROL_ID_FROM_1_2,
        Some("GHSA-f6rc-24x4-ppxp"),
    ),
    risc0(
        ["2.2", "2.2 and 2.3", "bb001d44"],
        "ce52bf56033842021af3cf6db8a50d1b7535c125a34f1a22c6fdcf002c5a1529",
        CONTROL_ID_FROM_1_2,
        None,
    ),
    risc0(
        ["3.0", "3.0", "73c457ba"],
        "a54dc85ac99f851c92d7c96d7318af41dbe7c0194edfcc37eb4d422a998c1f56",
        CONTROL_ID_FROM_1_2,
        None,
    ),
];

impl Release {
    /// Every built-in release. Those of one zkVM ascend.
    pub fn all() -> &'static [Self] {
        &RELEASES
    }

    /// Its verification key, which is prepared on first use.
    pub fn key(&self) -> &Key {
        // Outside the cell's lock: a thread that waits for the pool may take up another call that wants this key.
        self.key.get().unwrap_or_else(|| {
            let key = Key::read(self.key_file, None, Some(Curve::Bn254)).expect("a built-in key is valid");
            self.key.get_or_init(|| key)
        })
    }

    pub(super) fn of(zkvm: Zkvm) -> impl Iterator<Item = &'static Self> + Clone {
        RELEASES.iter().filter(move |release| release.zkvm == zkvm)
    }

    /// A release that a caller describes.
    pub(super) fn unlisted(
        zkvm: Zkvm,
        key: &Key,
        selector: Selector,
        root: Option<Word>,
        control_id: Option<Word>,
    ) -> Self {
        let (protocol, key) = (key.protocol(), key.clone().into());
        Self { zkvm, name: "", versions: "", protocol, selector, root, control_id, withdrawn: None, key_file: &[], key }
    }

    /// Whether this is its key, in whatever form that was written.
    pub(super) fn has_key(&self, key: &Key) -> bool {
        key.protocol() == self.protocol && key.digest().is_some_and(|digest| self.key().digest() == Some(digest))
    }

    /// Says why it is withdrawn. An unlisted release is, if it has a key or a constant that only withdrawn ones have.
    pub(super) fn withdrawal(&self) -> Option<String> {
        // Whatever its file looks like, a key without a root is from before 6.0: SP1 1.x, or a release candidate.
        if self.name.is_empty() && self.zkvm == Zkvm::Sp1 && self.root.is_none() {
            return Some("the key has the 2 inputs of SP1 before 6.0, where every release but 5.0 is withdrawn".into());
        }
        let only_withdrawn = |shares: &dyn Fn(&Self) -> bool| {
            let sharing = Vec::from_iter(Self::of(self.zkvm).filter(|release| shares(release)));
            sharing.first().copied().filter(|_| sharing.iter().all(|release| release.withdrawn.is_some()))
        };
        let release = if self.name.is_empty() {
            only_withdrawn(&|release| release.has_key(self.key()))
                .or_else(|| only_withdrawn(&|release| self.root.is_some() && release.root == self.root))
                .or_else(|| {
                    only_withdrawn(&|release| self.control_id.is_some() && release.control_id == self.control_id)
                })?
        } else {
            self
        };
        Some(format!("{release} is withdrawn ({})", release.withdrawn?))
    }

    /// Why no release of this name meets a caller's demands.
    pub(super) fn unmet(zkvm: Zkvm, name: &str) -> Error {
        let mut names = Vec::from_iter(Self::of(zkvm).map(|release| release.name));
        names.dedup();
        if !names.contains(&name) {
            return Error::unknown_name("release", name, &names);
        }
        Error::bad_option(
            "release",
            format!("{} {name} has another key or other constants than those given", zkvm.title()),
        )
    }
}

impl PartialEq for Release {
    fn eq(&self, other: &Self) -> bool {
        (self.zkvm, self.selector) == (other.zkvm, other.selector)
    }
}

impl Eq for Release {}

impl fmt::Display for Release {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} {}", self.zkvm.title(), self.name)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::snark::zkvm::{risc0, selector};
    use sha2::{Digest, Sha256};

    /// SP1's PLONK keys have this many zeros for their lines, before the count and the index of their one commitment.
    const LINE_BYTES: usize = 33_792;
    const BYTES_AFTER_LINES: usize = 12;

    #[test]
    fn each_selector_follows_from_the_key_and_the_constants() {
        for release in Release::all() {
            let key = release.key();
            let computed = match (release.zkvm, release.protocol) {
                (Zkvm::Risc0, _) => {
                    risc0::selector(release.root.unwrap(), release.control_id.unwrap(), key.digest().unwrap())
                }
                (Zkvm::Sp1, Protocol::Groth16) => selector(&Sha256::digest(release.key_file).into()),
                (Zkvm::Sp1, _) => {
                    let (head, tail) = release.key_file.split_at(release.key_file.len() - BYTES_AFTER_LINES);
                    selector(&Sha256::digest([head, &[0; LINE_BYTES], tail].concat()).into())
                }
            };
            assert_eq!(computed, release.selector, "{release}");
            assert_eq!((key.protocol(), key.warnings()), (release.protocol, &[][..]), "{release}");
            assert_eq!(key.input_count(), if release.root.is_some() { 5 } else { 2 }, "{release}");
            assert_eq!(Release::all().iter().filter(|other| other.selector == release.selector).count(), 1);
        }
    }

    #[test]
    fn the_records_of_one_release_agree() {
        for release in Release::all() {
            let first = Release::of(release.zkvm).find(|other| other.name == release.name).unwrap();
            assert_eq!(
                (first.versions, first.root, first.withdrawn),
                (release.versions, release.root, release.withdrawn)
            );
        }
    }
}
