//! What may be amiss with a file apart from its points and relations, and what that means for the verdict.

use pointgate_core::Warning;

pointgate_core::names! {
    /// A finding that the caller may waive. Its name is the code in reports.
    Concern, "allow" {
        /// Data that looks like a point was not checked.
        PassedOver = "passed_over",
        /// A comment holds what looks like a point.
        CommentedPoint = "commented_point",
        /// A snarkjs file has a section that snarkjs does not write.
        UnknownSection = "unknown_section",
        /// The witness of a ceremony's transcript does not lead to its powers.
        IncompleteWitness = "incomplete_witness",
        /// The layout overruled `--group`, `--encoding` or `--column`.
        IgnoredFlags = "ignored_flags",
        /// The file holds no points.
        NoPoints = "no_points",
        /// γ = ±δ in a Groth16 key.
        GammaEqualsDelta = "gamma_equals_delta",
        /// Other points of a Groth16 key or of a `.ptau` have a known ratio.
        RelatedKeyPoints = "related_key_points",
        /// A Groth16 key leaves a public input out of its equation.
        UnboundInput = "unbound_input",
        /// τ can be read off the points.
        KnownTau = "known_tau",
        /// A ceremony records no contribution with a secret.
        NoContribution = "no_contribution",
        /// A setup has the size of Ethereum's, but another τ.
        NotMainnetSetup = "not_mainnet_setup",
        /// Every one of several points in a list is the identity.
        AllIdentity = "all_identity",
        /// β and δ in G1, which a verifier does not use, are not those in G2 of a verifying key.
        BetaDeltaMismatch = "beta_delta_mismatch",
        /// The identity occurs where it is legal but rare.
        UnusualIdentity = "unusual_identity",
        /// A list holds a point twice.
        RepeatedPoint = "repeated_point",
        /// A line of text that cannot be a point was taken for a title.
        SkippedHeader = "skipped_header",
    }
}

/// How a file stands, from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    /// Everything was examined, and is right.
    Valid,
    /// What was examined is right, but something was not examined.
    Incomplete,
    /// The file is wrong or unsafe, whatever else it holds.
    Invalid,
}

impl Concern {
    /// The best that a file with this concern can stand, unless it is waived.
    pub const fn standing(self) -> Standing {
        match self {
            Self::PassedOver
            | Self::CommentedPoint
            | Self::UnknownSection
            | Self::IncompleteWitness
            | Self::IgnoredFlags
            | Self::NoPoints => Standing::Incomplete,
            Self::GammaEqualsDelta
            | Self::RelatedKeyPoints
            | Self::UnboundInput
            | Self::KnownTau
            | Self::NoContribution
            | Self::NotMainnetSetup
            | Self::AllIdentity => Standing::Invalid,
            Self::BetaDeltaMismatch | Self::UnusualIdentity | Self::RepeatedPoint | Self::SkippedHeader => {
                Standing::Valid
            }
        }
    }
}

const MAX_OF_A_KIND: usize = 20;

/// Distinct concerns, in bounded memory: after the first few of a kind, one more says that there are others.
#[derive(Debug, Default)]
pub(crate) struct Concerns(Vec<(Concern, String)>);

impl Concerns {
    pub fn push(&mut self, concern: Concern, detail: impl Into<String>) {
        let detail = detail.into();
        let of_this_kind = || self.0.iter().filter(|(known, _)| *known == concern);
        if of_this_kind().any(|(_, known)| *known == detail) {
            return;
        }
        match of_this_kind().count() {
            ..MAX_OF_A_KIND => self.0.push((concern, detail)),
            MAX_OF_A_KIND => self.0.push((concern, "there are more of this kind, which are not listed".into())),
            _ => {}
        }
    }

    pub fn append(&mut self, others: Self) {
        others.0.into_iter().for_each(|(concern, detail)| self.push(concern, detail));
    }

    pub fn first(&self, concern: Concern) -> Option<&str> {
        self.0.iter().find(|(known, _)| *known == concern).map(|(_, detail)| detail.as_str())
    }

    /// The faults, and then the warnings: what is harmless or `allowed`.
    pub fn sort(self, allowed: &[Concern]) -> (Vec<(Concern, String)>, Vec<Warning>) {
        let is_fault =
            |(concern, _): &(Concern, _)| concern.standing() != Standing::Valid && !allowed.contains(concern);
        let (faults, warnings): (_, Vec<_>) = self.0.into_iter().partition(is_fault);
        (faults, warnings.into_iter().map(|(concern, detail)| Warning::new(concern.name(), detail)).collect())
    }
}
