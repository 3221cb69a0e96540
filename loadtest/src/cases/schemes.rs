//! Every scheme of the registry, by its example. The tests of each scheme hold that against outside vectors.

use super::{Case, Forgeries, Input};
use crate::verdict::Verdict;
use ark_std::rand::rngs::StdRng;
use pointgate_proofs::{
    Options,
    schemes::{ALL, Context},
};
use serde_json::{Value, json};

/// `count` copies of the item of the scheme whose turn it is, with its forgery in some places.
pub fn example(turn: usize, count: usize, forged: Forgeries, rng: &mut StdRng) -> Case {
    let scheme = &ALL[turn % ALL.len()];
    let [honest, forgery] = [false, true].map(|forge| scheme.example(forge).expect("every scheme has an example"));
    // Which items are invalid is known by construction. Only the name of the reason is the library's.
    let refusal = scheme.verify(&forgery, &Context::default(), Options::new()).expect("the example's options");
    let [mut body, forgery] = [honest, forgery].map(|request| json!(request.part(0..1)));

    let mut items = vec![body["items"][0].take(); count];
    let mut reasons = vec![None; count];
    for place in forged.places(count, rng) {
        items[place] = forgery["items"][0].clone();
        reasons[place] = Some(refusal.invalid[0].reason.name());
    }
    body["items"] = Value::Array(items);
    let expected = Verdict { identity_count: None, ..Verdict::expected(&reasons, 0) };
    Case { curve: "", input: Input::Scheme { name: scheme.name, body }, expected }
}
