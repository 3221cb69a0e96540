//! Builds an array of large values without copying them.
//!
//! In a tower those copies would take a seventh of the time, and `array::from_fn` makes several more.

pub(crate) struct Degree<const D: usize>;

pub(crate) trait Unrolled<const D: usize> {
    fn each<T: Copy>(entry: impl Fn(usize) -> T) -> [T; D];
}

/// The compiler lets a call write straight into an array's later entries only if it knows that the callee never looks
/// at the address of its result. Wrapping the result in an array tells it so. Only speed depends on this.
#[inline(never)]
fn entry_at<T, E: Fn(usize) -> T, const I: usize>(entry: &E) -> [T; 1] {
    [entry(I)]
}

macro_rules! degrees {
    ($($degree:literal: $($index:literal)*;)*) => {$(
        impl Unrolled<$degree> for Degree<$degree> {
            #[inline(always)]
            fn each<T: Copy>(entry: impl Fn(usize) -> T) -> [T; $degree] {
                [$(entry_at::<T, _, $index>(&entry)[0]),*]
            }
        }
    )*};
}

degrees! { 2: 0 1; 3: 0 1 2; 5: 0 1 2 3 4; 7: 0 1 2 3 4 5 6; }
