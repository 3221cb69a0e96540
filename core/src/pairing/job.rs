//! Equations from bytes to report: validate the points, then sift the equations that have only good ones.

use super::combination::{Combiner, Strength};
use super::engine::Points;
use super::machine::Machine;
use super::sift::sift;
use super::{Equations, Pair, Size};
use crate::backend::Cpu;
use crate::encoding::{Layout, Status};
use crate::membership::random::Randomness;
use crate::membership::{Goal, Strategy, outsiders, with_status};
use crate::{Backend, Curve, Error, Group, Invalid, Method, PairingAlgorithm, Reason, Report};

/// A quarter of the error goes to the points of G1, a quarter to those of G2, and half to the equations.
#[derive(Clone, Copy)]
pub(super) struct Budget {
    pub each_group: Goal,
    pub equations: Goal,
}

impl Budget {
    pub fn new(whole: Goal) -> Self {
        Self { each_group: Goal { bits: whole.bits + 2, ..whole }, equations: Goal { bits: whole.bits + 1, ..whole } }
    }
}

pub(crate) struct Job {
    machine: Machine,
    layouts: [Layout; 2],
    strategies: [Strategy; 2],
    goal: Goal,
    order_bits: u32,
    /// The nominal time, if all is valid.
    pub nanoseconds: f64,
}

/// Equations whose points have their verdicts.
struct Screened {
    points: Box<dyn Points>,
    /// The equations with a bad point, and the identities.
    report: Report,
    /// The other equations that have a pair with no identity: their indices, and those pairs.
    open: Vec<(usize, Vec<Pair>)>,
}

impl Job {
    /// The fastest way that `backend` allows, for a curve that has a G2.
    pub fn plan(
        curve: Curve,
        layouts: [Layout; 2],
        (algorithm, backend): (PairingAlgorithm, Backend),
        size: Size,
        goal: Goal,
    ) -> Result<Self, Error> {
        let cpus: Vec<Cpu> = Cpu::candidates(backend)?.collect();
        let (order_bits, budget) = (curve.record().r().bits() as u32, Budget::new(goal));
        let plan = |cpu: &Cpu| {
            let machine = Machine::new(curve, algorithm, *cpu, cpus[cpus.len() - 1]);
            let [g1, g2] = [0, 1].map(|side| {
                let (count, bits) = (size.points[side], budget.each_group.bits);
                let profile = machine.engine.profiles()[side];
                profile.plan(Method::Auto, count, layouts[side].compressed, true, bits).expect("`order` always applies")
            });
            let strength = Strength::new(budget.equations.bits + 1, order_bits);
            let sums = size.points[1].max(1);
            let round = machine.time(1, sums) + sums as f64 * strength.sum_time(&machine, size.pairs.div_ceil(sums));
            let products = machine.time(size.equations, size.pairs).min(f64::from(strength.rounds) * round);
            Self { machine, layouts, strategies: [g1.0, g2.0], goal, order_bits, nanoseconds: g1.1 + g2.1 + products }
        };
        Ok(cpus.iter().map(plan).min_by(|a, b| a.nanoseconds.total_cmp(&b.nanoseconds)).expect("there is a back end"))
    }

    fn screen(&self, equations: &Equations<'_>, reject_identity: bool) -> Result<Screened, Error> {
        let engine = self.machine.engine;
        let (points, mut status) = equations.with_points(|items| engine.decode(&self.layouts, items));
        let reason = |status: Status| match status {
            Status::Invalid(reason) => Some(reason),
            Status::Identity if reject_identity => Some(Reason::Identity),
            Status::Identity | Status::OnCurve => None,
        };
        let goal = Budget::new(self.goal).each_group;
        for (side, elements) in points.elements().into_iter().enumerate() {
            if !goal.identify && status.iter().flatten().any(|status| reason(*status).is_some()) {
                break;
            }
            for index in outsiders(elements, with_status(&status[side], Status::OnCurve), self.strategies[side], goal)?
            {
                status[side][index as usize] = Status::Invalid(Reason::NotInSubgroup);
            }
        }

        let mut report = Report::valid(equations.size().equations, self.goal.bits, self.strategies[1].method());
        let mut open = Vec::new();
        let sides = |pair: &Pair| [(Group::G1, status[0][pair.g1 as usize]), (Group::G2, status[1][pair.g2 as usize])];
        for (index, pairs) in equations.iter().enumerate() {
            let mut first_bad = None;
            for (place, pair) in pairs.iter().enumerate() {
                for (group, status) in sides(pair) {
                    report.identities.extend((status == Status::Identity).then_some(index));
                    let bad = |reason| Invalid { index, reason, pair: Some(place), group: Some(group) };
                    first_bad = first_bad.or(reason(status).map(bad));
                }
            }
            let counts = |pair: &&Pair| sides(pair).iter().all(|(_, status)| *status == Status::OnCurve);
            match first_bad {
                Some(invalid) => report.invalid.push(invalid),
                None => open.push((index, pairs.iter().filter(counts).copied().collect::<Vec<_>>())),
            }
        }
        open.retain(|(_, pairs)| !pairs.is_empty());
        Ok(Screened { points, report, open })
    }

    /// The report's `invalid` is in no order.
    pub fn check(&self, equations: &Equations<'_>, reject_identity: bool) -> Result<Report, Error> {
        let Screened { points, mut report, open } = self.screen(equations, reject_identity)?;
        // Only in this case can points be left untested.
        if !self.goal.identify && !report.is_valid() {
            return Ok(report);
        }
        let combiner = Combiner {
            machine: &self.machine,
            points: &*points,
            image_offset: equations.size().points[0] as u32,
            equations: &open.iter().map(|(_, pairs)| pairs.as_slice()).collect::<Vec<_>>(),
            order_bits: self.order_bits,
        };
        let findings = sift(&combiner, open.len(), Budget::new(self.goal).equations, Randomness::from_os)?;
        let named = |equation: &u32| Invalid::new(open[*equation as usize].0, Reason::EquationFalse);
        report.invalid.extend(findings.false_equations.iter().map(named));
        if findings.combined {
            report.method = Method::Batch;
        }
        Ok(report)
    }

    /// The product of the pairings of the one equation, in the `raw` encoding.
    pub fn product(&self, equation: &Equations<'_>, reject_identity: bool) -> Result<Vec<u8>, Error> {
        let Screened { points, report, open } = self.screen(equation, reject_identity)?;
        match report.invalid.first() {
            Some(&Invalid { pair, reason, .. }) => Err(Error::InvalidOperand { index: pair.unwrap_or(0), reason }),
            None => Ok(self.machine.values(&*points, &[open.first().map_or(&[], |(_, pairs)| pairs)])),
        }
    }
}
