//! Cuts lines into cells.

use std::ops::Range;

use csv_core::ReadRecordResult;

use super::Column;
use crate::error::{Failure, Result};
use crate::input::Lines;
use crate::limits;

/// The bytes that are searched for separators at once.
const WINDOW: usize = u64::BITS as usize;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Dialect {
    /// A space stands for any run of white space.
    pub separator: u8,
    /// Whether quotes can hide separators and line ends. If not, `"` is an ordinary character.
    pub quoting: bool,
}

impl Dialect {
    pub const TABS: Self = Self { separator: b'\t', quoting: false };
    pub const SPACES: Self = Self { separator: b' ', quoting: false };

    pub const fn quoted(separator: u8) -> Self {
        Self { separator, quoting: true }
    }
}

/// The cells of one line, or of several where a quoted cell spans them.
#[derive(Clone, Copy)]
pub struct Row<'a> {
    pub line: u32,
    text: &'a str,
    bounds: &'a [Range<usize>],
}

impl<'a> Row<'a> {
    pub fn len(self) -> usize {
        self.bounds.len()
    }

    /// The cell without spaces or quotes around it. Past the row's end it is empty.
    #[inline]
    pub fn cell(self, index: usize) -> &'a str {
        let cell = self.bounds.get(index).and_then(|bounds| self.text.get(bounds.clone()));
        let cell = cell.unwrap_or("");
        let is_plain = |byte: &u8| (b'#'..=b'~').contains(byte);
        if cell.as_bytes().first().is_none_or(is_plain)
            && cell.as_bytes().last().is_none_or(is_plain)
        {
            return cell;
        }
        let cell = cell.trim_matches(|c: char| {
            c.is_whitespace() || matches!(c, '\0' | '\u{FEFF}' | '\u{200B}')
        });
        cell.strip_prefix('"').and_then(|cell| cell.strip_suffix('"')).map_or(cell, str::trim)
    }

    /// The cell with any spaces or quotes around it.
    #[inline]
    pub fn bytes(self, index: usize) -> &'a [u8] {
        self.bounds
            .get(index)
            .and_then(|bounds| self.text.as_bytes().get(bounds.clone()))
            .unwrap_or(&[])
    }

    /// The cell in a column that a table may lack.
    pub fn cell_in(self, column: Option<&Column>) -> &'a str {
        column.map_or("", |column| self.cell(column.index))
    }

    pub fn cells(self) -> impl DoubleEndedIterator<Item = &'a str> + ExactSizeIterator {
        (0..self.len()).map(move |index| self.cell(index))
    }

    /// The number of cells up to the last that is not empty.
    pub fn extent(self) -> usize {
        self.cells().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1)
    }

    /// The text from a cell to the end of the line.
    pub fn rest(self, index: usize) -> &'a str {
        self.bounds.get(index).and_then(|bounds| self.text.get(bounds.start..)).unwrap_or("").trim()
    }

    /// A code fence counts, as around a table that was copied from a web page.
    pub fn is_comment(self) -> bool {
        let first = self.cell(0);
        first.starts_with(['#', '!']) || first.starts_with("```")
    }
}

/// A row that outlives its line.
#[derive(Clone)]
pub struct KeptRow {
    line: u32,
    text: String,
    bounds: Vec<Range<usize>>,
}

impl KeptRow {
    pub fn new(row: Row) -> Self {
        Self { line: row.line, text: row.text.to_owned(), bounds: row.bounds.to_vec() }
    }

    pub fn row(&self) -> Row<'_> {
        Row { line: self.line, text: &self.text, bounds: &self.bounds }
    }
}

/// A cursor on the rows of some lines.
pub struct Rows {
    dialect: Dialect,
    line: u32,
    bounds: Vec<Range<usize>>,
    /// The row's text, if it had quotes to undo.
    unquoted: Option<String>,
    parser: Option<csv_core::Reader>,
}

impl Rows {
    pub fn new(dialect: Dialect) -> Self {
        Self { dialect, line: 0, bounds: Vec::new(), unquoted: None, parser: None }
    }

    /// Moves to the next row that is not blank, if there is one.
    #[inline]
    pub fn advance(&mut self, lines: &mut Lines) -> Result<bool> {
        while lines.advance()? {
            self.line = lines.number();
            self.bounds.clear();
            self.unquoted = None;
            let text = lines.text();
            if self.dialect.quoting && text.contains('"') && !text.starts_with(['#', '!']) {
                self.split_quoted(lines)?;
            } else {
                self.split(lines.text_onwards(), text.len());
            }
            if self.bounds.len() > limits::COLUMNS {
                return Err(Failure::at(self.line, limits::too_many_columns()));
            }
            if self.row(lines).cells().any(|cell| !cell.is_empty()) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    #[inline]
    pub fn row<'a>(&'a self, lines: &'a Lines) -> Row<'a> {
        let text = self.unquoted.as_deref().unwrap_or_else(|| lines.text());
        Row { line: self.line, text, bounds: &self.bounds }
    }

    /// The line is the first `length` bytes. Reading on past its end is quicker than padding it.
    fn split(&mut self, bytes: &[u8], length: usize) {
        let (separator, bounds, mut start) = (self.dialect.separator, &mut self.bounds, 0);
        let mut cut = |end: usize| std::mem::replace(&mut start, end + 1)..end;
        for first in (0..length).step_by(WINDOW) {
            let window = &bytes[first..];
            let mut ends = places_of(separator, window);
            if separator == b' ' {
                ends |= places_of(b'\t', window);
            }
            ends &= u64::MAX >> (first + WINDOW).saturating_sub(length);
            let cells = (0..ends.count_ones()).map(|_| {
                let end = first + ends.trailing_zeros() as usize;
                ends &= ends - 1;
                cut(end)
            });
            match separator {
                b' ' => bounds.extend(cells.filter(|cell| !cell.is_empty())),
                _ => bounds.extend(cells),
            }
            if bounds.len() > limits::COLUMNS {
                return;
            }
        }
        bounds.extend(Some(cut(length)).filter(|last| separator != b' ' || !last.is_empty()));
    }

    fn split_quoted(&mut self, lines: &mut Lines) -> Result<()> {
        let separator = self.dialect.separator;
        let parser = (self.parser)
            .get_or_insert_with(|| csv_core::ReaderBuilder::new().delimiter(separator).build());
        let (mut text, mut ends) = (Vec::new(), Vec::new());
        loop {
            let line = format!("{}\n", lines.text());
            let (length, count) = (text.len(), ends.len());
            text.resize(length + line.len(), 0);
            ends.resize((count + line.len()).min(limits::COLUMNS + 1), 0);
            let (outcome, _, written, ended) =
                parser.read_record(line.as_bytes(), &mut text[length..], &mut ends[count..]);
            text.truncate(length + written);
            ends.truncate(count + ended);
            if outcome != ReadRecordResult::InputEmpty {
                break;
            }
            let too_long = lines.number() - self.line >= limits::LINES_IN_A_CELL
                || text.len() > limits::LINE_LENGTH;
            if too_long || !lines.advance()? {
                return Err(Failure::at(self.line, "a quote opens here and is never closed"));
            }
        }
        let mut start = 0;
        self.bounds.extend(ends.into_iter().map(|end| std::mem::replace(&mut start, end)..end));
        self.unquoted = Some(String::from_utf8_lossy(&text).into_owned());
        Ok(())
    }
}

/// One bit for each of the first bytes that is the separator. Cells are too short for a search that
/// starts anew at each.
#[inline]
fn places_of(separator: u8, window: &[u8]) -> u64 {
    // Multiplying by this gathers the lowest bits of eight bytes in the highest byte.
    const GATHER: u64 = 0x0102_0408_1020_4080;
    let whole: [u8; WINDOW] = window.first_chunk().copied().unwrap_or_else(|| {
        let mut padded = [0; WINDOW];
        padded[..window.len()].copy_from_slice(window);
        padded
    });
    let hits = whole.map(|byte| u8::from(byte == separator));
    let gather = |word: usize| u64::from_le_bytes(hits.as_chunks().0[word]).wrapping_mul(GATHER);
    u64::from_le_bytes(std::array::from_fn(|word| (gather(word) >> 56) as u8))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cells_are_found_wherever_they_end_in_a_window() {
        for length in 0..2 * WINDOW + 2 {
            let text = format!("{}\t\tb  c\t{}\t", "a".repeat(length), "é".repeat(length));
            let cells = |dialect| {
                let mut rows = Rows::new(dialect);
                rows.split(format!("{text}\n\t next").as_bytes(), text.len());
                rows.bounds.into_iter().map(|bounds| &text[bounds]).collect::<Vec<_>>()
            };
            assert_eq!(cells(Dialect::TABS), text.split('\t').collect::<Vec<_>>());
            assert_eq!(cells(Dialect::SPACES), text.split_whitespace().collect::<Vec<_>>());
        }
    }
}
