//! Honest and mutated items get the verdict that c-kzg gives each alone.

use super::{BlobItem, CellItem, Item, OpeningItem, Outcome, expect_everywhere, outcomes};
use crate::support::{backends, faults, seeded};
use ark_bls12_381::Fr;
use ark_ff::{BigInteger, FftField, Field, PrimeField};
use c_kzg::{Bytes32, Bytes48, KzgSettings};
use pointgate_core::Encoding;
use pointgate_core::typed::{Bls12_381, G1, Point};
use pointgate_proofs::kzg::example::Sidecar;
use pointgate_proofs::kzg::{BLOB_BYTES, Blob};
use pointgate_proofs::{Reason, Verifier};
use rand::{Rng, RngExt};
use rand_chacha::ChaCha8Rng;
use std::sync::LazyLock;

fn peer() -> &'static KzgSettings {
    c_kzg::ethereum_kzg_settings(0)
}

trait Referenced: Item {
    fn reference(&self) -> Result<bool, c_kzg::Error>;
}

impl Referenced for BlobItem {
    fn reference(&self) -> Result<bool, c_kzg::Error> {
        let blob = c_kzg::Blob::from_bytes(&self.blob)?;
        let commitment = Bytes48::from_bytes(&self.commitment)?;
        let proofs = self.proofs.iter().map(|proof| Bytes48::from_bytes(proof)).collect::<Result<Vec<_>, _>>()?;
        if let [proof] = &proofs[..] {
            return peer().verify_blob_kzg_proof(&blob, &commitment, proof);
        }
        let cells = peer().compute_cells(&blob)?;
        peer().verify_cell_kzg_proof_batch(&[commitment; 128], &Vec::from_iter(0..128), &cells[..], &proofs)
    }
}

impl Referenced for CellItem {
    fn reference(&self) -> Result<bool, c_kzg::Error> {
        let commitment = Bytes48::from_bytes(&self.commitment)?;
        let cell = c_kzg::Cell::from_bytes(&self.cell)?;
        peer().verify_cell_kzg_proof_batch(&[commitment], &[self.index], &[cell], &[Bytes48::from_bytes(&self.proof)?])
    }
}

impl Referenced for OpeningItem {
    fn reference(&self) -> Result<bool, c_kzg::Error> {
        let commitment = Bytes48::from_bytes(&self.commitment)?;
        let proof = Bytes48::from_bytes(&self.proof)?;
        peer().verify_kzg_proof(&commitment, &Bytes32::from_bytes(&self.z)?, &Bytes32::from_bytes(&self.y)?, &proof)
    }
}

fn agree<T: Referenced>(items: Vec<T>, padding: usize) {
    let cases: Vec<_> = items.iter().map(|item| (item.clone(), Outcome::of(item.reference().ok()))).collect();
    let expected: Vec<_> = cases.iter().map(|(_, outcome)| *outcome).collect();
    for outcome in [Outcome::True, Outcome::False, Outcome::Malformed] {
        assert!(expected.contains(&outcome), "no case is {outcome:?}");
    }
    expect_everywhere(Verifier::new(), &cases, padding);
    for backend in backends() {
        assert_eq!(outcomes(&T::verify(Verifier::new().backend(backend), &items)), expected, "{backend}");
    }
    assert_eq!(outcomes(&T::verify(Verifier::new().soundness_bits(256), &items)), expected);
}

/// A blob with all that c-kzg computes of it.
struct Proved {
    with_blob_proof: BlobItem,
    with_cell_proofs: BlobItem,
    cells: Vec<CellItem>,
}

/// A random blob, a constant one and the zero blob. The last two have the identity for every proof.
static PROVED: LazyLock<[Proved; 3]> = LazyLock::new(|| {
    let mut random = seeded(1);
    let random_blob = (0..4096).flat_map(|_| random_scalar(&mut random)).collect();
    [random_blob, bytes_of(-Fr::ONE).repeat(4096), vec![0; BLOB_BYTES]].map(|blob: Vec<u8>| {
        let typed = c_kzg::Blob::from_bytes(&blob).unwrap();
        let commitment = peer().blob_to_kzg_commitment(&typed).unwrap().to_bytes();
        let blob_proof = peer().compute_blob_kzg_proof(&typed, &commitment).unwrap().to_vec();
        let (cells, proofs) = peer().compute_cells_and_kzg_proofs(&typed).unwrap();
        let item = |proofs| BlobItem { blob: blob.clone(), commitment: commitment.to_vec(), proofs };
        let cell = |index: usize| CellItem {
            commitment: commitment.to_vec(),
            index: index as u64,
            cell: cells[index].to_bytes().to_vec(),
            proof: proofs[index].to_vec(),
        };
        Proved {
            with_blob_proof: item(vec![blob_proof]),
            with_cell_proofs: item(proofs.iter().map(|proof| proof.to_vec()).collect()),
            cells: (0..128).map(cell).collect(),
        }
    })
});

fn bytes_of(scalar: Fr) -> Vec<u8> {
    scalar.into_bigint().to_bytes_be()
}

fn random_scalar(random: &mut ChaCha8Rng) -> Vec<u8> {
    let mut bytes = [0; 40];
    random.fill_bytes(&mut bytes);
    bytes_of(Fr::from_be_bytes_mod_order(&bytes))
}

/// Adds `steps` times the generator.
fn shift_point(point: &mut Vec<u8>, steps: i64) {
    let shifted = G1::<Bls12_381>::decode(Encoding::Zcash, point).unwrap() + G1::generator() * Fr::from(steps);
    *point = shifted.encode(Encoding::Zcash).unwrap();
}

fn shift_scalar(scalars: &mut [u8], steps: i64) {
    let shifted = bytes_of(Fr::from_be_bytes_mod_order(&scalars[..32]) + Fr::from(steps));
    scalars[..32].copy_from_slice(&shifted);
}

fn special_point(first_byte: u8) -> Vec<u8> {
    [&[first_byte][..], &[0; 47]].concat()
}

fn mutate_point(point: &mut Vec<u8>, random: &mut ChaCha8Rng) {
    match random.random_range(0..7) {
        0 => *point = special_point(0xc0), // The identity.
        1 => *point = special_point(0x80), // Of order 3.
        2 => point[0] ^= 0x20,
        3 => point[random.random_range(0..48)] ^= 1 << random.random_range(0..8),
        4 => point.truncate(47),
        _ => shift_point(point, 1),
    }
}

fn mutate_scalars(scalars: &mut Vec<u8>, random: &mut ChaCha8Rng) {
    let start = 32 * random.random_range(0..scalars.len() / 32);
    let scalar = &mut scalars[start..][..32];
    match random.random_range(0..6) {
        0 => scalar.copy_from_slice(&Fr::MODULUS.to_bytes_be()),
        1 => scalar.copy_from_slice(&bytes_of(-Fr::ONE)),
        2 => scalar.fill(0xff),
        3 => scalars.push(0),
        _ => shift_scalar(scalar, 1),
    }
}

fn changed<T: Clone>(item: &T, change: impl FnOnce(&mut T)) -> T {
    let mut item = item.clone();
    change(&mut item);
    item
}

/// Two items whose errors cancel if the weights are equal.
fn cancelling<T: Clone>(item: &T, shift: impl Fn(&mut T, i64)) -> [T; 2] {
    [1, -1].map(|steps| changed(item, |item| shift(item, steps)))
}

/// A batch that holds nothing else gives their errors the best chance to cancel.
fn expect_both_false<T: Item>(pair: [T; 2]) -> [T; 2] {
    assert_eq!(outcomes(&T::verify(Verifier::new(), &pair)), [Outcome::False; 2]);
    pair
}

#[test]
fn blobs_agree_with_c_kzg() {
    let mut random = seeded(2);
    let mut items: Vec<_> = PROVED.iter().flat_map(|it| [&it.with_blob_proof, &it.with_cell_proofs]).cloned().collect();
    items.extend([Sidecar::with_blob_proof(1), Sidecar::with_cell_proofs(1)].map(BlobItem::from));
    assert!(items.iter().all(|item| item.reference().unwrap()));

    for honest in items.clone().iter().cycle().take(40) {
        items.push(changed(honest, |item| match random.random_range(0..3) {
            0 => mutate_scalars(&mut item.blob, &mut random),
            1 => mutate_point(&mut item.commitment, &mut random),
            _ => mutate_point(&mut item.proofs[random.random_range(0..honest.proofs.len())], &mut random),
        }));
    }
    let honest = &PROVED[0].with_cell_proofs;
    items.push(changed(honest, |item| item.proofs.swap(0, 1)));
    items.push(changed(honest, |item| item.proofs.swap(64, 127)));
    items.push(changed(honest, |item| item.proofs.truncate(127)));
    items.push(changed(honest, |item| item.proofs.push(special_point(0xc0))));
    items.push(changed(honest, |item| item.proofs.clear()));
    // Cells 0 to 3 have the roots 1, −1, i and −i, so these errors leave both Σπ and Σxπ as they were.
    items.push(changed(honest, |item| {
        (0..4).for_each(|cell| shift_point(&mut item.proofs[cell], [1, 1, -1, -1][cell]))
    }));
    items.extend(expect_both_false(cancelling(honest, |item, steps| shift_point(&mut item.proofs[99], steps))));
    items.extend(expect_both_false(cancelling(honest, |item, steps| shift_point(&mut item.commitment, steps))));
    items.extend(expect_both_false(cancelling(honest, |item, steps| shift_scalar(&mut item.blob, steps))));
    agree(items, 8);
}

#[test]
fn cells_agree_with_c_kzg() {
    let mut random = seeded(3);
    let mut items: Vec<_> = PROVED.iter().flat_map(|proved| proved.cells.iter().step_by(21)).cloned().collect();
    items.extend_from_within(..3);
    items.push(BlobItem::from(Sidecar::with_cell_proofs(2)).cell(63));
    for honest in items.clone().iter().cycle().take(80) {
        items.push(changed(honest, |item| match random.random_range(0..4) {
            0 => mutate_scalars(&mut item.cell, &mut random),
            1 => mutate_point(&mut item.commitment, &mut random),
            2 => mutate_point(&mut item.proof, &mut random),
            _ => item.index ^= [1, 64, 128, 256, 1 << 32][random.random_range(0..5)],
        }));
    }
    let honest = &PROVED[0].cells[100];
    items.extend(expect_both_false(cancelling(honest, |item, steps| shift_point(&mut item.proof, steps))));
    items.extend(expect_both_false(cancelling(honest, |item, steps| shift_point(&mut item.commitment, steps))));
    items.extend(expect_both_false(cancelling(honest, |item, steps| shift_scalar(&mut item.cell, steps))));
    agree(items, 200);
    assert!(CellItem::verify(Verifier::new(), &PROVED[0].cells).is_valid());
}

#[test]
fn openings_agree_with_c_kzg() {
    let mut random = seeded(4);
    let in_domain = Fr::get_root_of_unity(4096).unwrap().pow([1234]);
    let points = [vec![0; 32], bytes_of(Fr::ONE), bytes_of(in_domain), random_scalar(&mut random)];
    let mut items = Vec::new();
    for (proved, z) in [(0, 0), (0, 1), (0, 2), (0, 3), (1, 2), (2, 3)].map(|(blob, z)| (&PROVED[blob], &points[z])) {
        let BlobItem { blob, commitment, .. } = &proved.with_blob_proof;
        let blob = c_kzg::Blob::from_bytes(blob).unwrap();
        let (proof, y) = peer().compute_kzg_proof(&blob, &Bytes32::from_bytes(z).unwrap()).unwrap();
        items.push(OpeningItem { commitment: commitment.clone(), z: z.clone(), y: y.to_vec(), proof: proof.to_vec() });
    }
    for honest in items.clone().iter().cycle().take(80) {
        items.push(changed(honest, |item| match random.random_range(0..4) {
            0 => mutate_scalars(&mut item.z, &mut random),
            1 => mutate_scalars(&mut item.y, &mut random),
            2 => mutate_point(&mut item.commitment, &mut random),
            _ => mutate_point(&mut item.proof, &mut random),
        }));
    }
    items.extend(expect_both_false(cancelling(&items[3], |item, steps| shift_point(&mut item.proof, steps))));
    items.extend(expect_both_false(cancelling(&items[3], |item, steps| shift_scalar(&mut item.y, steps))));
    agree(items, 200);
}

#[test]
fn a_malformed_blob_is_placed() {
    let honest = Sidecar::with_cell_proofs(3);
    let sidecars = [
        changed(&honest, |it| it.proofs[17] = special_point(0x80)),
        changed(&honest, |it| it.commitment[0] = 0),
        changed(&honest, |it| it.blob[BLOB_BYTES - 32] = 0x74),
        changed(&honest, |it| it.proofs.truncate(2)),
    ];
    let mut items: Vec<_> = sidecars.iter().map(Sidecar::as_item).collect();
    items.extend([honest.as_item().versioned_hash(&[1; 32]), honest.as_item().versioned_hash(&[])]);
    items.extend([Blob::new(&[], &[], []), honest.as_item()]);
    let expected = [
        (0, Reason::NotInSubgroup, Some("proofs[17]")),
        (1, Reason::BadFlags, Some("commitment")),
        (2, Reason::ScalarOutOfRange, Some("blob")),
        (3, Reason::BadCount, Some("proofs")),
        (4, Reason::HashMismatch, Some("versioned_hash")),
        (5, Reason::BadLength, Some("versioned_hash")),
        (6, Reason::BadLength, Some("blob")),
    ];
    assert_eq!(faults(&Verifier::new().blobs(&items).unwrap()), expected);
    assert!(Verifier::new().blobs(&[]).unwrap().is_valid());
}
