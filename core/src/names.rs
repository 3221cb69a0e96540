//! The closed sets of names that requests and reports use.

/// Names match whatever their letter case, hyphens and underscores.
pub fn same_name(left: &str, right: &str) -> bool {
    fn letters(name: &str) -> impl Iterator<Item = u8> {
        name.bytes().filter(|byte| !matches!(byte, b'-' | b'_')).map(|byte| byte.to_ascii_lowercase())
    }
    letters(left).eq(letters(right))
}

/// Defines an enum of names, with `ALL`, `name`, `Display` and `FromStr`. For pointgate's own crates. A name followed
/// by `if "feature"` is listed and parsed only with that Cargo feature.
#[doc(hidden)]
#[macro_export]
macro_rules! names {
    ($(#[$doc:meta])* $set:ident, $kind:literal {
        $($(#[$attribute:meta])* $variant:ident = $name:literal $(| $alias:literal)* $(if $feature:literal)?,)*
    }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        #[non_exhaustive]
        pub enum $set {
            $(#[doc = concat!("`", $name, "`.")] $(#[$attribute])* $variant,)*
        }

        impl $set {
            /// Every value that this build offers.
            pub const ALL: &'static [Self] = &[$($(#[cfg(feature = $feature)])? Self::$variant),*];

            /// The name of every value, even of those that this build leaves out.
            pub const NAMES: &'static [&'static str] = &[$($name),*];

            /// `self`, unless this build leaves it out.
            pub(crate) fn offered(self) -> Result<Self, $crate::Error> {
                match self {
                    $($(#[cfg(not(feature = $feature))]
                    Self::$variant => {
                        let cause = concat!("this build lacks the feature ", $feature, ", which ", $name, " needs");
                        Err($crate::Error::not_among($kind, cause, Self::ALL))
                    })?)*
                    _ => Ok(self),
                }
            }

            /// The name used in requests and answers.
            pub const fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }
        }

        impl ::std::fmt::Display for $set {
            fn fmt(&self, formatter: &mut ::std::fmt::Formatter<'_>) -> ::std::fmt::Result {
                formatter.pad(self.name())
            }
        }

        impl ::std::str::FromStr for $set {
            type Err = $crate::Error;

            fn from_str(text: &str) -> Result<Self, $crate::Error> {
                $(if [$name $(, $alias)*].iter().any(|name| $crate::same_name(name, text)) {
                    return Self::$variant.offered();
                })*
                Err($crate::Error::unknown_name($kind, text, Self::ALL))
            }
        }
    };
}

names! {
    /// An elliptic curve. Without the feature `research-curves`, those that [`Curve::ALL`] lacks are
    /// [`Error::BadOption`](crate::Error::BadOption).
    Curve, "curve" {
        Bls12_381 = "bls12-381",
        Bls12_377 = "bls12-377",
        /// Also parsed from `bn128`, `alt_bn128` and `bn256`.
        Bn254 = "bn254" | "bn128" | "alt_bn128" | "bn256",
        Bls12_377Strong = "bls12-377-strong",
        Bls12_376Strong = "bls12-376-strong",
        Bls12_446 = "bls12-446" if "research-curves",
        Bn254Nogami = "bn254-nogami",
        Bw10_480 = "bw10-480" if "research-curves",
        Bw10_511 = "bw10-511" if "research-curves",
        Bw10_512 = "bw10-512" if "research-curves",
        Bw14_351 = "bw14-351" if "research-curves",
        Bw14_382 = "bw14-382" if "research-curves",
        Kss18_676 = "kss18-676" if "research-curves",
        Bls24_315 = "bls24-315" if "research-curves",
        Bls24_509 = "bls24-509" if "research-curves",
        Bls48_575 = "bls48-575" if "research-curves",
        Bw13_310 = "bw13-310" if "research-curves",
        Bw19_286 = "bw19-286" if "research-curves",
        P384 = "p-384",
        P521 = "p-521" if "research-curves",
        Ed25519 = "ed25519",
        Jubjub = "jubjub",
        Bandersnatch = "bandersnatch",
        /// In the form of EIP-2494.
        BabyJubjub = "baby-jubjub",
        Secp256k1 = "secp256k1",
        /// Also parsed from `secp256r1` and `prime256v1`.
        P256 = "p-256" | "secp256r1" | "prime256v1",
        Bn446 = "bn446" if "research-curves",
    }
}

names! {
    /// One of a curve's groups of prime order r.
    Group, "group" {
        /// Points over the base field.
        G1 = "g1",
        /// Points on the twist.
        G2 = "g2",
        /// The values of the pairing.
        Gt = "gt",
    }
}

names! {
    /// A way to write a group element as bytes. Each has one width per curve and group.
    Encoding, "encoding" {
        /// Compressed, as in Ethereum's consensus layer and KZG commitments.
        Zcash = "zcash",
        ZcashUncompressed = "zcash-uncompressed",
        /// The precompiles' form: EIP-2537 on BLS12-381, EIP-196 and EIP-197 on BN254.
        Evm = "evm",
        /// Compressed.
        Gnark = "gnark",
        GnarkUncompressed = "gnark-uncompressed",
        /// Compressed.
        Arkworks = "arkworks",
        ArkworksUncompressed = "arkworks-uncompressed",
        /// The binary Montgomery form of `.ptau` and `.zkey` files.
        Snarkjs = "snarkjs",
        /// Compressed.
        Sec1 = "sec1",
        Sec1Uncompressed = "sec1-uncompressed",
        /// Big-endian coefficients, lowest first, with no flags. Zeros are the point at infinity; on an Edwards curve
        /// the identity is (0, 1).
        Raw = "raw",
        /// Compressed, on Edwards curves: y, little-endian, with the parity of x in the top bit.
        Rfc8032 = "rfc8032",
        /// Compressed, on Baby Jubjub: y, little-endian, with the top bit set if x is above p/2.
        Circomlib = "circomlib",
    }
}

names! {
    /// How subgroup membership is decided. The verdicts never depend on it.
    Method, "method" {
        /// The fastest for the group, batch size and back end.
        Auto = "auto",
        /// An exact test through the curve's endomorphism or the Frobenius map.
        Endomorphism = "endomorphism",
        /// An exact test through one or two small Tate pairings.
        Tate = "tate",
        /// The definition: multiplication by r.
        Order = "order",
        /// Random linear combinations.
        Batch = "batch",
        /// Power residue symbols, then random linear combinations with larger coefficients.
        PrefilterBatch = "prefilter-batch",
        /// What `auto` runs where the cofactor is 1.
        CurveEquation = "curve-equation",
    }
}

names! {
    /// Why an item is invalid: the first of these that applies.
    Reason, "reason" {
        /// For callers that read text; the library takes bytes and never reports it.
        BadHex = "bad_hex",
        /// Not the encoding's width.
        BadLength = "bad_length",
        /// An illegal flag pattern, or flags that contradict the encoding or the point.
        BadFlags = "bad_flags",
        /// The infinity flag with another bit set.
        BadInfinity = "bad_infinity",
        /// A coefficient of p or more, or padding that is not zero.
        CoordinateOutOfRange = "coordinate_out_of_range",
        /// Also a compressed point whose other coordinate does not exist.
        NotOnCurve = "not_on_curve",
        NotInSubgroup = "not_in_subgroup",
        /// Only where the caller rejects the identity.
        Identity = "identity",
        /// The points are valid and their product of pairings is not 1.
        EquationFalse = "equation_false",
        /// A scalar of r or more.
        ScalarOutOfRange = "scalar_out_of_range",
        /// A list with too few or too many entries.
        BadCount = "bad_count",
        /// An index outside its range.
        BadIndex = "bad_index",
        /// The container of a transaction or a proof is malformed.
        BadEncoding = "bad_encoding",
        /// A hash or root that the item states is not that of its contents.
        HashMismatch = "hash_mismatch",
        /// Well formed, but refused by a rule of the scheme.
        NotAllowed = "not_allowed",
        /// A form that is known but cannot be verified here. The item may be true: see its hint.
        Unsupported = "unsupported",
        /// A true aggregate whose signers weigh less than the threshold.
        BelowThreshold = "below_threshold",
    }
}

names! {
    /// The field arithmetic to run on.
    Backend, "backend" {
        /// The fastest that this CPU has; a few points at a time still run on scalar code.
        Auto = "auto",
        /// Eight lanes, multiplied with AVX-512 IFMA.
        Ifma = "ifma",
        /// The same eight lanes, multiplied on the floating-point units of AVX-512 CPUs that lack IFMA.
        Avx512 = "avx512",
        /// MULX, ADCX and ADOX assembly.
        Adx = "adx",
        /// Plain Rust.
        Portable = "portable",
        /// Four lanes, multiplied on the floating-point units with AVX2 and FMA. Curves whose fields it does not cover
        /// run on one lane.
        Avx2 = "avx2",
    }
}

names! {
    /// How pairings are computed. The verdicts never depend on it.
    PairingAlgorithm, "algorithm" {
        Miller = "miller",
        EllipticNet = "elliptic-net",
    }
}

names! {
    /// How one element is multiplied by a scalar. On the subgroup, the result never depends on it.
    Multiplication, "multiplication" {
        /// `endomorphism` where the curve has one, and `double-and-add` elsewhere.
        Auto = "auto",
        /// One doubling for each signed binary digit of the scalar.
        DoubleAndAdd = "double-and-add",
        /// The scalar is split into 2 to 12 short ones that share their doublings. The pairing-friendly curves.
        Endomorphism = "endomorphism",
        /// Division polynomials, by their recurrence. P-256, P-384 and P-521.
        EllipticNet = "elliptic-net",
    }
}

names! {
    /// The forms of the Tate test other than the one that [`Method::Tate`] runs. From Dai, He, Koshelev, Peng and
    /// Yang, "Revisiting subgroup membership testing on pairing-friendly curves via the Tate pairing".
    TateVariant, "tate_variant" {
        /// Algorithm 2, which stores one point and no lines. The pairing-friendly curves that offer `tate`.
        WithoutPrecomputation = "without-precomputation",
        /// Theorem 3: two Miller loops of half the length, on eigenvectors of the automorphism. BW13 and BW19.
        Eigenvectors = "eigenvectors",
    }
}
