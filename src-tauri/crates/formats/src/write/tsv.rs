//! One row for each gene and term, best first, under a header on line 1.

use std::io::{self, Write};

use super::lines::write_each;
use super::record::ranked;
use super::table::{COLUMNS, Value, values};
use super::{Format, Holds, Row, Stamp, Writer, cell};

pub const FORMAT: Format = Format {
    name: "tsv",
    title: "Table with scores and precision",
    extension: "tsv",
    holds: Holds::Predictions,
    companion: None,
    start,
};

struct Tsv(Stamp);

fn start(stamp: &Stamp, out: &mut dyn Write) -> io::Result<Box<dyn Writer>> {
    writeln!(out, "{}", COLUMNS.join("\t"))?;
    Ok(Box::new(Tsv(stamp.clone())))
}

impl Writer for Tsv {
    fn write(&mut self, rows: &mut [Row], out: &mut dyn Write) -> io::Result<()> {
        let rows = ranked(rows);
        write_each(rows, rows.len(), out, |row, text| {
            for (column, value) in values(row, &self.0).iter().enumerate() {
                match value {
                    Value::Text(words) => text.extend_from_slice(cell::inert(words).as_bytes()),
                    Value::Score(score) => write!(text, "{score}")?,
                    Value::Rate(rate) => write!(text, "{rate:.3}")?,
                }
                text.push(if column + 1 < COLUMNS.len() { b'\t' } else { b'\n' });
            }
            Ok(())
        })
    }
}
