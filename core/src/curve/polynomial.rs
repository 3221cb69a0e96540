//! Polynomials in a curve's seed, as the papers print them.

use num_bigint::BigInt;

/// Such as `z^3-2z+1`. The variable `y` stands for z/7, which KSS18 needs.
pub(crate) struct Polynomial {
    /// (coefficient, power).
    pub terms: Vec<(i32, usize)>,
    /// The variable is the seed over this.
    pub seed_divisor: u32,
}

impl Polynomial {
    pub fn parse(text: &str) -> Self {
        const MALFORMED: &str = "records hold well-formed polynomials";
        let signed = text.replace('-', "+-");
        let terms = signed.split('+').filter(|term| !term.is_empty()).map(|term| {
            let Some((coefficient, power)) = term.split_once(['z', 'y']) else {
                return (term.parse().expect(MALFORMED), 0);
            };
            let coefficient = match coefficient {
                "" => 1,
                "-" => -1,
                digits => digits.parse().expect(MALFORMED),
            };
            (coefficient, power.strip_prefix('^').map_or(1, |digits| digits.parse().expect(MALFORMED)))
        });
        let terms = terms.filter(|(coefficient, _)| *coefficient != 0).collect();
        Self { terms, seed_divisor: if text.contains('y') { 7 } else { 1 } }
    }

    pub fn at(&self, seed: &BigInt) -> BigInt {
        let variable = seed / self.seed_divisor;
        self.terms.iter().map(|&(coefficient, power)| coefficient * variable.pow(power as u32)).sum()
    }
}
