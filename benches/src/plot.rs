//! Line plots on logarithmic axes.

use anyhow::Result;
use plotters::prelude::*;

pub struct Plot<'a> {
    pub file: &'a str,
    pub title: &'a str,
    pub axes: [&'a str; 2],
    pub series: Vec<(String, Vec<(f64, f64)>)>,
}

impl Plot<'_> {
    pub fn write(&self) -> Result<()> {
        const COLOURS: [(u8, u8, u8); 6] =
            [(0, 114, 178), (213, 94, 0), (0, 158, 115), (204, 121, 167), (230, 159, 0), (90, 90, 90)];
        let path = crate::document::docs(self.file);
        let area = SVGBackend::new(&path, (820, 480)).into_drawing_area();
        area.fill(&WHITE)?;
        let extent = |axis: fn(&(f64, f64)) -> f64| {
            let values = self.series.iter().flat_map(|(_, points)| points).map(axis);
            (values.clone().fold(f64::MAX, f64::min), values.fold(0.0, f64::max))
        };
        let (left, right) = extent(|point| point.0);
        let (bottom, top) = extent(|point| point.1);
        let axis = |low: f64, high: f64, steps: &[f64]| {
            let ticks = (-1..7).flat_map(|power| steps.iter().map(move |step| step * 10f64.powi(power)));
            (low..high).log_scale().with_key_points(ticks.filter(|tick| (low..=high).contains(tick)).collect())
        };
        let mut chart = ChartBuilder::on(&area)
            .caption(self.title, ("sans-serif", 20))
            .margin(24)
            .x_label_area_size(44)
            .y_label_area_size(56)
            .build_cartesian_2d(axis(left, right, &[1.0]), axis(bottom / 2.5, top * 1.5, &[1.0, 2.0, 5.0]))?;
        let label = |value: &f64| format!("{value}");
        let mut mesh = chart.configure_mesh();
        mesh.x_desc(self.axes[0]).y_desc(self.axes[1]).label_style(("sans-serif", 14));
        mesh.x_label_formatter(&label).y_label_formatter(&label).draw()?;
        for ((name, points), (red, green, blue)) in self.series.iter().zip(COLOURS) {
            let style = RGBColor(red, green, blue).stroke_width(2);
            let line = chart.draw_series(LineSeries::new(points.iter().copied(), style))?;
            line.label(name).legend(move |(x, y)| PathElement::new([(x, y), (x + 20, y)], style));
        }
        let falls =
            self.series.first().is_some_and(|(_, points)| points.first().map(|p| p.1) > points.last().map(|p| p.1));
        let corner = if falls { SeriesLabelPosition::LowerLeft } else { SeriesLabelPosition::LowerRight };
        chart
            .configure_series_labels()
            .position(corner)
            .label_font(("sans-serif", 14))
            .background_style(WHITE)
            .border_style(BLACK)
            .draw()?;
        Ok(area.present()?)
    }
}
