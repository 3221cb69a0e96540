//! The answer of every verifier, and the bookkeeping that leads to it.

use pointgate_core::Reason;

/// The verdicts on a list of items.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[must_use = "a report holds the verdict; look at `is_valid`"]
pub struct Report {
    /// How many items were given.
    pub count: usize,
    /// One entry for each invalid item, in index order. With identification off: at least one, if there is any.
    pub invalid: Vec<Invalid>,
    /// What the caller should know although it makes no item invalid.
    pub warnings: Vec<Warning>,
    /// Any one bad item is reported valid with probability at most 2^-`soundness_bits`.
    pub soundness_bits: u32,
}

impl Report {
    /// Whether every item is valid. An empty list is.
    pub fn is_valid(&self) -> bool {
        self.invalid.is_empty()
    }
}

/// One invalid item.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Invalid {
    /// Its place in the input.
    pub index: usize,
    /// [`Reason::EquationFalse`] if the item is well formed but false. Every other reason means malformed.
    pub reason: Reason,
    /// Where in the item the fault is, such as `proofs[17]`.
    pub field: Option<String>,
}

/// A doubt about a key or an option.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Warning {
    /// A fixed name for programs.
    pub code: &'static str,
    /// An explanation for people.
    pub detail: String,
}

/// Why one item is malformed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Fault {
    pub reason: Reason,
    pub field: Option<String>,
}

impl Fault {
    pub fn new(reason: Reason, field: impl Into<String>) -> Self {
        Self { reason, field: Some(field.into()) }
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
                Err(Fault { reason, field }) => verdicts.malformed.push(Invalid { index, reason, field }),
            }
        }
        (verdicts, well_formed)
    }

    /// `false_items` are positions in the list that [`sort_out`](Self::sort_out) returned, each at most once.
    pub fn into_report(self, false_items: impl IntoIterator<Item = usize>, soundness_bits: u32) -> Report {
        let count = self.malformed.len() + self.well_formed_indices.len();
        let mut invalid = self.malformed;
        invalid.extend(false_items.into_iter().map(|position| Invalid {
            index: self.well_formed_indices[position],
            reason: Reason::EquationFalse,
            field: None,
        }));
        invalid.sort_by_key(|entry| entry.index);
        Report { count, invalid, warnings: Vec::new(), soundness_bits }
    }
}
