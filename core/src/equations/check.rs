//! Equations from bytes to report: validate the points, then search the equations that have only good ones.

use super::combination::PlainEquations;
use super::encoded::{EncodedEquations, IndexPair, Size};
use super::evaluator::Evaluator;
use super::merge::Merger;
use super::splitting::Splitting;
use super::weights::WeightSize;
use crate::batch::{Budget, Goal, Randomness, search};
use crate::coordinates::PointList;
use crate::encoding::{Layout, Status};
use crate::points::{Backends, ListPlan};
use crate::{Error, Group, Invalid, Method, PairingAlgorithm, Reason, Report};

/// What the last of the three searches gets beyond the whole budget, at most. For planning only.
const LAST_SHARE_BITS: u32 = 3;

pub(crate) struct EquationCheck {
    merger: Merger,
    /// Of G1 and G2.
    lists: [ListPlan; 2],
    goal: Goal,
    order_bits: u32,
    /// The nominal time, if all is valid.
    pub nanoseconds: f64,
}

/// Equations whose points have their verdicts.
struct Screened {
    /// Of G1 and G2. `None` if the work stopped at a bad point, and left others untested.
    members: Option<[PointList; 2]>,
    /// The equations with a bad point, and the identities.
    report: Report,
    /// The other equations that have a pair with no identity: their indices, and those pairs.
    open: Vec<(usize, Vec<IndexPair>)>,
}

fn reason(status: Status, reject_identity: bool) -> Option<Reason> {
    match status {
        Status::Invalid(reason) => Some(reason),
        Status::Identity if reject_identity => Some(Reason::Identity),
        Status::Identity | Status::OnCurve => None,
    }
}

impl EquationCheck {
    /// For a curve that has a G2.
    pub fn plan(backends: Backends, layouts: [Layout; 2], algorithm: PairingAlgorithm, size: Size, goal: Goal) -> Self {
        let bits = goal.bits + LAST_SHARE_BITS;
        let lists = [Group::G1, Group::G2].map(|group| {
            ListPlan::fastest(backends, group, layouts[group as usize], size.points[group as usize], bits)
        });
        let evaluator = Evaluator::new(backends, algorithm);
        // Weights go to G1 alone, where Ψ is the automorphism.
        let merger = Merger { evaluator, g1: backends.msm(Group::G1, 1), g2: backends.msm(Group::G2, 0) };

        let order_bits = backends.wide.order_bits;
        let weights = WeightSize::new(bits + 1, order_bits, 1);
        let sums = size.points[1].max(1);
        let round = evaluator.time(1, sums) + merger.g1.time(sums, 2 * size.pairs.div_ceil(sums), weights.half_bits);
        let products = evaluator.time(size.equations, size.pairs).min(f64::from(weights.rounds) * round);
        Self { merger, lists, goal, order_bits, nanoseconds: lists[0].nanoseconds + lists[1].nanoseconds + products }
    }

    /// The status of each point of G1 and G2, and [`Screened::members`].
    #[expect(clippy::type_complexity, reason = "one entry for each group")]
    fn validate_points(
        &self,
        equations: &EncodedEquations<'_>,
        reject_identity: bool,
        budget: &Budget,
    ) -> Result<([Vec<Status>; 2], Option<[PointList; 2]>), Error> {
        let [g1, g2] = equations.with_points(|items| [0, 1].map(|side| self.lists[side].decode(items[side])));
        let (g1, g2) = if self.goal.identify {
            (g1.into_members(budget)?, g2.into_members(budget)?)
        } else {
            if g1.status.iter().chain(&g2.status).any(|status| reason(*status, reject_identity).is_some()) {
                return Ok(([g1.status, g2.status], None));
            }
            let g1 = match g1.into_members_or_stop(budget)? {
                Ok(members) => members,
                Err(status) => return Ok(([status, g2.status], None)),
            };
            match g2.into_members_or_stop(budget)? {
                Ok(members) => (g1, members),
                Err(status) => return Ok(([g1.status, status], None)),
            }
        };
        Ok(([g1.status, g2.status], Some([g1.points, g2.points])))
    }

    fn screen(
        &self,
        equations: &EncodedEquations<'_>,
        reject_identity: bool,
        budget: &Budget,
    ) -> Result<Screened, Error> {
        let (status, members) = self.validate_points(equations, reject_identity, budget)?;
        let mut report = Report::valid(equations.size().equations, self.goal.bits, self.lists[1].strategy.method());
        let mut open = Vec::new();
        let sides =
            |pair: &IndexPair| [(Group::G1, status[0][pair.g1 as usize]), (Group::G2, status[1][pair.g2 as usize])];
        for (index, pairs) in equations.iter().enumerate() {
            let mut first_bad = None;
            for (place, pair) in pairs.iter().enumerate() {
                for (group, status) in sides(pair) {
                    report.identities.extend((status == Status::Identity).then_some(index));
                    let bad = |reason| Invalid { pair: Some(place), group: Some(group), ..Invalid::new(index, reason) };
                    first_bad = first_bad.or(reason(status, reject_identity).map(bad));
                }
            }
            let counts = |pair: &&IndexPair| sides(pair).iter().all(|(_, status)| *status == Status::OnCurve);
            match first_bad {
                Some(invalid) => report.invalid.push(invalid),
                None => open.push((index, pairs.iter().filter(counts).copied().collect::<Vec<_>>())),
            }
        }
        open.retain(|(_, pairs)| !pairs.is_empty());
        assert!(members.is_some() || !report.is_valid(), "points are left untested only once one is named");
        Ok(Screened { members, report, open })
    }

    /// The report's `invalid` is in no order.
    pub fn check(&self, equations: &EncodedEquations<'_>, reject_identity: bool) -> Result<Report, Error> {
        let budget = Budget::new(self.goal.bits);
        let Screened { members, mut report, open } = self.screen(equations, reject_identity, &budget)?;
        let Some([g1, g2]) = &members else { return Ok(report) };
        let equations: Vec<_> = open.iter().map(|(_, pairs)| pairs.as_slice()).collect();
        let tests = PlainEquations { merger: self.merger, g1, g2, equations: &equations, order_bits: self.order_bits };
        let all: Vec<u32> = (0..open.len() as u32).collect();
        let mut splitting = Splitting::new(&tests, &all);
        let goal = Goal { bits: budget.take_share(), ..self.goal };
        let named = search(&mut splitting, all, goal, &mut Randomness::from_os()?);
        report
            .invalid
            .extend(named.iter().map(|equation| Invalid::new(open[*equation as usize].0, Reason::EquationFalse)));
        if splitting.has_combined {
            report.method = Method::Batch;
        }
        Ok(report)
    }

    /// The product of the pairings of the one equation, in the `raw` encoding.
    pub fn product(&self, equation: &EncodedEquations<'_>, reject_identity: bool) -> Result<Vec<u8>, Error> {
        let Screened { members, report, open } =
            self.screen(equation, reject_identity, &Budget::new(self.goal.bits))?;
        if let Some(&Invalid { pair, reason, .. }) = report.invalid.first() {
            return Err(Error::InvalidOperand { index: pair.unwrap_or(0), reason });
        }
        let [g1, g2] = &members.expect("no point was named");
        let equations = [open.first().map_or(&[][..], |(_, pairs)| pairs)];
        let plain = PlainEquations { merger: self.merger, g1, g2, equations: &equations, order_bits: self.order_bits };
        Ok(self.merger.evaluator.values(&[plain.pairs(0)]))
    }
}
