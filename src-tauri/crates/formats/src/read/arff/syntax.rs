//! The header and the values of an ARFF file.

use foldhash::HashMap;

use crate::error::{Failure, Flaw, Result, quote, stop};
use crate::input::Input;
use crate::{ids, limits};

pub struct Header {
    pub relation: String,
    pub attributes: Vec<Attribute>,
}

pub struct Attribute {
    pub line: u32,
    pub name: String,
    pub values: Values,
}

pub enum Values {
    Numeric,
    Nominal(Levels),
    /// Clus's list of paths or edges.
    Hierarchical(String),
    /// A string or a date.
    Free,
}

pub struct Levels {
    pub names: Vec<String>,
    places: HashMap<String, usize>,
}

impl Levels {
    #[inline]
    pub fn place(&self, value: &str) -> Option<usize> {
        match &self.names[..] {
            [first, _] if first.bytes().eq(value.bytes()) => Some(0),
            _ => self.places.get(value).copied(),
        }
    }

    /// The place of the level that means "present", where the two say yes and no.
    pub fn positive(&self) -> Option<usize> {
        let is_yes = |level: &String| ids::is_one_of(level, &["1", "yes", "true", "y", "t"]);
        let is_no = |level: &String| ids::is_one_of(level, &["0", "no", "false", "n", "f"]);
        match &self.names[..] {
            [first, second] if is_yes(first) && is_no(second) => Some(0),
            [first, second] if is_no(first) && is_yes(second) => Some(1),
            [only] if is_yes(only) => Some(0),
            [only] if is_no(only) => Some(1),
            _ => None,
        }
    }
}

impl Header {
    /// Reads up to the `@data` line.
    pub fn read(input: &mut Input) -> Result<Self> {
        let mut header = Self { relation: String::new(), attributes: Vec::new() };
        while input.lines.advance()? {
            let (text, line) = (input.lines.text().trim(), input.lines.number());
            let (keyword, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
            let outcome = match keyword.to_lowercase().as_str() {
                _ if text.is_empty() || text.starts_with('%') => Ok(()),
                "@data" => return Ok(header),
                "@relation" => {
                    header.relation = unquote(rest).to_owned();
                    Ok(())
                }
                "@attribute" if header.attributes.len() == limits::COLUMNS => {
                    stop(limits::too_many_columns())
                }
                "@attribute" => {
                    attribute(rest.trim(), line).map(|attribute| header.attributes.push(attribute))
                }
                _ => stop(format!("{} is not @relation, @attribute or @data", quote(text))),
            };
            input.settle(line, outcome)?;
        }
        Err(Failure::at(input.lines.number(), "the file ends before its @data line"))
    }
}

fn attribute(text: &str, line: u32) -> Result<Attribute, Flaw> {
    let (name, rest) =
        text.split_at(end_of_value(text, |byte| byte.is_ascii_whitespace() || byte == b'{'));
    let rest = rest.trim();
    let (word, list) = rest.split_once(char::is_whitespace).unwrap_or((rest, ""));
    let values = match word.to_lowercase().as_str() {
        "numeric" | "real" | "integer" => Values::Numeric,
        "string" | "date" | "key" => Values::Free,
        "hierarchical" => Values::Hierarchical(list.to_owned()),
        _ => match rest.strip_prefix('{').and_then(|rest| rest.rsplit_once('}')) {
            Some((list, _)) => {
                let names: Vec<String> = split(list)
                    .take(limits::COLUMNS + 1)
                    .map(|level| unquote(level).to_owned())
                    .collect();
                if names.len() > limits::COLUMNS {
                    return stop(limits::too_many_columns());
                }
                let places = names.iter().cloned().zip(0..).collect();
                Values::Nominal(Levels { names, places })
            }
            None => {
                return stop(format!(
                    "the attribute {} has the unknown type {}",
                    quote(name),
                    quote(rest)
                ));
            }
        },
    };
    Ok(Attribute { line, name: unquote(name).to_owned(), values })
}

/// Where the first value ends. A quoted one may hold what would otherwise end it.
#[inline]
fn end_of_value(text: &str, ends: impl Fn(u8) -> bool) -> usize {
    let (mut open, mut escaped) = (None, false);
    let is_end = |(at, byte): (usize, u8)| {
        match open {
            None if ends(byte) => return true,
            None if matches!(byte, b'\'' | b'"')
                && text.as_bytes()[..at].last().is_none_or(u8::is_ascii_whitespace) =>
            {
                open = Some(byte)
            }
            Some(mark) if byte == mark && !escaped => open = None,
            _ => {}
        }
        escaped = byte == b'\\' && !escaped;
        false
    };
    text.bytes().enumerate().position(is_end).unwrap_or(text.len())
}

/// The entries of a list with commas between them, still in any quotes.
#[inline]
pub fn split(list: &str) -> impl Iterator<Item = &str> {
    let has_quotes = memchr::memchr2(b'\'', b'"', list.as_bytes()).is_some();
    let mut rest = Some(list);
    std::iter::from_fn(move || {
        let text = rest?;
        let is_comma = |byte| byte == b',';
        let end = if has_quotes {
            end_of_value(text, is_comma)
        } else {
            text.bytes().position(is_comma).unwrap_or(text.len())
        };
        rest = text.get(end + 1..);
        Some(&text[..end])
    })
}

#[inline]
pub fn unquote(value: &str) -> &str {
    let value = value.trim_ascii();
    match value.as_bytes() {
        [first @ (b'\'' | b'"'), .., last] if first == last => &value[1..value.len() - 1],
        _ => value,
    }
}
