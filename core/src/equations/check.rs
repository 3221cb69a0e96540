//! Equations from bytes to report: validate the points, then search the equations that have only good ones.

use super::combination::PlainEquations;
use super::encoded::{EncodedEquations, IndexPair, Size};
use super::evaluator::Evaluator;
use super::merge::Merger;
use super::splitting::Splitting;
use super::weights::WeightSize;
use crate::batch::{Budget, Goal, Randomness, search};
use crate::encoding::{Layout, Status};
use crate::pairing::Witness;
use crate::points::{Backends, ListPlan, OnCurveList};
use crate::{Error, Group, Invalid, Method, PairingAlgorithm, Reason, Report};

/// What the third search gets beyond the whole budget, at most. For planning only.
const LAST_SHARE_BITS: u32 = 3;

pub(crate) struct EquationCheck {
    merger: Merger,
    /// Of G1 and G2.
    lists: [ListPlan; 2],
    goal: Goal,
    order_bits: u32,
    /// Whether the Miller loops test their points of G2 on the way.
    loops_test_g2: bool,
    /// The nominal time, if all is valid.
    pub nanoseconds: f64,
}

/// Equations, sorted by what is known of their points.
struct Screened {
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
        let has_end = backends.wide.curve.record().pairing.as_ref().is_some_and(|it| it.formula.end.is_some());
        let loops_test_g2 = has_end && algorithm == PairingAlgorithm::Miller;
        Self {
            merger,
            lists,
            goal,
            order_bits,
            loops_test_g2,
            nanoseconds: lists[0].nanoseconds + lists[1].nanoseconds + products,
        }
    }

    fn decode(&self, equations: &EncodedEquations<'_>) -> [OnCurveList; 2] {
        equations.with_points(|items| [0, 1].map(|side| self.lists[side].decode(items[side])))
    }

    fn screen(&self, equations: &EncodedEquations<'_>, lists: &[OnCurveList; 2], reject_identity: bool) -> Screened {
        let status = lists.each_ref().map(|list| &list.status);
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
        Screened { report, open }
    }

    /// Names the false equations, which is right if every point that is left is a member.
    fn search(
        &self,
        Screened { mut report, open }: Screened,
        lists: &[OnCurveList; 2],
        witnesses: &[Witness],
        budget: &Budget,
    ) -> Result<Report, Error> {
        let [g1, g2] = &lists.each_ref().map(OnCurveList::points);
        let equations = &Vec::from_iter(open.iter().map(|(_, pairs)| pairs.as_slice()));
        let tests = PlainEquations { merger: self.merger, g1, g2, witnesses, equations, order_bits: self.order_bits };
        let all: Vec<u32> = (0..open.len() as u32).collect();
        let mut splitting = Splitting::new(&tests, &all);
        let goal = Goal { bits: budget.take_share(), ..self.goal };
        let named = search(&mut splitting, all, goal, &mut Randomness::from_os()?);
        report
            .invalid
            .extend(named.iter().map(|equation| Invalid::new(open[*equation as usize].0, Reason::EquationFalse)));
        if splitting.has_combined {
            report.method = Method::Batch;
        } else if !witnesses.is_empty() {
            report.method = Method::Endomorphism;
        }
        Ok(report)
    }

    /// The report's `invalid` is in no order.
    pub fn check(&self, equations: &EncodedEquations<'_>, reject_identity: bool) -> Result<Report, Error> {
        let budget = &Budget::new(self.goal.bits);
        let identify = self.goal.identify;
        let screen = |lists: &[OnCurveList; 2]| self.screen(equations, lists, reject_identity);
        let is_settled = |lists: &[OnCurveList; 2]| {
            let mut status = lists.iter().flat_map(|list| &list.status);
            !identify && status.any(|status| reason(*status, reject_identity).is_some())
        };
        let mut lists = self.decode(equations);
        if !is_settled(&lists) {
            lists[0].name_outsiders(&|_| None, budget, identify)?;
        }
        if !is_settled(&lists) {
            // The search runs first, as if G2 had no outsider. Its report stands only if that proves true.
            let assumed = lists[1].status.clone();
            let witnesses = Vec::from_iter(assumed.iter().filter(|_| self.loops_test_g2).map(|_| Witness::default()));
            let report =
                self.loops_test_g2.then(|| self.search(screen(&lists), &lists, &witnesses, budget)).transpose()?;
            lists[1].name_outsiders(&|index| witnesses.get(index)?.is_member(), budget, identify)?;
            if let Some(report) = report.filter(|_| lists[1].status == assumed) {
                return Ok(report);
            }
        }
        let screened = screen(&lists);
        if is_settled(&lists) {
            assert!(!screened.report.is_valid(), "points are left untested only once one is named");
            return Ok(screened.report);
        }
        self.search(screened, &lists, &[], budget)
    }

    /// The product of the pairings of the one equation, in the `raw` encoding.
    pub fn product(&self, equation: &EncodedEquations<'_>, reject_identity: bool) -> Result<Vec<u8>, Error> {
        let budget = Budget::new(self.goal.bits);
        let mut lists = self.decode(equation);
        for list in &mut lists {
            list.name_outsiders(&|_| None, &budget, self.goal.identify)?;
        }
        let Screened { report, open } = self.screen(equation, &lists, reject_identity);
        if let Some(&Invalid { pair, reason, .. }) = report.invalid.first() {
            return Err(Error::InvalidOperand { index: pair.unwrap_or(0), reason });
        }
        let [g1, g2] = &lists.each_ref().map(OnCurveList::points);
        let equations = &[open.first().map_or(&[][..], |(_, pairs)| pairs)];
        let plain =
            PlainEquations { merger: self.merger, g1, g2, witnesses: &[], equations, order_bits: self.order_bits };
        Ok(self.merger.evaluator.values(&[plain.pairs(0)]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Backend, Curve, Encoding};

    /// For one pair of identities on bn254, at 60 bits.
    fn planned() -> (EquationCheck, EncodedEquations<'static>) {
        const CURVE: Curve = Curve::Bn254;
        let mut equations = EncodedEquations::default();
        equations.push([(&[0; 64][..], &[0; 128][..])].into_iter());
        let layouts = [Group::G1, Group::G2].map(|group| Layout::new(CURVE, group, Encoding::Raw).unwrap());
        let backends = Backends::new(CURVE, Backend::Auto).unwrap();
        let goal = Goal { bits: 60, identify: true };
        (EquationCheck::plan(backends, layouts, PairingAlgorithm::Miller, equations.size(), goal), equations)
    }

    /// The equations may be searched twice, and G2 in between.
    #[test]
    fn each_search_of_the_equations_takes_a_share_of_the_budget() {
        let (check, equations) = planned();
        let (lists, budget) = (check.decode(&equations), Budget::new(60));
        // The j-th share is 60 + 2⌊log₂j⌋ + 1 bits.
        for next_share in [63, 63, 65] {
            assert!(check.search(check.screen(&equations, &lists, false), &lists, &[], &budget).unwrap().is_valid());
            assert_eq!(budget.next_share(), next_share);
        }
    }

    #[test]
    fn with_nothing_combined_the_method_is_the_test_of_g2() {
        let (check, equations) = planned();
        let lists = check.decode(&equations);
        // That is G1's test on this curve.
        assert_ne!(check.screen(&equations, &lists, false).report.method, Method::CurveEquation);
        for (witnesses, method) in [(&[][..], Method::Order), (&[Witness::default()], Method::Endomorphism)] {
            let screened = Screened { report: Report::valid(1, 60, Method::Order), open: Vec::new() };
            assert_eq!(check.search(screened, &lists, witnesses, &Budget::new(60)).unwrap().method, method);
        }
    }
}
