//! Markdown tables, and their places in the docs.

use anyhow::{Context, Result, ensure};
use pointgate_core::Backend;
use std::{fmt, fs, path::PathBuf};

const PAGES: [&str; 3] = ["performance.md", "performance-curves.md", "papers.md"];

pub fn docs(file: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "..", "docs", file].iter().collect()
}

pub fn machine() -> Result<String> {
    let cpus = fs::read_to_string("/proc/cpuinfo").context("the benchmarks read /proc, and so need Linux")?;
    let field = |name: &str| cpus.lines().find_map(|line| line.split_once(':').filter(|(key, _)| key.trim() == name));
    let [name, family, model] =
        ["model name", "cpu family", "model"].map(|key| field(key).map_or("?", |(_, value)| value.trim()));
    let backend = Backend::Auto.resolve()?;
    let caveat =
        if backend == Backend::Ifma { "" } else { " It has no AVX-512 IFMA, so **no figure here is for `ifma`**." };
    Ok(format!("CPU: {name} (family {family}, model {model}); `auto` runs on `{backend}`.{caveat}\n"))
}

/// Puts `text` between `<!-- name -->` and the next `<!-- end -->`, on each page that has them.
pub fn replace(name: &str, text: &str) -> Result<()> {
    let start = format!("<!-- {name} -->\n");
    let mut is_placed = false;
    for path in PAGES.map(docs) {
        let page = fs::read_to_string(&path)?;
        let Some((before, rest)) = page.split_once(&start) else { continue };
        let end = rest.find("<!-- end -->").with_context(|| format!("the section {name} has no end"))?;
        fs::write(path, [before, &start, text, &rest[end..]].concat())?;
        is_placed = true;
    }
    ensure!(is_placed, "no page has the section {name}");
    Ok(())
}

pub struct Table(Vec<String>);

impl Table {
    /// `header` and rows are cells joined by ` | `.
    pub fn new(header: &str) -> Self {
        Self(vec![header.to_owned(), vec!["---"; header.split(" | ").count()].join(" | ")])
    }

    pub fn row(&mut self, row: String) {
        eprintln!("  {row}");
        self.0.push(row);
    }
}

impl fmt::Display for Table {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|row| writeln!(formatter, "| {row} |"))
    }
}

/// Three significant digits, or more for a large number.
pub fn figure(value: f64) -> String {
    format!(
        "{value:.*}",
        if value >= 99.95 {
            0
        } else if value >= 9.995 {
            1
        } else {
            2
        }
    )
}

pub fn microseconds(seconds: f64) -> String {
    figure(seconds * 1e6)
}
