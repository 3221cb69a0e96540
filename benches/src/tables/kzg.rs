//! Blobs and cells beside the faster of c-kzg and rust_eth_kzg, and the cost of naming false ones.

use crate::document::{Table, figure};
use crate::inputs::generator;
use crate::kzg_peers::{Blob, CellBatch, Work, peers, prove};
use crate::timing::{best, best_of_list, timed};
use pointgate_proofs::kzg::{self, CELLS_PER_BLOB, example::Sidecar};
use pointgate_proofs::{Report, Verifier};
use rand::RngExt;
use rand::seq::index;

const MOST_BLOBS: usize = 32;
const SIGN_FLAG: u8 = 0x20;

fn random_blobs(count: usize) -> Vec<Blob> {
    let mut random = generator();
    // Below 2^254, and so below r.
    let mut byte = |place: usize| random.random::<u8>() >> if place.is_multiple_of(32) { 2 } else { 0 };
    (0..count).map(|_| prove((0..kzg::BLOB_BYTES).map(&mut byte).collect())).collect()
}

fn verify_blobs<'a>(blobs: &'a [Blob], proofs: impl Fn(&'a Blob) -> &'a [[u8; 48]]) -> Report {
    let items = blobs.iter().map(|it| kzg::Blob::new(&it.bytes, &it.commitment, proofs(it).iter().map(|p| &p[..])));
    Verifier::new().blobs(&Vec::from_iter(items)).expect("good options")
}

fn verify_cells(CellBatch { commitments, indices, cells, proofs }: &CellBatch) -> Report {
    let items = (0..cells.len()).map(|at| kzg::Cell::new(&commitments[at], indices[at], &cells[at], &proofs[at]));
    Verifier::new().cells(&Vec::from_iter(items)).expect("good options")
}

fn verify_without_proofs(blobs: &[Blob], with_commitments: bool) -> bool {
    let hashes = Vec::from_iter(blobs.iter().map(|blob| kzg::versioned_hash(&blob.commitment)));
    let items = blobs.iter().zip(&hashes).map(|(blob, hash)| {
        let item = kzg::CommittedBlob::new(&blob.bytes).versioned_hash(hash);
        if with_commitments { item.commitment(&blob.commitment) } else { item }
    });
    Verifier::new().blob_commitments(&Vec::from_iter(items)).expect("good options").is_valid()
}

fn run(work: Work<'_>) {
    assert!(match work {
        Work::CellProofs(blobs) => verify_blobs(blobs, |blob| &blob.cell_proofs).is_valid(),
        Work::BlobProofs(blobs) => verify_blobs(blobs, |blob| std::slice::from_ref(&blob.blob_proof)).is_valid(),
        Work::Cells(cells) => verify_cells(cells).is_valid(),
        Work::Hashes(blobs) => verify_without_proofs(blobs, false),
        Work::Commitments(blobs) => verify_without_proofs(blobs, true),
    });
}

pub fn against_peers() -> String {
    let blobs = random_blobs(MOST_BLOBS);
    let cells = CellBatch::of(&blobs[..6]);
    let rows = [
        ("1 blob with 128 cell proofs", Work::CellProofs(&blobs[..1]), 12),
        ("6 such blobs: a full transaction", Work::CellProofs(&blobs[..6]), 8),
        ("32 such blobs", Work::CellProofs(&blobs), 4),
        ("768 cells", Work::Cells(&cells), 8),
        ("1 blob with a blob proof", Work::BlobProofs(&blobs[..1]), 12),
        ("32 such blobs", Work::BlobProofs(&blobs), 8),
    ];
    beside_peers(&rows)
}

pub fn without_proofs() -> String {
    let blobs = random_blobs(6);
    let first_call = timed(1, || run(Work::Hashes(&blobs[..1])))();
    let table = beside_peers(&[
        ("6 blobs against their versioned hashes", Work::Hashes(&blobs), 5),
        ("The same, with commitments given", Work::Commitments(&blobs), 5),
    ]);
    format!("{table}\nThe first call of a process makes a table, and takes {} ms.\n", figure(first_call * 1e3))
}

/// What two threads achieve on one call, as a share of what they achieve on a call each.
pub fn two_threads() -> String {
    const CALLS: usize = 4;
    let blobs = random_blobs(6);
    let pool = |threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().expect("threads");
    let (shared, apart) = (pool(2), [pool(1), pool(1)]);
    let mut table = Table::new("Six blobs | Two threads, ms | Against a call on each at once");
    for (name, work) in [("With cell proofs", Work::CellProofs(&blobs)), ("By their hashes", Work::Hashes(&blobs))] {
        let calls = |pool: &rayon::ThreadPool| pool.install(|| (0..CALLS).for_each(|_| run(work)));
        let at_once = || std::thread::scope(|scope| apart.iter().for_each(|pool| _ = scope.spawn(|| calls(pool))));
        let [together, each] = best(10, [timed(CALLS, || calls(&shared)), timed(2 * CALLS, at_once)]);
        table.row(format!("{name} | {} | {:.0}%", figure(together * 1e3), 100.0 * each / together));
    }
    table.to_string()
}

fn beside_peers(rows: &[(&str, Work<'_>, usize)]) -> String {
    let mut table = Table::new("Work | pointgate, ms | c-kzg | rust_eth_kzg | Times faster");
    for &(name, work, rounds) in rows {
        let times = best_of_list(rounds, [timed(1, move || run(work))].into_iter().chain(peers(work)).collect());
        let faster_peer = times[1..].iter().copied().fold(f64::INFINITY, f64::min);
        let [ours, c_kzg, rust] =
            [0, 1, 2].map(|side| times.get(side).map_or("not built".into(), |it| figure(it * 1e3)));
        table.row(format!("{name} | {ours} | {c_kzg} | {rust} | **{}**", figure(faster_peer / times[0])));
    }
    table.to_string()
}

/// The cost of one false item against a clean batch, and of the worst number against a call for each item.
fn naming<T: Clone>(name: &str, items: &[T], forge: impl Fn(T) -> T, verify: impl Fn(&[T]) -> Report) -> String {
    const PLACES: usize = 4;
    let with_false = |places: &mut dyn Iterator<Item = usize>| {
        let mut items = items.to_vec();
        places.for_each(|place| items[place] = forge(items[place].clone()));
        items
    };
    let naming = |items: &[T], count| assert_eq!(verify(items).invalid.len(), count);

    // Where the false item stands can decide how long the search takes.
    let places = (0..PLACES).map(|turn| (2 * turn + 1) * items.len() / (2 * PLACES));
    let one_false = Vec::from_iter(places.map(|place| with_false(&mut [place].into_iter())));
    let in_turn = timed(PLACES, || one_false.iter().for_each(|items| naming(items, 1)));
    let [clean, one] = best(3, [timed(1, || naming(items, 0)), in_turn]);

    let against_single_calls = |count: usize| {
        let forged = with_false(&mut index::sample(&mut generator(), items.len(), count).into_iter());
        let [batch, single] = best(2, [timed(1, || naming(&forged, count)), timed(1, || naming(&items[..1], 0))]);
        (batch / (single * items.len() as f64), count)
    };
    let ratios = [32, 8, 2, 1].map(|share| against_single_calls(items.len() / share));
    let (worst, count) = ratios.into_iter().max_by(|a, b| a.0.total_cmp(&b.0)).expect("four ratios");
    format!("{} {name} | {}× | {}× ({count} false)", items.len(), figure(one / clean), figure(worst))
}

pub fn naming_costs() -> String {
    const BLOBS: u64 = 64;
    let mut table = Table::new("Items | One false, against a clean batch | The worst number, against a call for each");
    let verify = |sidecars: &[Sidecar]| {
        Verifier::new().blobs(&Vec::from_iter(sidecars.iter().map(Sidecar::as_item))).expect("good options")
    };
    let with_cell_proofs = Vec::from_iter((0..BLOBS).map(Sidecar::with_cell_proofs));
    let with_blob_proofs = Vec::from_iter((0..BLOBS).map(Sidecar::with_blob_proof));
    table.row(naming("blobs with cell proofs", &with_cell_proofs, Sidecar::forged, verify));
    table.row(naming("blobs with blob proofs", &with_blob_proofs, Sidecar::forged, verify));
    let negated = |mut sidecar: Sidecar| {
        sidecar.commitment[0] ^= SIGN_FLAG;
        sidecar
    };
    let verify = |sidecars: &[Sidecar]| {
        let items = sidecars.iter().map(|it| kzg::CommittedBlob::new(&it.blob).commitment(&it.commitment));
        Verifier::new().blob_commitments(&Vec::from_iter(items)).expect("good options").map_results(drop)
    };
    table.row(naming("blobs with commitments", &with_blob_proofs, negated, verify));

    let CellBatch { commitments, indices, cells, proofs } = CellBatch::of(&random_blobs(6));
    let numbered_proofs = Vec::from_iter(proofs.into_iter().enumerate());
    let forge = |(at, mut proof): (usize, [u8; 48])| {
        proof[0] ^= SIGN_FLAG;
        (at, proof)
    };
    let verify = |proofs: &[(usize, [u8; 48])]| {
        let items =
            proofs.iter().map(|(at, proof)| kzg::Cell::new(&commitments[*at], indices[*at], &cells[*at], proof));
        Verifier::new().cells(&Vec::from_iter(items)).expect("good options")
    };
    for count in [CELLS_PER_BLOB / 2, numbered_proofs.len()] {
        table.row(naming("cells", &numbered_proofs[..count], forge, verify));
    }
    table.to_string()
}
