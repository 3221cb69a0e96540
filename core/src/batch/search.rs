//! Names every bad item: check a set, and on failure narrow it down and check what is left afresh.
//!
//! An item is named only when it fails alone, which a good one never does. It is left unnamed only when it passes
//! alone, or when its set passes a full-strength check: with randomness drawn after the set was fixed, or shared by a
//! family of sets that was fixed beforehand and paid for in bits. Its j-th randomised test gets `bits` + j bits, so
//! their errors add up to less than 2^−bits. [`Tests::next_step`] chooses the sets, and can change only the time that
//! all this takes.

use super::Randomness;

/// How many items are tested alone between two chances to stop, when one bad item is all that is wanted.
const BETWEEN_STOPS: usize = 128;

#[derive(Clone, Copy)]
pub(crate) struct Goal {
    pub bits: u32,
    /// Whether to go on after the first bad item.
    pub identify: bool,
}

/// What last happened to some items that have no verdict yet.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Last {
    Nothing,
    FailedCheck,
    /// Suspects were tested, and this many were named and removed.
    Named(usize),
}

/// What to do next with some items that have no verdict yet.
pub(crate) enum Step {
    /// Test each alone.
    Alone,
    /// Test these alone, and remove those that fail. The others get no verdict from it.
    Suspects(Vec<u32>),
    /// Cut the first `count` into sets of `set_size`, and check each set.
    Check { count: usize, set_size: usize },
}

/// The ways to test items, which are known by their indices. A good item passes them all, whatever its neighbours.
pub(crate) trait Tests {
    /// Whether each item passes by itself: a bad one never, or else with probability at most 2^−bits.
    fn alone(&mut self, items: &[u32], bits: u32, randomness: &mut Randomness) -> Vec<bool>;
    /// Whether each set passes: one with a bad item with probability at most 2^−bits.
    fn together(&mut self, sets: &[&[u32]], bits: u32, randomness: &mut Randomness) -> Vec<bool>;
    /// A check would get `bits`. In the end this must say [`Step::Alone`], if checks keep failing.
    fn next_step(&mut self, open: &[u32], last: Last, bits: u32, randomness: &mut Randomness) -> Step;
}

/// Items with no verdict yet.
struct Open {
    items: Vec<u32>,
    /// Of their next randomised test.
    bits: u32,
    last: Last,
}

/// The `items` whose verdict is false.
pub(crate) fn failures(items: &[u32], verdicts: Vec<bool>) -> Vec<u32> {
    assert_eq!(items.len(), verdicts.len(), "every item needs a verdict");
    items.iter().zip(verdicts).filter(|(_, passed)| !passed).map(|(item, _)| *item).collect()
}

/// The `items` that fail `test`; without `identify`, at least one if there is any.
pub(crate) fn test_alone(items: &[u32], identify: bool, mut test: impl FnMut(&[u32]) -> Vec<bool>) -> Vec<u32> {
    let mut named = Vec::new();
    for part in items.chunks(if identify { usize::MAX } else { BETWEEN_STOPS }) {
        named.extend(failures(part, test(part)));
        if !identify && !named.is_empty() {
            break;
        }
    }
    named
}

/// The bad ones of `items`, ascending; without `goal.identify`, at least one if there is any.
pub(crate) fn search(tests: &mut dyn Tests, items: Vec<u32>, goal: Goal, randomness: &mut Randomness) -> Vec<u32> {
    let mut named = Vec::new();
    let mut pending = vec![Open { items, bits: goal.bits + 1, last: Last::Nothing }];
    // Items to test alone wait for the end, so that together they fill the lanes.
    let mut postponed = Vec::new();
    let mut postponed_bits = 0;
    while let Some(Open { mut items, bits, last }) = pending.pop() {
        if items.is_empty() {
            continue;
        }
        match tests.next_step(&items, last, bits, randomness) {
            Step::Alone if goal.identify => {
                postponed.extend(items);
                postponed_bits = postponed_bits.max(bits);
            }
            Step::Alone => named = test_alone(&items, false, |part| tests.alone(part, bits, randomness)),
            Step::Suspects(suspects) => {
                let mut bad = test_alone(&suspects, goal.identify, |part| tests.alone(part, bits, randomness));
                bad.sort_unstable();
                items.retain(|item| bad.binary_search(item).is_err());
                pending.push(Open { items, bits, last: Last::Named(bad.len()) });
                named.extend(bad);
            }
            Step::Check { count, set_size } => {
                let rest = Open { items: items.split_off(count), bits, last };
                let sets: Vec<&[u32]> = items.chunks(set_size).collect();
                let passed = tests.together(&sets, bits, randomness);
                assert_eq!(sets.len(), passed.len(), "every set needs a verdict");
                let below = pending.len();
                for (set, _) in sets.iter().zip(passed).filter(|(_, passed)| !passed) {
                    pending.push(Open { items: set.to_vec(), bits: bits + 1, last: Last::FailedCheck });
                }
                // What was left out goes first, since it may pass cheaply, unless one bad item is all that is wanted.
                pending.insert(if goal.identify { pending.len() } else { below }, rest);
            }
        }
        if !goal.identify && !named.is_empty() {
            break;
        }
    }
    named.extend(test_alone(&postponed, true, |part| tests.alone(part, postponed_bits, randomness)));
    named.sort_unstable();
    named
}

#[cfg(test)]
mod tests {
    use super::{BETWEEN_STOPS, test_alone};

    #[test]
    fn testing_alone_stops_after_the_first_bad_item_and_never_before() {
        let items = Vec::from_iter(0..4 * BETWEEN_STOPS as u32);
        let bad = [2 * BETWEEN_STOPS as u32 + 1, 3 * BETWEEN_STOPS as u32];
        let test = |part: &[u32]| part.iter().map(|item| !bad.contains(item)).collect();
        assert_eq!(test_alone(&items, false, test), bad[..1]);
        assert_eq!(test_alone(&items, true, test), bad);
    }
}
