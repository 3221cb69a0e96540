//! What a member's name and width say: that it is a point, and which; or that it only looks like one.

use super::notation::is_decimal;
use crate::{field::IdentityRule, scan::hex_digits};
use pointgate_core::{Group, same_name};
use pointgate_formats::json::{Object, Value};

/// The digits of a compressed point of BLS12-381.
const G1_DIGITS: usize = 96;
const G2_DIGITS: usize = 192;
/// A string this close to a point's width is a damaged point.
const SLACK_DIGITS: usize = 8;
/// Hashes, and the keys and signatures of secp256k1 and Ed25519.
const FOREIGN_DIGITS: [usize; 4] = [64, 66, 128, 130];
/// The points of the pairing curves in their usual encodings.
const POINT_DIGITS: [usize; 5] = [96, 128, 192, 256, 384];
/// No scalar of a circuit's own is likely to be this long, and no coordinate is likely to be shorter.
const COORDINATE_DIGITS: usize = 60;
const DRAND_MEMBERS: [&str; 4] = ["round", "randomness", "signature", "previous_signature"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Meaning {
    Key,
    Signature,
    /// A KZG commitment or proof.
    Opening,
}

/// What a name says of the strings under it.
#[derive(Clone, Copy)]
pub(super) struct Name {
    pub meaning: Meaning,
    pub identity: IdentityRule,
    /// Ethereum's own names fix the group. Under any other, the width tells it.
    group: Option<Group>,
    /// Whether anything else than a point is amiss under this name.
    is_reserved: bool,
    /// Whether null stands for a point that the sender does not have.
    pub allows_null: bool,
    /// Whether the same point should not come twice. A deposit may top up a key that is there already.
    pub is_distinct: bool,
    is_plural: bool,
}

/// In lower case, without separators or a plural's s.
fn stem(key: &str) -> String {
    let mut stem: String = key.chars().filter(char::is_ascii_alphanumeric).collect();
    stem.make_ascii_lowercase();
    stem.truncate(stem.trim_end_matches('s').len());
    stem
}

/// What an object's other members say about a name. It is found once for the object, however many names it has.
#[derive(Clone, Copy)]
pub(super) struct Siblings {
    is_drand_beacon: bool,
    is_pending_deposit: bool,
    has_blobs: bool,
    has_blob_cells: bool,
}

impl Siblings {
    pub fn of(object: &Object) -> Self {
        // A `round` that is added to another message must not loosen the rule for its signature.
        let is_of_drand = |key| DRAND_MEMBERS.iter().any(|name| same_name(name, key));
        Self {
            is_drand_beacon: object.has("round") && object.iter().all(|(key, _)| is_of_drand(key)),
            is_pending_deposit: object.has("amount") && object.has("slot") && !object.has("deposit_data_root"),
            has_blobs: ["blob", "blobs", "blob_cells", "commitments"].iter().any(|key| object.has(key)),
            has_blob_cells: object.has("blob_cells"),
        }
    }
}

impl Name {
    pub fn of(key: &str, siblings: Siblings) -> Option<Self> {
        use {Group::*, IdentityRule::*, Meaning::*};
        let (meaning, identity, group) = match stem(key).as_str() {
            stem if stem.contains("ecdsa") || stem.contains("inclusion") => return None,
            stem if stem.ends_with("pubkey") => (Key, Illegal, Some(G1)),
            stem if stem.ends_with("publickey") => (Key, Illegal, None),
            // drand has signatures in either group.
            "signature" if siblings.is_drand_beacon => (Signature, Illegal, None),
            // A consolidation queues a deposit that nobody signed. Any sender can write that shape, so the user decides.
            "signature" if siblings.is_pending_deposit => (Signature, Dishonest, Some(G2)),
            // A sync committee may stay silent.
            "synccommitteesignature" => (Signature, Legal, Some(G2)),
            "signature" | "randaoreveal" | "selectionproof" => (Signature, Illegal, Some(G2)),
            stem if stem.ends_with("signature") => (Signature, Illegal, None),
            stem if stem.ends_with("kzgcommitment") || stem.ends_with("kzgproof") => (Opening, Legal, Some(G1)),
            "commitment" | "proof" | "cellproof" if siblings.has_blobs => (Opening, Legal, Some(G1)),
            stem if stem.ends_with("commitment") || stem.ends_with("proof") => (Opening, Legal, None),
            _ => return None,
        };
        Some(Self {
            meaning,
            identity,
            group,
            is_reserved: group.is_some() || (siblings.is_drand_beacon && stem(key) == "signature"),
            allows_null: siblings.has_blob_cells && key.eq_ignore_ascii_case("proofs"),
            is_distinct: meaning == Key && !siblings.is_pending_deposit,
            is_plural: key.ends_with(['s', 'S']),
        })
    }

    /// Whether an array is a list of points, and no malformed single one.
    pub fn takes_array(self, elements: &[Value], among_points: bool) -> bool {
        !is_point_in_bytes(elements) && (self.is_plural || self.group.is_none() || !among_points)
    }

    /// The group of `value`, if it is meant as a point. `among_points`: its object is known to be about BLS12-381.
    pub fn group_of(self, value: &Value, among_points: bool) -> Option<Group> {
        let digits = value.text().map(|text| hex_digits(text.as_bytes()));
        let by_width = digits.and_then(|digits| group_by_width(digits.len()));
        let is_hex = |digits: &[u8]| digits.iter().all(u8::is_ascii_hexdigit);
        match self.group {
            Some(group) if among_points || by_width.is_some() => Some(group),
            Some(group) => {
                digits.filter(|digits| is_hex(digits) && !FOREIGN_DIGITS.contains(&digits.len())).map(|_| group)
            }
            // Base64 and the nodes of Merkle proofs come near these widths too.
            None if digits.is_some_and(|digits| !is_mostly_hex(digits) || digits.len() % G1_DIGITS != 0) => None,
            None => by_width.filter(|&group| self.meaning != Meaning::Opening || group == Group::G1),
        }
    }

    /// Whether a value that is not taken for a point has to be reported all the same.
    pub fn expects_point_in(self, value: &Value) -> bool {
        match value {
            Value::Text(text) => self.is_reserved || hex_digits(text.as_bytes()).len() > FOREIGN_DIGITS[0],
            Value::LongText => true,
            Value::Array(elements) => is_point_in_bytes(elements),
            // Other schemes write a signature as an object, but a `pubkey` never is one.
            Value::Object(_) => self.meaning == Meaning::Key && self.group.is_some(),
            _ => self.is_reserved,
        }
    }
}

fn group_by_width(digits: usize) -> Option<Group> {
    let widths = [(G1_DIGITS, Group::G1), (G2_DIGITS, Group::G2)];
    widths.into_iter().find(|(width, _)| digits.abs_diff(*width) <= SLACK_DIGITS).map(|(_, group)| group)
}

/// A point as serde writes a byte array.
fn is_point_in_bytes(elements: &[Value]) -> bool {
    POINT_DIGITS.contains(&(2 * elements.len())) && elements.iter().all(|byte| matches!(byte, Value::Count(..256)))
}

fn is_mostly_hex(text: &[u8]) -> bool {
    text.iter().filter(|byte| !byte.is_ascii_hexdigit()).count() <= SLACK_DIGITS
}

/// Whether some member's name and width agree that it is a point.
pub(super) fn holds_named_point(object: &Object, siblings: Siblings) -> bool {
    let has_width =
        |value: &Value| value.text().is_some_and(|text| group_by_width(hex_digits(text.as_bytes()).len()).is_some());
    object.iter().any(|(key, value)| {
        let values = if let Value::Array(elements) = value { elements } else { std::slice::from_ref(value) };
        values.iter().any(has_width) && Name::of(key, siblings).is_some()
    })
}

/// Whether `text` has the width of a point, in hex.
pub(super) fn is_hex_point(text: &str) -> bool {
    let digits = hex_digits(text.as_bytes());
    POINT_DIGITS.contains(&digits.len()) && is_mostly_hex(digits)
}

/// Whether `value` has the form of a point, whatever its name.
pub(super) fn is_point_like(value: &Value) -> bool {
    let is_coordinate = |value: &Value| {
        value.text().is_some_and(|text| text.len() >= COORDINATE_DIGITS && (is_decimal(text) || text.starts_with("0x")))
    };
    let is_long_decimal = |value: &Value| is_coordinate(value) && value.text().is_some_and(is_decimal);
    match value {
        Value::Text(text) => is_hex_point(text),
        Value::Array(elements) => match &elements[..] {
            [x, y] => is_long_decimal(x) && is_long_decimal(y),
            [x, y, z] => is_coordinate(x) && is_coordinate(y) && !is_coordinate(z),
            _ => false,
        },
        Value::Object(object) => [["x", "y"], ["A0", "A1"], ["c0", "c1"]]
            .iter()
            .any(|keys| keys.iter().all(|key| object.get(key).is_some_and(is_coordinate))),
        _ => false,
    }
}

/// Whether the member holds a proof's public inputs, two of which look like a point.
pub(super) fn holds_inputs(key: &str, value: &Value) -> bool {
    let is_scalar = |value: &Value| value.text().is_some_and(|text| text.len() < G1_DIGITS);
    matches!(value, Value::Array(elements) if elements.iter().all(is_scalar))
        && ["publicsignal", "pubsignal", "publicinput", "input", "claimedvalue"].contains(&stem(key).as_str())
}

/// Whether the member holds strings of bytes of any length, which have a point's width only by chance.
pub(super) fn holds_plain_bytes(key: &str, value: &Value) -> bool {
    const NAMES: [&str; 7] = ["bits", "bitfield", "signers", "publicvalues", "journal", "input", "calldata"];
    match value {
        Value::Text(_) => {
            NAMES.iter().any(|name| same_name(name, key)) || key.ends_with("_bits") || key.ends_with("Bits")
        }
        Value::Array(elements) => key == "transactions" && !elements.iter().any(Value::is_container),
        _ => false,
    }
}

/// Whether the name may stand over a whole Groth16 proof in hex.
pub(super) fn may_wrap_proof(key: &str) -> bool {
    let stem = stem(key);
    stem == "seal" || stem.ends_with("proof")
}
