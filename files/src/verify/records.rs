//! Takes the envelopes of APIs off a JSON document.

use super::{READERS, node::Node};
use anyhow::{Result, bail, ensure};
use pointgate_formats::{
    json::{ENVELOPES, Path, Value},
    quoted,
};

/// Twice what a batch of the engine API's answers has.
const MAX_DEPTH: usize = 6;
/// A shorter string is no point and no proof: a hash at most.
const SHORTEST_NOTABLE_TEXT: usize = 96;
const MAX_PASSED_OVER: usize = 16;

/// The values that hold a document's items.
#[derive(Default)]
pub(super) struct Records<'a> {
    pub nodes: Vec<Node<'a>>,
    /// What stands beside the envelopes.
    pub passed_over: PassedOver,
}

impl<'a> Records<'a> {
    pub fn of(document: &'a Value) -> Result<Self> {
        let mut records = Self::default();
        records.add_payload(Node::root(document), 0)?;
        Ok(records)
    }

    /// One record, or a list of them.
    fn add_payload(&mut self, payload: Node<'a>, depth: usize) -> Result<()> {
        ensure!(depth <= MAX_DEPTH, "{payload} lies in more than {MAX_DEPTH} envelopes");
        match payload.each_entry() {
            Some(mut entries) => entries.try_for_each(|entry| self.add(entry, depth)),
            None => self.add(payload, depth),
        }
    }

    fn add(&mut self, node: Node<'a>, depth: usize) -> Result<()> {
        let names = ENVELOPES.iter().chain(&["params"]);
        let mut envelopes = Vec::from_iter(names.filter_map(|&name| Some((name, node.optional(name)?))));
        let is_record = is_record(node.value);
        // A record's own `result` or `data` is no envelope, unless it holds another record.
        if is_record || envelopes.len() > 1 {
            envelopes
                .retain(|(_, inner)| if is_record { holds_record(inner.value) } else { inner.value.is_container() });
        }
        match (envelopes.pop(), node.optional("error").filter(|error| !error.value.is_gap())) {
            (None, Some(error)) if !is_record => {
                bail!("{node} is an error answer: {}", quoted(error.value.to_string()))
            }
            (None, _) => self.nodes.push(node),
            (Some(_), _) if is_record || !envelopes.is_empty() => {
                bail!("{node} is ambiguous: it has more than one payload")
            }
            (Some((name, payload)), _) => {
                self.passed_over.add_members(&node, &[name]);
                if name == "params" && takes_more_than_a_transaction(&node) {
                    let mut arguments = payload.entries()?.into_iter();
                    self.nodes.extend(arguments.next());
                    arguments.for_each(|other| self.passed_over.add(other.value, || other.to_string()));
                } else {
                    self.add_payload(payload, depth + 1)?;
                }
            }
        }
        Ok(())
    }
}

/// The paths of the first few values that could hold a point or a proof, and that nothing examines.
#[derive(Clone, Default)]
pub(super) struct PassedOver(Vec<String>);

impl PassedOver {
    pub fn add_members(&mut self, node: &Node<'_>, known: &[&str]) {
        let members = node.value.object().into_iter().flat_map(|object| object.iter());
        for (key, value) in members.filter(|(key, _)| !known.iter().any(|name| key.eq_ignore_ascii_case(name))) {
            self.add(value, || node.to_string() + &Path::Member(&Path::Top, key).to_string()[1..]);
        }
    }

    fn add(&mut self, value: &Value, path: impl FnOnce() -> String) {
        if is_notable(value) {
            match self.0.len() {
                ..MAX_PASSED_OVER => self.0.push(path()),
                MAX_PASSED_OVER => self.0.push("and more".into()),
                _ => {}
            }
        }
    }

    pub fn in_words(&self) -> Option<String> {
        (!self.0.is_empty()).then(|| format!("the rest of the file: {}", self.0.join(", ")))
    }
}

/// Whether it could hold a point or a proof.
pub(super) fn is_notable(value: &Value) -> bool {
    value.is_container() || value.text().is_some_and(|text| text.len() >= SHORTEST_NOTABLE_TEXT)
}

/// Such as `eth_sendRawTransactionSync`, whose second argument is a timeout.
fn takes_more_than_a_transaction(call: &Node<'_>) -> bool {
    let method = call.optional("method").and_then(|method| method.value.text());
    method.and_then(|method| method.strip_prefix("eth_sendRawTransaction")).is_some_and(|variant| !variant.is_empty())
}

fn is_record(value: &Value) -> bool {
    value.object().is_some_and(|object| READERS.iter().flat_map(|reader| reader.marks).any(|mark| object.has(mark)))
}

fn holds_record(value: &Value) -> bool {
    match value {
        Value::Array(entries) => entries.iter().any(holds_record),
        Value::Object(object) => is_record(value) || object.iter().any(|(_, member)| holds_record(member)),
        _ => false,
    }
}
