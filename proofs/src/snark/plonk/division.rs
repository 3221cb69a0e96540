//! Lets the proofs of a batch share one inversion, which would otherwise be a tenth of each proof's time.

use ark_ff::{Field, batch_inversion};
use pointgate_core::typed::parallel_map;

type Finish<'a, F, T> = Box<dyn FnOnce(&[F]) -> T + Send + 'a>;

/// A value that waits for the inverses of its denominators, none of which is zero.
pub(super) struct Undivided<'a, F, T> {
    denominators: Vec<F>,
    finish: Finish<'a, F, T>,
}

impl<'a, F: Field, T: Send> Undivided<'a, F, T> {
    /// `finish` gets the inverse of each denominator. `None` if one is zero.
    pub fn new<const N: usize>(denominators: [F; N], finish: impl FnOnce([F; N]) -> T + Send + 'a) -> Option<Self> {
        let finish = Box::new(|inverses: &[F]| finish(inverses.try_into().expect("one for each denominator")));
        (!denominators.contains(&F::ZERO)).then(|| Self { denominators: denominators.to_vec(), finish })
    }

    pub fn finish_all(values: Vec<Self>) -> Vec<T> {
        let mut inverses: Vec<F> = values.iter().flat_map(|value| &value.denominators).copied().collect();
        batch_inversion(&mut inverses);
        let mut unused = inverses.as_slice();
        let with_inverses = |value: Self| {
            (value.finish, unused.split_off(..value.denominators.len()).expect("each denominator was inverted"))
        };
        parallel_map(Vec::from_iter(values.into_iter().map(with_inverses)), |(finish, inverses)| finish(inverses))
    }
}

#[cfg(test)]
mod tests {
    use super::Undivided;
    use ark_bls12_381::Fr;

    #[test]
    fn each_value_gets_its_own_inverses_and_none_divides_by_zero() {
        let [one, two, three, seven] = [1, 2, 3, 7].map(Fr::from);
        let values = [Undivided::new([two, three], Vec::from), Undivided::new([seven], Vec::from)];
        let inverses = Undivided::finish_all(values.into_iter().flatten().collect());
        assert_eq!(inverses, [vec![one / two, one / three], vec![one / seven]]);
        assert!(Undivided::new([two, Fr::from(0), seven], Vec::from).is_none());
    }
}
