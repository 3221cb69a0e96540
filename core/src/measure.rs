//! Hooks for the benchmarks. Not part of the stable interface; they panic on misuse.

use crate::backend::{Cpu, OnPrime};
use crate::batch::Goal;
use crate::encoding::{EncodedList, Layout, Status};
use crate::field::Prime;
use crate::membership::{Exact, Filter, Strategy, outsiders};
use crate::points::Context;
use crate::{Backend, Curve, Encoding, Group, Method};
use std::hint::black_box;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

static HIDES_AVX512: AtomicBool = AtomicBool::new(false);

/// From now on `auto` runs as on a CPU without AVX-512. Forcing `avx2` is not the same: it keeps lone items in the lanes.
pub fn hide_avx512() {
    HIDES_AVX512.store(true, Relaxed);
}

pub(crate) fn auto_may_choose(backend: Backend) -> bool {
    backend == Backend::Avx2 || !HIDES_AVX512.load(Relaxed)
}

fn cpu(backend: Backend) -> Cpu {
    Cpu::new(backend).expect("this CPU runs the back end")
}

/// The sum of each pair of `elements`, which need only be on the curve. Both are packed and `raw`.
pub fn sums(curve: Curve, group: Group, elements: &[u8], pairs: &[[u32; 2]]) -> Vec<u8> {
    let layout = Layout::new(curve, group, Encoding::Raw).expect("the curve has the group");
    let width = layout.width();
    let items = EncodedList { count: elements.len() / width, bytes: &|index| &elements[index * width..][..width] };
    let (decoded, _) = Context::of(curve, cpu(Backend::Auto)).decoder(group).decode(&layout, items);
    decoded.sums(pairs).encode(&layout, &(0..pairs.len() as u32).collect::<Vec<_>>())
}

/// Whether packed `raw` points of G1 are all members, by the prefilter as published: every symbol of the record, and no
/// cubic filter.
pub fn published_prefilter(curve: Curve, points: &[u8], bits: u32) -> bool {
    let layout = Layout::new(curve, Group::G1, Encoding::Raw).expect("the curve is on offer");
    let width = layout.width();
    let items = EncodedList { count: points.len() / width, bytes: &|index| &points[index * width..][..width] };
    let (decoded, status) = Context::of(curve, cpu(Backend::Auto)).decoder(Group::G1).decode(&layout, items);
    assert!(status.iter().all(|status| *status == Status::OnCurve));
    let all = (0..items.count as u32).collect();
    let named = outsiders(&*decoded, all, Strategy::Batch(Filter::Residues), Goal { bits, identify: false });
    named.expect("there is randomness").is_empty()
}

/// The prime-field multiplications that decoding one uncompressed element and `tate` or `endomorphism` take.
pub fn multiplications(curve: Curve, group: Group, method: Method) -> Option<f64> {
    let profile = Context::of(curve, cpu(Backend::Auto)).decoder(group).profile();
    let test = profile.test_cost(if method == Method::Tate { Exact::Tate } else { Exact::Endomorphism })?;
    Some(profile.decoding[0] + test)
}

/// Runs about `count` dependent multiplications of the curve's prime field, each lane counting as one.
pub fn multiply(curve: Curve, backend: Backend, count: usize) {
    struct Chain(usize);
    impl OnPrime for Chain {
        type Output = ();

        fn run<P: Prime>(self, prime: P) {
            let factor = prime.half(&prime.one());
            let mut product = factor;
            for _ in 0..self.0 / P::LANES / 2 {
                let step = prime.mul(&product, &factor);
                product = prime.mul(&step, &factor);
            }
            black_box(product);
        }
    }
    cpu(backend).on_prime(curve.record(), Chain(count));
}
