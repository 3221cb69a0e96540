//! Bytes in, verdicts out.

use super::hint::hint;
use crate::batch::Goal;
use crate::encoding::{EncodedList, Layout};
use crate::points::{Backends, Context, Validation};
use crate::{Backend, Curve, Encoding, Error, Group, Method, Options, Reason, Report, parallel};

/// Checks that encoded elements are canonical, on their curve and in the subgroup of order r.
///
/// The work runs on the current [rayon](https://docs.rs/rayon) pool, in variable time.
///
/// ```
/// use pointgate_core::{Curve, Group, Reason, Validator};
///
/// let mut identity = [0; 48];
/// identity[0] = 0xc0;
/// let mut order_three = [0; 48];
/// order_three[0] = 0x80;
///
/// let report = Validator::new(Curve::Bls12_381, Group::G1).validate(&[identity, order_three])?;
/// assert_eq!((report.invalid[0].index, report.invalid[0].reason), (1, Reason::NotInSubgroup));
/// assert_eq!(report.identities, [0]);
/// # Ok::<(), pointgate_core::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[must_use]
pub struct Validator {
    pub(super) curve: Curve,
    pub(super) group: Group,
    encoding: Encoding,
    output_encoding: Option<Encoding>,
    method: Method,
    options: Options,
    reject_identity: bool,
    subgroup: bool,
}

impl Validator {
    /// With the group's default encoding, the fastest method and back end, and 128 bits of soundness.
    pub fn new(curve: Curve, group: Group) -> Self {
        Self {
            curve,
            group,
            encoding: curve.default_encoding(group),
            output_encoding: None,
            method: Method::Auto,
            options: Options::new(),
            reject_identity: false,
            subgroup: true,
        }
    }

    /// The encoding of the input.
    pub fn encoding(self, encoding: Encoding) -> Self {
        Self { encoding, ..self }
    }

    /// A named method runs at any batch size.
    pub fn method(self, method: Method) -> Self {
        Self { method, ..self }
    }

    /// Any one bad point is reported valid with probability at most 2^-`soundness_bits`. From 1 to 256.
    pub fn soundness_bits(self, soundness_bits: u32) -> Self {
        self.options(self.options.soundness_bits(soundness_bits))
    }

    /// Whether the identity is invalid. By default it is valid.
    pub fn reject_identity(self, reject_identity: bool) -> Self {
        Self { reject_identity, ..self }
    }

    /// With `false`, stops at the first invalid point that it finds, unless there is an output encoding.
    pub fn identify(self, identify: bool) -> Self {
        self.options(self.options.identify(identify))
    }

    /// With `false`, a point of G1's or G2's curve is valid whether or not it is in the subgroup. That is for callers
    /// who need only the curve equation, as EIP-2537's addition does. The report's method is then `curve-equation`.
    pub fn subgroup(self, subgroup: bool) -> Self {
        Self { subgroup, ..self }
    }

    /// Also returns the valid points, in this encoding, as [`Report::points`].
    pub fn output_encoding(self, encoding: Encoding) -> Self {
        Self { output_encoding: Some(encoding), ..self }
    }

    /// Sets the soundness, the back end and `identify` at once.
    pub fn options(self, options: Options) -> Self {
        Self { options, ..self }
    }

    /// Forces a back end.
    pub fn backend(self, backend: Backend) -> Self {
        self.options(self.options.backend(backend))
    }

    /// The bytes of one input point.
    ///
    /// # Errors
    /// If the options do not go together. This is the cheap way to check them.
    pub fn width(&self) -> Result<usize, Error> {
        self.layouts().map(|(input, _)| input.width())
    }

    /// A rough time to validate `count` good points, in nanoseconds of one core: for scheduling, not for reports.
    ///
    /// # Errors
    /// As [`width`](Self::width).
    pub fn estimated_cost(&self, count: usize) -> Result<u64, Error> {
        self.plan(count).map(|plan| plan.nanoseconds as u64)
    }

    /// The verdicts on a list of points.
    ///
    /// # Errors
    /// As [`width`](Self::width), or if the operating system has no randomness. A bad point is not an error.
    pub fn validate<P: AsRef<[u8]> + Sync>(&self, points: &[P]) -> Result<Report, Error> {
        self.run(EncodedList { count: points.len(), bytes: &|index| points[index].as_ref() })
    }

    /// The verdicts on points that lie back to back.
    ///
    /// # Errors
    /// As [`validate`](Self::validate), or if bytes are left over.
    pub fn validate_packed(&self, bytes: &[u8]) -> Result<Report, Error> {
        let width = self.width()?;
        if !bytes.len().is_multiple_of(width) {
            return Err(Error::LeftoverBytes { length: bytes.len(), width });
        }
        self.run(EncodedList { count: bytes.len() / width, bytes: &|index| &bytes[index * width..][..width] })
    }

    /// The likely cause of a refusal, if there is one, such as another encoding that would fit. It can cost a few
    /// exact tests.
    pub fn hint(&self, point: &[u8], reason: Reason) -> Option<String> {
        hint(self.curve, self.group, self.encoding, point, reason)
    }

    fn layouts(&self) -> Result<(Layout, Option<Layout>), Error> {
        let Self { curve, group, method, .. } = *self;
        let input = curve.layout(group, Some(self.encoding), "encoding")?;
        let output =
            self.output_encoding.map(|encoding| curve.layout(group, Some(encoding), "output_encoding")).transpose()?;
        if !self.subgroup {
            if group == Group::Gt {
                return Err(Error::bad_option("subgroup", "gt has no curve equation, so subgroup must be true".into()));
            }
            let untested = [Method::Auto, Method::CurveEquation];
            if !untested.contains(&method) {
                let cause = format_args!("the method {method} tests the subgroup, but subgroup is false");
                return Err(Error::not_among("method", cause, &untested));
            }
        } else if !curve.offers(group, method) {
            let cause = format_args!("the method {method} does not apply to {curve} {group}");
            return Err(Error::not_among("method", cause, &curve.methods(group)));
        }
        self.options.check().map(|()| (input, output))
    }

    fn plan(&self, count: usize) -> Result<Validation, Error> {
        let (input, output) = self.layouts()?;
        let goal = Goal { bits: self.options.soundness_bits, identify: self.options.identify || output.is_some() };
        let method = self.subgroup.then_some(self.method);
        let plan =
            |context: &Context| Validation::plan(context.decoder(self.group), (input, output), method, count, goal);
        let plans = Backends::new(self.curve, self.options.backend)?.each().filter_map(plan);
        let fastest = plans.min_by(|a, b| a.nanoseconds.total_cmp(&b.nanoseconds));
        Ok(fastest.expect("a method on offer has a strategy"))
    }

    fn run(&self, items: EncodedList<'_>) -> Result<Report, Error> {
        let plan = self.plan(items.count)?;
        parallel::in_pool(plan.nanoseconds, &|| plan.run(items, self.reject_identity))
    }
}
