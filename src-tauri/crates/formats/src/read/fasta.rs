//! Protein sequences in FASTA.

use std::path::{Path, PathBuf};

use foldhash::HashMap;
use termwise_progress::Progress;
use termwise_source::{Content, Kind, Name, Problems, Sequence};

use crate::error::{Failure, Flaw, Result, quote, skip, stop};
use crate::ids::has_byte;
use crate::input::{self, Head, Input};
use crate::registry::Format;
use crate::{Options, ReadError, limits};

pub const FORMAT: Format = Format {
    name: "FASTA",
    kinds: &[Kind::Sequences],
    recognise: |head| {
        head.lines().find(|line| !is_comment(line)).is_some_and(|line| line.starts_with('>'))
    },
    read,
};

fn is_comment(line: &str) -> bool {
    line.starts_with([';', '#']) || line.starts_with("```")
}

fn read(head: &Head, input: &mut Input) -> Result<Vec<Content>> {
    refuse_nucleotides(head)?;
    let mut records = Records::default();
    let (mut sequences, mut places) = (Vec::<Sequence>::new(), HashMap::<Name, usize>::default());
    while let Some((line, sequence)) = records.next(input)? {
        let place = *places.entry(sequence.id.clone()).or_insert(sequences.len());
        let id = || quote(&sequence.id);
        let outcome = match sequences.get(place) {
            Some(earlier) if earlier.residues == sequence.residues => {
                skip(format!("{} is repeated", id()))
            }
            Some(_) => {
                stop(format!("{} names two different sequences; give each an id of its own", id()))
            }
            None => {
                sequences.push(sequence);
                Ok(())
            }
        };
        input.settle(line, outcome)?;
    }
    Ok(vec![Content::Sequences(sequences)])
}

fn refuse_nucleotides(head: &Head) -> Result<()> {
    let lines = head.lines().filter(|line| !line.starts_with('>') && !is_comment(line));
    let letters = lines.flat_map(str::bytes).filter(u8::is_ascii_alphabetic).take(10_000);
    let (all, bases) = letters.fold((0, 0), |(all, bases), letter| {
        (all + 1, bases + usize::from(b"ACGTUN".contains(&letter.to_ascii_uppercase())))
    });
    if all >= 50 && 100 * bases >= 98 * all {
        return Err(Failure::new("these are nucleotides; translate them to proteins first"));
    }
    Ok(())
}

/// Drops gaps, spaces, numbers and a final stop. A stop inside is dropped too, and reported.
pub fn sequence(
    id: &str,
    description: &str,
    letters: &str,
    line: u32,
    problems: &mut Problems,
) -> Result<Sequence, Flaw> {
    let mut residues = letters.trim_end_matches(['*', '.', ' ']).to_ascii_uppercase();
    if has_byte(&residues, |byte| !byte.is_ascii_alphabetic()) {
        let is_known =
            |c: char| c.is_ascii_alphanumeric() || c.is_whitespace() || "*-.?".contains(c);
        if let Some(odd) = residues.chars().find(|&c| !is_known(c)) {
            return skip(format!(
                "{} has {}, which is not an amino acid",
                quote(id),
                quote(&odd.to_string())
            ));
        }
        if residues.contains('*') {
            problems.warn(line, format!("{} has a stop inside it, which was dropped", quote(id)));
        }
        residues = residues.replace('?', "X");
        residues.retain(|c| c.is_ascii_alphabetic());
    }
    if id.is_empty() || residues.is_empty() {
        return skip(format!("the record {} has no id or no sequence", quote(id)));
    }
    Ok(Sequence { id: id.into(), description: description.to_owned(), residues })
}

#[derive(Default)]
struct Records {
    /// The line and text of the title whose letters come next.
    title: Option<(u32, String)>,
    letters: String,
}

impl Records {
    /// The next sound record, and its line.
    fn next(&mut self, input: &mut Input) -> Result<Option<(u32, Sequence)>> {
        loop {
            let following = self.read_to_title(input)?;
            let Some((line, title)) = std::mem::replace(&mut self.title, following) else {
                if self.title.is_none() {
                    return Ok(None);
                }
                continue;
            };
            let (id, description) = title.split_once(char::is_whitespace).unwrap_or((&title, ""));
            match sequence(id, description.trim(), &self.letters, line, &mut input.problems) {
                Ok(sequence) => return Ok(Some((line, sequence))),
                Err(flaw) => input.settle(line, Err(flaw))?,
            }
        }
    }

    fn read_to_title(&mut self, input: &mut Input) -> Result<Option<(u32, String)>> {
        self.letters.clear();
        while input.lines.advance()? {
            let (text, line) = (input.lines.text().trim(), input.lines.number());
            if let Some(title) = text.strip_prefix('>') {
                return Ok(Some((line, title.trim_start().to_owned())));
            } else if text.is_empty() || is_comment(text) {
                continue;
            } else if self.title.is_none() {
                return Err(Failure::at(line, "a FASTA file starts with a `>` line"));
            } else if self.letters.len() > limits::LINE_LENGTH {
                return Err(Failure::at(line, limits::too_long("sequence")));
            }
            self.letters.push_str(text);
        }
        Ok(None)
    }
}

/// The records of a FASTA file of any length, one at a time. Their ids are not checked for repeats.
pub fn read_sequences(path: &Path, progress: &Progress) -> Result<SequenceStream, ReadError> {
    let open = || {
        let (head, input) = input::open(path, &Options::default(), progress)?;
        refuse_nucleotides(&head)?;
        Ok(SequenceStream { path: path.to_owned(), input, records: Some(Records::default()) })
    };
    open().map_err(|failure: Failure| failure.in_file(path))
}

pub struct SequenceStream {
    path: PathBuf,
    input: Input,
    /// Gone after a failure.
    records: Option<Records>,
}

impl SequenceStream {
    /// The flaws met so far.
    pub fn problems(&self) -> &Problems {
        &self.input.problems
    }
}

impl Iterator for SequenceStream {
    type Item = Result<Sequence, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        match self.records.as_mut()?.next(&mut self.input) {
            Ok(record) => record.map(|(_, sequence)| Ok(sequence)),
            Err(failure) => {
                self.records = None;
                Some(Err(failure.in_file(&self.path)))
            }
        }
    }
}
