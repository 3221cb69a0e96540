//! Bytes in, group elements out.

use crate::coordinates::{Coordinates, MemberList};
use crate::curve::record::{Family, Points, hexadecimal};
use crate::encoding::{EncodedList, Layout, Status};
use crate::hash::{Expander, Hasher};
use crate::msm::LinearCombination;
use crate::points::Backends;
use crate::{
    Backend, Curve, EncodedPoints, Encoding, Error, Group, Invalid, Method, Multiplication, Reason, Report,
    TateVariant, parallel,
};
use num_bigint::{BigInt, Sign};
use std::borrow::Cow;

/// The points whose images are in flight at once.
const CLEARING_CHUNK: usize = 1 << 12;
/// The terms of a linear combination that are decoded at once.
const COMBINATION_CHUNK: usize = 1 << 17;

/// Group operations on encoded elements; results come in the same encoding. GT is written additively.
///
/// Everything runs in **variable time**: never pass a secret scalar or message. Lists run on the current
/// [rayon](https://docs.rs/rayon) pool. Every call fails with [`Error::BadOption`] if the curve does not offer the
/// group, the encoding or the operation.
///
/// ```
/// use pointgate_core::{Arithmetic, Curve, Group};
///
/// let g1 = Arithmetic::new(Curve::Bls12_381, Group::G1);
/// let generator = g1.generator()?;
/// assert_eq!(g1.linear_combination(&[(&generator, [2]), (&generator, [3])])?, g1.multiply(&generator, &[5])?);
/// # Ok::<(), pointgate_core::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[must_use]
pub struct Arithmetic {
    curve: Curve,
    group: Group,
    encoding: Encoding,
    backend: Backend,
    multiplication: Multiplication,
}

/// The same multiplier on a group of this order, in at most the order's bytes.
fn bounded<'a>(scalar: &'a [u8], order: &BigInt) -> Cow<'a, [u8]> {
    if scalar.len() as u64 <= order.bits().div_ceil(8) {
        return scalar.into();
    }
    (BigInt::from_bytes_be(Sign::Plus, scalar) % order).magnitude().to_bytes_be().into()
}

impl Arithmetic {
    /// With the group's default encoding and the fastest back end.
    pub fn new(curve: Curve, group: Group) -> Self {
        let encoding = curve.default_encoding(group);
        Self { curve, group, encoding, backend: Backend::Auto, multiplication: Multiplication::Auto }
    }

    /// The encoding of operands and results.
    pub fn encoding(self, encoding: Encoding) -> Self {
        Self { encoding, ..self }
    }

    /// Forces a back end. Operations on one element have no use for lanes, and take `adx` in their place.
    pub fn backend(self, backend: Backend) -> Self {
        Self { backend, ..self }
    }

    /// The algorithm of [`multiply`](Self::multiply).
    pub fn multiplication(self, multiplication: Multiplication) -> Self {
        Self { multiplication, ..self }
    }

    /// The generator of G1 or G2.
    ///
    /// # Errors
    /// For GT, whose generator depends on the choice of pairing.
    pub fn generator(&self) -> Result<Vec<u8>, Error> {
        let (_, backends) = self.options()?;
        let digits = self.points("a generator")?.generator;
        let raw: Vec<u8> =
            (0..digits.len()).step_by(2).flat_map(|i| u8::from_str_radix(&digits[i..i + 2], 16)).collect();
        let decoder = backends.narrow.decoder(self.group);
        let layout = |encoding| self.curve.layout(self.group, Some(encoding), "encoding");
        let (decoded, _) = decoder.decode(&layout(Encoding::Raw)?, EncodedList { count: 1, bytes: &|_| &raw });
        Ok(decoded.encode(&layout(self.encoding)?, &[0]))
    }

    /// Maps points of the curve of G1 or G2 onto the subgroup. Most of the maps are not multiplication by the
    /// cofactor: see `docs/curves.md`.
    ///
    /// [`Report::points`] holds the images, [`Report::identities`] the images that are the identity, and
    /// [`Report::invalid`] the inputs that are not on the curve. An empty list checks the options.
    ///
    /// # Errors
    /// For GT. A bad point is not an error.
    pub fn clear_cofactor<P: AsRef<[u8]> + Sync>(&self, points: &[P]) -> Result<Report, Error> {
        self.clear(EncodedList { count: points.len(), bytes: &|index| points[index].as_ref() })
    }

    /// Σ \[scalar\]point over (point, big-endian scalar of any length), in G1 or G2. The points are checked against
    /// the curve, not the subgroup, and the sum is right either way.
    ///
    /// # Errors
    /// [`Error::InvalidOperand`] for the first point that is not on the curve. [`Error::BadOption`] if the encoding
    /// cannot write the sum: `raw` has no bytes for the point (0, 0) of a curve with b = 0, nor has
    /// any encoding for Bandersnatch's two points at infinity.
    pub fn linear_combination<P: AsRef<[u8]> + Sync, S: AsRef<[u8]>>(
        &self,
        terms: &[(P, S)],
    ) -> Result<Vec<u8>, Error> {
        let points: Vec<&[u8]> = terms.iter().map(|(point, _)| point.as_ref()).collect();
        self.combine(EncodedList { count: points.len(), bytes: &|index| points[index] }, &|index| {
            terms[index].1.as_ref()
        })
    }

    /// \[scalar\]element in G1, G2 or GT, for a big-endian scalar of any length.
    ///
    /// # Errors
    /// [`Error::InvalidOperand`] if the element is not in the subgroup.
    pub fn multiply(&self, element: &[u8], scalar: &[u8]) -> Result<Vec<u8>, Error> {
        self.check_multiplication()?;
        self.check_member(element, None)?;
        self.multiply_by(element, &(BigInt::from_bytes_be(Sign::Plus, scalar) % BigInt::from(self.curve.record().r())))
    }

    /// [`multiply`](Self::multiply) without the subgroup test, for an element that is already validated.
    ///
    /// Outside the subgroup, [`Multiplication::DoubleAndAdd`] still gives the true multiple, and the other
    /// algorithms give some other element.
    ///
    /// # Errors
    /// [`Error::InvalidOperand`] if the element is not on the curve or, in GT, not cyclotomic.
    /// [`Error::BadOption`] if the encoding cannot write the result, as for
    /// [`linear_combination`](Self::linear_combination).
    pub fn multiply_unchecked(&self, element: &[u8], scalar: &[u8]) -> Result<Vec<u8>, Error> {
        self.check_multiplication()?;
        let mut scalar = BigInt::from_bytes_be(Sign::Plus, scalar);
        if self.multiplication != Multiplication::DoubleAndAdd {
            scalar %= BigInt::from(self.curve.record().r());
        }
        self.multiply_by(element, &scalar)
    }

    /// RFC 9380's `hash_to_curve` with `expand_message_xmd`, SHA-256 and k = 128, in G1 or G2.
    ///
    /// On bls12-381 these are the RFC's suites `BLS12381G1_XMD:SHA-256_SSWU_RO_` and `BLS12381G2_XMD:SHA-256_SSWU_RO_`.
    /// On bn254, bn446, bls12-446 and the BW10, BW13 and BW14 curves the map is Shallue–van de Woestijne's, followed by
    /// [`clear_cofactor`](Self::clear_cofactor).
    ///
    /// # Errors
    /// For another group, or if the domain separation tag `dst` is empty.
    pub fn hash_to_group(&self, message: &[u8], dst: &[u8]) -> Result<Vec<u8>, Error> {
        Ok(self.hash(&[message], dst)?.remove(0))
    }

    /// [`hash_to_group`](Self::hash_to_group) of each message. On bls12-381 the messages share lanes.
    ///
    /// # Errors
    /// As for one message.
    pub fn hash_each_to_group<M: AsRef<[u8]>>(&self, messages: &[M], dst: &[u8]) -> Result<Vec<Vec<u8>>, Error> {
        self.hash(&Vec::from_iter(messages.iter().map(AsRef::as_ref)), dst)
    }

    /// The last steps of hashing, for one element of the group's coordinate field: RFC 9380's `map_to_curve`, then
    /// `clear_cofactor`. On bls12-381 this is EIP-2537's map. The element is written as x is in [`Encoding::Raw`].
    ///
    /// # Errors
    /// For a group without hashing. [`Error::InvalidOperand`] for a wrong length, or a coefficient of p or more.
    pub fn map_to_group(&self, element: &[u8]) -> Result<Vec<u8>, Error> {
        let image = self.hasher(1)?.map(&[element]).map_err(|reason| Error::InvalidOperand { index: 0, reason })?;
        Ok(self.encode_members(&image)?.remove(0))
    }

    /// Checks that one point is in G1, by a form of the Tate test that [`Method::Tate`] does not run.
    ///
    /// # Errors
    /// [`Error::InvalidOperand`] with the reason that a [`Validator`](crate::Validator) would give.
    pub fn check_by_tate(&self, point: &[u8], variant: TateVariant) -> Result<(), Error> {
        if self.group != Group::G1 {
            return Err(Error::not_among("group", format_args!("{} has no Tate test", self.group), &[Group::G1]));
        }
        self.require("curve", variant.name(), |curve| match variant {
            TateVariant::WithoutPrecomputation => curve.record().torsion.is_some(),
            TateVariant::Eigenvectors => curve.record().family == Family::BwOdd,
        })?;
        self.check_member(point, Some(variant))
    }

    fn options(&self) -> Result<(Layout, Backends), Error> {
        Ok((self.curve.layout(self.group, Some(self.encoding), "encoding")?, Backends::new(self.curve, self.backend)?))
    }

    fn points(&self, operation: &str) -> Result<&'static Points, Error> {
        self.curve.record().points(self.group).ok_or_else(|| {
            Error::not_among(
                "group",
                format_args!("{operation} is not offered for {}", self.group),
                &[Group::G1, Group::G2],
            )
        })
    }

    fn require(&self, option: &'static str, operation: &str, offers: impl Fn(Curve) -> bool) -> Result<(), Error> {
        if offers(self.curve) {
            return Ok(());
        }
        let accepted: Vec<_> = Curve::ALL.iter().filter(|curve| offers(**curve)).collect();
        Err(Error::not_among(option, format_args!("{operation} is not offered on {}", self.curve), &accepted))
    }

    fn check_multiplication(&self) -> Result<(), Error> {
        self.require("curve", self.multiplication.name(), |curve| match self.multiplication {
            Multiplication::Auto | Multiplication::DoubleAndAdd => true,
            Multiplication::Endomorphism => curve.record().has_endomorphism(),
            Multiplication::EllipticNet => curve.record().family == Family::Nist,
        })
    }

    fn check_member(&self, element: &[u8], test: Option<TateVariant>) -> Result<(), Error> {
        let (layout, backends) = self.options()?;
        let is_member = backends.narrow.element_operations(self.group).is_member(&layout, element, test)?;
        is_member.then_some(()).ok_or(Error::InvalidOperand { index: 0, reason: Reason::NotInSubgroup })
    }

    fn multiply_by(&self, element: &[u8], scalar: &BigInt) -> Result<Vec<u8>, Error> {
        let (layout, backends) = self.options()?;
        backends.narrow.element_operations(self.group).multiply(&layout, element, scalar, self.multiplication)
    }

    fn hasher(&self, count: usize) -> Result<&'static dyn Hasher, Error> {
        let (_, backends) = self.options()?;
        self.points("hashing")?;
        self.require("curve", "hashing", |curve| curve.record().hashing.is_some())?;
        Ok(backends.for_count(count).hasher(self.group))
    }

    fn hash(&self, messages: &[&[u8]], dst: &[u8]) -> Result<Vec<Vec<u8>>, Error> {
        self.encode_members(&self.hasher(messages.len())?.hash(messages, &Expander::new(dst)?))
    }

    fn encode_members(&self, list: &MemberList) -> Result<Vec<Vec<u8>>, Error> {
        let (layout, backends) = self.options()?;
        let group = backends.narrow.curve_operations(self.group);
        let encode =
            |(status, point): (&Status, _)| group.encode(&layout, (*status == Status::OnCurve).then_some(point));
        list.status.iter().zip(list.points.iter()).map(encode).collect()
    }

    fn clear(&self, items: EncodedList<'_>) -> Result<Report, Error> {
        let (layout, backends) = self.options()?;
        self.points("cofactor clearing")?;
        let width = layout.width();
        let infinity = layout.infinity();
        let mut images = EncodedPoints::new(width, items.count);
        let mut invalid = Vec::new();
        let mut identities = Vec::new();
        for first in (0..items.count).step_by(CLEARING_CHUNK) {
            let group = backends.for_count(items.count).curve_operations(self.group);
            let chunk: Vec<&[u8]> = (first..items.count.min(first + CLEARING_CHUNK)).map(items.bytes).collect();
            let lanes = group.timing().lanes;
            let mut out = vec![0; chunk.len() * width];
            let blocks = chunk.chunks(lanes).zip(out.chunks_mut(lanes * width));
            let status = parallel::map(blocks, |(block, out)| group.clear_cofactor(&layout, block, out));
            for ((index, image), status) in
                (first..).zip(out.chunks(width)).zip(status.iter().flat_map(|block| &block[..lanes]))
            {
                match *status {
                    Status::OnCurve => images.set(index, image),
                    Status::Identity => {
                        images.set(index, &infinity);
                        identities.push(index);
                    }
                    Status::Invalid(reason) => invalid.push(Invalid::new(index, reason)),
                }
            }
        }
        // Nothing is left to chance, so every bound holds.
        let soundness_bits = u32::MAX;
        let method = Method::CurveEquation;
        Ok(Report { invalid, identities, points: Some(images), ..Report::valid(items.count, soundness_bits, method) })
    }

    fn combine<'a>(&self, items: EncodedList<'_>, scalar: &dyn Fn(usize) -> &'a [u8]) -> Result<Vec<u8>, Error> {
        let (layout, backends) = self.options()?;
        let order = hexadecimal(self.points("a linear combination")?.cofactor) * BigInt::from(self.curve.record().r());
        let decoder = backends.for_count(items.count).decoder(self.group);
        let msm = backends.msm(self.group, 0);
        let evaluate =
            |terms: &[(&[u8], &Coordinates)]| msm.evaluate(&[LinearCombination::of_integers(terms)]).remove(0);
        let size = items.count.div_ceil(items.count.div_ceil(COMBINATION_CHUNK).max(1)).max(1);
        let mut partial_sums = Vec::new();
        for first in (0..items.count).step_by(size) {
            let chunk =
                EncodedList { count: size.min(items.count - first), bytes: &|index| (items.bytes)(first + index) };
            let (elements, status) = decoder.decode(&layout, chunk);
            let points = elements.export();
            let mut terms = Vec::new();
            for ((index, status), point) in (first..).zip(status).zip(points.iter()) {
                match status {
                    Status::OnCurve => terms.push((bounded(scalar(index), &order), point)),
                    Status::Identity => {}
                    Status::Invalid(reason) => return Err(Error::InvalidOperand { index, reason }),
                }
            }
            partial_sums.extend(evaluate(&terms.iter().map(|(scalar, point)| (&**scalar, *point)).collect::<Vec<_>>()));
        }
        let total = evaluate(&partial_sums.iter().map(|sum| (&[1][..], &sum[..])).collect::<Vec<_>>());
        backends.narrow.curve_operations(self.group).encode(&layout, total.as_deref())
    }
}
