//! What is kept of one group's points in a setup: sums of the long runs, and the short ones whole.

use super::{lagrange::Lagrange, powers::Powers};
use crate::{
    Error, Verdicts,
    chunk::Chunk,
    role::{Role, Series},
};
use pointgate_core::{
    Reason,
    typed::{Point, Verification},
};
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
    pub fn add(&mut self, role: Role, chunk: &Chunk, verification: &Verification) -> Result<Verdicts, Error> {
        let encoded: Vec<&[u8]> = chunk.bytes.chunks_exact(chunk.kind.width).collect();
        let on_curve = verification.decode::<P>(chunk.kind.encoding, &encoded)?;
        let method = on_curve.method();
        let mut points = Vec::with_capacity(encoded.len());
        let mut refused = Vec::new();
        for (index, (member, slot)) in verification.members(on_curve)?.as_slice().iter().zip(&chunk.slots).enumerate() {
            match *member {
                Ok(point) if !point.is_identity() => points.push(point),
                Ok(_) if slot.identity_allowed => refused.push((index, Reason::Identity)),
                _ => {
                    refused.push((index, member.err().unwrap_or(Reason::Identity)));
                    self.is_spoiled = true;
                }
            }
        }
        if !self.is_spoiled && !points.is_empty() {
            self.sum(role, &points, verification)?;
        }
        Ok(Verdicts::new(method, refused))
    }

    fn sum(&mut self, role: Role, points: &[P], verification: &Verification) -> Result<(), pointgate_core::Error> {
        match role {
            Role::Powers(series) => match self.powers.entry(series) {
                Entry::Vacant(entry) => entry.insert(Powers::new(points[0])).extend(&points[1..], verification),
                Entry::Occupied(entry) => entry.into_mut().extend(points, verification),
            },
            Role::Lagrange(basis) => {
                // Without the powers, τ in G1 has to come from the basis.
                let with_first_moment = !basis.every_size && !self.powers.contains_key(&basis.of);
                let lagrange = self.bases.entry(basis.of).or_insert_with(|| Lagrange::new(basis, with_first_moment));
                lagrange.extend(points, verification)
            }
            _ => {
                self.kept.entry(role).or_default().extend(points);
                Ok(())
            }
        }
    }

    pub fn all(&self, role: Role) -> &[P] {
        self.kept.get(&role).map_or(&[], Vec::as_slice)
    }

    pub fn one(&self, role: Role) -> Option<P> {
        self.all(role).first().copied()
    }

    pub fn first(&self, series: Series) -> Option<P> {
        self.powers.get(&series).map(|powers| powers.first)
    }
}
