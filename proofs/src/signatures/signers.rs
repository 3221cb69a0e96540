//! How an item names some keys of a committee, and the sums of those keys.

use crate::report::Fault;
use pointgate_core::Reason;
use pointgate_core::typed::{Point, Verification};

/// The terms of one piece of a long sum. Pieces bound the working memory, and give each thread a share.
const PIECE: usize = 1 << 13;

/// Some keys of a committee, as an item names them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Signers<'a> {
    /// SSZ's bitvector: key i is bit i mod 8 of byte ⌊i/8⌋, and there is no spare byte.
    Bitvector(&'a [u8]),
    /// SSZ's bitlist: the same, with a 1 after the last key's bit.
    Bitlist(&'a [u8]),
    Indices(&'a [u64]),
}

impl Signers<'_> {
    pub fn field(self) -> &'static str {
        match self {
            Self::Bitvector(_) => "signers",
            Self::Bitlist(_) => "signer_bitlist",
            Self::Indices(_) => "indices",
        }
    }

    /// Among `size` keys. At least one is named, and none twice.
    pub fn select(self, size: usize) -> Result<Selection, Fault> {
        let fault = |reason, hint: String| Fault::new(reason, self.field()).hint(hint);
        let bytes_for = |bits: usize| format!("{size} keys take {} bytes", bits.div_ceil(8));
        let selection = match self {
            Self::Bitvector(bytes) if bytes.len() != size.div_ceil(8) => Err(fault(Reason::BadLength, bytes_for(size))),
            Self::Bitvector(bytes) if bytes.get(size / 8).is_some_and(|last| last >> (size % 8) != 0) => {
                Err(fault(Reason::BadIndex, format!("a bit is set beyond the {size} keys")))
            }
            Self::Bitlist(bytes) if bytes.len() != size / 8 + 1 => Err(fault(Reason::BadLength, bytes_for(size + 1))),
            Self::Bitlist(bytes) if bytes[size / 8] >> (size % 8) != 1 => {
                Err(fault(Reason::BadLength, format!("its highest bit must be bit {size}, which ends the list")))
            }
            Self::Bitvector(bytes) => Ok(Selection::of_bits(bytes, size, ones(bytes))),
            Self::Bitlist(bytes) => Ok(Selection::of_bits(bytes, size, ones(bytes) - 1)),
            Self::Indices(indices) => Selection::of_indices(indices, size),
        }?;
        if selection.count() == 0 { Err(fault(Reason::BadCount, "nobody signed".into())) } else { Ok(selection) }
    }

    /// The places of the keys, in the item's order. Only for signers that [`select`](Self::select) took.
    pub fn places(self, size: usize) -> impl Iterator<Item = usize> {
        let (bytes, indices): (&[u8], &[u64]) = match self {
            Self::Bitvector(bytes) | Self::Bitlist(bytes) => (bytes, &[]),
            Self::Indices(indices) => (&[], indices),
        };
        places_of(bytes, size, true).chain(indices.iter().map(|index| *index as usize))
    }
}

/// About how many keys are read for these bits. With proofs of possession, the absent ones will do.
pub(crate) fn keys_to_read(bits: &[u8], has_possession: bool) -> usize {
    let set = ones(bits);
    if has_possession { set.min(8 * bits.len() - set) } else { set }
}

fn ones(bytes: &[u8]) -> usize {
    bytes.iter().map(|byte| byte.count_ones() as usize).sum()
}

/// The places below `size` whose bit is `value`, ascending.
fn places_of(bytes: &[u8], size: usize, value: bool) -> impl Iterator<Item = usize> {
    let in_byte = move |(start, byte): (usize, &u8)| {
        let rests =
            std::iter::successors(Some(if value { *byte } else { !byte }), |rest| Some(rest & rest.wrapping_sub(1)));
        rests.take_while(|rest| *rest != 0).map(move |rest| start + rest.trailing_zeros() as usize)
    };
    (0..).step_by(8).zip(bytes).flat_map(in_byte).take_while(move |place| *place < size)
}

/// Some keys of a committee. It lists the signers or the absent, whichever are fewer.
pub(super) struct Selection {
    size: usize,
    listed: Vec<u32>,
    lists_absent: bool,
}

impl Selection {
    fn of_bits(bytes: &[u8], size: usize, count: usize) -> Self {
        let lists_absent = 2 * count > size;
        Self { size, listed: places_of(bytes, size, !lists_absent).map(|place| place as u32).collect(), lists_absent }
    }

    /// Takes time in proportion to the indices, however many keys there are.
    fn of_indices(indices: &[u64], size: usize) -> Result<Self, Fault> {
        if let Some(place) = indices.iter().position(|index| *index >= size as u64) {
            return Err(
                Fault::new(Reason::BadIndex, format!("indices[{place}]")).hint(format!("there are {size} keys"))
            );
        }
        let mut listed = Vec::from_iter(indices.iter().map(|index| *index as u32));
        listed.sort_unstable();
        if let Some(pair) = listed.windows(2).find(|pair| pair[0] == pair[1]) {
            return Err(Fault::new(Reason::BadIndex, "indices").hint(format!("{} is there twice", pair[0])));
        }
        let lists_absent = 2 * listed.len() > size;
        if lists_absent {
            let mut signers = listed.into_iter().peekable();
            listed = (0..size as u32).filter(|place| signers.next_if_eq(place).is_none()).collect();
        }
        Ok(Self { size, listed, lists_absent })
    }

    /// Of the signers.
    pub fn count(&self) -> usize {
        if self.lists_absent { self.size - self.listed.len() } else { self.listed.len() }
    }

    /// The signers' share of `total`, which is the sum of `weights`.
    pub fn weight(&self, weights: &[u128], total: u128) -> u128 {
        let listed: u128 = self.listed.iter().map(|place| weights[*place as usize]).sum();
        if self.lists_absent { total - listed } else { listed }
    }
}

/// Keys that are all members other than the identity, with their sum.
#[derive(Clone, Debug)]
pub(super) struct Committee<K> {
    keys: Vec<K>,
    total: K,
}

impl<K: Point> Committee<K> {
    pub fn new(verification: &Verification, keys: Vec<K>) -> Self {
        let pieces = verification.sum_each(keys.chunks(PIECE).map(|piece| piece.iter().map(|key| (1, key))));
        Self { total: verification.sum_each([pieces.iter().map(|piece| (1, piece))])[0], keys }
    }

    pub fn keys(&self) -> &[K] {
        &self.keys
    }

    /// For each selection, the sum of its signers' keys.
    pub fn sums(&self, verification: &Verification, selections: &[&Selection]) -> Vec<K> {
        let piece_count = |selection: &Selection| selection.listed.len().div_ceil(PIECE).max(1);
        let terms = selections.iter().flat_map(|&selection| {
            let Selection { listed, lists_absent, .. } = selection;
            let sign = if *lists_absent { -1 } else { 1 };
            (0..piece_count(selection)).map(move |piece| {
                let start = (*lists_absent && piece == 0).then_some((1, &self.total));
                let places = listed[piece * PIECE..].iter().take(PIECE);
                start.into_iter().chain(places.map(move |place| (sign, &self.keys[*place as usize])))
            })
        });
        let pieces = verification.sum_each(terms);
        // A sum of one piece is only copied.
        let mut rest = &pieces[..];
        verification.sum_each(selections.iter().map(|selection| {
            let own = rest.split_off(..piece_count(selection)).expect("each piece has a sum");
            own.iter().map(|piece| (1, piece))
        }))
    }
}

#[cfg(test)]
mod tests {
    use super::{Committee, PIECE, Signers};
    use crate::Verifier;
    use pointgate_core::typed::{Bls12_381, Fr, G1, Point};
    use rand::{RngExt, SeedableRng};

    /// Key i is (1 + i mod 7)·G, so each sum is a known multiple.
    #[test]
    fn every_form_gives_the_plain_sum_and_weight_of_its_signers() {
        let verification = Verifier::new().begin().unwrap();
        let times = |factor: u128| G1::<Bls12_381>::generator() * Fr::<Bls12_381>::from(factor);
        let seven = Vec::from_iter((1..=7).map(times));
        let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(1);
        for size in [1, 7, 8, 9, 64, 2 * PIECE + 1001] {
            let factors = Vec::from_iter((0..size as u128).map(|place| 1 + place % 7));
            let committee = Committee::new(&verification, seven.iter().copied().cycle().take(size).collect());
            let (mut selections, mut expected) = (Vec::new(), Vec::new());
            for share in [0.05, 0.49, 0.51, 0.95, 1.0] {
                let places = Vec::from_iter((0..size).filter(|place| *place == size / 2 || random.random_bool(share)));
                let mut bitlist = vec![0u8; size / 8 + 1];
                places.iter().for_each(|place| bitlist[place / 8] |= 1 << (place % 8));
                let bitvector = bitlist[..size.div_ceil(8)].to_vec();
                bitlist[size / 8] |= 1 << (size % 8);
                let indices = Vec::from_iter(places.iter().rev().map(|place| *place as u64));
                let factor: u128 = places.iter().map(|place| factors[*place]).sum();
                assert_eq!(Vec::from_iter(Signers::Bitlist(&bitlist).places(size)), places);
                for signers in [Signers::Bitvector(&bitvector), Signers::Bitlist(&bitlist), Signers::Indices(&indices)]
                {
                    let selection = signers.select(size).unwrap();
                    assert_eq!(selection.count(), places.len());
                    assert_eq!(selection.weight(&factors, factors.iter().sum()), factor);
                    selections.push(selection);
                    expected.push(times(factor));
                }
            }
            assert_eq!(committee.sums(&verification, &Vec::from_iter(&selections)), expected, "{size} keys");
        }
    }
}
