//! What is kept of one group's points in a setup: sums of the long runs, and the short ones whole.

use super::{MAX_SOUNDNESS_BITS, Ratio, lagrange::Lagrange, powers::Powers, verification};
use crate::{
    CheckOptions, Error, Refusals,
    chunk::Chunk,
    role::{Role, Series},
};
use pointgate_core::{Reason, typed::Point};
use std::collections::{BTreeMap, btree_map::Entry};

pub(super) struct Sums<P: Point> {
    pub powers: BTreeMap<Series, Powers<P>>,
    pub bases: BTreeMap<Series, Lagrange<P>>,
    kept: BTreeMap<Role, Vec<P>>,
    /// Once a point is invalid, the rest are only judged.
    pub is_spoiled: bool,
}

impl<P: Point> Sums<P> {
    pub fn new() -> Self {
        Self { powers: BTreeMap::new(), bases: BTreeMap::new(), kept: BTreeMap::new(), is_spoiled: false }
    }

    /// Decodes and judges the next points of a role, and sums them.
    pub fn add(&mut self, role: Role, chunk: &Chunk, options: &CheckOptions) -> Result<Refusals, Error> {
        let verification = verification(options, u32::MAX)?;
        let encoded: Vec<&[u8]> = chunk.bytes.chunks_exact(chunk.kind.width).collect();
        let on_curve = verification.decode::<P>(chunk.kind.encoding, &encoded)?;
        let method = on_curve.method();
        let mut points = Vec::with_capacity(encoded.len());
        let mut refused = Vec::new();
        for (index, (member, slot)) in verification.members(on_curve)?.as_slice().iter().zip(&chunk.slots).enumerate() {
            match *member {
                Ok(point) if !point.is_identity() => points.push(point),
                Ok(identity) if slot.identity_allowed => {
                    refused.push((index, Reason::Identity));
                    // Elsewhere it stands for a point that was left blank.
                    points.extend((role == Role::InputBases).then_some(identity));
                }
                _ => {
                    refused.push((index, member.err().unwrap_or(Reason::Identity)));
                    self.is_spoiled = true;
                }
            }
        }
        if !self.is_spoiled && !points.is_empty() {
            self.sum(role, &points, options)?;
        }
        Ok(Refusals { method, refused })
    }

    fn sum(&mut self, role: Role, points: &[P], options: &CheckOptions) -> Result<(), Error> {
        let verification = &verification(options, MAX_SOUNDNESS_BITS)?;
        match role {
            Role::Powers(series) => {
                let (powers, rest) = match self.powers.entry(series) {
                    Entry::Vacant(entry) => (entry.insert(Powers::new(points[0])), &points[1..]),
                    Entry::Occupied(entry) => (entry.into_mut(), points),
                };
                powers.extend(rest, &mut verification.weights()?, verification);
            }
            Role::Lagrange(basis) => {
                // Without the powers, τ in G1 has to come from the basis.
                let with_first_moment = !basis.every_size && !self.powers.contains_key(&basis.of);
                let lagrange = self.bases.entry(basis.of).or_insert_with(|| Lagrange::new(basis, with_first_moment));
                lagrange.extend(points, &mut verification.weights()?, verification);
            }
            _ => self.kept.entry(role).or_default().extend(points),
        }
        Ok(())
    }

    pub fn all(&self, role: Role) -> &[P] {
        self.kept.get(&role).map_or(&[], Vec::as_slice)
    }

    pub fn one(&self, role: Role) -> Option<P> {
        self.all(role).first().copied()
    }

    /// A point of this group and τ times it, if the setup has them.
    pub fn tau(&self) -> Option<Ratio<P>> {
        let powers = self.powers.get(&Series::TauG1).or(self.powers.get(&Series::TauG2));
        powers.and_then(Powers::first_two).or_else(|| Some([P::generator(), self.one(Role::TauAloneG2)?]))
    }

    pub fn first(&self, series: Series) -> Option<P> {
        self.powers.get(&series).map(|powers| powers.first)
    }
}
