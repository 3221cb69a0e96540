//! Owned lists of points: first on the curve, then in the subgroup. Only decoding makes the first, and only a
//! membership test makes the second.

use super::context::{Backends, Context};
use super::decoder::{DecodedList, Decoder, with_status};
use crate::batch::{Budget, Goal};
use crate::coordinates::{MemberList, PointList};
use crate::encoding::{EncodedList, Layout, Status};
use crate::membership::{Strategy, outsiders};
use crate::{Error, Group, Method, Reason};

/// How a list of G1 or G2 will be decoded and tested.
#[derive(Clone, Copy)]
pub(crate) struct ListPlan {
    decoder: &'static dyn Decoder,
    layout: Layout,
    pub strategy: Strategy,
    /// The nominal time of both, if all is valid.
    pub nanoseconds: f64,
}

impl ListPlan {
    pub fn fastest(backends: Backends, group: Group, layout: Layout, count: usize, bits: u32) -> Self {
        let plan = |context: &Context| {
            let decoder = context.decoder(group);
            let planned = decoder.profile().plan(Method::Auto, count, layout.compressed, true, bits);
            let (strategy, nanoseconds) = planned.expect("`order` always applies");
            Self { decoder, layout, strategy, nanoseconds }
        };
        backends.each().map(plan).min_by(|a, b| a.nanoseconds.total_cmp(&b.nanoseconds)).expect("there is a back end")
    }

    pub fn decode(&self, items: EncodedList<'_>) -> OnCurveList {
        let (elements, status) = self.decoder.decode_for(self.strategy, &self.layout, items);
        OnCurveList { elements, status, strategy: self.strategy }
    }
}

pub(crate) struct OnCurveList {
    elements: Box<dyn DecodedList>,
    pub status: Vec<Status>,
    pub strategy: Strategy,
}

impl OnCurveList {
    /// Names every outsider, or without `identify` at least one. `known` has the verdicts of any exact tests so far. Only
    /// a randomised test draws on the budget.
    pub fn name_outsiders(
        &mut self,
        known: &dyn Fn(usize) -> Option<bool>,
        budget: &Budget,
        identify: bool,
    ) -> Result<(), Error> {
        let is_exact = !matches!(self.strategy, Strategy::Batch(_));
        let goal = Goal { bits: if is_exact { 0 } else { budget.take_share() }, identify };
        let mut open = with_status(&self.status, Status::OnCurve);
        let mut named = Vec::from_iter(open.iter().copied().filter(|index| known(*index as usize) == Some(false)));
        open.retain(|index| known(*index as usize).is_none());
        named.extend(outsiders(&*self.elements, open, self.strategy, goal)?);
        for index in named {
            self.status[index as usize] = Status::Invalid(Reason::NotInSubgroup);
        }
        Ok(())
    }

    /// Members or not.
    pub fn points(&self) -> PointList {
        self.elements.export()
    }

    pub fn into_members(mut self, budget: &Budget) -> Result<MemberList, Error> {
        self.name_outsiders(&|_| None, budget, true)?;
        Ok(MemberList { points: self.points(), status: self.status })
    }
}
