//! The TERM2GENE and TERM2NAME tables of clusterProfiler, which goes by column order: term first.

use std::io::{self, Write};

use foldhash::HashMap;
use itertools::Itertools;

use super::lines::{add_line, write_genes};
use super::{Format, Holds, Row, Writer, cell};

pub const FORMAT: Format = Format {
    name: "term2gene",
    title: "TERM2GENE for clusterProfiler",
    extension: "tsv",
    holds: Holds::GeneSets,
    companion: Some(&NAMES),
    start: |_, out| {
        writeln!(out, "term\tgene")?;
        Ok(Box::new(TermToGene))
    },
};

const NAMES: Format = Format {
    name: "term2name",
    title: "TERM2NAME for clusterProfiler",
    extension: "term2name.tsv",
    holds: Holds::GeneSets,
    companion: None,
    start: |_, out| {
        writeln!(out, "term\tname")?;
        Ok(Box::new(TermToName::default()))
    },
};

struct TermToGene;

impl Writer for TermToGene {
    fn write(&mut self, rows: &mut [Row], out: &mut dyn Write) -> io::Result<()> {
        write_genes(rows, out, |rows, text| {
            let gene = cell::inert(&rows.gene().id);
            rows.ranked().for_each(|row| add_line(text, [&cell::inert(&row.term.id), &gene]));
            Ok(())
        })
    }
}

#[derive(Default)]
struct TermToName(HashMap<String, String>);

impl Writer for TermToName {
    fn write(&mut self, rows: &mut [Row], _out: &mut dyn Write) -> io::Result<()> {
        for Row { term, .. } in rows {
            if !self.0.contains_key(&term.id) {
                self.0.insert(term.id.clone(), term.name_or_id().to_owned());
            }
        }
        Ok(())
    }

    fn finish(self: Box<Self>, out: &mut dyn Write) -> io::Result<()> {
        let mut names = self.0.iter().sorted_unstable();
        names.try_for_each(|(id, name)| writeln!(out, "{}\t{}", cell::inert(id), cell::inert(name)))
    }
}
