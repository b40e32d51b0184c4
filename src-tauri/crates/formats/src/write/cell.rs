//! Users' text as one cell of a line.

use std::borrow::Cow;

use crate::ids::has_byte;

/// Without the tabs and line breaks that would end a cell.
pub fn plain(text: &str) -> Cow<'_, str> {
    replaced(text, |letter| letter.is_control() || matches!(letter, '\u{2028}' | '\u{2029}'), " ")
}

/// For formats that are split at any white space.
pub fn word(text: &str) -> Cow<'_, str> {
    replaced(text, |letter| letter.is_control() || letter.is_whitespace(), "_")
}

/// Behind an apostrophe if a spreadsheet would run it as a formula, and otherwise as it is.
pub fn inert(text: &str) -> Cow<'_, str> {
    let cell = plain(text);
    // A spreadsheet takes quotes off a cell before it looks for a formula.
    let content = cell.trim_start_matches([' ', '"']);
    let is_formula =
        content.starts_with(['=', '+', '-', '@']) && content.len() > 1 && !is_number(content);
    if is_formula { format!("'{cell}").into() } else { cell }
}

fn is_number(text: &str) -> bool {
    text.parse::<f64>().is_ok_and(f64::is_finite)
}

fn replaced<'a>(text: &'a str, unwanted: impl Fn(char) -> bool, with: &str) -> Cow<'a, str> {
    let is_suspect = |byte: u8| !byte.is_ascii() | unwanted(byte.into());
    if has_byte(text, is_suspect) { text.replace(unwanted, with).into() } else { text.into() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_formulas_are_escaped() {
        for formula in ["=1+1", "+A1", "-2+3", "@SUM(A1)", " =1+1", "\"=1+1\"", "-inf"] {
            assert_eq!(inert(formula), format!("'{formula}"));
        }
        for text in ["SEPT2", "-", "-1.5", "a=b", "5'-nucleotidase", "tA(UGC)A", "007", ""] {
            assert_eq!(inert(text), text);
        }
        assert_eq!(inert("\t=1\n"), "' =1 ");
    }
}
