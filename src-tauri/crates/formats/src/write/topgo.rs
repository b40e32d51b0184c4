//! The gene2GO mapping that topGO's `readMappings` takes: a gene, a tab, and a list of its terms.

use std::io::{self, Write};

use super::lines::write_genes;
use super::{Format, Holds, Row, Writer, cell};

pub const FORMAT: Format = Format {
    name: "topgo",
    title: "gene2GO for topGO",
    extension: "map",
    holds: Holds::Predictions,
    companion: None,
    start: |_, _| Ok(Box::new(GeneLines { separator: ", " })),
};

/// One line for each gene.
pub struct GeneLines {
    /// What stands between two terms.
    pub separator: &'static str,
}

impl Writer for GeneLines {
    fn write(&mut self, rows: &mut [Row], out: &mut dyn Write) -> io::Result<()> {
        write_genes(rows, out, |rows, text| {
            let terms: Vec<_> = rows.ranked().map(|row| cell::plain(&row.term.id)).collect();
            writeln!(text, "{}\t{}", cell::plain(&rows.gene().id), terms.join(self.separator))
        })
    }
}
