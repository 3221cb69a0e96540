//! A report as an SVG picture: outcomes over time, and latency by percentile. It holds no text from the server.

use super::report::{Counts, Report};
use std::fmt::{self, Display, Formatter};

const PANEL_WIDTH: f64 = 400.0;
const PANEL_HEIGHT: f64 = 240.0;
const TOP: f64 = 70.0;
const BOTTOM: f64 = TOP + PANEL_HEIGHT;
const BLUE: &str = "#0072b2";
const OUTCOMES: [(&str, &str); 4] = [("correct", BLUE), ("shed", "#e69f00"), ("failed", "#d55e00"), ("wrong", "#000")];

pub struct Plot<'a>(pub &'a Report);

impl Display for Plot<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Self(report) = self;
        writeln!(
            f,
            r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 980 370" font-family="sans-serif" font-size="12">"#
        )?;
        writeln!(f, r#"<rect width="980" height="370" fill="white"/>"#)?;
        let seconds = report.seconds;
        let rate = report.items_per_second;
        text(f, 490.0, 22.0, "middle", format_args!("{} in {seconds:.1} s; {rate:.0} items/s", report.requests))?;
        outcomes(f, report)?;
        latency(f, report)?;
        writeln!(f, "</svg>")
    }
}

fn outcomes(f: &mut Formatter<'_>, report: &Report) -> fmt::Result {
    let stack = |second: &Counts| [second.correct, second.shed, second.failed, second.wrong].map(|count| count as f64);
    let tallest = report.timeline.iter().map(|second| stack(second).iter().sum()).fold(1.0, f64::max);
    let panel = Panel::new(70.0, report.timeline.len().max(1) as f64, tallest);
    let step = round_step(panel.x_most).max(1.0);
    let ticks = (0..=(panel.x_most / step) as u32).map(|tick| f64::from(tick) * step).map(|x| (x, x));
    panel.draw_axes(f, "Requests a second", "seconds", ticks)?;
    for (second, counts) in (0u32..).zip(&report.timeline) {
        let mut below = 0.0;
        for (count, (_, colour)) in stack(counts).into_iter().zip(OUTCOMES).filter(|&(count, _)| count > 0.0) {
            // One bad request among thousands still gets a visible mark.
            let height = (BOTTOM - panel.y(count)).max(2.0);
            below += height;
            rectangle(f, panel.x(second.into()), BOTTOM - below, 0.9 * PANEL_WIDTH / panel.x_most, height, colour)?;
        }
    }
    for (place, (name, colour)) in (0u32..).zip(OUTCOMES) {
        let x = panel.left + 150.0 + 65.0 * f64::from(place);
        rectangle(f, x, TOP - 25.0, 10.0, 10.0, colour)?;
        text(f, x + 14.0, TOP - 16.0, "start", name)?;
    }
    Ok(())
}

/// The x axis counts nines, which spreads out the tail.
fn latency(f: &mut Formatter<'_>, report: &Report) -> fmt::Result {
    let panel = Panel::new(550.0, 5.0, report.latency_at(100.0).unwrap_or(1.0));
    let ticks = (0u32..).map(f64::from).zip(["min", "90", "99", "99.9", "99.99", "max"]);
    panel.draw_axes(f, "Latency of correct answers, ms", "percentile", ticks)?;
    write!(f, r#"<polyline fill="none" stroke="{BLUE}" stroke-width="2" points=""#)?;
    for percentile in &report.latency {
        let nines = -(1.0 - percentile.percent / 100.0).log10();
        write!(f, "{:.1},{:.1} ", panel.x(nines.min(panel.x_most)), panel.y(percentile.milliseconds))?;
    }
    writeln!(f, r#""/>"#)
}

/// Linear axes from zero.
struct Panel {
    left: f64,
    x_most: f64,
    y_step: f64,
    y_steps: u32,
}

impl Panel {
    fn new(left: f64, x_most: f64, y_most: f64) -> Self {
        let y_step = round_step(y_most);
        Self { left, x_most, y_step, y_steps: (y_most / y_step).ceil() as u32 }
    }

    fn x(&self, value: f64) -> f64 {
        self.left + PANEL_WIDTH * value / self.x_most
    }

    fn y(&self, value: f64) -> f64 {
        BOTTOM - PANEL_HEIGHT * value / (self.y_step * f64::from(self.y_steps))
    }

    fn draw_axes(
        &self,
        f: &mut Formatter<'_>,
        title: &str,
        x_title: &str,
        x_ticks: impl Iterator<Item = (f64, impl Display)>,
    ) -> fmt::Result {
        text(f, self.left, TOP - 16.0, "start", title)?;
        text(f, self.left + PANEL_WIDTH / 2.0, BOTTOM + 40.0, "middle", x_title)?;
        let decimals = (-self.y_step.log10()).ceil().max(0.0) as usize;
        for value in (0..=self.y_steps).map(|step| f64::from(step) * self.y_step) {
            rectangle(f, self.left, self.y(value), PANEL_WIDTH, 1.0, "#ddd")?;
            text(f, self.left - 8.0, self.y(value) + 4.0, "end", format_args!("{value:.decimals$}"))?;
        }
        for (value, label) in x_ticks {
            rectangle(f, self.x(value), BOTTOM, 1.0, 5.0, "#888")?;
            text(f, self.x(value), BOTTOM + 20.0, "middle", label)?;
        }
        Ok(())
    }
}

/// The least 1, 2 or 5 times a power of ten that covers `range` in six steps.
fn round_step(range: f64) -> f64 {
    let power = 10f64.powf((range / 6.0).log10().floor());
    [1.0, 2.0, 5.0].into_iter().map(|digit| digit * power).find(|step| step * 6.0 >= range).unwrap_or(10.0 * power)
}

fn text(f: &mut Formatter<'_>, x: f64, y: f64, anchor: &str, words: impl Display) -> fmt::Result {
    writeln!(f, r#"<text x="{x:.1}" y="{y:.1}" text-anchor="{anchor}">{words}</text>"#)
}

fn rectangle(f: &mut Formatter<'_>, x: f64, y: f64, width: f64, height: f64, colour: &str) -> fmt::Result {
    writeln!(f, r#"<rect x="{x:.1}" y="{y:.1}" width="{width:.2}" height="{height:.1}" fill="{colour}"/>"#)
}
