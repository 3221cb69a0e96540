//! Writes the MULX/ADCX/ADOX kernels: one set per word count, with the modulus as an argument.
//!
//! Every routine keeps a window of n words in registers and slides it up one word per row. Low halves of products
//! ride the overflow flag and high halves the carry flag. No spare top bit of the modulus is assumed.
//! Results of more than two words are returned through `rdi`, so the arguments are in `rsi`, `rdx` and `rcx`.

use std::ops::RangeInclusive;

/// Nine words, two temporaries, `rdx` and three pointers fill the register file.
const WORD_COUNTS: RangeInclusive<usize> = 4..=9;
/// Caller-saved ones first.
const REGISTERS: [&str; 11] = ["rax", "r8", "r9", "r10", "r11", "rbx", "rbp", "r12", "r13", "r14", "r15"];
const CALLER_SAVED: usize = 5;

macro_rules! emit {
    ($routine:expr, $($line:literal),+) => {{ $($routine.lines.push(format!($line));)+ }};
}

fn word(base: &str, index: usize) -> String {
    format!("qword ptr [{base} + {}]", 8 * index)
}

struct Routine {
    n: usize,
    lines: Vec<String>,
}

impl Routine {
    /// The register that holds word `position` of a sliding window.
    fn at(&self, position: usize) -> &'static str {
        REGISTERS[position % self.n]
    }

    fn temporaries(&self) -> (&'static str, &'static str) {
        (REGISTERS[self.n], REGISTERS[self.n + 1])
    }

    /// `first` then `rest` on each window register and the matching word of `base`.
    fn chain(&mut self, first: &str, rest: &str, base: &str, offset: usize) {
        for i in 0..self.n {
            let (operation, register, memory) = (if i == 0 { first } else { rest }, self.at(i), word(base, offset + i));
            emit!(self, "{operation} {register}, {memory}");
        }
    }

    fn store(&mut self, base: &str, index: usize, position: usize) {
        let (memory, register) = (word(base, index), self.at(position));
        emit!(self, "mov {memory}, {register}");
    }

    fn store_window(&mut self, base: &str, offset: usize) {
        (0..self.n).for_each(|i| self.store(base, offset + i, i));
    }

    /// Positions `from`..=n = rdx × rsi[from..]. A `spill` receives position 0, whose register becomes position n.
    fn first_row(&mut self, from: usize, spill: Option<&str>) {
        let (low, _) = self.temporaries();
        for j in from..self.n {
            let (this, next, factor) = (self.at(j), self.at(j + 1), word("rsi", j));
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
            let (this, next, factor) = (self.at(row + j), self.at(row + j + 1), word(base, j));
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

    /// out = rsi × rcx.
    fn product(&mut self, out: &str) {
        for i in 0..self.n {
            let factor = word("rcx", i);
            emit!(self, "mov rdx, {factor}");
            if i == 0 { self.first_row(0, Some(out)) } else { self.row(i, "rsi", 0, Some(out)) }
        }
        self.store_window(out, self.n);
    }

    /// out = rsi²: the products above the diagonal, doubled while the diagonal is added.
    fn square(&mut self, out: &str) {
        for i in 0..self.n - 1 {
            let factor = word("rsi", i);
            emit!(self, "mov rdx, {factor}");
            if i == 0 {
                self.first_row(1, None)
            } else {
                self.row(i, "rsi", i + 1, None)
            }
            (2 * i + 1..=2 * i + 2).for_each(|position| self.store(out, position, position));
        }
        let ((low, high), sum) = (self.temporaries(), self.at(0));
        emit!(self, "xor {low}, {low}");
        for position in 0..2 * self.n {
            let (memory, factor) = (word(out, position), word("rsi", position / 2));
            let half = if position % 2 == 0 { low } else { high };
            if position % 2 == 0 {
                emit!(self, "mov rdx, {factor}", "mulx {high}, {low}, rdx");
            }
            let old = if position == 0 || position == 2 * self.n - 1 { "0" } else { &memory };
            emit!(self, "mov {sum}, {old}", "adcx {sum}, {sum}", "adox {sum}, {half}", "mov {memory}, {sum}");
        }
    }

    /// rdi = wide / R mod rcx. Reducing the low half alone gives at most p, so the window never overflows.
    fn reduce(&mut self, wide: &str) {
        self.chain("mov", "mov", wide, 0);
        for i in 0..self.n {
            let (lowest, inverse) = (self.at(i), word("rcx", self.n));
            emit!(self, "mov rdx, {inverse}", "imul rdx, {lowest}");
            self.row(i, "rcx", 0, None);
        }
        self.chain("add", "adc", wide, self.n);
        self.finish_sum(0);
    }

    /// Writes the window and the carry flag, less the modulus at rcx if that fits, to rdi[offset..].
    fn finish_sum(&mut self, offset: usize) {
        emit!(self, "mov edx, 0", "adc edx, 0");
        self.store_window("rdi", offset);
        self.chain("sub", "sbb", "rcx", 0);
        emit!(self, "sbb edx, 0");
        self.chain("cmovc", "cmovc", "rdi", offset);
        self.store_window("rdi", offset);
    }

    /// Writes the window, plus the modulus at rcx after a borrow, to rdi[offset..].
    fn finish_difference(&mut self, offset: usize) {
        emit!(self, "mov edx, 0", "adc edx, 0");
        self.store_window("rdi", offset);
        self.chain("add", "adc", "rcx", 0);
        emit!(self, "test edx, edx");
        self.chain("cmovz", "cmovz", "rdi", offset);
        self.store_window("rdi", offset);
    }

    /// The window = rsi ± rdx.
    fn linear(&mut self, first: &str, rest: &str) {
        self.chain("mov", "mov", "rsi", 0);
        self.chain(first, rest, "rdx", 0);
    }

    /// rdi = rsi ± rdx, with the high half left in the window.
    fn linear_wide(&mut self, first: &str, rest: &str) {
        self.linear(first, rest);
        self.store_window("rdi", 0);
        self.chain("mov", "mov", "rsi", self.n);
        self.chain(rest, rest, "rdx", self.n);
    }

    fn body(&mut self, name: &str) {
        // A double-width product, then the address of the modulus.
        let (frame, modulus) = (8 * (2 * self.n + 1), word("rsp", 2 * self.n));
        match name {
            "add" => {
                self.linear("add", "adc");
                self.finish_sum(0);
            }
            "sub" => {
                self.linear("sub", "sbb");
                self.finish_difference(0);
            }
            "add_wide" => {
                self.linear_wide("add", "adc");
                self.finish_sum(self.n);
            }
            "sub_wide" => {
                self.linear_wide("sub", "sbb");
                self.finish_difference(self.n);
            }
            "mul_wide" => {
                emit!(self, "mov rcx, rdx");
                self.product("rdi");
            }
            "square_wide" => self.square("rdi"),
            "reduce" => {
                emit!(self, "mov rcx, rdx");
                self.reduce("rsi");
            }
            "mul" => {
                emit!(self, "sub rsp, {frame}", "mov {modulus}, rcx", "mov rcx, rdx");
                self.product("rsp");
                emit!(self, "mov rcx, {modulus}");
                self.reduce("rsp");
                emit!(self, "add rsp, {frame}");
            }
            "square" => {
                emit!(self, "sub rsp, {frame}", "mov rcx, rdx");
                self.square("rsp");
                self.reduce("rsp");
                emit!(self, "add rsp, {frame}");
            }
            _ => unreachable!("no routine named {name}"),
        }
    }
}

/// Name, signature, and how many temporaries it needs beside the window.
const ROUTINES: [(&str, &str, usize); 9] = [
    ("add", "(_: &Words<N>, _: &Words<N>, _: &Modulus<N>) -> Words<N>", 0),
    ("sub", "(_: &Words<N>, _: &Words<N>, _: &Modulus<N>) -> Words<N>", 0),
    ("mul", "(_: &Words<N>, _: &Words<N>, _: &Modulus<N>) -> Words<N>", 2),
    ("square", "(_: &Words<N>, _: &Modulus<N>) -> Words<N>", 2),
    ("mul_wide", "(_: &Words<N>, _: &Words<N>) -> Wide<N>", 2),
    ("square_wide", "(_: &Words<N>) -> Wide<N>", 2),
    ("reduce", "(_: &Wide<N>, _: &Modulus<N>) -> Words<N>", 2),
    ("add_wide", "(_: &Wide<N>, _: &Wide<N>, _: &Modulus<N>) -> Wide<N>", 0),
    ("sub_wide", "(_: &Wide<N>, _: &Wide<N>, _: &Modulus<N>) -> Wide<N>", 0),
];

fn function(n: usize, (name, signature, temporaries): (&str, &str, usize)) -> String {
    let saved = REGISTERS[..n + temporaries].iter().skip(CALLER_SAVED);
    let mut routine = Routine { n, lines: saved.clone().map(|register| format!("push {register}")).collect() };
    routine.body(name);
    routine.lines.extend(saved.rev().map(|register| format!("pop {register}")));
    emit!(routine, "mov rax, rdi", "ret");
    let lines = routine.lines;
    format!("#[unsafe(naked)] unsafe extern \"C\" fn {name}{signature} {{ naked_asm!({:?}) }}\n", lines.join("\n"))
}

/// A module for each word count, and `TABLES`, which lists their kernels.
pub fn source() -> String {
    let names = ROUTINES.map(|(name, ..)| name).join(", ");
    let modules = WORD_COUNTS.map(|n| {
        let functions = ROUTINES.map(|routine| function(n, routine)).concat();
        let table = format!("pub(super) const KERNELS: Kernels<N> = Kernels {{ {names} }};");
        format!("mod words{n} {{ use super::*; const N: usize = {n}; {table}\n{functions}}}\n")
    });
    let tables: String = WORD_COUNTS.map(|n| format!("&words{n}::KERNELS,")).collect();
    modules.chain([format!("const TABLES: &[&dyn Any] = &[{tables}];\n")]).collect()
}
