//! The cost model, and the choices made from it. They affect only speed.
//!
//! Costs are counted in prime-field multiplications of one block of lanes. A constant that is not a count of operations
//! was fitted to the benchmarks' table of the planner, which compares its choices with forced ones.

use super::condense::Tables;
use super::grid::Grid;
use super::strength::{Condenser, Filter, PREFILTER_EXTRA_BITS, Shape, Strength};
use crate::backend::Cpu;
use crate::curve::Summable;
use crate::field::{Field, Packing, Prime};
use crate::msm::batch_size;
use crate::msm::buckets::Radix;
use crate::{Method, parallel};

/// Bucket tables up to this size stay in a core's own cache.
const CACHED_BYTES: usize = 1 << 20;
const LARGEST_TABLE_BYTES: usize = 6 << 20;
const WIDEST_PASS: u32 = 16;
/// A nominal `adx` multiplication of [`NOMINAL_WORDS`] words. Its time grows with their square.
const MULTIPLICATION_NANOSECONDS: f64 = 50.0;
const NOMINAL_WORDS: f64 = 6.0;
/// Scheduling, moving and subtracting for one bucket addition, and visiting a bucket, in the same nanoseconds.
const ADDITION_OVERHEAD: f64 = 50.0;
const BUCKET_OVERHEAD: f64 = 30.0;
/// Giving an element a cell of a grid, or showing that its draws are unlike all others.
const DRAW_OVERHEAD: f64 = 25.0;
/// What additions cost in a table past [`CACHED_BYTES`], against one within.
const UNCACHED_SLOWDOWN: f64 = 1.06;
/// The small batches that end a condensation: its waiting additions, and its probe's halvings.
const CONDENSING_LAST_BATCHES: f64 = 20.0;
/// A condensing pass of B buckets is worth about 2·log₂B bits. These are the bits of passes of 2^14 and 2^6 buckets.
const BITS_OF_WIDEST_CONDENSING: f64 = 28.0;
const BITS_OF_NARROWEST_CONDENSING: f64 = 12.0;
/// The least that a pass after a grid is worth, with its fewest buckets, and that a grid is.
const BITS_OF_NARROWEST_AFTER_GRID: f64 = 21.0;
const BITS_OF_SMALLEST_GRID: f64 = 64.0;
/// The scalar multiplications by which a lane shares in one inversion: three, and its way out of the lanes and back.
const SHARED_INVERSION_COST: f64 = 5.0;
/// Below this, condensing never pays.
const FEWEST_TO_CONDENSE: usize = 2000;
/// A binary GCD, in scalar multiplications.
pub(super) const GCD_COST: f64 = 55.0;

/// A deterministic test.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Exact {
    Endomorphism,
    Tate,
    /// By the definition.
    Order,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Strategy {
    CurveEquation,
    Exact(Exact),
    /// The endomorphism test on compressed points that are never decompressed.
    WithoutRoots,
    Batch(Filter),
}

impl Strategy {
    pub fn method(self) -> Method {
        match self {
            Self::CurveEquation => Method::CurveEquation,
            Self::Exact(Exact::Endomorphism) | Self::WithoutRoots => Method::Endomorphism,
            Self::Exact(Exact::Tate) => Method::Tate,
            Self::Exact(Exact::Order) => Method::Order,
            Self::Batch(Filter::None) => Method::Batch,
            Self::Batch(_) => Method::PrefilterBatch,
        }
    }
}

/// One residue symbol of a prefilter.
#[derive(Clone)]
pub(crate) struct SymbolProfile {
    pub values_per_element: usize,
    /// Of computing all of an element's values.
    pub evaluation: f64,
    pub values: Profile,
}

/// A condensation, and what follows it.
pub(super) struct Condensing {
    pub condenser: Condenser,
    pub tables: Tables,
    /// Of the check of its sums.
    pub rest: Strength,
    /// Without that check.
    pub cost: f64,
}

/// What the planner knows of one group on one back end.
#[derive(Clone)]
pub(crate) struct Profile {
    pub lanes: usize,
    pub element_bytes: usize,
    /// The nominal time of the unit of cost.
    pub nanoseconds: f64,
    pub addition: f64,
    /// Once per batch of additions.
    pub inversion: f64,
    pub can_negate: bool,
    /// `None` if the cofactor is 1.
    pub least_prime: Option<u32>,
    /// The exact tests on offer, with their costs.
    pub tests: Vec<(Exact, f64)>,
    /// Of uncompressed and of compressed input.
    pub decoding: [f64; 2],
    pub without_roots: bool,
    pub symbols: Vec<SymbolProfile>,
    /// At most the least prime of the cofactor of an element that passes `symbols`.
    pub least_prime_left: Option<u32>,
    /// Where the group has a cubic filter, the cost of its symbol.
    pub cubic: Option<f64>,
}

impl Profile {
    /// Of a group that has only the given tests.
    pub fn new<G: Summable>(group: &G, cpu: Cpu, least_prime: Option<u32>, tests: Vec<(Exact, f64)>) -> Self {
        let lanes = G::Field::LANES;
        let words = group.field().prime().modulus().bits().div_ceil(64) as f64;
        let (addition, inverts) = group.addition_cost();
        // One GCD for all lanes, and a product for each step down the tower; an affine addition is six products.
        let inversion = (GCD_COST + SHARED_INVERSION_COST * (lanes - 1) as f64) / cpu.multiplication_time()
            + (G::Field::DEGREE - 1) as f64 * addition / 6.0;
        Self {
            lanes,
            element_bytes: size_of::<G::Stored>(),
            nanoseconds: MULTIPLICATION_NANOSECONDS * cpu.multiplication_time() * (words / NOMINAL_WORDS).powi(2),
            addition,
            inversion: if inverts { inversion } else { 0.0 },
            can_negate: G::NEGATES,
            least_prime,
            tests,
            decoding: [0.0; 2],
            without_roots: false,
            symbols: Vec::new(),
            least_prime_left: least_prime,
            cubic: None,
        }
    }

    /// Two, the least of all primes, is sound for any cofactor.
    pub(super) fn strength(&self, bits: u32) -> Strength {
        Strength::new(bits, self.least_prime.unwrap_or(2), self.can_negate)
    }

    pub(super) fn strength_after_prefilter(&self, bits: u32) -> Strength {
        Strength::new(bits, self.least_prime_left.unwrap_or(2), self.can_negate)
    }

    pub fn decoding_time(&self, count: usize, compressed: bool) -> f64 {
        self.blocks(count) * self.decoding[usize::from(compressed)] * self.nanoseconds
    }

    fn blocks(&self, count: usize) -> f64 {
        count.div_ceil(self.lanes) as f64
    }

    fn fastest_test(&self) -> (Exact, f64) {
        self.tests.iter().copied().min_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or((Exact::Order, 0.0))
    }

    pub fn fastest_exact(&self) -> Exact {
        self.fastest_test().0
    }

    pub fn test_cost(&self, test: Exact) -> Option<f64> {
        self.tests.iter().find(|(offered, _)| *offered == test).map(|(_, cost)| *cost)
    }

    pub(super) fn exact_cost(&self, count: usize) -> f64 {
        self.blocks(count) * self.fastest_test().1
    }

    /// Of cubic symbols.
    pub(super) fn symbols_cost(&self, count: usize) -> f64 {
        self.blocks(count) * self.cubic.unwrap_or(0.0)
    }

    pub fn additions_cost(&self, count: f64) -> f64 {
        count * (self.addition / self.lanes as f64 + ADDITION_OVERHEAD / self.nanoseconds)
    }

    fn shape_cost(&self, count: usize, strength: &Strength, width: u32) -> Option<(Shape, f64)> {
        let Strength { radix, digits, digits_per_integer, filter } = *strength;
        let buckets = |width: u32| radix.numbers(width).end().unsigned_abs() as usize;
        let table_bytes = buckets(width) * self.element_bytes;
        if table_bytes > LARGEST_TABLE_BYTES {
            return None;
        }
        let total = digits.max(width);
        let count = count as f64;
        let passes = total.div_ceil(width);
        let jobs = (passes as usize * table_bytes).div_ceil(CACHED_BYTES).max(parallel::threads());
        let shape = Shape { width, together: (passes as usize).div_ceil(jobs) };

        let slowdown = if table_bytes > CACHED_BYTES { UNCACHED_SLOWDOWN } else { 1.0 };
        let pass_cost = |width: u32| {
            let buckets = buckets(width) as f64;
            // A bucket's first element is a copy, and folding adds each filled bucket about twice.
            let filled = buckets * (1.0 - (-count / buckets).exp());
            let additions = count * (1.0 - 1.0 / f64::from(radix.power(width))) + filled;
            slowdown * self.additions_cost(additions)
                + additions / batch_size(shape.together * buckets as usize) as f64 * self.inversion
                + buckets * BUCKET_OVERHEAD / self.nanoseconds
        };
        let narrow = total / passes;
        let wide_passes = total % passes;
        let all_passes =
            f64::from(passes - wide_passes) * pass_cost(narrow) + f64::from(wide_passes) * pass_cost(narrow + 1);
        // Each table ends in a run of small batches, and in the tests of its digits.
        let tables = (passes as usize).div_ceil(shape.together);
        let own_digits = digits.div_ceil(tables as u32);
        let small_batches = 4 * width + radix as u32 * (digits_per_integer.min(own_digits) - 1) + 4;
        let tests = own_digits.div_ceil(strength.digits_per_coefficient());
        let symbols = if filter == Filter::CubicOfSums { own_digits - tests } else { 0 };
        let ending = f64::from(small_batches) * (self.inversion + self.addition / 2.0)
            + self.exact_cost(tests as usize)
            + self.symbols_cost(symbols as usize);
        Some((shape, all_passes + tables as f64 * ending))
    }

    pub(super) fn best_shape(&self, count: usize, strength: &Strength) -> (Shape, f64) {
        let shapes = (1..=WIDEST_PASS).map_while(|width| self.shape_cost(count, strength, width));
        shapes.min_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or((Shape { width: 1, together: 1 }, f64::INFINITY))
    }

    fn condensing(&self, count: usize, (condenser, rest): (Condenser, Strength)) -> Option<Condensing> {
        let bucket_counts = condenser.bucket_counts();
        let passes = bucket_counts.len();
        let cached_tables = (condenser.sums() * self.element_bytes).div_ceil(CACHED_BYTES);
        let tables = match parallel::threads() {
            // With no other thread to keep busy, a bad batch can fail after one pass.
            1 => Tables { first: 1, others: (passes - 1).div_ceil(cached_tables).max(1) },
            threads => {
                let together = passes.div_ceil(cached_tables.max(threads));
                Tables { first: together, others: together }
            }
        };
        let mut cost = count as f64 * DRAW_OVERHEAD / self.nanoseconds
            + CONDENSING_LAST_BATCHES * self.inversion
            + self.additions_cost(f64::from(bucket_counts[0]))
            + self.exact_cost(8);
        for table in tables.split(&bucket_counts) {
            let buckets = table.iter().sum::<u32>() as usize;
            let additions = (table.len() * count).checked_sub(buckets)? as f64;
            cost += self.additions_cost(additions) + additions / batch_size(buckets) as f64 * self.inversion;
        }
        let fits = bucket_counts.iter().all(|buckets| *buckets as usize * self.element_bytes <= LARGEST_TABLE_BYTES);
        fits.then_some(Condensing { condenser, tables, rest, cost })
    }

    /// The condensation that pays best, if any does, and the cost of the whole check.
    pub(super) fn best_check(&self, count: usize, strength: &Strength) -> (Option<Condensing>, f64) {
        let mut best = (None, self.best_shape(count, strength).1);
        for plan in condensers(count, strength).into_iter().filter_map(|sized| self.condensing(count, sized)) {
            let cost = plan.cost + self.best_shape(plan.condenser.sums(), &plan.rest).1;
            if cost < best.1 {
                best = (Some(plan), cost);
            }
        }
        best
    }

    pub(super) fn prefilter_cost(&self, count: usize, bits: u32) -> f64 {
        let symbol_cost = |SymbolProfile { values_per_element, evaluation, values }: &SymbolProfile| {
            let all = count * values_per_element;
            self.blocks(count) * evaluation
                + values.exact_cost(all).min(values.best_check(all, &values.strength(bits)).1)
        };
        self.symbols.iter().map(symbol_cost).sum()
    }

    /// From bytes to verdict, for good points; `None` if the group has no such strategy.
    fn cost(&self, strategy: Strategy, count: usize, compressed: bool, bits: u32) -> Option<f64> {
        let decoded = compressed && strategy != Strategy::WithoutRoots;
        let testing = match strategy {
            Strategy::CurveEquation => self.least_prime.is_none().then_some(0.0)?,
            Strategy::Exact(test) => self.blocks(count) * self.test_cost(test)?,
            Strategy::WithoutRoots => self.blocks(count) * self.test_cost(Exact::Endomorphism)?,
            Strategy::Batch(Filter::None) => {
                self.least_prime.map(|_| self.best_check(count, &self.strength(bits + 1)).1)?
            }
            Strategy::Batch(filter @ (Filter::CubicOfSums | Filter::CubicOfPoints)) => {
                let last_block = self.cubic? * f64::from(filter == Filter::CubicOfPoints);
                last_block + self.best_check(count, &Strength::cubic(bits + 1, filter)).1
            }
            Strategy::Batch(Filter::Residues) => {
                let bits = self.symbols.first().map(|_| bits + 1 + PREFILTER_EXTRA_BITS)?;
                self.prefilter_cost(count, bits) + self.best_check(count, &self.strength_after_prefilter(bits)).1
            }
        };
        Some(self.blocks(count) * self.decoding[usize::from(decoded)] + testing)
    }

    /// The fastest strategy that is `method`, and its nominal time in nanoseconds. `needs_y` rules out the one that
    /// leaves compressed points compressed.
    pub fn plan(
        &self,
        method: Method,
        count: usize,
        compressed: bool,
        needs_y: bool,
        bits: u32,
    ) -> Option<(Strategy, f64)> {
        // A batch cannot win with fewer points than sums, and planning one would show in a few points' time.
        let fewest_sums = |filter| {
            let coefficients = match filter {
                Filter::None => self.least_prime,
                Filter::Residues => self.least_prime_left,
                Filter::CubicOfSums | Filter::CubicOfPoints => Some(81),
            };
            (bits / (coefficients.unwrap_or(2).ilog2() + 1)) as usize
        };
        let offered = |strategy: &Strategy| match strategy {
            _ if method != Method::Auto && method != strategy.method() => false,
            Strategy::WithoutRoots => self.without_roots && compressed && !needs_y,
            Strategy::Batch(Filter::Residues) if self.cubic.is_some() => false,
            Strategy::Batch(_) if method != Method::Auto => true,
            // Where there is a cubic filter it beats the other batches, which need not be planned.
            Strategy::Batch(filter) => {
                filter.is_cubic() == self.cubic.is_some() && count > fewest_sums(*filter).max(self.lanes)
            }
            _ => true,
        };
        let exact = [Exact::Endomorphism, Exact::Tate, Exact::Order].map(Strategy::Exact);
        let cubic = if compressed { Filter::CubicOfPoints } else { Filter::CubicOfSums };
        let batches = [Filter::None, Filter::Residues, cubic].map(Strategy::Batch);
        let strategies = [Strategy::CurveEquation, Strategy::WithoutRoots].into_iter().chain(exact).chain(batches);
        let timed =
            |strategy| Some((strategy, self.cost(strategy, count.max(1), compressed, bits)? * self.nanoseconds));
        strategies.filter(offered).filter_map(timed).min_by(|a, b| a.1.total_cmp(&b.1))
    }
}

/// The condensers worth comparing, each with the strength that its sums need. A grid wins wherever there can be one.
fn condensers(count: usize, strength: &Strength) -> Vec<(Condenser, Strength)> {
    /// Draws are refused at most about once in this many times.
    const DRAWS_PER_REFUSAL: f64 = 1000.0;
    if count < FEWEST_TO_CONDENSE {
        return Vec::new();
    }
    let bits = f64::from(strength.digits) * f64::from(strength.radix as u32).log2();
    if let (Radix::Ternary, Some(grid)) = (strength.radix, Grid::holding(count)) {
        let most_passes = ((bits - BITS_OF_SMALLEST_GRID) / BITS_OF_NARROWEST_AFTER_GRID) as u32 + 1;
        // A pass with far fewer buckets than its neighbours would hold up their additions.
        let fewest_buckets = (grid.lines() / 2).min(batch_size(usize::MAX) as u32);
        let sized = |passes| Condenser::new(strength, Some(grid), passes, fewest_buckets);
        return (0..=most_passes).filter_map(sized).collect();
    }
    let distinct_draws = (count as f64).powi(2) * DRAWS_PER_REFUSAL / 2.0;
    let passes = ((bits / BITS_OF_WIDEST_CONDENSING) as u32).max(2)..=(bits / BITS_OF_NARROWEST_CONDENSING) as u32;
    let sized = |passes| Condenser::new(strength, None, passes, distinct_draws.powf(1.0 / f64::from(passes)) as u32);
    passes.filter_map(sized).collect()
}
