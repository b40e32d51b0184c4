use indexmap::IndexMap;
use termwise_source::{Content, Document, Name};

use crate::error::{Flaw, Result, quote, skip};
use crate::ids::{self, has_byte};

/// One document for each id. Further texts about a gene are added to its first.
#[derive(Default)]
pub struct Documents(IndexMap<Name, Document>);

impl Documents {
    pub fn add(&mut self, id: &str, title: &str, body: &str) -> Result<(), Flaw> {
        let [title, body] = [title, body].map(single_spaced);
        if title.is_empty() && body.is_empty() {
            return skip(format!("{} has no text", quote(id)));
        }
        match self.0.get_mut(id) {
            None => _ = self.0.insert(id.into(), Document { id: id.into(), title, body }),
            // Rows repeat a text when each gives one of its terms.
            Some(earlier) if earlier.body.ends_with(&body) => {}
            Some(later_version) if id.starts_with("PMID:") => {
                (later_version.title, later_version.body) = (title, body)
            }
            Some(earlier) => earlier.body.extend([" ", &body]),
        }
        Ok(())
    }

    pub fn add_paper(&mut self, pmid: &str, title: &str, body: &str) -> Result<(), Flaw> {
        match ids::paper(pmid.trim()) {
            Some(id) => self.add(&id, title, body),
            None => skip("the record has no PubMed id"),
        }
    }

    pub fn finish(self) -> Content {
        Content::Text(self.0.into_values().collect())
    }
}

fn single_spaced(text: &str) -> String {
    // In UTF-8, all white space but the space starts with one of these bytes.
    let is_suspect = |byte| matches!(byte, ..b' ' | 0xC2 | 0xE1..=0xE3);
    if has_byte(text, is_suspect) || text.contains("  ") {
        text.split_whitespace().collect::<Vec<_>>().join(" ")
    } else {
        text.trim().to_owned()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kind_of_white_space_becomes_a_space() {
        for space in (char::MIN..=char::MAX).filter(|letter| letter.is_whitespace()) {
            assert_eq!(single_spaced(&format!("β{space}barrel")), "β barrel");
        }
    }
}
