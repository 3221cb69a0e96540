//! The three things that the service can be asked to compute.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operation {
    Validate,
    CheckPairings,
    ClearCofactor,
}

impl Operation {
    pub(crate) const ALL: [Self; 3] = [Self::Validate, Self::CheckPairings, Self::ClearCofactor];

    /// The `route` in logs and metrics, on both transports.
    pub(crate) const fn route(self) -> &'static str {
        match self {
            Self::Validate => "validate",
            Self::CheckPairings => "pairing-check",
            Self::ClearCofactor => "clear-cofactor",
        }
    }
}
