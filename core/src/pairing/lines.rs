//! Doubling and adding on the twist, with the line that each step follows, in three systems of coordinates.
//!
//! The formulas are not complete. A Miller loop meets no exception as long as its point has order r.

use crate::curve::Affine;
use crate::field::{Field, Mask, Small};

/// The line `y`·y − `x`·x + `constant` = 0. It is never vertical.
#[derive(Clone)]
pub(super) struct Line<F: Field> {
    pub y: F::Elem,
    pub x: F::Elem,
    pub constant: F::Elem,
}

impl<F: Field> Line<F> {
    /// With slope `rise`/`run`.
    #[inline(always)]
    fn through(f: &F, point: &Affine<F>, rise: &F::Elem, run: &F::Elem) -> Self {
        Self { constant: f.cross(rise, &point.x, run, &point.y), y: *run, x: *rise }
    }

    /// Leaves only the term in y outside the `live` lanes. The final exponentiation sends such a value to 1.
    #[inline(never)]
    pub fn confine(&mut self, f: &F, live: Mask) {
        if live != F::ALL {
            self.x = f.select(live, &self.x, &f.zero());
            self.constant = f.select(live, &self.constant, &f.zero());
        }
    }
}

/// The running point of a loop. The methods called on it say what its coordinates mean.
pub(super) struct RunningPoint<F: Field> {
    pub x: F::Elem,
    pub y: F::Elem,
    pub z: F::Elem,
}

impl<F: Field> RunningPoint<F> {
    pub fn at(f: &F, point: &Affine<F>) -> Self {
        Self { x: point.x, y: point.y, z: f.one() }
    }
}

/// (X/Z, Y/Z) for a = 0: Aranha et al., §4.
impl<F: Field> RunningPoint<F> {
    #[inline(never)]
    pub fn double_homogeneous(&mut self, f: &F, thrice_b: &F::Elem) -> Line<F> {
        let Self { x, y, z } = self;
        let xx = f.square(x);
        let yy = f.square(y);
        let zz = f.square(z);
        let e = f.mul(thrice_b, &zz);
        let thrice_e = f.add(&f.double(&e), &e);
        let line = Line {
            y: f.sub(&f.square(&f.add(y, z)), &f.add(&yy, &zz)),
            x: f.add(&f.double(&xx), &xx),
            constant: f.sub(&yy, &e),
        };
        *x = f.mul(&f.half(&f.mul(x, y)), &f.sub(&yy, &thrice_e));
        let mean_squared = f.square_wide(&f.half(&f.add(&yy, &thrice_e)));
        *y = f.reduce(&f.add_scaled_wide(&mean_squared, &f.square_wide(&e), Small::integer(-3)));
        *z = f.mul(&yy, &line.y);
        line
    }

    #[inline(never)]
    pub fn add_homogeneous(&mut self, f: &F, point: &Affine<F>) -> Line<F> {
        let Self { x, y, z } = self;
        let rise = f.sub(y, &f.mul(&point.y, z));
        let run = f.sub(x, &f.mul(&point.x, z));
        let run_squared = f.square(&run);
        let run_cubed = f.mul(&run, &run_squared);
        let scaled_x = f.mul(x, &run_squared);
        let h = f.sub(&f.add(&run_cubed, &f.mul(z, &f.square(&rise))), &f.double(&scaled_x));
        *x = f.mul(&run, &h);
        *y = f.cross(&rise, &f.sub(&scaled_x, &h), y, &run_cubed);
        *z = f.mul(z, &run_cubed);
        Line::through(f, point, &rise, &run)
    }
}

/// (X/Z², Y/Z³) for a = 0: Dai et al., §4.1.
impl<F: Field> RunningPoint<F> {
    #[inline(never)]
    pub fn double_jacobian(&mut self, f: &F) -> Line<F> {
        let Self { x, y, z } = self;
        let tangent = f.scale(&f.square(x), Small::integer(3));
        let yy = f.square(y);
        let zz = f.square(z);
        let thrice_cube = f.mul(&tangent, x);
        let twice_yy = f.double(&yy);
        let three_halves = f.half(&thrice_cube);
        let nine_quarters = f.add(&three_halves, &f.half(&three_halves));
        *z = f.mul(y, z);
        *x = f.mul(x, &f.sub(&nine_quarters, &twice_yy));
        *y = f.reduce(&f.sub_wide(&f.mul_wide(&nine_quarters, &f.sub(&twice_yy, &three_halves)), &f.square_wide(&yy)));
        Line { y: f.double(&f.mul(z, &zz)), x: f.mul(&tangent, &zz), constant: f.sub(&thrice_cube, &twice_yy) }
    }

    #[inline(never)]
    pub fn add_jacobian(&mut self, f: &F, point: &Affine<F>) -> Line<F> {
        let Self { x, y, z } = self;
        let zz = f.square(z);
        let rise = f.sub(&f.mul(&point.y, &f.mul(&zz, z)), y);
        let run = f.sub(&f.mul(&point.x, &zz), x);
        let run_squared = f.square(&run);
        let run_cubed = f.mul(&run, &run_squared);
        let scaled_x = f.mul(x, &run_squared);
        *x = f.sub(&f.sub(&f.square(&rise), &run_cubed), &f.double(&scaled_x));
        *y = f.cross(&rise, &f.sub(&scaled_x, x), y, &run_cubed);
        *z = f.mul(z, &run);
        Line::through(f, point, &rise, z)
    }
}

/// (X/Z, Y/Z²) for b = 0: Dai et al., §4.2.
impl<F: Field> RunningPoint<F> {
    /// On the curve with a = `a`·g², where g generates the field.
    #[inline(never)]
    pub fn double_weighted(&mut self, f: &F, a: i32) -> Line<F> {
        let Self { x, y, z } = self;
        let xx = f.square(x);
        let twice_y = f.double(y);
        let a_zz = f.scale(&f.square(&f.scale(z, Small::GENERATOR)), Small::integer(a));
        let difference = f.sub(&xx, &a_zz);
        let sum = f.add(&xx, &a_zz);
        let line =
            Line { y: f.mul(&twice_y, z), x: f.mul(&f.add(&f.double(&xx), &sum), z), constant: f.mul(x, &difference) };
        *x = f.square(&difference);
        *y = f.mul(&f.mul(&twice_y, &difference), &f.sub(&f.double(&f.square(&sum)), x));
        *z = f.square(&twice_y);
        line
    }

    #[inline(never)]
    pub fn add_weighted(&mut self, f: &F, point: &Affine<F>) -> Line<F> {
        let Self { x, y, z } = self;
        let other_x = f.mul(&point.x, z);
        let rise = f.sub(y, &f.mul(&point.y, &f.square(z)));
        let gap = f.sub(x, &other_x);
        let run = f.mul(&gap, z);
        let scale = f.mul(&run, &gap);
        let scaled_x = f.mul(x, &scale);
        *x = f.reduce(&f.sub_wide(&f.square_wide(&rise), &f.mul_wide(&f.add(x, &other_x), &scale)));
        *y = f.cross(&f.mul(&rise, &run), &f.sub(&scaled_x, x), y, &f.square(&scale));
        *z = f.square(&run);
        Line::through(f, point, &rise, &run)
    }
}
