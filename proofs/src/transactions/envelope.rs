//! The fields of a signed transaction (EIP-2718), and the messages that its signatures cover.
//!
//! ```text
//! legacy:            rlp([nonce, gas_price, gas_limit, to, value, data, v, r, s])
//! types 1 to 4:      type ‖ rlp([chain_id, nonce, …, y_parity, r, s])
//! type 3 with blobs: 03 ‖ rlp([[chain_id, …, s], sidecar…])
//! ```

use crate::Reason;
use crate::ecdsa::{Address, Word};
use crate::report::{Fault, InField};
use crate::rlp::List;
use alloy_rlp::{EMPTY_STRING_CODE, Encodable, Header};

pub(crate) const LEGACY: u8 = 0;
pub(crate) const ACCESS_LIST: u8 = 1;
pub(crate) const BLOB: u8 = 3;
pub(crate) const SET_CODE: u8 = 4;
/// What an authority signs starts with this (EIP-7702).
pub(super) const AUTHORISATION: u8 = 5;

/// v, less the parity, where it names no chain.
const UNPROTECTED_V: u128 = 27;
/// v, less the parity and twice the chain (EIP-155).
pub(super) const PROTECTED_V: u128 = 35;

/// A transaction in canonical RLP, with every field of the right form.
pub(crate) struct Envelope<'a> {
    pub kind: u8,
    /// `None` for a legacy transaction that names no chain.
    pub chain_id: Option<u64>,
    /// The encoded entries of its list.
    fields: &'a [u8],
    /// Those before the signature.
    unsigned: &'a [u8],
    pub y_is_odd: bool,
    pub r: Word,
    pub s: Word,
    pub versioned_hashes: Vec<&'a [u8]>,
    pub authorisations: Vec<Authorisation<'a>>,
    /// What follows the body in the network form of type 3, unread.
    pub sidecar: Option<List<'a>>,
}

/// An entry of type 4's list. Its numbers may be out of range, which only has it skipped.
pub(crate) struct Authorisation<'a> {
    pub chain_id: Word,
    pub nonce: u64,
    unsigned: &'a [u8],
    pub y_parity: u8,
    pub r: Word,
    pub s: Word,
}

/// Bounds on the work in a transaction, from a few headers and with no allocation. It may be malformed.
pub(crate) struct Extent {
    /// The bytes that are hashed: all but a sidecar.
    pub body_bytes: usize,
    pub authorisations: usize,
}

impl Extent {
    /// A body is copied twice to be hashed, into a buffer that grows by doubling.
    pub const MEMORY_PER_BODY_BYTE: usize = 4;

    pub fn of(bytes: &[u8]) -> Self {
        const AUTHORISATIONS_PLACE: usize = 9;
        /// A list of an address and five numbers of one byte.
        const SHORTEST_AUTHORISATION: usize = 27;
        let entry = |of_kind, place| {
            let mut outer = List(bytes.strip_prefix(&[of_kind])?).list().ok()?;
            (0..place).try_for_each(|_| outer.any().map(drop)).ok()?;
            Some(outer.list().ok()?.0.len())
        };
        Self {
            body_bytes: entry(BLOB, 0).unwrap_or(bytes.len()),
            authorisations: entry(SET_CODE, AUTHORISATIONS_PLACE).unwrap_or(0) / SHORTEST_AUTHORISATION,
        }
    }
}

/// Appends `kind`, unless it is [`LEGACY`], and the list of these encoded entries.
pub(super) fn write_typed_list(kind: u8, entries: &[&[u8]], out: &mut Vec<u8>) {
    out.extend((kind != LEGACY).then_some(kind));
    Header { list: true, payload_length: entries.iter().map(|entry| entry.len()).sum() }.encode(out);
    entries.iter().for_each(|entry| out.extend_from_slice(entry));
}

/// Appends what the sender signs.
pub(super) fn write_signed_message(kind: u8, chain_id: Option<u64>, unsigned: &[u8], out: &mut Vec<u8>) {
    let mut protection = Vec::new();
    if let (LEGACY, Some(chain_id)) = (kind, chain_id) {
        chain_id.encode(&mut protection);
        protection.extend([EMPTY_STRING_CODE; 2]);
    }
    write_typed_list(kind, &[unsigned, &protection], out);
}

/// The type, and the bytes of the list.
fn split_type(bytes: &[u8]) -> Result<(u8, &[u8]), Fault> {
    let foreign = |hint: &str| Fault::new(Reason::Unsupported, "type").hint(hint);
    let malformed = Fault::new(Reason::BadEncoding, "type");
    Err(match *bytes {
        [kind @ ACCESS_LIST..=SET_CODE, ref list @ ..] => return Ok((kind, list)),
        // No legacy transaction is long enough to start with `fe` or `ff`.
        [0xc0..=0xfd, ..] => return Ok((LEGACY, bytes)),
        [0x7e, ..] => foreign("an OP deposit or a Scroll L1 message, which has no signature"),
        [0x64..=0x66 | 0x68..=0x6a, ..] => foreign("one of Arbitrum's own types, which have no signature"),
        [0x78, ..] => foreign("Arbitrum's wrapper of a transaction from before Nitro"),
        [0x71, ..] => foreign("zkSync's EIP-712 type, whose account may have a signature of its own"),
        [0xfe | 0xff, ..] => foreign("a zkSync transaction from L1, which has no signature"),
        [0x80..=0xbf, ..] => malformed.hint("it is an RLP string, as in a block's body; give the string's contents"),
        [] => malformed.hint("it is empty"),
        _ => malformed.hint("expected a legacy transaction, or a type from 1 to 4"),
    })
}

impl<'a> Envelope<'a> {
    pub fn read(bytes: &'a [u8]) -> Result<Self, Fault> {
        let (kind, list) = split_type(bytes)?;
        let mut rest = List(list);
        let mut outer = rest.list().in_field("transaction")?;
        rest.end().in_field("transaction")?;
        // A bare body starts with an integer.
        if kind == BLOB && outer.next_is_list() {
            let body = outer.list().in_field("wrapper")?;
            return Ok(Self { sidecar: Some(outer), ..Self::read_body(kind, body)? });
        }
        Self::read_body(kind, outer)
    }

    fn read_body(kind: u8, mut body: List<'a>) -> Result<Self, Fault> {
        let fields = body.0;
        let stated_chain = (kind != LEGACY).then(|| body.number().in_field("chain_id")).transpose()?;
        body.number().in_field("nonce")?;
        let prices: &[_] =
            if kind <= ACCESS_LIST { &["gas_price"] } else { &["max_priority_fee_per_gas", "max_fee_per_gas"] };
        for price in prices {
            body.word().in_field(price)?;
        }
        body.number().in_field("gas_limit")?;
        let to = body.string().in_field("to")?;
        if to.len() != size_of::<Address>() && !(to.is_empty() && kind < BLOB) {
            return Err(Fault::new(Reason::BadLength, "to"));
        }
        body.word().in_field("value")?;
        body.string().in_field("data")?;
        if kind != LEGACY {
            body.list().and_then(read_access_list).in_field("access_list")?;
        }
        let (mut versioned_hashes, mut authorisations) = (Vec::new(), Vec::new());
        if kind == BLOB {
            body.word().in_field("max_fee_per_blob_gas")?;
            versioned_hashes = body.entries("versioned_hashes", |hashes| hashes.string_of(size_of::<Word>()))?;
        }
        if kind == SET_CODE {
            authorisations = body.entries("authorization_list", |list| Authorisation::read(list.list()?))?;
            if authorisations.is_empty() {
                return Err(Fault::new(Reason::BadCount, "authorization_list"));
            }
        }

        let unsigned = body.read_since(fields);
        let (chain_id, y_is_odd) = match stated_chain {
            None => body.integer().and_then(|v| split_v(u128::from_be_bytes(v))).in_field("v")?,
            Some(_) => (stated_chain, body.integer().and_then(read_parity).in_field("y_parity")?),
        };
        let (r, s) = (body.word().in_field("r")?, body.word().in_field("s")?);
        body.end().in_field("body")?;
        Ok(Self { kind, chain_id, fields, unsigned, y_is_odd, r, s, versioned_hashes, authorisations, sidecar: None })
    }

    /// Appends the form that a block holds, whose hash names the transaction.
    pub fn write(&self, out: &mut Vec<u8>) {
        write_typed_list(self.kind, &[self.fields], out);
    }

    pub fn write_signed_message(&self, out: &mut Vec<u8>) {
        write_signed_message(self.kind, self.chain_id, self.unsigned, out);
    }
}

impl<'a> Authorisation<'a> {
    fn read(mut list: List<'a>) -> Result<Self, Reason> {
        let fields = list.0;
        let chain_id = list.word()?;
        list.string_of(size_of::<Address>())?;
        let nonce = list.number()?;
        let unsigned = list.read_since(fields);
        let ([y_parity], r, s) = (list.integer()?, list.word()?, list.word()?);
        list.end().map(|()| Self { chain_id, nonce, unsigned, y_parity, r, s })
    }

    pub fn write_signed_message(&self, out: &mut Vec<u8>) {
        write_typed_list(AUTHORISATION, &[self.unsigned], out);
    }
}

fn read_parity([y_parity]: [u8; 1]) -> Result<bool, Reason> {
    if y_parity <= 1 { Ok(y_parity == 1) } else { Err(Reason::BadEncoding) }
}

/// The chain, and whether y is odd.
fn split_v(v: u128) -> Result<(Option<u64>, bool), Reason> {
    let chain_id = match v.checked_sub(PROTECTED_V) {
        Some(doubled) => Some(u64::try_from(doubled / 2).map_err(|_| Reason::BadEncoding)?),
        None if v == UNPROTECTED_V || v == UNPROTECTED_V + 1 => None,
        None => return Err(Reason::BadEncoding),
    };
    Ok((chain_id, v.is_multiple_of(2)))
}

fn read_access_list(mut entries: List<'_>) -> Result<(), Reason> {
    while !entries.is_empty() {
        let mut entry = entries.list()?;
        entry.string_of(size_of::<Address>())?;
        let mut storage_keys = entry.list()?;
        while !storage_keys.is_empty() {
            storage_keys.string_of(size_of::<Word>())?;
        }
        entry.end()?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::transactions::example::{list, signed, typed};
    use alloy_rlp::encode;

    #[test]
    fn the_extent_covers_the_shortest_authorisations_and_leaves_out_a_sidecar() {
        let shortest = list([vec![1], encode([7u8; 20]), vec![1; 4]]);
        let fields = [vec![1; 5], encode([7u8; 20]), vec![1; 2], list([]), list(vec![shortest; 100]), vec![1; 3]];
        let bytes = typed(SET_CODE, fields);
        assert_eq!(Envelope::read(&bytes).ok().unwrap().authorisations.len(), 100);
        assert_eq!((Extent::of(&bytes).authorisations, Extent::of(&bytes).body_bytes), (100, bytes.len()));

        let bare = signed(BLOB, 1, 0);
        let wrapped = typed(BLOB, [bare[1..].to_vec(), encode([7u8; 1000])]);
        let fields = Envelope::read(&bare).ok().unwrap().fields.len();
        assert_eq!([&bare, &wrapped].map(|bytes| Extent::of(bytes).body_bytes), [bare.len(), fields]);
    }
}
