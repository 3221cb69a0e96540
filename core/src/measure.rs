//! Hooks for the benchmarks. Not part of the stable interface; they panic on misuse.

use crate::backend::{Cpu, OnPrime};
use crate::encoding::{EncodedList, Layout};
use crate::field::Prime;
use crate::membership::Exact;
use crate::points::Context;
use crate::{Backend, Curve, Encoding, Group, Method};
use std::hint::black_box;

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
