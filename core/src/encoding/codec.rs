//! Decoding and encoding a block of lanes at a time.

use super::Layout;
use super::flags::{Flags, Header};
use crate::Reason;
use crate::curve::{Affine, Cyclotomic, HalfField, Law, Record, Summable, Weierstrass};
use crate::field::{
    Field, Integer, MAX_LANES, Mask, Prime, PrimeElem, Ring, Small, SquareRoots, integer, lanes_of, mask_where,
};
use ark_ff::BigInteger;
use num_bigint::BigInt;

/// What decoding found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Status {
    /// In the ambient group and not its identity. Membership of the subgroup is still open.
    OnCurve,
    Identity,
    Invalid(Reason),
}

/// A block of lanes; only those whose status is `OnCurve` mean anything.
pub(crate) type Decoded<T> = (T, [Status; MAX_LANES]);

/// An ambient group with its conversions.
pub(crate) trait Codec: Send + Sync + 'static {
    type Law: Law;

    fn law(&self) -> &Self::Law;
    /// At most one item per lane.
    fn decode(&self, layout: &Layout, items: &[&[u8]]) -> Decoded<GroupElem<Self>>;
    /// Lane i to the i-th stretch of `layout.width()` zeroed bytes, as far as `out` goes.
    fn encode(&self, layout: &Layout, elements: &GroupElem<Self>, out: &mut [u8]);
    fn identity(&self, layout: &Layout) -> Vec<u8>;
    /// The prime-field multiplications of decoding.
    fn cost(&self, compressed: bool) -> f64;
}

/// A block of decoded elements.
pub(crate) type GroupElem<C> = <<C as Codec>::Law as Summable>::Base;

type Integers<F> = [Integer<F>; MAX_LANES];

/// The items of a block and what is known of them so far.
struct Block<'a> {
    layout: &'a Layout,
    items: &'a [&'a [u8]],
    status: [Status; MAX_LANES],
    /// The lanes whose flags announce an element, and those of them with the sign flag set.
    announced: Mask,
    signs: Mask,
}

impl<'a> Block<'a> {
    fn new(layout: &'a Layout, items: &'a [&'a [u8]]) -> Self {
        let mut block = Self { layout, items, status: [Status::Identity; MAX_LANES], announced: 0, signs: 0 };
        for (lane, bytes) in items.iter().enumerate() {
            match layout.header(bytes) {
                Ok(Header::Identity) => {}
                Ok(Header::Element(sign)) => {
                    block.status[lane] = Status::OnCurve;
                    block.announced |= 1 << lane;
                    block.signs |= Mask::from(sign == Some(true)) << lane;
                }
                Err(reason) => block.status[lane] = Status::Invalid(reason),
            }
        }
        block
    }

    fn live(&self) -> Mask {
        mask_where(MAX_LANES, |lane| self.status[lane] == Status::OnCurve)
    }

    /// An earlier verdict stands, so the checks run in the order of their reasons.
    fn settle(&mut self, lanes: Mask, status: Status) {
        if lanes != 0 {
            lanes_of(lanes & self.live()).for_each(|lane| self.status[lane] = status);
        }
    }

    fn refuse(&mut self, lanes: Mask, reason: Reason) {
        self.settle(lanes, Status::Invalid(reason));
    }
}

/// Reads and writes the coefficients of one field.
struct Coefficients<F: Field> {
    p: Integer<F>,
    half_p: Integer<F>,
    /// 2^(8n) for coefficients of n bytes, and its inverse.
    radix: [PrimeElem<F>; 2],
}

impl<F: Field> Coefficients<F> {
    fn new(field: &F, record: &Record) -> Self {
        let prime = field.prime();
        let p = record.p();
        let radix = prime.constant(&[BigInt::from(1) << (8 * record.coefficient_bytes())]);
        Self { p: integer(&p), half_p: integer(&(p >> 1)), radix: [radix, prime.invert(&radix)] }
    }

    /// A coordinate, and the lanes in which it is out of range.
    #[inline(never)]
    fn read(&self, field: &F, block: &Block<'_>, coordinate: usize) -> (F::Elem, Mask) {
        let prime = field.prime();
        let layout = block.layout;
        let mut out_of_range = 0;
        let elem = field.assemble(|index| {
            let mut integers = Integers::<F>::default();
            let slot = layout.slot(coordinate, index);
            for (lane, (integer, bytes)) in integers.iter_mut().zip(block.items).enumerate() {
                if block.announced >> lane & 1 == 1
                    && !(layout.read(bytes, slot, integer.as_mut()) && *integer < self.p)
                {
                    out_of_range |= 1 << lane;
                    *integer = Default::default();
                }
            }
            let value = prime.import(&integers);
            if layout.montgomery { prime.mul(&value, &self.radix[1]) } else { value }
        });
        (elem, out_of_range)
    }

    #[inline(never)]
    fn write(&self, field: &F, layout: &Layout, coordinate: usize, elem: &F::Elem, out: &mut [u8]) {
        let prime = field.prime();
        for (index, value) in F::coefficients(elem).iter().enumerate() {
            let integers = prime.export(&if layout.montgomery { prime.mul(value, &self.radix[0]) } else { *value });
            for (bytes, integer) in out.chunks_exact_mut(layout.width()).zip(&integers[..F::LANES]) {
                layout.write(bytes, layout.slot(coordinate, index), integer.as_ref());
            }
        }
    }

    /// The lanes whose sign flag `y` sets: SEC1's odd, or else its highest non-zero coefficient is above p/2.
    fn signs(&self, field: &F, layout: &Layout, y: &F::Elem) -> Mask {
        F::coefficients(y).iter().fold(0, |lower, coefficient| {
            let integers = field.prime().export(coefficient);
            mask_where(F::LANES, |lane| match integers[lane] {
                value if layout.flags == Flags::Sec1 => value.is_odd(),
                value if value.is_zero() => lower >> lane & 1 == 1,
                value => value > self.half_p,
            })
        })
    }
}

/// Points of G1's or G2's curve.
pub(crate) struct PointCodec<F: Field> {
    pub curve: Weierstrass<F>,
    coefficients: Coefficients<F>,
    /// No encoding compresses points over a field of higher degree than 2.
    pub roots: Option<SquareRoots<F>>,
}

impl<F: Field> PointCodec<F> {
    pub fn new(curve: Weierstrass<F>, record: &Record) -> Self {
        let roots = match (F::DEGREE, &record.pairing) {
            (1, _) => Some(SquareRoots::new(&curve.field)),
            (2, Some(pairing)) => Some(SquareRoots::quadratic(&curve.field, Small::integer(pairing.non_residue))),
            _ => None,
        };
        Self { coefficients: Coefficients::new(&curve.field, record), roots, curve }
    }

    fn read_x(&self, block: &mut Block<'_>) -> F::Elem {
        let (x, out_of_range) = self.coefficients.read(&self.curve.field, block, 0);
        block.refuse(out_of_range, Reason::CoordinateOutOfRange);
        x
    }

    /// The x of compressed points, with no word on whether it has a y.
    pub fn decode_x(&self, layout: &Layout, items: &[&[u8]]) -> Decoded<F::Elem> {
        let mut block = Block::new(layout, items);
        (self.read_x(&mut block), block.status)
    }

    fn decompress(&self, block: &mut Block<'_>) -> Affine<F> {
        let f = &self.curve.field;
        let x = self.read_x(block);
        let (y, has_root) = match &self.roots {
            Some(roots) if block.live() != 0 => roots.sqrt(f, &self.curve.y_squared(&x)),
            _ => (x, 0),
        };
        block.refuse(has_root & block.signs & f.is_zero(&y), Reason::BadFlags);
        block.refuse(!has_root, Reason::NotOnCurve);
        Affine { x, y: f.negate_where(block.signs ^ self.coefficients.signs(f, block.layout, &y), &y) }
    }

    fn read_both(&self, block: &mut Block<'_>) -> Affine<F> {
        let f = &self.curve.field;
        let (y, out_of_range) = self.coefficients.read(f, block, 1);
        if block.layout.flags.states_sign(false) {
            block
                .refuse(!out_of_range & (block.signs ^ self.coefficients.signs(f, block.layout, &y)), Reason::BadFlags);
        }
        block.refuse(out_of_range, Reason::CoordinateOutOfRange);
        let point = Affine { x: self.read_x(block), y };
        block.refuse(F::ALL & !self.curve.contains(&point), Reason::NotOnCurve);
        point
    }
}

impl<F: Field> Codec for PointCodec<F> {
    type Law = Weierstrass<F>;

    fn law(&self) -> &Weierstrass<F> {
        &self.curve
    }

    #[inline(never)]
    fn decode(&self, layout: &Layout, items: &[&[u8]]) -> Decoded<Affine<F>> {
        let mut block = Block::new(layout, items);
        (if layout.compressed { self.decompress(&mut block) } else { self.read_both(&mut block) }, block.status)
    }

    #[inline(never)]
    fn encode(&self, layout: &Layout, points: &Affine<F>, out: &mut [u8]) {
        let f = &self.curve.field;
        self.coefficients.write(f, layout, 0, &points.x, out);
        if !layout.compressed {
            self.coefficients.write(f, layout, 1, &points.y, out);
        }
        let signs = layout.flags.states_sign(layout.compressed).then(|| self.coefficients.signs(f, layout, &points.y));
        for (lane, bytes) in out.chunks_exact_mut(layout.width()).take(F::LANES).enumerate() {
            layout.flags.write(layout.compressed, Header::Element(signs.map(|signs| signs >> lane & 1 == 1)), bytes);
        }
    }

    fn identity(&self, layout: &Layout) -> Vec<u8> {
        layout.infinity()
    }

    fn cost(&self, compressed: bool) -> f64 {
        let root = self.roots.as_ref().filter(|_| compressed).map_or(0, SquareRoots::cost);
        2.0 * F::DEGREE as f64 + 3.0 * F::MUL_COST + root as f64
    }
}

/// Elements of the cyclotomic subgroup. Any other element of the field is refused as outside GT.
pub(crate) struct TargetCodec<H: HalfField> {
    pub group: Cyclotomic<H>,
    coefficients: Coefficients<<Cyclotomic<H> as Summable>::Field>,
}

impl<H: HalfField> TargetCodec<H> {
    pub fn new(group: Cyclotomic<H>, record: &Record) -> Self {
        Self { coefficients: Coefficients::new(&group.field, record), group }
    }
}

impl<H: HalfField> Codec for TargetCodec<H> {
    type Law = Cyclotomic<H>;

    fn law(&self) -> &Cyclotomic<H> {
        &self.group
    }

    #[inline(never)]
    fn decode(&self, layout: &Layout, items: &[&[u8]]) -> Decoded<[H::Elem; 2]> {
        let mut block = Block::new(layout, items);
        let (element, out_of_range) = self.coefficients.read(&self.group.field, &block, 0);
        block.refuse(out_of_range, Reason::CoordinateOutOfRange);
        block.settle(self.group.is_identity(&element), Status::Identity);
        block.refuse(!self.group.contains(&element), Reason::NotInSubgroup);
        (element, block.status)
    }

    fn encode(&self, layout: &Layout, elements: &[H::Elem; 2], out: &mut [u8]) {
        self.coefficients.write(&self.group.field, layout, 0, elements, out);
    }

    fn identity(&self, layout: &Layout) -> Vec<u8> {
        let mut bytes = vec![0; layout.width()];
        layout.write(&mut bytes, layout.slot(0, 0), &[1]);
        bytes
    }

    fn cost(&self, _: bool) -> f64 {
        3.0 * self.group.step_costs().1
    }
}
