//! Gene sets: a term, its name, then its genes.

use std::io::{self, Write};

use foldhash::HashMap;
use itertools::Itertools;
use termwise_source::Name;

use super::lines::{add_line, write_each};
use super::record::GeneRows;
use super::{Format, Holds, Row, Writer, cell};

pub const FORMAT: Format = Format {
    name: "gmt",
    title: "Gene sets for GSEA and g:Profiler",
    extension: "gmt",
    holds: Holds::GeneSets,
    companion: None,
    start: |_, _| Ok(Box::new(Gmt::default())),
};

/// A line needs the genes of every batch, so the sets wait here by term id.
#[derive(Default)]
struct Gmt {
    genes: Vec<Name>,
    sets: HashMap<String, GeneSet>,
}

struct GeneSet {
    name: String,
    /// Their places in the list of all genes.
    members: Vec<u32>,
}

impl Writer for Gmt {
    fn write(&mut self, rows: &mut [Row], _out: &mut dyn Write) -> io::Result<()> {
        // In this order each set is sorted already, unless there are several batches.
        for rows in GeneRows::all_in(rows) {
            let place = self.genes.len() as u32;
            self.genes.push(Name::clone(&rows.gene().id));
            for Row { term, .. } in rows.iter() {
                if let Some(set) = self.sets.get_mut(&term.id) {
                    set.members.push(place);
                } else {
                    let set = GeneSet { name: term.name_or_id().to_owned(), members: vec![place] };
                    self.sets.insert(term.id.clone(), set);
                }
            }
        }
        Ok(())
    }

    fn finish(self: Box<Self>, out: &mut dyn Write) -> io::Result<()> {
        let sets = self.sets.iter().sorted_unstable_by_key(|(term, _)| *term).collect_vec();
        let rows = sets.iter().map(|(_, set)| set.members.len()).sum();
        write_each(&sets, rows, out, |(term, set), text| {
            let genes = set.members.iter().map(|&place| &*self.genes[place as usize]);
            let cells =
                [term.as_str(), &set.name].into_iter().chain(genes.sorted_unstable().dedup());
            add_line(text, cells.map(cell::plain));
            Ok(())
        })
    }
}
