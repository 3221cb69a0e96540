//! What is legal but should worry the user, and what a reader passed over.

/// The kind of a warning. Its [`code`](Self::code) is stable, unlike the sentence that goes with it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Warning {
    /// The file holds no points.
    NoPoints,
    /// Every point is the identity.
    AllIdentity,
    /// The identity occurs where it is legal but rare.
    UnusualIdentity,
    /// A list holds a point twice.
    RepeatedPoint,
    /// Data that looks like a point was not checked.
    PassedOver,
    /// A line of text was taken for a title or header.
    SkippedHeader,
    /// A comment holds what looks like a point.
    CommentedPoint,
    /// A snarkjs file has a section that snarkjs does not write.
    UnknownSection,
    /// The layout overruled `--group` or `--encoding`.
    IgnoredFlags,
    /// A ceremony records no contribution.
    NoContribution,
    /// γ = δ in a Groth16 key.
    GammaEqualsDelta,
    /// τ is 1, or another root of unity of small order.
    TauOfSmallOrder,
    /// A setup has the size of Ethereum's, but other points.
    NotMainnetSetup,
    /// β and δ differ between G1 and G2, in a key that has its own generators.
    BetaDeltaMismatch,
    /// The witness of a ceremony's transcript does not lead to its powers.
    IncompleteWitness,
}

impl Warning {
    /// The name in reports.
    pub const fn code(self) -> &'static str {
        match self {
            Self::NoPoints => "no_points",
            Self::AllIdentity => "all_identity",
            Self::UnusualIdentity => "unusual_identity",
            Self::RepeatedPoint => "repeated_point",
            Self::PassedOver => "passed_over",
            Self::SkippedHeader => "skipped_header",
            Self::CommentedPoint => "commented_point",
            Self::UnknownSection => "unknown_section",
            Self::IgnoredFlags => "ignored_flags",
            Self::NoContribution => "no_contribution",
            Self::GammaEqualsDelta => "gamma_equals_delta",
            Self::TauOfSmallOrder => "tau_of_small_order",
            Self::NotMainnetSetup => "not_mainnet_setup",
            Self::BetaDeltaMismatch => "beta_delta_mismatch",
            Self::IncompleteWitness => "incomplete_witness",
        }
    }
}

const MAX_OF_A_KIND: usize = 20;

/// Distinct warnings, in bounded memory: after the first few of a kind, one more says that there are others.
#[derive(Debug, Default)]
pub(crate) struct Warnings(Vec<(Warning, String)>);

impl Warnings {
    pub fn push(&mut self, code: Warning, text: String) {
        let of_this_kind = || self.0.iter().filter(|(known, _)| *known == code);
        if of_this_kind().any(|(_, known)| *known == text) {
            return;
        }
        match of_this_kind().count() {
            ..MAX_OF_A_KIND => self.0.push((code, text)),
            MAX_OF_A_KIND => self.0.push((code, "further warnings of this kind are not listed".into())),
            _ => {}
        }
    }

    pub fn first(&self, code: Warning) -> Option<&str> {
        self.0.iter().find(|(known, _)| *known == code).map(|(_, text)| text.as_str())
    }

    pub fn into_iter(self) -> impl Iterator<Item = (Warning, String)> {
        self.0.into_iter()
    }
}
