//! Lets the proofs of a batch share one inversion, which would otherwise be a tenth of each proof's time.

use crate::{Reason, report::Fault};
use ark_ff::{Field, batch_inversion};
use pointgate_core::typed::parallel_map;

type Finish<'a, F, T> = Box<dyn FnOnce(&[F]) -> T + Send + 'a>;

/// A value that waits for the inverses of its denominators, none of which is zero.
pub(super) struct Undivided<'a, F, T> {
    denominators: Vec<F>,
    finish: Finish<'a, F, T>,
}

impl<'a, F: Field, T: Send> Undivided<'a, F, T> {
    /// `finish` gets the inverse of each denominator. A challenge that makes one zero leaves no equation that could hold.
    pub fn new<const N: usize>(
        denominators: [F; N],
        finish: impl FnOnce([F; N]) -> T + Send + 'a,
    ) -> Result<Self, Fault> {
        if denominators.contains(&F::ZERO) {
            return Err(Fault::of_whole(Reason::EquationFalse));
        }
        let finish = Box::new(|inverses: &[F]| finish(inverses.try_into().expect("one for each denominator")));
        Ok(Self { denominators: denominators.to_vec(), finish })
    }

    /// The faults stay in their places.
    pub fn finish_all(values: Vec<Result<Self, Fault>>) -> Vec<Result<T, Fault>> {
        let mut inverses: Vec<F> = values.iter().flatten().flat_map(|value| &value.denominators).copied().collect();
        batch_inversion(&mut inverses);
        let mut unused = inverses.as_slice();
        let mut with_inverses = |value: Self| {
            (value.finish, unused.split_off(..value.denominators.len()).expect("each denominator was inverted"))
        };
        let jobs = Vec::from_iter(values.into_iter().map(|value| value.map(&mut with_inverses)));
        parallel_map(jobs, |job| job.map(|(finish, inverses)| finish(inverses)))
    }
}

#[cfg(test)]
mod tests {
    use super::Undivided;
    use ark_bls12_381::Fr;

    #[test]
    fn each_value_gets_its_own_inverses_and_none_divides_by_zero() {
        let [one, two, three, seven] = [1, 2, 3, 7].map(Fr::from);
        let with_zero = Undivided::new([two, Fr::from(0), seven], Vec::from);
        let values = vec![Undivided::new([two, three], Vec::from), with_zero, Undivided::new([seven], Vec::from)];
        let inverses = Vec::from_iter(Undivided::finish_all(values).into_iter().map(Result::ok));
        assert_eq!(inverses, [Some(vec![one / two, one / three]), None, Some(vec![one / seven])]);
    }
}
