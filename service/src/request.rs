//! The library's requests, held to this server's limits while they are read.

pub(crate) use pointgate_proofs::request::*;

use crate::{
    engine::Lease,
    error::{ApiError, ErrorKind, Result},
    settings::Settings,
};

pub(crate) type Builder<'a> = pointgate_proofs::request::Builder<Limits<'a>>;

pub(crate) struct Limits<'a> {
    /// Already covers the body, and grows with the request.
    pub(crate) lease: &'a mut Lease,
    pub(crate) settings: &'a Settings,
}

impl Meter for Limits<'_> {
    type Error = ApiError;

    fn reserve(&mut self, bytes: usize) -> Result<()> {
        self.lease.grow(bytes)
    }

    fn count(&mut self, list: &'static str, entries: usize) -> Result<()> {
        check_point_count(list, entries, self.settings)
    }
}

pub(crate) fn check_point_count(field: &str, count: usize, settings: &Settings) -> Result<()> {
    let limit = settings.max_points;
    if count <= limit {
        return Ok(());
    }
    let cause = format_args!("the request has more than {limit} points (--max-points); send it in smaller parts");
    Err(ErrorKind::TooLarge.because(cause).in_field(field))
}
