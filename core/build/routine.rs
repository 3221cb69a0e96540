//! The pieces of a MULX/ADCX/ADOX routine, for any word count and with the modulus at `rcx`.
//!
//! Every piece keeps a window of n words in registers and slides it up one word per row. Low halves of products
//! ride the overflow flag and high halves the carry flag. No spare top bit of the modulus is assumed. Every piece may
//! overwrite `rdx`. A place is the text of an address, such as `rsi + 48`.

/// Caller-saved ones first.
const REGISTERS: [&str; 11] = ["rax", "r8", "r9", "r10", "r11", "rbx", "rbp", "r12", "r13", "r14", "r15"];
const CALLER_SAVED: usize = 5;

/// The instruction for the lowest word, and for the others.
pub type Chain = [&'static str; 2];
pub const LOAD: Chain = ["mov", "mov"];
pub const ADD: Chain = ["add", "adc"];
pub const SUB: Chain = ["sub", "sbb"];

macro_rules! emit {
    ($routine:expr, $($line:literal),+) => {{ $($routine.lines.push(format!($line));)+ }};
}

/// The place `index` words after `base`.
pub fn after(base: &str, index: usize) -> String {
    format!("{base} + {}", 8 * index)
}

fn word(base: &str, index: usize) -> String {
    format!("qword ptr [{}]", after(base, index))
}

/// A subroutine, and the place of the pointers that it reads.
pub struct SumOfProducts {
    label: usize,
    pointers: String,
}

pub struct Routine {
    pub n: usize,
    lines: Vec<String>,
    /// Rare paths and subroutines, which go after the return.
    cold: Vec<String>,
    /// The words of stack in use.
    frame: usize,
}

impl Routine {
    /// The text of a whole routine. It saves the registers that `body` names, and reserves the stack that it asks for.
    pub fn write(n: usize, body: impl FnOnce(&mut Self)) -> String {
        let mut routine = Self { n, lines: Vec::new(), cold: Vec::new(), frame: 0 };
        body(&mut routine);
        let body = [routine.lines.join("\n"), routine.cold.join("\n")].concat();
        let frame = (routine.frame > 0).then_some(8 * routine.frame);
        let saved = REGISTERS[CALLER_SAVED..].iter().filter(|register| body.contains(**register));
        let mut lines: Vec<String> = saved.clone().map(|register| format!("push {register}")).collect();
        lines.extend(frame.map(|bytes| format!("sub rsp, {bytes}")));
        lines.extend(routine.lines);
        lines.extend(frame.map(|bytes| format!("add rsp, {bytes}")));
        lines.extend(saved.rev().map(|register| format!("pop {register}")));
        lines.extend(["mov rax, rdi", "ret"].map(String::from));
        [lines, routine.cold].concat().join("\n")
    }

    /// A place of `words` words on the stack.
    pub fn reserve(&mut self, words: usize) -> String {
        self.frame += words;
        after("rsp", self.frame - words)
    }

    pub fn copy(&mut self, to: &str, from: &str) {
        emit!(self, "mov {to}, {from}");
    }

    /// A register that no piece touches. There is none at nine words.
    pub fn spare(&self) -> &'static str {
        REGISTERS[self.n + 2]
    }

    /// The place of the modulus's n words of zeros.
    pub fn zeros(&self) -> String {
        after("rcx", self.n + 1)
    }

    /// The register that holds word `position` of a sliding window.
    fn at(&self, position: usize) -> &'static str {
        REGISTERS[position % self.n]
    }

    fn temporaries(&self) -> (&'static str, &'static str) {
        (REGISTERS[self.n], REGISTERS[self.n + 1])
    }

    /// Applies `chain` to each window register and the matching word of `base`.
    pub fn chain(&mut self, chain: Chain, base: &str) {
        for i in 0..self.n {
            let operation = chain[usize::from(i > 0)];
            let register = self.at(i);
            let memory = word(base, i);
            emit!(self, "{operation} {register}, {memory}");
        }
    }

    fn store(&mut self, base: &str, index: usize, position: usize) {
        let memory = word(base, index);
        let register = self.at(position);
        emit!(self, "mov {memory}, {register}");
    }

    pub fn store_window(&mut self, out: &str) {
        (0..self.n).for_each(|i| self.store(out, i, i));
    }

    /// Positions `from`..=n = rdx × base[from..]. A `spill` receives position 0, whose register becomes position n.
    fn first_row(&mut self, base: &str, from: usize, spill: Option<&str>) {
        let (low, _) = self.temporaries();
        for j in from..self.n {
            let this = self.at(j);
            let next = self.at(j + 1);
            let factor = word(base, j);
            if j == from {
                emit!(self, "mulx {next}, {this}, {factor}");
                spill.inspect(|out| self.store(out, 0, 0));
            } else {
                let add = if j == from + 1 { "add" } else { "adc" };
                emit!(self, "mulx {next}, {low}, {factor}", "{add} {this}, {low}");
            }
        }
        let top = self.at(self.n);
        emit!(self, "adc {top}, 0");
    }

    /// Adds rdx × base[from..] at position `row + from`. The old position `row` is given up for position `row + n`,
    /// after being written to `spill`.
    fn row(&mut self, row: usize, base: &str, from: usize, spill: Option<&str>) {
        let (low, high) = self.temporaries();
        let top = self.at(row + self.n);
        emit!(self, "xor {low}, {low}");
        for j in from..self.n {
            let this = self.at(row + j);
            let next = self.at(row + j + 1);
            let factor = word(base, j);
            let last = j == self.n - 1;
            let target = if last { top } else { high };
            emit!(self, "mulx {target}, {low}, {factor}", "adox {this}, {low}");
            if !last {
                emit!(self, "adcx {next}, {high}");
            }
            if let (0, Some(out)) = (j, spill) {
                self.store(out, row, row);
            }
        }
        emit!(self, "mov {low}, 0", "adcx {top}, {low}", "adox {top}, {low}");
    }

    /// out = a × b.
    pub fn product(&mut self, out: &str, a: &str, b: &str) {
        for i in 0..self.n {
            self.copy("rdx", &word(b, i));
            if i == 0 { self.first_row(a, 0, Some(out)) } else { self.row(i, a, 0, Some(out)) }
        }
        self.store_window(&after(out, self.n));
    }

    /// out = rsi²: the products above the diagonal, doubled while the diagonal is added.
    pub fn square(&mut self, out: &str) {
        for i in 0..self.n - 1 {
            let factor = word("rsi", i);
            emit!(self, "mov rdx, {factor}");
            if i == 0 {
                self.first_row("rsi", 1, None)
            } else {
                self.row(i, "rsi", i + 1, None)
            }
            (2 * i + 1..=2 * i + 2).for_each(|position| self.store(out, position, position));
        }
        let (low, high) = self.temporaries();
        let sum = self.at(0);
        emit!(self, "xor {low}, {low}");
        for position in 0..2 * self.n {
            let memory = word(out, position);
            let factor = word("rsi", position / 2);
            let half = if position % 2 == 0 { low } else { high };
            if position % 2 == 0 {
                emit!(self, "mov rdx, {factor}", "mulx {high}, {low}, rdx");
            }
            let old = if position == 0 || position == 2 * self.n - 1 { "0" } else { &memory };
            emit!(self, "mov {sum}, {old}", "adcx {sum}, {sum}", "adox {sum}, {half}", "mov {memory}, {sum}");
        }
    }

    /// out = wide / R mod p. Reducing the low half alone gives at most p, so the window never overflows.
    pub fn reduce(&mut self, out: &str, wide: &str) {
        self.chain(LOAD, wide);
        for i in 0..self.n {
            let lowest = self.at(i);
            let inverse = word("rcx", self.n);
            emit!(self, "mov rdx, {inverse}", "imul rdx, {lowest}");
            self.row(i, "rcx", 0, None);
        }
        self.chain(ADD, &after(wide, self.n));
        self.finish(ADD, out);
    }

    /// Writes the window mod p. With the carry flag it holds what `chain` left: a sum below 2p, or a difference.
    pub fn finish(&mut self, chain: Chain, out: &str) {
        // The correction is read through `rdx`, which points at p or at zeros.
        let zeros = self.zeros();
        emit!(self, "lea rdx, [{zeros}]", "cmovc rdx, rcx");
        if chain == SUB {
            self.chain(ADD, "rdx");
            return self.store_window(out);
        }
        // The top words decide. If they are equal and the sum was below p after all, a rare path adds p back.
        let (carry, _) = self.temporaries();
        let top = self.at(self.n - 1);
        let p_top = word("rcx", self.n - 1);
        emit!(self, "mov {carry}, 0", "adc {carry}, 0", "cmp {top}, {p_top}", "cmovae rdx, rcx");
        self.chain(SUB, "rdx");
        // Labels of only the digits 0 and 1 would be read as binary numbers.
        let label = self.lines.len();
        emit!(self, "sbb {carry}, 0", "jc 2{label}f", "3{label}:");
        let first_cold = self.lines.len();
        emit!(self, "2{label}:");
        self.chain(ADD, "rcx");
        emit!(self, "jmp 3{label}b");
        self.cold.extend(self.lines.drain(first_cold..));
        self.store_window(out);
    }

    /// The window = a ± b.
    pub fn linear(&mut self, chain: Chain, a: &str, b: &str) {
        self.chain(LOAD, a);
        self.chain(chain, b);
    }

    /// a ± b at double width: the low half goes to `out`, and the high half stays in the window.
    pub fn linear_wide(&mut self, chain: Chain, out: &str, a: &str, b: &str) {
        self.linear(chain, a, b);
        self.store_window(out);
        self.linear([chain[1]; 2], &after(a, self.n), &after(b, self.n));
    }

    /// out = a ± b mod p.
    pub fn modular(&mut self, chain: Chain, out: &str, a: &str, b: &str) {
        self.linear(chain, a, b);
        self.finish(chain, out);
    }

    /// a + rdx × b, of `words` words. The top n stay in the window, with their excess in the second temporary; any
    /// others go to `out`. Where there is no `a`, the window takes its place.
    fn add_product(&mut self, words: usize, out: &str, a: Option<&str>, b: &str) {
        let (low, high) = self.temporaries();
        emit!(self, "xor {high}, {high}");
        for j in 0..words {
            let this = self.at(j);
            let factor = word(b, j);
            a.inspect(|a| self.copy(this, &word(a, j)));
            emit!(self, "adcx {this}, {high}", "mulx {high}, {low}, {factor}", "adox {this}, {low}");
            if j + self.n < words {
                self.store(out, j, j);
            }
        }
        emit!(self, "mov {low}, 0", "adcx {high}, {low}", "adox {high}, {low}");
    }

    fn complement_window(&mut self) {
        for register in &REGISTERS[..self.n] {
            emit!(self, "not {register}");
        }
    }

    /// out = a + `factor` × b, mod p for n words and mod pR for 2n. The modulus must have a reciprocal.
    ///
    /// Let v < 64p be the top n words with their excess, t be p's top word plus 1, and s = ⌊v / 2^(64n − 56)⌋ < 2^60.
    /// Then q = ⌊s · ⌊2^72 / t⌋ / 2^64⌋ is at most v/p. Its inner floor loses less than 1/16, the outer one less than
    /// 1, and cutting v and p short less than 2^-20. So v − qp is below 2p, and fits the window.
    pub fn add_multiple(&mut self, words: usize, out: &str, a: &str, factor: u32, b: &str) {
        assert!(factor < 64);
        emit!(self, "mov rdx, {factor}");
        self.add_product(words, out, Some(a), b);
        let (_, excess) = self.temporaries();
        let top = self.at(self.n - 1);
        let reciprocal = word("rcx", 2 * self.n + 1);
        emit!(self, "mov rdx, {top}", "shr rdx, 8", "shl {excess}, 56", "or rdx, {excess}");
        emit!(self, "mulx rdx, {excess}, {reciprocal}");
        // The two carry chains only add, and v − qp is the complement of (the complement of v) + qp.
        self.complement_window();
        self.add_product(self.n, out, None, "rcx");
        self.complement_window();
        emit!(self, "clc");
        self.finish(ADD, &after(out, words - self.n));
    }

    /// Writes a subroutine for out = Σ xᵢ·yᵢ + `addend`, with `terms` products. They share a window of n + 1 words,
    /// so the sum of all xᵢ must be below R, and the result below R². It leaves `r15`, `rcx`, `rsi` and `rdi` alone.
    pub fn sum_of_products(&mut self, terms: usize, has_addend: bool) -> SumOfProducts {
        let n = self.n;
        let (label, pointers) = (self.lines.len() + self.frame, self.reserve(2 * terms + 2));
        // Past the return address.
        let pointer = |index: usize| word(&pointers, index + 1);
        let at = |position: usize| REGISTERS[position % (n + 1)];
        let [low, high, base] = [1, 2, 3].map(|index| REGISTERS[n + index]);
        let start = self.lines.len();
        emit!(self, "4{label}:");
        if has_addend {
            self.copy(base, &pointer(1));
        }
        (0..n).for_each(|j| self.copy(at(j), &if has_addend { word(base, j) } else { "0".to_owned() }));
        for i in 0..n {
            let top = at(i + n);
            for term in 0..terms {
                self.copy(base, &pointer(2 + 2 * term));
                self.copy("rdx", &pointer(3 + 2 * term));
                self.copy("rdx", &word("rdx", i));
                let cleared = if term == 0 { top } else { low };
                emit!(self, "xor {cleared}, {cleared}");
                for j in 0..n {
                    let (this, next, factor) = (at(i + j), at(i + j + 1), word(base, j));
                    emit!(self, "mulx {high}, {low}, {factor}", "adox {this}, {low}", "adcx {next}, {high}");
                }
                emit!(self, "mov {low}, 0", "adox {top}, {low}");
            }
            self.copy(high, &pointer(0));
            self.copy(&word(high, i), at(i));
        }
        if has_addend {
            self.copy(base, &pointer(1));
        }
        for j in n..2 * n {
            let (operation, this, other) = (ADD[usize::from(j > n)], at(j), word(base, j));
            if has_addend {
                emit!(self, "{operation} {this}, {other}");
            }
            self.copy(&word(high, j), this);
        }
        emit!(self, "ret");
        self.cold.extend(self.lines.drain(start..));
        SumOfProducts { label, pointers }
    }

    /// Calls it, with as many terms as it was written for. `addend` counts only if it has one.
    pub fn call(&mut self, sum: &SumOfProducts, out: &str, addend: &str, terms: &[[String; 2]]) {
        let places = [out, addend].into_iter().chain(terms.iter().flatten().map(String::as_str));
        for (index, place) in places.enumerate() {
            emit!(self, "lea rax, [{place}]");
            self.copy(&word(&sum.pointers, index), "rax");
        }
        let label = sum.label;
        emit!(self, "call 4{label}f");
    }

    /// out = a ± b mod pR.
    pub fn modular_wide(&mut self, chain: Chain, out: &str, a: &str, b: &str) {
        self.linear_wide(chain, out, a, b);
        self.finish(chain, &after(out, self.n));
    }
}
