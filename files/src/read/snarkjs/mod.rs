//! snarkjs's binary files. Their sections come in any order, so a look ahead makes a plan, and the pass follows it.
//!
//! The pass compares every byte that the plan rests on, the table of sections and the headers, with what it reads.

mod contributions;
mod ptau;
mod table;
mod zkey;

use super::{binary::read_run, changed_while_read, confirm};
use crate::{
    Concern, Error, Format,
    error::malformed,
    field::{Locator, Part, PointField, PointKind},
    input::Seekable,
    role::SetupKind,
    scan::Scan,
};
use contributions::CeremonyPhase;
use pointgate_core::{Curve, Encoding, Group};
use std::{
    collections::BTreeMap,
    io::{self, Read},
};
use table::{Section, Sections};

pub(super) struct Plan {
    table: Sections,
    curve: Curve,
    layout: String,
    /// By section id. The other sections are only hashed.
    contents: BTreeMap<u32, SectionUse>,
    not_checked: Vec<&'static str>,
}

enum SectionUse {
    /// Bytes that the plan was made from, and the points among them, by offset.
    Header(Vec<u8>, Vec<(usize, Part)>),
    /// Nothing but points.
    Run(Part),
    Contributions(CeremonyPhase),
    /// Scalars and indices.
    NoPoints,
}

fn field(part: Part, section: u32, curve: Curve, locator: Locator) -> Result<PointField, Error> {
    Ok(PointField::of(part, format!("section {section} ({})", part.name), kind(curve, part.group)?, locator))
}

fn kind(curve: Curve, group: Group) -> Result<PointKind, Error> {
    PointKind::new(curve, group, Encoding::Snarkjs)
}

impl Plan {
    pub fn new(file: &mut dyn Seekable, length: u64, format: Format) -> Result<Self, Error> {
        let table = Sections::read(file, length, format)?;
        if format == Format::Ptau { ptau::plan(file, table) } else { zkey::plan(file, table) }
    }

    fn start(table: Sections, curve: Curve, layout: String) -> Self {
        Self { table, curve, layout, contents: BTreeMap::new(), not_checked: Vec::new() }
    }

    /// Requires a section to exist, and to hold exactly `count` points.
    fn expect_run(&mut self, id: u32, part: Part, count: u64) -> Result<(), Error> {
        let length = self.table.section(id)?.length;
        let width = kind(self.curve, part.group)?.width;
        if u128::from(length) != u128::from(count) * width as u128 {
            return Err(malformed!(
                "section {id} ({}) has {length} bytes, but the header calls for {count} points of {width}",
                part.name
            ));
        }
        self.contents.insert(id, SectionUse::Run(part.with_count(count)));
        Ok(())
    }

    /// Requires a section to exist.
    fn expect(&mut self, id: u32, content: SectionUse) -> Result<Section, Error> {
        self.contents.insert(id, content);
        self.table.section(id)
    }

    pub fn read(self, pass: &mut impl Read, scan: &mut Scan<'_>) -> Result<(), Error> {
        scan.layout(self.layout);
        self.not_checked.into_iter().for_each(|what| scan.not_checked(what));

        scan.begin_setup(SetupKind::Standard)?;
        confirm(pass, &self.table.preface())?;
        for section in &self.table.sections {
            confirm(pass, &section.entry())?;
            let mut body = pass.take(section.length);
            match self.contents.get(&section.id) {
                Some(SectionUse::Header(bytes, parts)) => {
                    confirm(&mut body, bytes)?;
                    for (offset, part) in parts {
                        let field = field(*part, section.id, self.curve, Locator::Byte)?;
                        let point = &bytes[*offset..][..field.kind.width];
                        let field = scan.field(field)?;
                        scan.bytes(field, [0, section.start + *offset as u64], point)?;
                    }
                }
                Some(SectionUse::Run(part)) => {
                    let field = field(*part, section.id, self.curve, Locator::IndexAndByte)?;
                    let width = field.kind.width;
                    let field = scan.field(field)?;
                    read_run(&mut body, field, width, [0, section.start], scan)?;
                }
                Some(SectionUse::Contributions(transcript)) => {
                    transcript.read(&mut body, *section, self.curve, scan)?
                }
                content => {
                    if content.is_none() {
                        scan.raise(
                            Concern::UnknownSection,
                            format!("section {} is unknown and was not checked", section.id),
                        );
                    }
                    io::copy(&mut body, &mut io::sink())?;
                }
            }
            if body.limit() > 0 {
                return Err(changed_while_read());
            }
        }
        scan.end_setup()
    }
}
