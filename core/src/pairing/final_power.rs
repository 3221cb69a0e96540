//! The final exponentiation: the easy part, then the hard part as a small program.

use super::power::Power;
use crate::curve::{Cyclotomic, HalfField, Law};
use crate::field::Field;
use num_bigint::BigInt;

#[derive(Clone, Copy)]
pub(super) enum Instruction {
    /// Pushes a copy of the result of an earlier statement; 0 is the input.
    Load(usize),
    /// Raises the top of the stack to one of `powers`.
    Raise(usize),
    Frobenius(usize),
    /// Replaces the two top entries with their product.
    Multiply,
}

/// A program for a stack machine. Each statement leaves one more entry on the stack.
pub(super) struct FinalPower {
    pub instructions: Vec<Instruction>,
    pub powers: Vec<(BigInt, Power)>,
}

impl FinalPower {
    /// From [`Formula::hard_part`](super::formulas::Formula::hard_part).
    pub fn new(statements: &[&str], seed: &BigInt, may_compress: bool) -> Self {
        const MALFORMED: &str = "formulas are well formed";
        let (mut program, mut names) = (Self { instructions: Vec::new(), powers: Vec::new() }, vec!["f"]);
        for statement in statements {
            let (name, product) = statement.split_once(" = ").expect(MALFORMED);
            for (i, factor) in product.split(" * ").enumerate() {
                let mut words = factor.split('^');
                let source = words.next().and_then(|word| names.iter().rposition(|name| *name == word));
                program.instructions.push(Instruction::Load(source.expect(MALFORMED)));
                for word in words {
                    let instruction = match word.strip_prefix('p') {
                        Some(power) => Instruction::Frobenius(power.parse().expect(MALFORMED)),
                        None if word == "z" => program.raising_to(seed, may_compress),
                        None => program.raising_to(&word.parse().expect(MALFORMED), may_compress),
                    };
                    program.instructions.push(instruction);
                }
                program.instructions.extend((i > 0).then_some(Instruction::Multiply));
            }
            names.push(name);
        }
        program
    }

    fn raising_to(&mut self, exponent: &BigInt, may_compress: bool) -> Instruction {
        let known = self.powers.iter().position(|(known, _)| known == exponent);
        Instruction::Raise(known.unwrap_or_else(|| {
            self.powers.push((exponent.clone(), Power::new(exponent, may_compress)));
            self.powers.len() - 1
        }))
    }

    /// In multiplications of the whole field.
    pub fn cost(&self) -> f64 {
        const EASY_PART: f64 = 6.0;
        let cost = |instruction: &Instruction| match *instruction {
            Instruction::Load(_) => 0.0,
            Instruction::Raise(power) => self.powers[power].1.cost,
            Instruction::Frobenius(_) => 0.3,
            Instruction::Multiply => 1.0,
        };
        EASY_PART + self.instructions.iter().map(cost).sum::<f64>()
    }

    #[inline(never)]
    pub fn raise<H: HalfField>(&self, group: &Cyclotomic<H>, value: &[H::Elem; 2]) -> [H::Elem; 2] {
        let mut stack = Vec::with_capacity(16);
        stack.push(easy_part(group, value));
        for instruction in &self.instructions {
            let top = stack.len() - 1;
            match *instruction {
                Instruction::Load(entry) => stack.extend_from_within(entry..=entry),
                Instruction::Raise(power) => stack[top] = self.powers[power].1.raise(group, &stack[top]),
                Instruction::Frobenius(power) => stack[top] = group.frobenius(&stack[top], power),
                Instruction::Multiply => {
                    stack[top - 1] = group.add(&stack[top - 1], &stack[top]);
                    stack.truncate(top);
                }
            }
        }
        stack[stack.len() - 1]
    }
}

/// The power (p^k − 1)/Φ_k(p), which lands in the cyclotomic subgroup. It sends w and every proper subfield to 1, so
/// Miller values matter only up to such factors.
#[inline(never)]
pub(super) fn easy_part<H: HalfField>(group: &Cyclotomic<H>, value: &[H::Elem; 2]) -> [H::Elem; 2] {
    let f = &group.field;
    let unitary = f.mul(&f.conjugate(value, 1), &f.invert(value));
    f.mul(&group.frobenius(&unitary, if H::TWIST_DEGREE == 6 { H::Twist::DEGREE } else { 1 }), &unitary)
}
