//! The codec of points, compressed or not, in Weierstrass or Edwards coordinates.

use super::codec::Block;
use super::coefficients::Coefficients;
use super::edwards::{EdwardsMap, EdwardsPoint, MAP_COST};
use super::flags::Header;
use super::{Codec, Decoded, Layout, Status};
use crate::Reason;
use crate::curve::{Affine, Record, Weierstrass};
use crate::field::{Field, Mask, Small, SquareRoots};

/// Points of G1's or G2's curve.
pub(crate) struct PointCodec<F: Field> {
    pub curve: Weierstrass<F>,
    coefficients: Coefficients<F>,
    /// No encoding compresses points over a field of higher degree than 2.
    pub roots: Option<SquareRoots<F>>,
    /// One for each of the record's Edwards forms.
    edwards: Vec<EdwardsMap<F>>,
}

impl<F: Field> PointCodec<F> {
    pub fn new(curve: Weierstrass<F>, record: &Record) -> Self {
        let roots = match (F::DEGREE, &record.pairing) {
            (1, _) => Some(SquareRoots::new(&curve.field)),
            (2, Some(pairing)) => Some(SquareRoots::quadratic(&curve.field, Small::integer(pairing.non_residue))),
            _ => None,
        };
        let edwards = match &record.edwards {
            Some(edwards) if const { F::DEGREE == 1 } => {
                edwards.forms.iter().map(|form| EdwardsMap::new(&curve.field, form)).collect()
            }
            _ => Vec::new(),
        };
        Self { coefficients: Coefficients::new(&curve.field, record), roots, edwards, curve }
    }

    fn read_coordinate(&self, block: &mut Block<'_>, coordinate: usize) -> F::Elem {
        let (value, out_of_range) = self.coefficients.read(&self.curve.field, block, coordinate);
        block.refuse(out_of_range, Reason::CoordinateOutOfRange);
        value
    }

    /// The x of compressed points, with no word on whether it has a y.
    pub fn decode_x(&self, layout: &Layout, items: &[&[u8]]) -> Decoded<F::Elem> {
        let mut block = Block::new(layout, items);
        (self.read_coordinate(&mut block, 0), block.status)
    }

    fn decompress(&self, block: &mut Block<'_>) -> Affine<F> {
        let f = &self.curve.field;
        let x = self.read_coordinate(block, 0);
        let (y, has_root) = match &self.roots {
            Some(roots) if block.live() != 0 => roots.sqrt(f, &self.curve.y_squared(&x)),
            _ => (x, 0),
        };
        self.with_sign(block, Affine { x, y }, has_root)
    }

    /// Decodes compressed points. `root` is called once, and gives a square root in each lane that has one.
    pub fn decompress_by(
        &self,
        layout: &Layout,
        items: &[&[u8]],
        root: &mut dyn FnMut(&F::Elem) -> F::Elem,
    ) -> Decoded<Affine<F>> {
        let mut block = Block::new(layout, items);
        let x = self.read_coordinate(&mut block, 0);
        let point = Affine { x, y: root(&self.curve.y_squared(&x)) };
        (self.with_sign(&mut block, point, self.curve.contains(&point)), block.status)
    }

    /// Gives each point the sign of its flag.
    #[inline(never)]
    fn with_sign(&self, block: &mut Block<'_>, Affine { x, y }: Affine<F>, has_root: Mask) -> Affine<F> {
        let f = &self.curve.field;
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
        let point = Affine { x: self.read_coordinate(block, 0), y };
        block.refuse(F::ALL & !self.curve.contains(&point), Reason::NotOnCurve);
        point
    }

    fn decompress_edwards(&self, map: &EdwardsMap<F>, block: &mut Block<'_>) -> Affine<F> {
        let f = &self.curve.field;
        let y = self.read_coordinate(block, 0);
        let Some(roots) = self.roots.as_ref().filter(|_| block.live() != 0) else { return Affine { x: y, y } };
        let (x, image, has_x) = map.decompress(f, roots, &y);
        block.refuse(has_x & block.signs & f.is_zero(&x), Reason::BadFlags);
        block.refuse(!has_x, Reason::NotOnCurve);
        block.settle(f.is_one(&y), Status::Identity);
        let wrong_sign = block.signs ^ self.coefficients.signs(f, block.layout, &x);
        Affine { x: image.x, y: f.negate_where(wrong_sign, &image.y) }
    }

    fn read_both_edwards(&self, map: &EdwardsMap<F>, block: &mut Block<'_>) -> Affine<F> {
        let f = &self.curve.field;
        let point = EdwardsPoint { x: self.read_coordinate(block, 0), y: self.read_coordinate(block, 1) };
        block.refuse(!map.contains(f, &point), Reason::NotOnCurve);
        block.settle(f.is_one(&point.y), Status::Identity);
        map.to_weierstrass(f, &point)
    }

    /// Compression writes only the coordinate numbered `kept`. A sign flag is that of the other.
    fn write(&self, layout: &Layout, both: [&F::Elem; 2], kept: usize, out: &mut [u8]) {
        let f = &self.curve.field;
        let written = if layout.compressed { &both[kept..=kept] } else { &both };
        for (place, coordinate) in written.iter().enumerate() {
            self.coefficients.write(f, layout, place, coordinate, out);
        }
        let signs =
            layout.flags.states_sign(layout.compressed).then(|| self.coefficients.signs(f, layout, both[1 - kept]));
        for (lane, bytes) in out.chunks_exact_mut(layout.width()).take(F::LANES).enumerate() {
            layout.flags.write(layout.compressed, Header::Element(signs.map(|signs| signs >> lane & 1 == 1)), bytes);
        }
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
        let points = match layout.edwards_form {
            Some(form) if const { F::DEGREE == 1 } && layout.compressed => {
                self.decompress_edwards(&self.edwards[form], &mut block)
            }
            Some(form) if const { F::DEGREE == 1 } => self.read_both_edwards(&self.edwards[form], &mut block),
            _ if layout.compressed => self.decompress(&mut block),
            _ => self.read_both(&mut block),
        };
        (points, block.status)
    }

    #[inline(never)]
    fn encode(&self, layout: &Layout, points: &Affine<F>, out: &mut [u8]) {
        match layout.edwards_form {
            Some(form) if const { F::DEGREE == 1 } => {
                let EdwardsPoint { x, y } = self.edwards[form].to_edwards(&self.curve.field, points);
                self.write(layout, [&x, &y], 1, out);
            }
            _ => self.write(layout, [&points.x, &points.y], 0, out),
        }
    }

    fn identity(&self, layout: &Layout) -> Vec<u8> {
        layout.infinity()
    }

    fn cost(&self, compressed: bool) -> f64 {
        let root = self.roots.as_ref().filter(|_| compressed).map_or(0, SquareRoots::cost);
        let map = if self.edwards.is_empty() { 0.0 } else { MAP_COST };
        2.0 * F::DEGREE as f64 + 3.0 * F::MUL_COST + root as f64 + map
    }
}
