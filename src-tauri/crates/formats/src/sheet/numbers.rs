//! Numbers as people and spreadsheets write them.

use super::Row;
use crate::DecimalMark;
use crate::error::quote;
use crate::ids::{is_digits, is_missing};

/// Reads the numbers of one file.
#[derive(Debug, Clone, Copy)]
pub struct Numbers {
    /// Unknown while the file has shown nothing that settles it.
    mark: Option<DecimalMark>,
    /// Whether the user gave the mark.
    declared: bool,
}

impl Numbers {
    pub const POINT: Self = Self { mark: Some(DecimalMark::Point), declared: false };

    pub fn new<'a>(
        declared: Option<DecimalMark>,
        separator: u8,
        mut cells: impl Iterator<Item = &'a str> + Clone,
    ) -> Self {
        let has_commas = cells.clone().any(|cell| cell.contains(','));
        let by_separator = match separator {
            b';' if has_commas => Some(DecimalMark::Comma),
            _ => None,
        };
        let mark = declared.or_else(|| cells.find_map(evident_mark)).or(by_separator);
        Self { mark, declared: declared.is_some() }
    }

    /// A missing value is NaN. The error says what is wrong with the cell.
    #[inline]
    pub fn parse(self, cell: &str) -> Result<f32, String> {
        let plain = (self.mark != Some(DecimalMark::Comma)).then(|| plain_number(cell));
        plain.flatten().map_or_else(|| self.parse_unusual(cell), Ok)
    }

    /// As [`Self::parse`], for a cell that has yet to be trimmed.
    #[inline]
    pub fn parse_cell(self, row: Row, index: usize) -> Result<f32, String> {
        self.parse_short(row.bytes(index)).map_or_else(|| self.parse(row.cell(index)), Ok)
    }

    /// The number, if it is of the commonest form. It is then finite.
    #[inline]
    pub fn parse_short(self, cell: &[u8]) -> Option<f32> {
        short_decimal(cell).filter(|_| self.mark != Some(DecimalMark::Comma))
    }

    fn parse_unusual(self, cell: &str) -> Result<f32, String> {
        if is_missing(cell) {
            return Ok(f32::NAN);
        }
        let mark = match (evident_mark(cell), self.mark) {
            (Some(mark), _) => mark,
            (None, _) if !is_grouped(cell, ',') && !is_grouped(cell, '.') => DecimalMark::Point,
            (None, Some(DecimalMark::Comma)) if self.declared || cell.contains(',') => {
                DecimalMark::Comma
            }
            (None, Some(DecimalMark::Point)) => DecimalMark::Point,
            (None, _) => {
                return Err(format!(
                    "{} is ambiguous, as its mark may set off decimals or thousands; \
                     name the decimal mark with --decimal comma or --decimal point",
                    quote(cell)
                ));
            }
        };
        with_mark(cell, mark).ok_or_else(|| format!("{} is not a number", quote(cell)))
    }
}

/// A number as programs write it.
#[inline]
pub fn plain_number(cell: &str) -> Option<f32> {
    short_decimal(cell.as_bytes()).or_else(|| fast_float2::parse(cell).ok())
}

/// Nearly every cell of a large table is a few digits around a point. The digits and the power of
/// ten are then both exact as floats, so one division rounds correctly, in under half the time that
/// a parser of all numbers takes.
#[inline]
fn short_decimal(cell: &[u8]) -> Option<f32> {
    const POWERS_OF_TEN: [f32; 9] = [1.0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8];
    // The sign is as good as random, so it must not cause a branch.
    let is_negative = cell.first() == Some(&b'-');
    let text = &cell[usize::from(is_negative)..];
    if text.len() > POWERS_OF_TEN.len() || !text.last()?.is_ascii_digit() {
        return None;
    }
    let (mut digits, mut decimals) = (0, 0);
    for (place, &byte) in text.iter().enumerate() {
        match byte {
            b'0'..=b'9' => digits = 10 * digits + u32::from(byte - b'0'),
            b'.' if decimals == 0 => decimals = text.len() - 1 - place,
            _ => return None,
        }
    }
    let size = digits as f32 / POWERS_OF_TEN[decimals];
    let signed = f32::from_bits(size.to_bits() | u32::from(is_negative) << 31);
    (digits <= 1 << f32::MANTISSA_DIGITS).then_some(signed)
}

/// Whether a cell is a number with either decimal mark.
pub fn is_number(cell: &str) -> bool {
    let parses = |mark| with_mark(cell, mark).is_some();
    plain_number(cell).is_some()
        || cell.starts_with(|c: char| c.is_ascii_digit() || "+-−,(".contains(c))
            && (parses(DecimalMark::Point) || parses(DecimalMark::Comma))
}

/// The decimal mark of a number that can be read in one way only.
fn evident_mark(cell: &str) -> Option<DecimalMark> {
    match (with_mark(cell, DecimalMark::Point), with_mark(cell, DecimalMark::Comma)) {
        (Some(_), None) => Some(DecimalMark::Point),
        (None, Some(_)) => Some(DecimalMark::Comma),
        _ => None,
    }
}

fn with_mark(cell: &str, mark: DecimalMark) -> Option<f32> {
    let (decimal, grouping) = match mark {
        DecimalMark::Point => ('.', ','),
        DecimalMark::Comma => (',', '.'),
    };
    // Spreadsheets can show a share as `5%`, and a negative number as `(5)` or `5-`.
    let bracketed = cell.strip_prefix('(').and_then(|cell| cell.strip_suffix(')'));
    let (cell, scale) = match (cell.strip_suffix('%'), bracketed.or(cell.strip_suffix('-'))) {
        (Some(share), _) => (share.trim_end(), 0.01),
        (_, Some(negative)) => (negative, -1.0),
        _ => (cell, 1.0),
    };
    let (whole, fraction) = cell.split_once(decimal).unwrap_or((cell, ""));
    let grouping_marks = [grouping, ' ', '\u{A0}', '\u{202F}', '\'', '’'];
    if fraction.contains(grouping_marks)
        || whole.contains(grouping_marks)
            && !grouping_marks.iter().any(|&mark| is_grouped(whole, mark))
    {
        return None;
    }
    let plain: String = (cell.chars().filter(|c| !grouping_marks.contains(c)))
        .map(|c| {
            if c == decimal {
                '.'
            } else if c == '−' {
                '-'
            } else {
                c
            }
        })
        .collect();
    fast_float2::parse::<f32, _>(plain).ok().map(|number| number * scale)
}

/// Whether a whole number has its thousands set off by this mark.
fn is_grouped(text: &str, mark: char) -> bool {
    let Some((first, rest)) = text.trim_start_matches(['-', '−', '+']).split_once(mark) else {
        return false;
    };
    is_digits(first)
        && first.len() <= 3
        && !first.starts_with('0')
        && rest.split(mark).all(|group| group.len() == 3 && is_digits(group))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(separator: u8, cells: &[&str]) -> Result<Vec<f32>, String> {
        let numbers = Numbers::new(None, separator, cells.iter().copied());
        cells.iter().map(|cell| numbers.parse(cell)).collect()
    }

    proptest::proptest! {
        #![proptest_config(proptest::test_runner::Config {
            cases: 20_000,
            rng_seed: proptest::test_runner::RngSeed::Fixed(1),
            ..Default::default()
        })]

        #[test]
        fn short_decimals_are_read_as_the_standard_library_reads_them(
            cell in "-{0,2}[0-9]{0,9}\\.{0,2}[0-9]{0,6}[.-]?"
        ) {
            if let Some(number) = short_decimal(cell.as_bytes()) {
                assert_eq!(Ok(number.to_bits()), cell.parse().map(f32::to_bits));
            }
        }
    }

    #[test]
    fn one_clear_number_settles_the_others() {
        assert_eq!(read(b'\t', &["1,250", "−0,5", "1.000,5"]), Ok(vec![1.25, -0.5, 1000.5]));
        assert_eq!(read(b'\t', &["1,250", "0.5", "1 000"]), Ok(vec![1250.0, 0.5, 1000.0]));
        assert_eq!(read(b';', &["1,250", "7"]), Ok(vec![1.25, 7.0]));
        assert_eq!(read(b';', &["1.250", "7"]), Ok(vec![1.25, 7.0]));
    }

    #[test]
    fn cell_formats_are_undone() {
        assert_eq!(
            read(b'\t', &["(0.5)", "2-", "50 %", "1E+3"]),
            Ok(vec![-0.5, -2.0, 0.5, 1000.0])
        );
    }

    #[test]
    fn an_ambiguous_number_is_not_guessed() {
        assert!(read(b'\t', &["1,250", "7"]).unwrap_err().contains("ambiguous"));
        assert!(read(b';', &["0,5", "1.250"]).unwrap_err().contains("ambiguous"));
        assert!(read(b'\t', &["1,2,3"]).unwrap_err().contains("not a number"));
    }
}
