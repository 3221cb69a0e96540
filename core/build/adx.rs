//! Writes the assembly kernels: one set per word count, with the modulus as an argument.
//!
//! Results of more than two words are returned through `rdi`, so the arguments are in `rsi`, `rdx` and `rcx`.

use crate::fp7;
use crate::routine::{ADD, Chain, LOAD, Routine, SUB, after};
use std::ops::RangeInclusive;

/// Nine words, two temporaries, `rdx` and three pointers fill the register file.
const WORD_COUNTS: RangeInclusive<usize> = 4..=9;
/// Those of the curves whose G2 lies over Fp[u]/(u² + 1).
const FP2_WORD_COUNTS: [usize; 3] = [4, 6, 7];

/// A name, a signature, and what writes the body. In a signature, E is an element, W is double-width and M is the
/// modulus.
type Kernel = (&'static str, &'static str, fn(&mut Routine));

const PRIME: [Kernel; 9] = [
    ("add", "(_: &E, _: &E, _: &M) -> E", |r| r.modular(ADD, "rdi", "rsi", "rdx")),
    ("sub", "(_: &E, _: &E, _: &M) -> E", |r| r.modular(SUB, "rdi", "rsi", "rdx")),
    ("add_wide", "(_: &W, _: &W, _: &M) -> W", |r| r.modular_wide(ADD, "rdi", "rsi", "rdx")),
    ("sub_wide", "(_: &W, _: &W, _: &M) -> W", |r| r.modular_wide(SUB, "rdi", "rsi", "rdx")),
    ("mul_wide", "(_: &E, _: &E) -> W", |r| {
        r.copy("rcx", "rdx");
        r.product("rdi", "rsi", "rcx");
    }),
    ("square_wide", "(_: &E) -> W", |r| r.square("rdi")),
    ("reduce", "(_: &W, _: &M) -> E", |r| {
        r.copy("rcx", "rdx");
        r.reduce("rdi", "rsi");
    }),
    ("mul", "(_: &E, _: &E, _: &M) -> E", |r| {
        let wide = r.reserve(2 * r.n);
        let modulus = format!("[{}]", r.reserve(1));
        r.copy(&modulus, "rcx");
        r.copy("rcx", "rdx");
        r.product(&wide, "rsi", "rcx");
        r.copy("rcx", &modulus);
        r.reduce("rdi", &wide);
    }),
    ("square", "(_: &E, _: &M) -> E", |r| {
        let wide = r.reserve(2 * r.n);
        r.copy("rcx", "rdx");
        r.square(&wide);
        r.reduce("rdi", &wide);
    }),
];

/// For Fp[u]/(u² + 1) with 4p < R, so that a product of two unreduced sums is a double-width value.
const FP2: [Kernel; 11] = [
    ("add", "(_: &E, _: &E, _: &M) -> E", |r| each_part(r, ADD, r.n, Routine::modular)),
    ("sub", "(_: &E, _: &E, _: &M) -> E", |r| each_part(r, SUB, r.n, Routine::modular)),
    ("add_wide", "(_: &W, _: &W, _: &M) -> W", |r| each_part(r, ADD, 2 * r.n, Routine::modular_wide)),
    ("sub_wide", "(_: &W, _: &W, _: &M) -> W", |r| each_part(r, SUB, 2 * r.n, Routine::modular_wide)),
    ("mul_wide", "(_: &E, _: &E, _: &M) -> W", fp2_product),
    ("square_wide", "(_: &E, _: &M) -> W", fp2_square),
    ("reduce", "(_: &W, _: &M) -> E", |r| {
        r.copy("rcx", "rdx");
        for (out, wide) in parts("rdi", r.n).iter().zip(&parts("rsi", 2 * r.n)) {
            r.reduce(out, wide);
        }
    }),
    ("times_one_plus_u", "(_: &E, _: &M) -> E", |r| {
        let out = parts("rdi", r.n);
        let a = parts("rsi", r.n);
        r.copy("rcx", "rdx");
        r.modular(SUB, &out[0], &a[0], &a[1]);
        r.modular(ADD, &out[1], &a[0], &a[1]);
    }),
    ("add_times_one_plus_u", "(_: &W, _: &W, _: &M) -> W", |r| {
        let [out, a, b] = binary_parts(r, 2 * r.n);
        (0..2).for_each(|i| r.modular_wide(ADD, &out[i], &a[i], &b[0]));
        r.modular_wide(SUB, &out[0], &out[0], &b[1]);
        r.modular_wide(ADD, &out[1], &out[1], &b[1]);
    }),
    ("times_nine_plus_u", "(_: &E, _: &M) -> E", |r| {
        let out = parts("rdi", r.n);
        let a = parts("rsi", r.n);
        r.copy("rcx", "rdx");
        let zeros = r.zeros();
        r.modular(SUB, &out[0], &zeros, &a[1]);
        r.add_multiple(r.n, &out[0], &out[0], 9, &a[0]);
        r.add_multiple(r.n, &out[1], &a[0], 9, &a[1]);
    }),
    ("add_times_nine_plus_u", "(_: &W, _: &W, _: &M) -> W", |r| {
        let [out, a, b] = binary_parts(r, 2 * r.n);
        r.modular_wide(SUB, &out[0], &a[0], &b[1]);
        r.modular_wide(ADD, &out[1], &a[1], &b[0]);
        (0..2).for_each(|i| r.add_multiple(2 * r.n, &out[i], &out[i], 9, &b[i]));
    }),
];

/// For Fp[X]/(X⁷ − 2), which only BW14-351 has.
const FP7: [Kernel; 2] =
    [("mul_wide", "(_: &E, _: &E, _: &M) -> W", fp7::product), ("square_wide", "(_: &E, _: &M) -> W", fp7::square)];

/// The real and the imaginary part, of `words` words each.
fn parts(place: &str, words: usize) -> [String; 2] {
    [0, words].map(|index| after(place, index))
}

/// Of the result and the two arguments. The second argument leaves `rdx`.
fn binary_parts(r: &mut Routine, words: usize) -> [[String; 2]; 3] {
    r.copy(r.spare(), "rdx");
    ["rdi", "rsi", r.spare()].map(|place| parts(place, words))
}

fn each_part(r: &mut Routine, chain: Chain, words: usize, piece: fn(&mut Routine, Chain, &str, &str, &str)) {
    let [out, a, b] = binary_parts(r, words);
    (0..2).for_each(|i| piece(r, chain, &out[i], &a[i], &b[i]));
}

/// Puts a + b, not reduced, on the stack.
pub fn plain_sum(r: &mut Routine, a: &str, b: &str) -> String {
    let sum = r.reserve(r.n);
    r.linear(ADD, a, b);
    r.store_window(&sum);
    sum
}

/// By Karatsuba. The imaginary part is a₀b₁ + a₁b₀ exactly, so it needs no correction.
fn fp2_product(r: &mut Routine) {
    let [_, a, b] = binary_parts(r, r.n);
    let [real, imaginary] = parts("rdi", 2 * r.n);
    let last = r.reserve(2 * r.n);
    let sums = [&a, &b].map(|parts| plain_sum(r, &parts[0], &parts[1]));
    r.product(&imaginary, &sums[0], &sums[1]);
    for (i, diagonal) in [&real, &last].into_iter().enumerate() {
        r.product(diagonal, &a[i], &b[i]);
        r.linear_wide(SUB, &imaginary, &imaginary, diagonal);
        r.store_window(&after(&imaginary, r.n));
    }
    r.modular_wide(SUB, &real, &real, &last);
}

/// (a₀ + a₁)(a₀ + p − a₁) and 2a₀ · a₁.
fn fp2_square(r: &mut Routine) {
    let a = parts("rsi", r.n);
    let [real, imaginary] = parts("rdi", 2 * r.n);
    let difference = r.reserve(r.n);
    r.chain(LOAD, "rdx");
    r.chain(ADD, &a[0]);
    r.chain(SUB, &a[1]);
    r.store_window(&difference);
    let sum = plain_sum(r, &a[0], &a[1]);
    let double = plain_sum(r, &a[0], &a[0]);
    r.product(&real, &sum, &difference);
    r.product(&imaginary, &double, &a[1]);
}

/// A module with `types`, which name E, W, M and the table T, and with the kernels as its constant `TABLE`.
fn module(name: &str, n: usize, types: &str, kernels: &[Kernel]) -> String {
    let function = |(name, signature, body): &Kernel| {
        let text = Routine::write(n, body);
        format!("#[unsafe(naked)] unsafe extern \"C\" fn {name}{signature} {{ naked_asm!({text:?}) }}\n")
    };
    let functions: String = kernels.iter().map(function).collect();
    let names: Vec<_> = kernels.iter().map(|kernel| kernel.0).collect();
    let table = format!("pub(super) const TABLE: T = T {{ {} }};", names.join(", "));
    format!("mod {name} {{ use super::*; const N: usize = {n}; {types} {table}\n{functions}}}\n")
}

/// A module for each set of kernels, and `TABLES`, which lists them.
pub fn source() -> String {
    const PRIME_TYPES: &str = "type E = Words<N>; type W = Wide<N>; type M = Modulus<N>; type T = WordTable<N>;";
    const FP2_TYPES: &str =
        "type E = [Words<N>; 2]; type W = [Wide<N>; 2]; type M = AnyModulus; type T = Fp2Table<E, W>;";
    const FP7_TYPES: &str =
        "type E = [Words<N>; 7]; type W = [Wide<N>; 7]; type M = AnyModulus; type T = Fp7Table<E, W>;";
    let prime = WORD_COUNTS.map(|n| (format!("words{n}"), n, PRIME_TYPES, &PRIME[..]));
    let fp2 = FP2_WORD_COUNTS.map(|n| (format!("fp2{n}"), n, FP2_TYPES, &FP2[..]));
    let mut modules = String::new();
    let mut tables = String::new();
    for (name, n, types, kernels) in prime.chain(fp2).chain([("fp7".to_owned(), 6, FP7_TYPES, &FP7[..])]) {
        modules += &module(&name, n, types, kernels);
        tables += &format!("&{name}::TABLE,");
    }
    format!("{modules}const TABLES: &[&dyn Any] = &[{tables}];\n")
}
