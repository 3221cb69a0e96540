//! arkworks' own affine points, in and out, by way of the `raw` encoding.

use crate::{Curve, Encoding, Error, Group, Report, Validator};
use ark_ec::AffineRepr;
use ark_ec::short_weierstrass::{Affine, SWCurveConfig};
use ark_ff::{BigInteger, Field, PrimeField};

mod sealed {
    pub trait Raw: Sized {
        fn to_raw(&self) -> Vec<u8>;
        /// `raw` is canonical and on the curve.
        fn from_raw(raw: &[u8]) -> Self;
    }
}

/// `G1Affine` or `G2Affine` of `ark-bls12-381`, `ark-bls12-377` or `ark-bn254`.
pub trait ArkworksPoint: sealed::Raw {
    /// The point's curve.
    const CURVE: Curve;
    /// The point's group.
    const GROUP: Group;
}

impl<C: SWCurveConfig> sealed::Raw for Affine<C> {
    fn to_raw(&self) -> Vec<u8> {
        let (x, y) = self.xy().unwrap_or_default();
        let coefficients = x.to_base_prime_field_elements().chain(y.to_base_prime_field_elements());
        coefficients.flat_map(|coefficient| coefficient.into_bigint().to_bytes_be()).collect()
    }

    fn from_raw(raw: &[u8]) -> Self {
        if raw.iter().all(|byte| *byte == 0) {
            return Self::identity();
        }
        let width = raw.len() / (2 * C::BaseField::extension_degree() as usize);
        let coordinate = |bytes: &[u8]| {
            let coefficients = bytes.chunks(width).map(PrimeField::from_be_bytes_mod_order);
            C::BaseField::from_base_prime_field_elems(coefficients).expect("one coefficient for each degree")
        };
        let (x, y) = raw.split_at(raw.len() / 2);
        Self::new_unchecked(coordinate(x), coordinate(y))
    }
}

macro_rules! points {
    ($($library:ident: $curve:ident),*) => {$(
        impl ArkworksPoint for Affine<$library::g1::Config> {
            const CURVE: Curve = Curve::$curve;
            const GROUP: Group = Group::G1;
        }

        impl ArkworksPoint for Affine<$library::g2::Config> {
            const CURVE: Curve = Curve::$curve;
            const GROUP: Group = Group::G2;
        }
    )*};
}

points!(ark_bls12_381: Bls12_381, ark_bls12_377: Bls12_377, ark_bn254: Bn254);

impl Validator {
    /// The verdicts on arkworks points, however they were made. The input encoding is ignored.
    ///
    /// # Errors
    /// As [`validate`](Self::validate), or if the points are of another curve or group.
    pub fn validate_arkworks<A: ArkworksPoint>(&self, points: &[A]) -> Result<Report, Error> {
        self.check_type::<A>()?;
        self.encoding(Encoding::Raw).validate(&points.iter().map(A::to_raw).collect::<Vec<_>>())
    }

    /// Validates encoded points, and returns each valid one as an arkworks point, with `None` for the others.
    ///
    /// # Errors
    /// As [`validate_arkworks`](Self::validate_arkworks).
    pub fn decode_arkworks<A: ArkworksPoint>(
        &self,
        points: &[impl AsRef<[u8]> + Sync],
    ) -> Result<(Report, Vec<Option<A>>), Error> {
        self.check_type::<A>()?;
        let mut report = self.output_encoding(Encoding::Raw).validate(points)?;
        let raw = report.points.take().expect("an output encoding was asked for");
        Ok((report, raw.iter().map(|point| point.map(A::from_raw)).collect()))
    }

    fn check_type<A: ArkworksPoint>(&self) -> Result<(), Error> {
        if (A::CURVE, A::GROUP) == (self.curve, self.group) {
            return Ok(());
        }
        let message = format!("the point type is of {} {}, not of {} {}", A::CURVE, A::GROUP, self.curve, self.group);
        Err(Error::bad_option(if A::CURVE == self.curve { "group" } else { "curve" }, message))
    }
}
