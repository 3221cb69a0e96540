//! Owned lists of points: first on the curve, then in the subgroup. Only decoding makes the first, and only a
//! membership test makes the second.

use super::context::{Backends, Context};
use super::decoder::{DecodedList, Decoder, with_status};
use crate::batch::{Budget, Goal};
use crate::coordinates::MemberList;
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
    /// Names every outsider, or without `identify` at least one. Only a randomised test draws on the budget.
    fn name_outsiders(&mut self, budget: &Budget, identify: bool) -> Result<(), Error> {
        let is_exact = !matches!(self.strategy, Strategy::Batch(_));
        let goal = Goal { bits: if is_exact { 0 } else { budget.take_share() }, identify };
        for index in outsiders(&*self.elements, with_status(&self.status, Status::OnCurve), self.strategy, goal)? {
            self.status[index as usize] = Status::Invalid(Reason::NotInSubgroup);
        }
        Ok(())
    }

    pub fn into_members(mut self, budget: &Budget) -> Result<MemberList, Error> {
        self.name_outsiders(budget, true)?;
        Ok(MemberList { points: self.elements.export(), status: self.status })
    }

    /// The members if every point is one or the identity. Otherwise each status, with at least one outsider named.
    pub fn into_members_or_stop(mut self, budget: &Budget) -> Result<Result<MemberList, Vec<Status>>, Error> {
        self.name_outsiders(budget, false)?;
        Ok(match self.status.iter().any(|status| matches!(status, Status::Invalid(_))) {
            true => Err(self.status),
            false => Ok(MemberList { points: self.elements.export(), status: self.status }),
        })
    }
}
