//! Everything that is built for one curve on one back end. Each part is made on first use, once, and is kept for the
//! life of the process.

use super::curve_operations::{CurveOperations, curve_operations};
use super::decoder::Decoder;
use super::element_operations::{ElementOperations, g1_operations, point_operations, target_operations};
use crate::backend::{Cpu, OnPrime, OnTower, PerCurve};
use crate::checkpoint::uninterrupted;
use crate::coordinates::Coordinates;
use crate::curve::HalfField;
use crate::curve::record::{Hashing, Pairing};
use crate::encoding::TargetCodec;
use crate::field::Prime;
use crate::hash::{Hasher, hasher};
use crate::membership::Subgroup;
use crate::msm::{BuildGeneratorSums, GeneratorSums, Msm};
use crate::pairing::{Engine, build_engine, build_spread_engine};
use crate::{Backend, Curve, Error, Group};
use std::sync::{LazyLock, OnceLock};

type Lazy<T> = LazyLock<Box<T>, Box<dyn FnOnce() -> Box<T> + Send>>;

fn lazy<T: ?Sized>(make: impl FnOnce() -> Box<T> + Send + 'static) -> Option<Lazy<T>> {
    Some(LazyLock::new(Box::new(make)))
}

/// The faces of one group. They share one [`Subgroup`].
struct GroupParts {
    decoder: &'static dyn Decoder,
    /// Not for GT.
    curve: Option<Lazy<dyn CurveOperations>>,
    /// Not for GT.
    hasher: Option<Lazy<dyn Hasher>>,
    /// Only on a back end of one lane.
    element: Option<Lazy<dyn ElementOperations>>,
}

/// The caller asks only for groups and operations that the curve offers.
pub(crate) struct Context {
    pub curve: Curve,
    pub cpu: Cpu,
    modulus: Vec<u64>,
    /// Of r.
    pub order_bits: u32,
    groups: [OnceLock<GroupParts>; Group::ALL.len()],
    generator_sums: OnceLock<Box<dyn GeneratorSums>>,
    engine: OnceLock<Box<dyn Engine>>,
    spread_engine: OnceLock<Option<Box<dyn Engine>>>,
}

impl Context {
    pub fn of(curve: Curve, cpu: Cpu) -> &'static Self {
        static CONTEXTS: PerCurve<Context> = PerCurve::new();
        static CPUS: PerCurve<Cpu> = PerCurve::new();
        let cpu = *CPUS.get(curve, cpu, || cpu.for_curve(curve.record()));
        CONTEXTS.get(curve, cpu, || Self {
            curve,
            cpu,
            modulus: curve.record().p().to_u64_digits(),
            order_bits: curve.record().r().bits() as u32,
            groups: Default::default(),
            generator_sums: OnceLock::new(),
            engine: OnceLock::new(),
            spread_engine: OnceLock::new(),
        })
    }

    /// The words of p, lowest first.
    pub fn modulus(&self) -> &[u64] {
        &self.modulus
    }

    pub fn decoder(&self, group: Group) -> &'static dyn Decoder {
        self.parts(group).decoder
    }

    /// For G1 or G2.
    pub fn curve_operations(&self, group: Group) -> &dyn CurveOperations {
        &***self.parts(group).curve.as_ref().expect("GT is no curve")
    }

    /// A back end with lanes gives way to the fastest without.
    pub fn element_operations(&self, group: Group) -> &'static dyn ElementOperations {
        let one_lane = Self::of(self.curve, self.cpu.one_lane());
        &***one_lane.parts(group).element.as_ref().expect("the back end has one lane")
    }

    /// For G1 or G2. With a map that has no lanes, a back end with lanes gives way to the fastest without.
    pub fn hasher(&self, group: Group) -> &'static dyn Hasher {
        let has_lanes = matches!(self.curve.record().hashing, Some(Hashing::Swu(_)));
        let context = Self::of(self.curve, if has_lanes { self.cpu } else { self.cpu.one_lane() });
        &***context.parts(group).hasher.as_ref().expect("GT is no curve")
    }

    /// For a curve of four words and prime order. The arguments are those of [`BuildGeneratorSums`], and never change.
    pub fn generator_sums(&self, generator: &Coordinates, image_power: Option<usize>) -> &dyn GeneratorSums {
        let record = self.curve.record();
        let build = || self.cpu.on_four_words(record, BuildGeneratorSums { record, generator, image_power });
        self.generator_sums.get_or_init(|| uninterrupted(build)).as_ref()
    }

    pub fn engine(&self) -> &dyn Engine {
        self.engine.get_or_init(|| build_engine(self.curve, self.cpu)).as_ref()
    }

    /// That one, and any that spreads one product across the lanes.
    pub fn engines(&self) -> impl Iterator<Item = &dyn Engine> {
        let spread = self.spread_engine.get_or_init(|| build_spread_engine(self.curve, self.cpu));
        [self.engine()].into_iter().chain(spread.as_deref())
    }

    fn parts(&self, group: Group) -> &GroupParts {
        let record = self.curve.record();
        self.groups[group as usize].get_or_init(|| match &record.pairing {
            Some(pairing) if group != Group::G1 => {
                self.cpu.on_tower(record, pairing, BuildOnTower { context: self, pairing, group })
            }
            _ => self.cpu.on_prime(record, BuildG1 { context: self }),
        })
    }
}

/// The contexts that one request may run on. With `auto`, work that would leave most lanes idle goes to `narrow`.
#[derive(Clone, Copy)]
pub(crate) struct Backends {
    pub wide: &'static Context,
    pub narrow: &'static Context,
}

impl Backends {
    pub fn new(curve: Curve, backend: Backend) -> Result<Self, Error> {
        let curve = curve.offered()?;
        let wide = Cpu::new(backend)?;
        let narrow = if backend == Backend::Auto { wide.one_lane() } else { wide };
        Ok(Self { wide: Context::of(curve, wide), narrow: Context::of(curve, narrow) })
    }

    /// The distinct ones.
    pub fn each(self) -> impl Iterator<Item = &'static Context> {
        [self.wide].into_iter().chain((!std::ptr::eq(self.wide, self.narrow)).then_some(self.narrow))
    }

    /// For the same work on each of `count` points.
    pub fn for_count(self, count: usize) -> &'static Context {
        if count as f64 <= self.wide.cpu.multiplication_time() { self.narrow } else { self.wide }
    }

    /// In G1 or G2, with Ψ^`image_power` as the endomorphism that halves scalars.
    pub fn msm(self, group: Group, image_power: usize) -> Msm {
        Msm {
            wide: self.wide.curve_operations(group),
            narrow: self.narrow.curve_operations(group),
            modulus: self.wide.modulus(),
            image_power,
        }
    }
}

/// The context is a static, so nothing is lost.
fn keep<T>(value: T) -> &'static T {
    Box::leak(Box::new(value))
}

struct BuildG1<'a> {
    context: &'a Context,
}

impl OnPrime for BuildG1<'_> {
    type Output = GroupParts;

    fn run<P: Prime>(self, prime: P) -> GroupParts {
        let record = self.context.curve.record();
        let subgroup = keep(Subgroup::g1(prime, record, self.context.cpu));
        GroupParts {
            decoder: subgroup,
            curve: lazy(move || curve_operations(subgroup, record, Group::G1)),
            hasher: lazy(move || hasher(&subgroup.codec, record, Group::G1)),
            element: if const { P::LANES == 1 } { lazy(move || g1_operations(subgroup, record)) } else { None },
        }
    }
}

struct BuildOnTower<'a> {
    context: &'a Context,
    pairing: &'static Pairing,
    group: Group,
}

impl OnTower for BuildOnTower<'_> {
    type Output = GroupParts;

    fn run<H: HalfField>(self, twist: H::Twist) -> GroupParts {
        let Self { context, pairing, group } = self;
        let record = context.curve.record();
        if group == Group::Gt {
            let subgroup = keep(Subgroup::<TargetCodec<H>>::gt(twist, record, pairing, context.cpu));
            let element =
                if const { H::LANES == 1 } { lazy(move || target_operations(subgroup, record)) } else { None };
            return GroupParts { decoder: subgroup, curve: None, hasher: None, element };
        }
        let subgroup = keep(Subgroup::g2(twist, record, pairing, context.cpu));
        GroupParts {
            decoder: subgroup,
            curve: lazy(move || curve_operations(subgroup, record, group)),
            hasher: lazy(move || hasher(&subgroup.codec, record, group)),
            element: if const { H::LANES == 1 } {
                lazy(move || point_operations(subgroup, record, group))
            } else {
                None
            },
        }
    }
}
