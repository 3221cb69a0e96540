//! Operations on many points, in lanes and across threads.

use super::Normalize;
use super::clearing::Clearing;
use super::msm::Plan;
use super::terms::{Term, evaluate};
use crate::backend::{Cpu, OnPrime, OnTower, PerCurve};
use crate::curve::record::Pairing;
use crate::curve::{HalfField, Record, Summable};
use crate::encoding::{Codec, Layout, PointCodec, Status};
use crate::field::{Field, MAX_LANES, Prime, lanes_of};
use crate::membership::{Items, Subgroup, with_status};
use crate::{Curve, Group, Reason, parallel};
use std::sync::OnceLock;

/// G1's or G2's curve on one back end.
pub(crate) trait Lists: Send + Sync {
    fn lanes(&self) -> usize;
    /// For at most a block of lanes: writes each image to its stretch of zeroed `out`, and returns its status.
    fn clear_cofactor(&self, layout: &Layout, items: &[&[u8]], out: &mut [u8]) -> [Status; MAX_LANES];
    /// Σ \[scalar\]point for big-endian scalars, or the first item that is no point of the curve.
    fn combine(&self, layout: &Layout, items: Items<'_>, scalars: &[&[u8]]) -> Result<Vec<u8>, (usize, Reason)>;
}

struct Points<F: Field> {
    subgroup: Subgroup<PointCodec<F>>,
    clearing: Clearing,
}

fn first_invalid(status: &[Status]) -> Result<(), (usize, Reason)> {
    status.iter().enumerate().try_for_each(|(index, status)| match status {
        Status::Invalid(reason) => Err((index, *reason)),
        _ => Ok(()),
    })
}

/// The terms that `job` makes of each index below `count`, in order.
fn terms_of(count: usize, job: &(dyn Fn(usize) -> Vec<Term> + Sync)) -> Vec<Term> {
    parallel::map(0..count, job).concat()
}

impl<F: Field> Lists for Points<F> {
    fn lanes(&self) -> usize {
        F::LANES
    }

    fn clear_cofactor(&self, layout: &Layout, items: &[&[u8]], out: &mut [u8]) -> [Status; MAX_LANES] {
        let codec = &self.subgroup.codec;
        let (points, mut status) = codec.decode(layout, items);
        if status.contains(&Status::OnCurve) {
            let (images, at_infinity) = self.clearing.apply(codec, points);
            codec.encode(layout, &images, out);
            for lane in lanes_of(at_infinity) {
                if status[lane] == Status::OnCurve {
                    status[lane] = Status::Identity;
                }
            }
        }
        status
    }

    fn combine(&self, layout: &Layout, items: Items<'_>, scalars: &[&[u8]]) -> Result<Vec<u8>, (usize, Reason)> {
        let (codec, (stock, status)) = (&self.subgroup.codec, self.subgroup.decode(layout, items));
        first_invalid(&status)?;
        let indices = with_status(&status, Status::OnCurve);
        let plan = Plan::new(scalars, &indices);
        let jobs = plan.jobs();
        // The sum for each bit of the scalars.
        let mut sums = Vec::new();
        sums.resize_with(plan.bits(), OnceLock::new);
        let terms = terms_of(jobs.len(), &|index| {
            let job = plan.job(jobs[index].clone());
            let mut table = stock.slots(job.slots);
            let mut terms = job.run(&mut table);
            for term in &mut terms {
                sums[term.bit].get_or_init(|| table.stored[term.source]);
                term.source = term.bit;
            }
            terms
        });
        let sum_at = |bit: usize| codec.curve.pick(&[*sums[bit].get().expect("its job has stored it")], &[0]);
        let total = evaluate(&codec.curve, &terms, &sum_at);
        Ok(codec.encode_first(layout, total.map(|total| codec.normalize(&total))))
    }
}

struct Build(&'static Record, Cpu);
struct BuildOnTwist(&'static Record, &'static Pairing, Cpu);

impl OnPrime for Build {
    type Output = Box<dyn Lists>;

    fn run<P: Prime>(self, prime: P) -> Box<dyn Lists> {
        let Self(record, cpu) = self;
        Box::new(Points { subgroup: Subgroup::g1(prime, record, cpu), clearing: Clearing::new(record, Group::G1) })
    }
}

impl OnTower for BuildOnTwist {
    type Output = Box<dyn Lists>;

    fn run<H: HalfField>(self, twist: H::Twist) -> Box<dyn Lists> {
        let Self(record, pairing, cpu) = self;
        Box::new(Points {
            subgroup: Subgroup::g2(twist, record, pairing, cpu),
            clearing: Clearing::new(record, Group::G2),
        })
    }
}

/// For G1, or a G2 that the curve offers.
pub(crate) fn lists(curve: Curve, group: Group, cpu: Cpu) -> &'static dyn Lists {
    static LISTS: [PerCurve<Box<dyn Lists>>; 2] = [const { PerCurve::new() }; 2];
    let record = curve.record();
    let build = || match &record.pairing {
        Some(pairing) if group == Group::G2 => cpu.on_tower(record, pairing, BuildOnTwist(record, pairing, cpu)),
        _ => cpu.on_prime(record, Build(record, cpu)),
    };
    LISTS[group as usize].get(curve, cpu, build).as_ref()
}
