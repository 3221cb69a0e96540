//! Try and increment: the first point at or after a given x, as contracts on Ethereum hash to BN254.

use crate::coordinates::{PointList, export_points, import, point_words};
use crate::curve::Affine;
use crate::encoding::PointCodec;
use crate::field::{Field, lanes_of};

/// For a prime field with p = 3 mod 4, where the root that it takes is y = (y²)^((p+1)/4). Each start is below p.
///
/// Half of the candidates fail, so each round packs those that are left into full blocks of lanes.
pub(crate) fn first_points<F: Field>(codec: &PointCodec<F>, starts: &[&[u64]]) -> PointList {
    let curve = &codec.curve;
    let field = &curve.field;
    let roots = codec.roots.as_ref().expect("the field is prime");
    let mut points = PointList::blank::<F>(starts.len());
    let mut pending: Vec<(&[u64], &mut [u64])> = starts.iter().copied().zip(points.chunks_mut(1)).collect();
    let mut block_words = vec![0; F::LANES * point_words::<F>()];
    let mut offset = field.zero();
    while !pending.is_empty() {
        let mut is_found = vec![false; pending.len()];
        for (block, is_found) in pending.chunks_mut(F::LANES).zip(is_found.chunks_mut(F::LANES)) {
            let x = field.add(&import(field, &Vec::from_iter(block.iter().map(|(start, _)| *start)), 0), &offset);
            let (y, has_root) = roots.sqrt(field, &curve.y_squared(&x));
            export_points(field, &Affine { x, y }, &mut block_words);
            let live = block.len();
            for lane in lanes_of(has_root).filter(|lane| *lane < live) {
                block[lane].1.copy_from_slice(&block_words[lane * point_words::<F>()..][..point_words::<F>()]);
                is_found[lane] = true;
            }
        }
        pending = pending.into_iter().zip(is_found).filter(|(_, is_found)| !is_found).map(|(entry, _)| entry).collect();
        offset = field.add(&offset, &field.one());
    }
    points
}
