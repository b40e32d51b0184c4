//! Rows turned into text on all cores.

use std::io::{self, Write};

use rayon::prelude::*;

use super::Row;
use super::record::GeneRows;

const ROWS_PER_TASK: usize = 2048;
/// Bounds the memory of text that waits to be written.
const TASKS_AT_ONCE: usize = 16;

/// Writes the text of each item, in their order. The items hold so many `rows` between them.
pub fn write_each<Item: Sync>(
    items: &[Item],
    rows: usize,
    out: &mut dyn Write,
    add_text: impl Fn(&Item, &mut Vec<u8>) -> io::Result<()> + Sync,
) -> io::Result<()> {
    let text_of = |items: &[Item]| {
        let mut text = Vec::new();
        items.iter().try_for_each(|item| add_text(item, &mut text)).map(|()| text)
    };
    let per_task = (ROWS_PER_TASK * items.len() / rows.max(1)).max(1);
    for items in items.chunks(TASKS_AT_ONCE * per_task) {
        let texts: Vec<_> = items.par_chunks(per_task).map(text_of).collect();
        texts.into_iter().try_for_each(|text| out.write_all(&text?))?;
    }
    Ok(())
}

/// Gene after gene by id.
pub fn write_genes(
    rows: &[Row],
    out: &mut dyn Write,
    add_text: impl Fn(&GeneRows, &mut Vec<u8>) -> io::Result<()> + Sync,
) -> io::Result<()> {
    write_each(&GeneRows::all_in(rows), rows.len(), out, add_text)
}

/// Adds a line of cells that are set off by tabs.
pub fn add_line(text: &mut Vec<u8>, cells: impl IntoIterator<Item = impl AsRef<str>>) {
    for (column, cell) in cells.into_iter().enumerate() {
        text.extend((column > 0).then_some(b'\t'));
        text.extend_from_slice(cell.as_ref().as_bytes());
    }
    text.push(b'\n');
}
