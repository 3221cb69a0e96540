//! A list of encoded elements, from bytes to report, one chunk at a time.

use super::decoder::{DecodedList, Decoder, with_status};
use crate::batch::Goal;
use crate::encoding::{EncodedList, Layout, Status};
use crate::membership::{Strategy, outsiders};
use crate::{EncodedPoints, Error, Invalid, Method, Reason, Report};

/// The decoded elements held at once. Locating forgeries takes as much again.
const CHUNK_BYTES: usize = 24 << 20;

pub(crate) struct Validation {
    decoder: &'static dyn Decoder,
    input: Layout,
    output: Option<Layout>,
    strategy: Strategy,
    goal: Goal,
    chunk: usize,
    /// The nominal time, if all is valid.
    pub nanoseconds: f64,
}

impl Validation {
    /// `None` if the group has no such method. With no method, the subgroup is left untested.
    pub fn plan(
        decoder: &'static dyn Decoder,
        (input, output): (Layout, Option<Layout>),
        method: Option<Method>,
        count: usize,
        goal: Goal,
    ) -> Option<Self> {
        let profile = decoder.profile();
        let chunks = count.div_ceil(CHUNK_BYTES / profile.element_bytes).max(1);
        let chunk = count.div_ceil(chunks).max(1);
        let (strategy, nanoseconds) = match method {
            Some(method) => profile.plan(method, chunk, input.compressed, output.is_some(), goal.bits)?,
            None => (Strategy::CurveEquation, profile.decoding_time(chunk, input.compressed)),
        };
        Some(Self { decoder, input, output, strategy, goal, chunk, nanoseconds: nanoseconds * chunks as f64 })
    }

    pub fn run(&self, items: EncodedList<'_>, reject_identity: bool) -> Result<Report, Error> {
        let mut report = Report {
            points: self.output.map(|layout| EncodedPoints::new(layout.width(), items.count)),
            ..Report::valid(items.count, self.goal.bits, self.strategy.method())
        };
        let reason = |status: Status| match status {
            Status::Invalid(reason) => Some(reason),
            Status::Identity if reject_identity => Some(Reason::Identity),
            Status::Identity | Status::OnCurve => None,
        };
        let is_settled =
            |status: &[Status]| !self.goal.identify && status.iter().any(|status| reason(*status).is_some());
        for first in (0..items.count).step_by(self.chunk) {
            let chunk = EncodedList {
                count: self.chunk.min(items.count - first),
                bytes: &|index| (items.bytes)(first + index),
            };
            let status = if self.strategy == Strategy::WithoutRoots {
                self.without_roots(chunk)
            } else {
                let (elements, mut status) = self.decoder.decode_for(self.strategy, &self.input, chunk);
                if !is_settled(&status) {
                    for index in outsiders(&*elements, with_status(&status, Status::OnCurve), self.strategy, self.goal)?
                    {
                        status[index as usize] = Status::Invalid(Reason::NotInSubgroup);
                    }
                }
                if let (Some(layout), Some(points)) = (&self.output, &mut report.points) {
                    self.write(&*elements, &status, layout, reject_identity, &mut |index, bytes| {
                        points.set(first + index as usize, bytes);
                    })?;
                }
                status
            };
            report
                .identities
                .extend(with_status(&status, Status::Identity).iter().map(|index| first + *index as usize));
            let invalid =
                (first..).zip(&status).filter_map(|(index, status)| Some(Invalid::new(index, reason(*status)?)));
            report.invalid.extend(invalid);
            if is_settled(&status) {
                break;
            }
        }
        Ok(report)
    }

    /// Calls `set` with the index and the output of each valid element.
    fn write(
        &self,
        elements: &dyn DecodedList,
        status: &[Status],
        layout: &Layout,
        reject_identity: bool,
        set: &mut dyn FnMut(u32, &[u8]),
    ) -> Result<(), Error> {
        let identity = self.decoder.identity(layout);
        let valid = with_status(status, Status::OnCurve);
        for (index, bytes) in valid.iter().zip(elements.encode(layout, &valid).chunks_exact(layout.width())) {
            if bytes == identity {
                return Err(Error::unwritable("output_encoding"));
            }
            set(*index, bytes);
        }
        if !reject_identity {
            with_status(status, Status::Identity).into_iter().for_each(|index| set(index, &identity));
        }
        Ok(())
    }

    /// Only the points that fail are decompressed, to learn why.
    fn without_roots(&self, items: EncodedList<'_>) -> Vec<Status> {
        let verdicts = self.decoder.test_without_roots(&self.input, items);
        let failed: Vec<usize> =
            (0..items.count).filter(|index| verdicts[*index] == (Status::OnCurve, false)).collect();
        let mut status: Vec<Status> = verdicts.into_iter().map(|(status, _)| status).collect();
        let (_, decoded) =
            self.decoder.decode(&self.input, EncodedList { count: failed.len(), bytes: &|i| (items.bytes)(failed[i]) });
        for (&index, found) in failed.iter().zip(decoded) {
            status[index] = if found == Status::OnCurve { Status::Invalid(Reason::NotInSubgroup) } else { found };
        }
        status
    }
}
