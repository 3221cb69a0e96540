//! The lines of Miller's loop, which depend on the point of G2 alone. Two points run together, in four lanes each.
//!
//! The formulas are the homogeneous ones of [`pairing::lines`](crate::pairing::lines), scaled so that every constant is small.
//! They are not complete, but a point of order r meets no exception.

use super::{Fp2, Value};
use crate::coordinates::import_points;
use crate::curve::record::{Closing, Pairing, Twist, hexadecimal};
use crate::curve::{Affine, Digits, Law, Record, Weierstrass, evaluate};
use crate::field::circuit::{Builder, Circuit, CrossLane, Place, Wire};
use crate::field::{Cell, Elem, Field, MAX_LANES, Mask, Packing, Ring, Small, mask_where};
use crate::pairing::engine::{NEEDS_AN_END, Pair};
use crate::pairing::lines::RunningPoint;
use crate::pairing::witness;
use std::array::from_fn;

pub(super) const POINTS: usize = 2;
const WIDTH: usize = MAX_LANES / POINTS;
/// The lane of X of each point. Y and Z follow it.
const FIRST_LANES: Mask = 1 | 1 << WIDTH;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Step {
    Double,
    /// Adds the addend with this index.
    Add(usize),
}

/// ±ψ^power(Q).
#[derive(Clone, Copy)]
struct Addend {
    power: usize,
    negative: bool,
}

/// The lines `y`·y − `x`·x + `constant` = 0 of eight steps, one in each lane.
pub(super) struct LineBlock<P: CrossLane> {
    pub y: Elem<Fp2<P>>,
    pub x: Elem<Fp2<P>>,
    pub constant: Elem<Fp2<P>>,
}

/// The lines of all steps.
pub(super) type Lines<P> = Vec<LineBlock<P>>;

/// A step on the point in register 0, and where it leaves the y, x and constant of its line.
struct Formula {
    circuit: Circuit,
    line: [Wire; 3],
}

pub(super) struct LineFormulas<P: CrossLane> {
    twist: Weierstrass<Fp2<P>>,
    pub steps: Vec<Step>,
    /// The running point starts at the first.
    addends: Vec<Addend>,
    end: Option<Closing>,
    /// Of the twist's b.
    denominator: Small,
    doubling: Formula,
    addition: Formula,
}

impl<P: CrossLane> LineFormulas<P> {
    pub fn new(fp2: Fp2<P>, record: &Record, pairing: &Pairing) -> Self {
        let beta = pairing.non_residue;
        let b = i32::try_from(hexadecimal(record.b)).expect("the curves of embedding degree 12 have a small b");
        let (numerator, denominator) = match pairing.twist {
            Twist::D => (Small::integer(b), pairing.xi),
            Twist::M => (pairing.xi.times(b), Small::integer(1)),
        };
        // A negative length starts from −Q, and so needs no inversion afterwards.
        let length = Digits::new(&evaluate(pairing.formula.length, &record.seed()));
        let mut addends = [length.negative, !length.negative].map(|negative| Addend { power: 0, negative }).to_vec();
        let mut steps = Vec::new();
        for &digit in &length.tail {
            steps.push(Step::Double);
            steps.extend((digit != 0).then_some(Step::Add(usize::from(digit < 0))));
        }
        for closing in pairing.formula.closing {
            steps.push(Step::Add(addends.len()));
            addends.push(match *closing {
                Closing::Add(power) => Addend { power, negative: false },
                Closing::Subtract(power) => Addend { power, negative: true },
                Closing::Double(_) => unreachable!("no curve of embedding degree 12 restarts its running point"),
            });
        }
        Self {
            twist: Weierstrass::twist(fp2, record, pairing),
            steps,
            addends,
            end: pairing.formula.end,
            denominator,
            doubling: doubling(beta, numerator, denominator),
            addition: addition(beta),
        }
    }

    /// The lines of each of one or two points of G2. Their witnesses get their verdicts.
    pub fn lines(&self, points: &[&Pair<'_>]) -> Vec<Lines<P>> {
        let fp2 = &self.twist.field;
        let q = import_points(fp2, &from_fn::<_, MAX_LANES, _>(|lane| points[(lane / WIDTH).min(points.len() - 1)].g2));
        let addends: Vec<_> = self.addends.iter().map(|addend| self.in_lanes(&q, *addend)).collect();
        let mut registers = vec![addends[0]; self.addition.circuit.registers()];
        let mut lines: Vec<_> =
            points.iter().map(|_| Vec::with_capacity(self.steps.len().div_ceil(MAX_LANES))).collect();
        let mut cells = [[[Fp2::<P>::BLANK; POINTS]; 3]; MAX_LANES];
        for steps in self.steps.chunks(MAX_LANES) {
            for (step, cells) in steps.iter().zip(&mut cells) {
                let (formula, operands) = match *step {
                    Step::Double => (&self.doubling, &[][..]),
                    Step::Add(index) => (&self.addition, &addends[index..=index]),
                };
                // The step overwrites its input, so a part of the line that lies there is read first.
                let mut read = |registers: &[Value<P>], is_input: bool| {
                    for (wire, cells) in formula.line.iter().zip(cells.iter_mut()) {
                        if let Place::Register(index) = wire.place
                            && (index == 0) == is_input
                        {
                            let parts = registers[index].parts();
                            fp2.scatter(parts, FIRST_LANES << wire.lane, cells, |cells, lane| &mut cells[lane / WIDTH]);
                        }
                    }
                };
                read(&registers, true);
                fp2.prime().run(&formula.circuit, &mut registers, operands);
                read(&registers, false);
            }
            let tangents = mask_where(steps.len(), |lane| steps[lane] == Step::Double);
            for (point, lines) in lines.iter_mut().enumerate() {
                lines.push(self.block(tangents, |step, term| &cells[step][term][point]));
            }
        }
        if points.iter().any(|pair| pair.witness.is_some()) {
            let members =
                witness::members(&self.twist, self.end.expect(NEEDS_AN_END), &q, &self.running(&registers[0]));
            for (point, pair) in points.iter().enumerate() {
                pair.witness.inspect(|witness| witness.record(members >> (point * WIDTH) & 1 == 1));
            }
        }
        lines
    }

    /// Each point's X, Y and Z in all of its lanes.
    fn running(&self, register: &Value<P>) -> RunningPoint<Fp2<P>> {
        let fp2 = &self.twist.field;
        let mut cells = [Fp2::<P>::BLANK; MAX_LANES];
        fp2.scatter(register.parts(), FIRST_LANES * 0b111, &mut cells, |cells, lane| &mut cells[lane]);
        let [x, y, z] = from_fn(|place| fp2.gather(|lane| &cells[lane / WIDTH * WIDTH + place]));
        RunningPoint { x, y, z }
    }

    /// (x, y, 1) in each point's lanes.
    fn in_lanes(&self, q: &Affine<Fp2<P>>, addend: Addend) -> Value<P> {
        let fp2 = &self.twist.field;
        let image = self.twist.endomorphism(q, addend.power);
        let Affine { x, y } = if addend.negative { self.twist.negate(&image) } else { image };
        fp2.prime().fp2_lanes(&fp2.select(FIRST_LANES, &x, &fp2.select(FIRST_LANES << 1, &y, &fp2.one())))
    }

    /// Finishes the tangents, eight steps at a time: the next step does not wait for them.
    fn block<'a>(&self, tangents: Mask, cell: impl Fn(usize, usize) -> &'a Cell<Fp2<P>>) -> LineBlock<P> {
        let fp2 = &self.twist.field;
        let y = fp2.gather(|step| cell(step, 0));
        let x = fp2.gather(|step| cell(step, 1));
        LineBlock {
            y: fp2.select(tangents, &fp2.scale(&y, self.denominator.times(2)), &y),
            x: fp2.select(tangents, &fp2.scale(&fp2.square(&x), self.denominator.times(3)), &x),
            constant: fp2.gather(|step| cell(step, 2)),
        }
    }
}

/// On y² = x³ + n/d, with B = dY² and E = 3nZ², the double is (2dXY(B − 3E), (B − 3E)² + 12E(B − E), 8dB·YZ) and the
/// tangent is 2dYZ·y − 3dX²·x + (B − E). Of its first two terms this leaves only YZ and X.
fn doubling(beta: i32, n: Small, d: Small) -> Formula {
    let mut circuit = Builder::new(beta, WIDTH);
    let [x, y, z] = Wire::lanes_of(Place::Register(0));
    let [xy, yy, zz, yz] = circuit.products([x * y, y * y, z * z, y * z]);
    let [b, e, b_less_e, b_less_3e] =
        circuit.sums([yy * d, zz * n.times(3), yy * d - zz * n.times(3), yy * d - zz * n.times(9)]);
    let [new_x, square, rest, new_z] = circuit.products([xy * b_less_3e, b_less_3e * b_less_3e, e * b_less_e, yz * b]);
    circuit.sums([new_x * d.times(2), square + rest * 12, new_z * d.times(8)]);
    Formula { circuit: circuit.finish(), line: [yz, x, b_less_e] }
}

/// Adds the affine point in operand 0.
fn addition(beta: i32) -> Formula {
    let mut circuit = Builder::new(beta, WIDTH);
    let [x, y, z] = Wire::lanes_of(Place::Register(0));
    let [qx, qy] = Wire::lanes_of(Place::Operand(0));
    let [qx_z, qy_z] = circuit.products([qx * z, qy * z]);
    let [run, rise] = circuit.sums([x - qx_z, y - qy_z]);
    let [run_squared, rise_squared, rise_qx, run_qy] = circuit.products([run * run, rise * rise, rise * qx, run * qy]);
    let [run_cubed, scaled_x, scaled_rise] = circuit.products([run * run_squared, x * run_squared, z * rise_squared]);
    let h = run_cubed + scaled_rise - scaled_x * 2;
    let [h, drop, constant] = circuit.sums([h.clone(), scaled_x - h, rise_qx - run_qy]);
    let [new_x, fall, scaled_y, new_z] = circuit.products([run * h, rise * drop, y * run_cubed, z * run_cubed]);
    circuit.sums([new_x.into(), fall - scaled_y, new_z.into()]);
    Formula { circuit: circuit.finish(), line: [run, rise, constant] }
}
