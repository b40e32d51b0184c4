//! A submission to CAFA.

use std::io::{self, Write};

use super::lines::{add_line, write_genes};
use super::{Format, Holds, Row, Stamp, Writer, cell};

pub const FORMAT: Format = Format {
    name: "cafa",
    title: "CAFA submission",
    extension: "txt",
    holds: Holds::Predictions,
    companion: None,
    start,
};

struct Cafa {
    /// The text of each hundredth. Printing each score would take longer than all else.
    scores: Vec<String>,
}

fn start(stamp: &Stamp, out: &mut dyn Write) -> io::Result<Box<dyn Writer>> {
    writeln!(out, "AUTHOR {}\nMODEL 1", cell::word(&stamp.author))?;
    let scores = (0..=100).map(|step| format!("{:.2}", f64::from(step) / 100.0)).collect();
    Ok(Box::new(Cafa { scores }))
}

impl Writer for Cafa {
    fn write(&mut self, rows: &mut [Row], out: &mut dyn Write) -> io::Result<()> {
        write_genes(rows, out, |rows, text| {
            let gene = cell::word(&rows.gene().id);
            for row in rows.ranked() {
                let hundredths = (100.0 * f64::from(row.score)).round_ties_even() as usize;
                if hundredths > 0 {
                    let score = &self.scores[hundredths.min(100)];
                    add_line(text, [&*gene, &cell::word(&row.term.id), score]);
                }
            }
            Ok(())
        })
    }

    fn finish(self: Box<Self>, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "END")
    }
}
