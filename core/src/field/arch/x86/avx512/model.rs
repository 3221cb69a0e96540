//! The AVX-512 instructions that the kernels use, lane by lane in plain Rust, under the names of their intrinsics.
//!
//! None is inlined, since the kernels are unrolled and would take minutes to compile.

pub(super) use std::arch::x86_64::{__m512d, __m512i, _MM_FROUND_NO_EXC, _MM_FROUND_TO_NEG_INF, _MM_FROUND_TO_ZERO};

use super::limbs::{LIMB_BITS, LIMB_MASK, register};
use std::{array::from_fn, mem::transmute};

fn lanes(a: __m512i) -> [i64; 8] {
    // SAFETY: both types are 64 bytes for which every pattern is valid.
    unsafe { transmute(a) }
}

fn doubles(a: __m512d) -> [f64; 8] {
    // SAFETY: likewise.
    unsafe { transmute(a) }
}

fn each(lane: impl Fn(usize) -> i64) -> __m512i {
    register(from_fn(lane))
}

fn each_double(lane: impl Fn(usize) -> f64) -> __m512d {
    // SAFETY: likewise.
    unsafe { transmute(from_fn::<f64, 8, _>(lane)) }
}

fn mask_of(lane: impl Fn(usize) -> bool) -> u8 {
    (0..8).fold(0, |mask, i| mask | u8::from(lane(i)) << i)
}

fn has(mask: u8, lane: usize) -> bool {
    mask >> lane & 1 == 1
}

/// Of the low 52 bits of each factor.
fn product(a: i64, b: i64) -> u128 {
    (a & LIMB_MASK) as u128 * (b & LIMB_MASK) as u128
}

/// a·b + c, rounded toward zero, where it is positive and within a factor of two of c. Taking the nearest double off c
/// is then exact, so the second fused product has the sign of the rounding error.
fn truncated_fma(a: f64, b: f64, c: f64) -> f64 {
    let nearest = a.mul_add(b, c);
    assert!(c > 0.0 && (c / 2.0..=c * 2.0).contains(&nearest), "outside the model");
    if a.mul_add(b, c - nearest) < 0.0 { nearest.next_down() } else { nearest }
}

/// The instruction gives the least integer for a value that does not fit.
fn to_integer(value: f64) -> i64 {
    if value.abs() < -(i64::MIN as f64) { value as i64 } else { i64::MIN }
}

/// Defines functions whose lane `$lane` is `$value`, and which `$gather` makes into a register or a mask.
macro_rules! instructions {
    ($gather:ident($lane:ident) -> $result:ty {
        $($name:ident $(<$constant:ident: $kind:ty>)? ($($operand:ident: $type:ty),*) = $value:expr;)*
    }) => {$(
        #[inline(never)]
        pub(super) fn $name $(<const $constant: $kind>)? ($($operand: $type),*) -> $result {
            $gather(|$lane| $value)
        }
    )*};
}

instructions! { each(i) -> __m512i {
    _mm512_add_epi64(a: __m512i, b: __m512i) = lanes(a)[i].wrapping_add(lanes(b)[i]);
    _mm512_sub_epi64(a: __m512i, b: __m512i) = lanes(a)[i].wrapping_sub(lanes(b)[i]);
    _mm512_mullo_epi64(a: __m512i, b: __m512i) = lanes(a)[i].wrapping_mul(lanes(b)[i]);
    _mm512_and_si512(a: __m512i, b: __m512i) = lanes(a)[i] & lanes(b)[i];
    _mm512_slli_epi64<BITS: u32>(a: __m512i) = lanes(a)[i] << BITS;
    _mm512_srai_epi64<BITS: u32>(a: __m512i) = lanes(a)[i] >> BITS;
    _mm512_srli_epi64<BITS: u32>(a: __m512i) = (lanes(a)[i] as u64 >> BITS) as i64;
    _mm512_madd52lo_epu64(sum: __m512i, a: __m512i, b: __m512i) =
        lanes(sum)[i].wrapping_add(product(lanes(a)[i], lanes(b)[i]) as i64 & LIMB_MASK);
    _mm512_madd52hi_epu64(sum: __m512i, a: __m512i, b: __m512i) =
        lanes(sum)[i].wrapping_add((product(lanes(a)[i], lanes(b)[i]) >> LIMB_BITS) as i64);
    _mm512_mask_mov_epi64(rest: __m512i, mask: u8, a: __m512i) = lanes(if has(mask, i) { a } else { rest })[i];
    _mm512_mask_add_epi64(rest: __m512i, mask: u8, a: __m512i, b: __m512i) =
        if has(mask, i) { lanes(a)[i].wrapping_add(lanes(b)[i]) } else { lanes(rest)[i] };
    _mm512_mask_sub_epi64(rest: __m512i, mask: u8, a: __m512i, b: __m512i) =
        if has(mask, i) { lanes(a)[i].wrapping_sub(lanes(b)[i]) } else { lanes(rest)[i] };
    _mm512_permutexvar_epi64(from: __m512i, a: __m512i) = lanes(a)[lanes(from)[i] as usize % 8];
    _mm512_maskz_permutex2var_epi64(mask: u8, a: __m512i, from: __m512i, b: __m512i) = {
        let from = lanes(from)[i] as usize % 16;
        if has(mask, i) { lanes(if from < 8 { a } else { b })[from % 8] } else { 0 }
    };
    _mm512_unpacklo_epi64(a: __m512i, b: __m512i) = lanes([a, b][i % 2])[i & !1];
    _mm512_unpackhi_epi64(a: __m512i, b: __m512i) = lanes([a, b][i % 2])[i | 1];
    _mm512_shuffle_i64x2<PAIRS: i32>(a: __m512i, b: __m512i) =
        lanes([a, b][i / 4])[2 * (PAIRS as usize >> (i / 2 * 2) & 3) + i % 2];
    _mm512_castpd_si512(a: __m512d) = doubles(a)[i].to_bits() as i64;
    _mm512_cvt_roundpd_epi64<MODE: i32>(a: __m512d) = {
        const { assert!(MODE == _MM_FROUND_TO_NEG_INF | _MM_FROUND_NO_EXC) };
        to_integer(doubles(a)[i].floor())
    };
} }

instructions! { each_double(i) -> __m512d {
    _mm512_cvtepi64_pd(a: __m512i) = lanes(a)[i] as f64;
    _mm512_sub_pd(a: __m512d, b: __m512d) = doubles(a)[i] - doubles(b)[i];
    _mm512_fmadd_pd(a: __m512d, b: __m512d, c: __m512d) = doubles(a)[i].mul_add(doubles(b)[i], doubles(c)[i]);
    _mm512_fmadd_round_pd<MODE: i32>(a: __m512d, b: __m512d, c: __m512d) = {
        const { assert!(MODE == _MM_FROUND_TO_ZERO | _MM_FROUND_NO_EXC) };
        truncated_fma(doubles(a)[i], doubles(b)[i], doubles(c)[i])
    };
} }

instructions! { mask_of(i) -> u8 {
    _mm512_movepi64_mask(a: __m512i) = lanes(a)[i] < 0;
    _mm512_test_epi64_mask(a: __m512i, b: __m512i) = lanes(a)[i] & lanes(b)[i] != 0;
    _mm512_mask_cmpeq_epi64_mask(mask: u8, a: __m512i, b: __m512i) = has(mask, i) && lanes(a)[i] == lanes(b)[i];
} }

#[inline(never)]
pub(super) fn _mm512_set1_epi64(value: i64) -> __m512i {
    register([value; 8])
}

#[inline(never)]
pub(super) fn _mm512_set1_pd(value: f64) -> __m512d {
    each_double(|_| value)
}

/// # Safety
/// The lanes of `mask` must be readable at `source`.
#[inline(never)]
pub(super) unsafe fn _mm512_maskz_loadu_epi64(mask: u8, source: *const i64) -> __m512i {
    // SAFETY: the caller's promise.
    each(|i| if has(mask, i) { unsafe { source.add(i).read_unaligned() } } else { 0 })
}

/// # Safety
/// The lanes of `mask` must be writable at `target`.
#[inline(never)]
pub(super) unsafe fn _mm512_mask_storeu_epi64(target: *mut i64, mask: u8, a: __m512i) {
    for i in (0..8).filter(|i| has(mask, *i)) {
        // SAFETY: the caller's promise.
        unsafe { target.add(i).write_unaligned(lanes(a)[i]) };
    }
}
