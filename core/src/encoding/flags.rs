//! How each family of encodings marks the identity and the choice of y.

use crate::Reason;
use crate::curve::record::Sign;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Flags {
    /// An element of GT and an uncompressed Edwards point have no flags and no special form.
    Absent,
    /// No flags; all zeros is the identity.
    Zeros,
    /// The top three bits: compressed, infinity, large y.
    Zcash,
    /// The top two bits: 00 uncompressed, 01 compressed identity, 10 small y, 11 large y.
    GnarkBn,
    /// The top two bits of the last byte: large y (also when uncompressed), infinity.
    Arkworks,
    /// A prefix byte: 02 even y, 03 odd y, 04 uncompressed. The identity is the single byte 00.
    Sec1,
    /// The top bit of the last byte: the sign of x. The identity has no special form.
    Edwards(Sign),
}

/// What the flags say.
#[derive(Clone, Copy)]
pub(super) enum Header {
    Identity,
    /// With the sign of the coordinate that compression drops, where the encoding states it.
    Element(Option<bool>),
}

impl Flags {
    /// The top bits that the flags take from the coefficient that carries them.
    pub fn bits(self) -> u32 {
        match self {
            Self::Zcash => 3,
            Self::GnarkBn | Self::Arkworks => 2,
            Self::Edwards(_) => 1,
            Self::Absent | Self::Zeros | Self::Sec1 => 0,
        }
    }

    /// The flag byte's value for `header`, or `None` if it cannot be written with flags.
    fn pattern(self, compressed: bool, header: Header) -> Option<u8> {
        match (self, compressed, header) {
            (Self::Zcash, true, Header::Identity) => Some(0xc0),
            (Self::Zcash | Self::Arkworks, _, Header::Identity) | (Self::GnarkBn, true, Header::Identity) => Some(0x40),
            (Self::Zcash, true, Header::Element(Some(large))) => Some(0x80 | u8::from(large) << 5),
            (Self::GnarkBn, true, Header::Element(Some(large))) => Some(0x80 | u8::from(large) << 6),
            (Self::Arkworks | Self::Edwards(_), _, Header::Element(Some(sign))) => Some(u8::from(sign) << 7),
            (Self::Sec1, true, Header::Element(Some(odd))) => Some(2 | u8::from(odd)),
            (Self::Sec1, false, Header::Element(None)) => Some(4),
            (Self::Absent | Self::Zeros | Self::Zcash | Self::GnarkBn, false, Header::Element(None)) => Some(0),
            _ => None,
        }
    }

    /// The flag byte's place and the bits of it that are flags.
    fn place(self, width: usize) -> (usize, u8) {
        match self {
            Self::Sec1 => (0, 0xff),
            Self::Arkworks => (width - 1, 0xc0),
            Self::Edwards(_) => (width - 1, 0x80),
            _ => (0, !(0xff >> self.bits())),
        }
    }

    /// Whether the sign is a coordinate's parity, and not its size.
    pub fn sign_is_parity(self) -> bool {
        matches!(self, Self::Sec1 | Self::Edwards(Sign::Odd))
    }

    pub fn states_sign(self, compressed: bool) -> bool {
        compressed || self == Self::Arkworks
    }

    #[inline]
    pub fn read(self, compressed: bool, width: usize, bytes: &[u8]) -> Result<Header, Reason> {
        if bytes.len() != width {
            return if self == Self::Sec1 && bytes == [0] { Ok(Header::Identity) } else { Err(Reason::BadLength) };
        }
        let (at, mask) = self.place(width);
        let rest_is_zero = || bytes.iter().enumerate().all(|(i, byte)| byte & if i == at { !mask } else { 0xff } == 0);
        let headers =
            [Header::Element(None), Header::Element(Some(false)), Header::Element(Some(true)), Header::Identity];
        let header = headers.into_iter().find(|header| self.pattern(compressed, *header) == Some(bytes[at] & mask));
        match header.ok_or(Reason::BadFlags)? {
            Header::Identity if !rest_is_zero() => Err(Reason::BadInfinity),
            Header::Element(None) if matches!(self, Self::Zeros | Self::GnarkBn) && rest_is_zero() => {
                Ok(Header::Identity)
            }
            header => Ok(header),
        }
    }

    /// Sets the flags in `bytes`, and returns how many of the bytes are the encoding.
    pub fn write(self, compressed: bool, header: Header, bytes: &mut [u8]) -> usize {
        bytes[self.place(bytes.len()).0] |= self.pattern(compressed, header).unwrap_or(0);
        if matches!((self, header), (Self::Sec1, Header::Identity)) { 1 } else { bytes.len() }
    }
}
