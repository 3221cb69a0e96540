//! SHA-256 of two messages at once. One stream waits on the latency of its rounds, and leaves half of the unit idle.

use std::arch::x86_64::*;

/// The first 32 bits after the point of the `degree`-th roots of the first primes, which FIPS 180-4 takes as constants.
const fn root_fractions<const COUNT: usize>(degree: u32) -> [u32; COUNT] {
    let (mut fractions, mut found, mut number) = ([0; COUNT], 0, 1u128);
    while found < COUNT {
        number += 1;
        let mut divisor = 2;
        while !number.is_multiple_of(divisor) {
            divisor += 1;
        }
        let (mut root, mut bit) = (0u128, 1 << 36);
        while bit > 0 {
            root += if (root + bit).pow(degree) <= number << (32 * degree) { bit } else { 0 };
            bit /= 2;
        }
        fractions[found] = root as u32;
        found += (divisor == number) as usize;
    }
    fractions
}

const INITIAL_STATE: [u32; 8] = root_fractions(2);
static ROUND_CONSTANTS: [u32; 64] = root_fractions(3);

/// The digests of two messages that are already padded, each given as runs of blocks. The runs of the two must be
/// equally long. `None` if the CPU has no SHA extensions.
pub(crate) fn sha256_pair(runs: &[[&[[u8; 64]]; 2]]) -> Option<[[u8; 32]; 2]> {
    let present = is_x86_feature_detected!("sha") && is_x86_feature_detected!("sse4.1");
    // SAFETY: the CPU has the features that `digests` enables.
    present.then(|| unsafe { digests(runs) })
}

#[target_feature(enable = "sha,sse4.1")]
fn digests(runs: &[[&[[u8; 64]]; 2]]) -> [[u8; 32]; 2] {
    let vector = |[a, b, c, d]: [u32; 4]| _mm_set_epi32(a as i32, b as i32, c as i32, d as i32);
    let big_endian = vector([0x0c0d0e0f, 0x08090a0b, 0x04050607, 0x00010203]);
    let [a, b, c, d, e, f, g, h] = INITIAL_STATE;
    let mut states = [[vector([a, b, e, f]), vector([c, d, g, h])]; 2];
    for [first, second] in runs {
        assert_eq!(first.len(), second.len(), "the streams keep in step");
        for (first, second) in first.iter().zip(*second) {
            let before = states;
            let mut schedules = [[_mm_setzero_si128(); 4]; 2];
            for (quarter, constants) in ROUND_CONSTANTS.as_chunks::<16>().0.iter().enumerate() {
                unroll!(STEP < 4 => {
                    // SAFETY: the slice has 16 bytes, and the load needs no alignment.
                    let constants = unsafe { _mm_loadu_si128(constants[4 * STEP..][..4].as_ptr().cast()) };
                    for (stream, block) in [first, second].into_iter().enumerate() {
                        let (words, [abef, cdgh]) = (&mut schedules[stream], &mut states[stream]);
                        words[STEP] = if quarter == 0 {
                            // SAFETY: likewise.
                            _mm_shuffle_epi8(unsafe { _mm_loadu_si128(block[16 * STEP..][..16].as_ptr().cast()) }, big_endian)
                        } else {
                            let (next, older, last) = (words[(STEP + 1) % 4], words[(STEP + 2) % 4], words[(STEP + 3) % 4]);
                            let partial = _mm_sha256msg1_epu32(words[STEP], next);
                            _mm_sha256msg2_epu32(_mm_add_epi32(partial, _mm_alignr_epi8::<4>(last, older)), last)
                        };
                        let sums = _mm_add_epi32(words[STEP], constants);
                        *cdgh = _mm_sha256rnds2_epu32(*cdgh, *abef, sums);
                        *abef = _mm_sha256rnds2_epu32(*abef, *cdgh, _mm_shuffle_epi32::<0x0e>(sums));
                    }
                });
            }
            for (half, earlier) in states.as_flattened_mut().iter_mut().zip(before.as_flattened()) {
                *half = _mm_add_epi32(*half, *earlier);
            }
        }
    }
    let mut digests = [[0; 32]; 2];
    for (digest, [abef, cdgh]) in digests.iter_mut().zip(states) {
        let (ab, cd) = (_mm_extract_epi64::<1>(abef), _mm_extract_epi64::<1>(cdgh));
        let pairs = [ab, cd, _mm_extract_epi64::<0>(abef), _mm_extract_epi64::<0>(cdgh)];
        digest.copy_from_slice(pairs.map(i64::to_be_bytes).as_flattened());
    }
    digests
}
