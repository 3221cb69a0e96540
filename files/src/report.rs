//! The findings on a file.

use crate::{
    CheckOptions, Concern, Error, Format, Refusals, Standing,
    field::{IdentityRule, PointField, PointKind},
    read::ReadFile,
    relations::Conclusions,
    scan::{FieldId, Slot},
    tally::Tally,
};
use pointgate_core::{Group, Method, Reason, Warning};

/// What was found in a file, what was checked and what was not.
#[derive(Debug)]
#[must_use = "a report holds the verdict; look at `is_valid`"]
pub struct FileReport {
    /// The family of the layout.
    pub format: Format,
    /// The layout, in words.
    pub layout: String,
    /// The hash of the bytes that were checked.
    pub sha256: [u8; 32],
    /// The number of those bytes.
    pub bytes: u64,
    /// The number of points in the file.
    pub count: u64,
    /// How many are invalid, listed or not.
    pub invalid_count: u64,
    /// How many are the identity, refused or not.
    pub identity_count: u64,
    /// Any one bad point or broken relation passes with probability at most 2^-`soundness_bits`.
    pub soundness_bits: u32,
    /// The method that ran on the largest batch.
    pub method: Method,
    /// The file's fields, in the order found.
    pub fields: Vec<FieldSummary>,
    /// The relations of a setup.
    pub relations: Vec<Relation>,
    /// What keeps the file from being valid apart from its points and relations, each with its explanation.
    pub faults: Vec<(Concern, String)>,
    /// Harmless remarks, and the faults that were waived.
    pub warnings: Vec<Warning>,
    /// What a valid verdict does not cover.
    pub not_checked: Vec<String>,
    /// For a KZG setup in one of Ethereum's layouts: whether it is the one of Ethereum's mainnet.
    pub mainnet_setup: Option<bool>,
    /// How many points are invalid for each reason, listed or not.
    pub reasons: Vec<(Reason, u64)>,
    locators: Vec<PointField>,
    invalid: Vec<(Slot, Reason)>,
    /// For the first entries of `invalid`.
    hints: Vec<Option<String>>,
}

/// The points that a file gives one meaning.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FieldSummary {
    /// The section, block or JSON path.
    pub name: String,
    /// What the points were judged as.
    pub kind: PointKind,
    /// The number of points.
    pub count: u64,
    /// How many are invalid.
    pub invalid_count: u64,
    /// How many are the identity.
    pub identity_count: u64,
    /// Whether the identity is valid here.
    pub identity_allowed: bool,
}

/// One invalid point.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BadPoint<'a> {
    /// How many points come before it in the file.
    pub index: u64,
    /// Its line, JSON path, or section, index and byte offset.
    pub location: String,
    /// The first reason that applies.
    pub reason: Reason,
    /// The likely cause, for the first few points.
    pub hint: Option<&'a str>,
}

/// A claim about the points of a setup.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Relation {
    /// A name for programs.
    pub name: &'static str,
    /// The claim, in words.
    pub statement: &'static str,
    /// Whether it holds.
    pub outcome: Outcome,
    /// Where it first breaks, if that can be told.
    pub location: Option<String>,
}

/// Whether a [`Relation`] holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// It passed a check that a broken relation passes with probability at most 2^-`soundness_bits`.
    Holds {
        /// The exponent of that bound.
        soundness_bits: u32,
    },
    /// It certainly does not hold.
    Broken,
    /// It could not be checked, for this reason.
    NotChecked(&'static str),
}

impl FileReport {
    pub(crate) fn new(
        file: ReadFile,
        tally: Tally,
        conclusions: Conclusions,
        options: &CheckOptions,
    ) -> Result<Self, Error> {
        let ReadFile { format, sha256, bytes, mut outline } = file;
        let Conclusions { relations, concerns, not_checked, mainnet_setup, .. } = conclusions;
        outline.concerns.append(concerns);
        outline.not_checked.extend(not_checked.into_iter().map(String::from));
        let mut fields = Vec::new();
        for (id, (field, count)) in (0..=u16::MAX).zip(&outline.fields) {
            let found = tally.field(FieldId(id));
            let identity_allowed = field.allows_identity(options);
            if identity_allowed && field.identity != IdentityRule::Legal && found.identities > 0 {
                outline.concerns.push(
                    Concern::UnusualIdentity,
                    format!(
                        "the identity is unusual in {}, and occurs there {} of {count} times",
                        field.name, found.identities
                    ),
                );
            }
            fields.push(FieldSummary {
                name: field.name.clone(),
                kind: field.kind,
                count: *count,
                invalid_count: found.invalid,
                identity_count: found.identities,
                identity_allowed,
            });
        }
        let identity_count = fields.iter().map(|field| field.identity_count).sum();
        // Elsewhere the layout says where the identity belongs, as in the commitment and proof of an empty blob.
        let is_list = matches!(format, Format::Packed | Format::Gnark | Format::Arkworks)
            || outline.fields.iter().any(|(field, _)| field.distinct);
        if is_list && identity_count > 1 && identity_count == outline.count {
            outline.concerns.push(Concern::AllIdentity, "every point is the identity");
        }
        let (faults, warnings) = outline.concerns.sort(&options.allow);
        let locators: Vec<PointField> = outline.fields.into_iter().map(|(field, _)| field).collect();
        let hints = tally.samples.iter().map(|(slot, (flaw, bytes))| {
            let validator = locators[usize::from(slot.field.0)].kind.validator().backend(options.backend);
            let from_bytes = || if bytes.is_empty() { None } else { validator.hint(bytes, flaw.reason) };
            flaw.hint.map(String::from).or_else(from_bytes)
        });
        // With no points, it is what the service would name for an empty list.
        let kind = locators.first().map_or_else(|| PointKind::ethereum(Group::G1), |field| Ok(field.kind))?;
        let method = tally.method().map_or_else(|| Refusals::of(kind, &[], options).map(|it| it.method), Ok)?;
        let soundness_bits = relations.iter().fold(options.soundness_bits, |bits, relation| match relation.outcome {
            Outcome::Holds { soundness_bits } => bits.min(soundness_bits),
            _ => bits,
        });
        Ok(Self {
            format,
            layout: outline.layouts.join("; "),
            sha256,
            bytes,
            count: outline.count,
            invalid_count: fields.iter().map(|field| field.invalid_count).sum(),
            identity_count,
            soundness_bits,
            method,
            fields,
            relations,
            faults,
            warnings,
            mainnet_setup,
            reasons: tally.reasons.into_iter().collect(),
            not_checked: outline.not_checked,
            hints: hints.collect(),
            locators,
            invalid: tally.listed.into_sorted_vec(),
        })
    }

    /// The worst that the points, the relations and the faults say.
    pub fn standing(&self) -> Standing {
        if self.invalid_count > 0 || self.relations.iter().any(|relation| relation.outcome == Outcome::Broken) {
            return Standing::Invalid;
        }
        self.faults.iter().map(|(concern, _)| concern.standing()).max().unwrap_or(Standing::Valid)
    }

    /// Whether every point is valid, no relation is broken, and there is no fault.
    pub fn is_valid(&self) -> bool {
        self.standing() == Standing::Valid
    }

    /// The invalid points in the file's order, up to [`CheckOptions::max_listed`].
    pub fn invalid(&self) -> impl ExactSizeIterator<Item = BadPoint<'_>> {
        self.invalid.iter().enumerate().map(|(rank, &(slot, reason))| BadPoint {
            index: slot.index,
            location: self.locators[usize::from(slot.field.0)].locate(slot.place),
            reason,
            hint: self.hints.get(rank).and_then(Option::as_deref),
        })
    }
}
