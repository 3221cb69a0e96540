//! The bookkeeping that leads to a [`Report`].

use pointgate_core::{Invalid, Method, Reason, Report};
use pointgate_formats::snark::Flaw;

/// Why one item is malformed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    pub(crate) reason: Reason,
    pub(crate) field: Option<String>,
    pub(crate) hint: Option<String>,
}

impl Fault {
    /// `field` places it within the item.
    pub fn new(reason: Reason, field: impl Into<String>) -> Self {
        Self { reason, field: Some(field.into()), hint: None }
    }

    /// A fault of the item as a whole.
    pub fn of_whole(reason: Reason) -> Self {
        Self { reason, field: None, hint: None }
    }

    /// Of a value that its reader refused.
    pub(crate) fn flawed(flaw: Flaw, field: String) -> Self {
        Self { reason: flaw.reason, field: Some(field), hint: flaw.hint.map(Into::into) }
    }

    /// With a likely cause, for people.
    pub fn hint(self, hint: impl Into<String>) -> Self {
        Self { hint: Some(hint.into()), ..self }
    }

    /// As the verdict on item `index`.
    pub fn of_item(self, index: usize) -> Invalid {
        let mut invalid = Invalid::new(index, self.reason);
        (invalid.field, invalid.hint) = (self.field, self.hint);
        invalid
    }
}

/// Turns the reason why a value was refused into the fault of the item that holds it.
pub(crate) trait InField<T> {
    fn in_field(self, field: &str) -> Result<T, Fault>;

    /// For entry `index` of the list `field`.
    fn in_entry(self, field: &str, index: usize) -> Result<T, Fault>;
}

impl<T> InField<T> for Result<T, Reason> {
    fn in_field(self, field: &str) -> Result<T, Fault> {
        self.map_err(|reason| Fault::new(reason, field))
    }

    fn in_entry(self, field: &str, index: usize) -> Result<T, Fault> {
        self.map_err(|reason| Fault::new(reason, format!("{field}[{index}]")))
    }
}

/// The verdicts of a call so far: its malformed items, and where the others stand in the input.
pub(crate) struct Verdicts {
    malformed: Vec<Invalid>,
    well_formed_indices: Vec<usize>,
}

impl Verdicts {
    /// Sets the malformed items aside, and returns the others in order.
    pub fn sort_out<T>(items: impl IntoIterator<Item = Result<T, Fault>>) -> (Self, Vec<T>) {
        let mut verdicts = Self { malformed: Vec::new(), well_formed_indices: Vec::new() };
        let mut well_formed = Vec::new();
        for (index, item) in items.into_iter().enumerate() {
            match item {
                Ok(item) => {
                    verdicts.well_formed_indices.push(index);
                    well_formed.push(item);
                }
                Err(fault) => verdicts.malformed.push(fault.of_item(index)),
            }
        }
        (verdicts, well_formed)
    }

    /// `false_items` are positions in the list that [`sort_out`](Self::sort_out) returned, each at most once.
    pub fn into_report(self, false_items: impl IntoIterator<Item = usize>, soundness_bits: u32) -> Report {
        let count = self.malformed.len() + self.well_formed_indices.len();
        let mut report = Report::valid(count, soundness_bits, Method::Batch);
        let false_item = |position| Invalid::new(self.well_formed_indices[position], Reason::EquationFalse);
        report.invalid = self.malformed;
        report.invalid.extend(false_items.into_iter().map(false_item));
        report.invalid.sort_by_key(|entry| entry.index);
        report
    }
}
