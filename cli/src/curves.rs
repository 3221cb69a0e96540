//! `pointgate curves`.

use anyhow::Result;
use clap::Args;
use pointgate_core::Curve;
use pointgate_service::catalog::{Catalog, CurveInfo};
use std::fmt::Write;

#[derive(Args)]
pub(super) struct Curves {
    /// Show only this curve
    curve: Option<Curve>,

    /// Print what GET /v1/curves answers
    #[arg(long)]
    json: bool,
}

impl Curves {
    pub(super) fn listing(self) -> Result<String> {
        let catalog = self.curve.map_or_else(Catalog::new, |curve| Catalog { curves: vec![CurveInfo::new(curve)] });
        if self.json {
            return Ok(serde_json::to_string_pretty(&catalog)? + "\n");
        }
        let mut text = String::new();
        for curve in catalog.curves {
            writeln!(text, "{}", curve.name)?;
            for group in curve.groups {
                let encodings = group.encodings.iter().map(|encoding| {
                    let default = if encoding.name == group.default_encoding { ", default" } else { "" };
                    format!("{} ({} bytes{default})", encoding.name, encoding.width)
                });
                writeln!(text, "  {}  encodings: {}", group.name, encodings.collect::<Vec<_>>().join(", "))?;
                writeln!(text, "      methods: {}", group.methods.join(", "))?;
            }
            if !curve.pairing_algorithms.is_empty() {
                writeln!(text, "  pairing algorithms: {}", curve.pairing_algorithms.join(", "))?;
            }
        }
        Ok(text)
    }
}
