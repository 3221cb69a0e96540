//! A verdict, as expected or as answered, in one form for every protocol.

use pointgate_proto::v1::VerifyResponse;
use serde::Deserialize;

/// The fields of an answer that the input alone decides.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
pub struct Verdict {
    pub valid: bool,
    pub count: u64,
    pub invalid_count: Option<u64>,
    pub identity_count: Option<u64>,
    pub invalid: Vec<Invalid>,
    /// Compared only where some are expected.
    #[serde(default)]
    pub results: Vec<Option<Recovered>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
pub struct Recovered {
    /// In hex. Other schemes' results have none.
    #[serde(default)]
    pub sender: String,
}

impl Recovered {
    pub fn of_each(answer: &VerifyResponse) -> Vec<Option<Self>> {
        let senders = answer.results.iter().map(|result| Some(&result.sender).filter(|sender| !sender.is_empty()));
        senders.map(|sender| Some(Self { sender: const_hex::encode_prefixed(sender?) })).collect()
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
pub struct Invalid {
    pub index: u64,
    pub reason: String,
}

impl Verdict {
    /// The verdict on items that are invalid exactly where they have a reason.
    pub fn expected(reasons: &[Option<&str>], identities: usize) -> Self {
        let invalid: Vec<Invalid> = (0..)
            .zip(reasons)
            .filter_map(|(index, reason)| reason.map(|reason| Invalid { index, reason: reason.into() }))
            .collect();
        Self {
            valid: invalid.is_empty(),
            count: reasons.len() as u64,
            invalid_count: Some(invalid.len() as u64),
            identity_count: Some(identities as u64),
            invalid,
            results: Vec::new(),
        }
    }

    /// The first way in which `answer` departs from this verdict, if it does.
    pub fn difference(&self, answer: &Self) -> Option<String> {
        let agreeing = self.invalid.iter().zip(&answer.invalid).take_while(|(ours, theirs)| ours == theirs).count();
        let expected = self.invalid.get(agreeing);
        let answered = answer.invalid.get(agreeing);
        let totals = |verdict: &Self| (verdict.valid, verdict.count, verdict.invalid_count, verdict.identity_count);
        if expected == answered && totals(self) == totals(answer) {
            return (!self.results.is_empty() && self.results != answer.results).then(|| "a sender is wrong".into());
        }
        Some(if expected == answered {
            format!("expected (valid, count, invalid, identities) {:?}, got {:?}", totals(self), totals(answer))
        } else {
            format!("expected {}, got {}", describe(expected), describe(answered))
        })
    }
}

fn describe(entry: Option<&Invalid>) -> String {
    entry.map_or("no further entry".into(), |entry| format!("{} at {}", entry.reason, entry.index))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_field_of_an_answer_is_compared() {
        let results = vec![Some(Recovered { sender: "0x01".into() }), None, None];
        let expected = Verdict { results, ..Verdict::expected(&[None, Some("not_on_curve"), None], 1) };
        assert_eq!(expected.difference(&expected), None);
        let changes: [fn(&mut Verdict); 9] = [
            |answer| answer.results.swap(0, 1),
            |answer| answer.valid = true,
            |answer| answer.count = 2,
            |answer| answer.invalid_count = None,
            |answer| answer.identity_count = Some(0),
            |answer| answer.invalid.clear(),
            |answer| answer.invalid[0].index = 2,
            |answer| answer.invalid[0].reason = "not_in_subgroup".into(),
            |answer| answer.invalid.push(Invalid { index: 2, reason: "identity".into() }),
        ];
        for change in changes {
            let mut answer = expected.clone();
            change(&mut answer);
            assert!(expected.difference(&answer).is_some(), "{answer:?} passed");
        }
    }
}
