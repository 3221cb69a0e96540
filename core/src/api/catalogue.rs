//! What each curve offers, and the errors for asking anything else.

use crate::curve::record::hexadecimal;
use crate::encoding::Layout;
use crate::{Curve, Encoding, Error, Group, Method, PairingAlgorithm};

impl Curve {
    /// The groups on offer. Pairings are offered exactly where G2 is.
    pub fn groups(self) -> &'static [Group] {
        if self.record().pairing.is_some() { Group::ALL } else { &[Group::G1] }
    }

    /// The encodings of `group`; none if the group is not offered.
    pub fn encodings(self, group: Group) -> Vec<Encoding> {
        Encoding::ALL.iter().copied().filter(|encoding| self.width(group, *encoding).is_some()).collect()
    }

    /// The encoding used when none is named.
    pub fn default_encoding(self, group: Group) -> Encoding {
        if self.record().points(group).is_some() { self.record().encodings.default } else { Encoding::Raw }
    }

    /// The bytes of one element, or `None` if the group or the encoding is not offered.
    pub fn width(self, group: Group, encoding: Encoding) -> Option<usize> {
        Layout::new(self, group, encoding).map(|layout| layout.width())
    }

    /// The methods that may be named for `group`, `auto` first.
    pub fn methods(self, group: Group) -> Vec<Method> {
        Method::ALL.iter().copied().filter(|method| self.offers(group, *method)).collect()
    }

    /// The ways to compute a pairing; none if the curve has no G2.
    pub fn pairing_algorithms(self) -> &'static [PairingAlgorithm] {
        self.record().pairing.as_ref().map_or(&[], |pairing| pairing.algorithms)
    }

    /// The field's prime p, big-endian with no leading zero byte.
    pub fn modulus(self) -> Vec<u8> {
        self.record().p().to_bytes_be()
    }

    /// The groups' prime order r, big-endian with no leading zero byte.
    pub fn order(self) -> Vec<u8> {
        self.record().r().to_bytes_be()
    }

    /// The number of points on the curve of G1 or G2, over r: big-endian with no leading zero byte. `None` for GT
    /// and for a group that is not offered.
    pub fn cofactor(self, group: Group) -> Option<Vec<u8>> {
        self.record().points(group).map(|points| hexadecimal(points.cofactor).magnitude().to_bytes_be())
    }

    pub(super) fn offers(self, group: Group, method: Method) -> bool {
        let record = self.record();
        record.membership(group).is_some_and(|membership| match method {
            Method::Auto | Method::Order => true,
            Method::Batch => membership.least_prime.is_some(),
            Method::Endomorphism => membership.least_prime.is_some() && record.has_endomorphism(),
            Method::CurveEquation => membership.least_prime.is_none(),
            Method::Tate => group == Group::G1 && (record.torsion.is_some() || record.two_torsion().is_some()),
            Method::PrefilterBatch => group == Group::G1 && record.prefilter.is_some(),
        })
    }

    /// The layout of `encoding`, which the request gave as `option`, or of the default.
    pub(super) fn layout(
        self,
        group: Group,
        encoding: Option<Encoding>,
        option: &'static str,
    ) -> Result<Layout, Error> {
        if !self.offered()?.groups().contains(&group) {
            return Err(Error::not_among("group", format_args!("{self} has no group {group}"), self.groups()));
        }
        let encoding = encoding.unwrap_or(self.default_encoding(group));
        Layout::new(self, group, encoding).ok_or_else(|| {
            Error::not_among(option, format_args!("{self} {group} has no encoding {encoding}"), &self.encodings(group))
        })
    }
}
