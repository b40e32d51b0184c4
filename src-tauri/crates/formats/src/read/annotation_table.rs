//! Any table with a column of genes and columns of terms: UniProt's and BioMart's exports, CAFA's
//! ground truth, and the files of topGO, clusterProfiler and WEGO among them.

use std::borrow::Cow;

use termwise_source::{Content, Kind, Problems};

use super::{alias_table, feature_table, sequence_table};
use crate::collect::{
    Aliases, Annotations, Claim, Classes, EVIDENCE_CODES, FeatureCounts, is_negated,
};
use crate::error::{Flaw, Result, quote, skip};
use crate::ids;
use crate::input::{Head, Input};
use crate::options::ColumnChoice;
use crate::registry::Format;
use crate::sheet::{Cells, Column, Row, Sheet, Topic};

pub const FORMAT: Format = Format {
    name: "annotation table",
    kinds: &[Kind::Annotations],
    recognise: |head| {
        let sheet = head.sheet();
        let is_declared = head.is_declared(Kind::Annotations);
        sheet.has_genes()
            && (is_declared || !sheet.has_measurements())
            && !term_columns(sheet, is_declared).0.is_empty()
    },
    read,
};

/// How the cells of the term columns are written.
#[derive(Clone, Copy, PartialEq)]
enum Notation {
    /// Ids such as `GO:0008150`, perhaps among other words.
    Ids,
    /// Classes such as `2.7.1.1`, with this mark between their levels.
    Paths(char),
    Words,
}

fn term_columns(sheet: &Sheet, is_declared: bool) -> (Vec<&Column>, Notation) {
    let has_titled_ids = sheet.holding(Cells::Terms).any(|column| column.topic == Topic::Term);
    let has_ids = |column: &&Column| match (column.cells, column.topic) {
        (Cells::Terms, Topic::Term) => true,
        (Cells::Terms, Topic::Unknown) => {
            !has_titled_ids || column.title.to_lowercase().starts_with("go")
        }
        (Cells::Terms, Topic::Gene) => column.values().any(|cell| cell.starts_with("GO:")),
        (cells, topic) => cells == Cells::Empty && topic == Topic::Term && has_titled_ids,
    };
    let ids: Vec<&Column> = sheet.others().filter(has_ids).collect();
    let enzymes: Vec<&Column> = sheet.holding(Cells::Enzymes).collect();
    if !ids.is_empty() {
        return (ids, Notation::Ids);
    } else if !enzymes.is_empty() {
        return (enzymes, Notation::Paths('.'));
    }
    let is_filled = |column: &&Column| column.cells != Cells::Empty;
    let mut words: Vec<&Column> = sheet.about(Topic::Term).filter(is_filled).collect();
    if words.is_empty() && is_declared {
        words.extend(sheet.others().find(is_filled));
    }
    let are_paths = |mark: char| {
        let mut labels = words.iter().flat_map(|column| column.values()).flat_map(ids::list);
        labels.clone().any(|label| label.contains(mark))
            && labels.all(|label| ids::label(label).split(mark).all(ids::is_digits))
    };
    let notation = ['.', '/']
        .into_iter()
        .find(|&mark| are_paths(mark))
        .map_or(Notation::Words, Notation::Paths);
    (words, notation)
}

/// The labels in a table's rows. Tables of text can have them too.
pub struct Labels<'a> {
    sheet: &'a Sheet,
    columns: Vec<&'a Column>,
    notation: Notation,
    qualifier: Option<&'a Column>,
    evidence: Option<&'a Column>,
    references: Option<&'a Column>,
    annotations: Annotations,
    classes: Classes,
}

impl<'a> Labels<'a> {
    pub fn new(head: &'a Head) -> Result<Self> {
        let sheet = head.sheet();
        let (mut columns, notation) = term_columns(sheet, head.is_declared(Kind::Annotations));
        ColumnChoice::new(&head.options)?.narrow(&mut columns, |column| &column.title);
        let is_code = |cell: &str| {
            EVIDENCE_CODES.iter().any(|(code, _)| code.eq_ignore_ascii_case(cell))
                || cell.starts_with("ECO:")
        };
        let unknown = sheet.about(Topic::Unknown).filter(|column| column.cells == Cells::Names);
        Ok(Self {
            sheet,
            columns,
            notation,
            qualifier: (sheet.about(Topic::Qualifier).next()).or_else(|| {
                unknown.clone().find(|column| {
                    column.values().any(|cell| cell.starts_with("NOT") && is_negated(cell))
                })
            }),
            evidence: sheet
                .about(Topic::Evidence)
                .next()
                .or_else(|| unknown.clone().find(|column| column.values().all(is_code))),
            references: sheet.about(Topic::Paper).next(),
            annotations: Annotations::default(),
            classes: Classes::default(),
        })
    }

    pub fn add(&mut self, gene: &str, row: Row, problems: &mut Problems) -> Result<(), Flaw> {
        let claim = Claim {
            line: row.line,
            qualifier: row.cell_in(self.qualifier),
            evidence: row.cell_in(self.evidence),
            references: row.cell_in(self.references),
        };
        let is_name = |index| {
            self.sheet.columns.get(index).is_some_and(|column: &Column| column.topic.names_genes())
        };
        let has_not = (row.cells().enumerate()).any(|(index, cell)| {
            (cell == "NOT" || cell.starts_with("NOT|")) && cell != gene && !is_name(index)
        });
        if has_not && !is_negated(claim.qualifier) {
            return skip("the row has a NOT outside the column of qualifiers");
        }
        // Without titles, a row may go on with as many terms as its gene has.
        let beyond =
            (self.sheet.columns.len()..row.len()).filter(|_| self.notation == Notation::Ids);
        for index in self.columns.iter().map(|column| column.index).chain(beyond) {
            for term in terms(row.cell(index), self.notation, row.line, problems) {
                match self.notation {
                    Notation::Ids => {}
                    Notation::Paths(mark) => self.classes.add_path(&term, mark)?,
                    Notation::Words => _ = self.classes.add(&term),
                }
                self.annotations.add(gene, &term, claim, problems);
            }
        }
        Ok(())
    }

    pub fn finish(self) -> [Content; 2] {
        [
            Content::Ontology(self.classes.into_rooted_terms()),
            Content::Annotations(self.annotations.into_list()),
        ]
    }
}

fn terms<'a>(
    cell: &'a str,
    notation: Notation,
    line: u32,
    problems: &mut Problems,
) -> impl Iterator<Item = Cow<'a, str>> + use<'a> {
    let (only, several) = match (notation, ids::term(cell)) {
        (Notation::Ids, Some(only)) => (Some(only), Vec::new()),
        (Notation::Ids, None) => (None, ids_among_words(cell, line, problems)),
        _ => (None, ids::list(cell).map(ids::label).collect()),
    };
    only.into_iter().chain(several)
}

fn ids_among_words<'a>(cell: &'a str, line: u32, problems: &mut Problems) -> Vec<Cow<'a, str>> {
    let terms: Vec<_> = ids::terms_in(cell).collect();
    let malformed =
        ids::words(cell).find(|word| word.starts_with("GO:") && ids::term(word).is_none());
    if let Some(word) = malformed.or((terms.is_empty() && !ids::is_missing(cell)).then_some(cell)) {
        problems.skip(line, format!("{} is not a term id", quote(word)));
    }
    terms
}

fn read(head: &Head, input: &mut Input) -> Result<Vec<Content>> {
    let sheet = head.sheet();
    let genes = sheet.gene_column()?;
    let mut labels = Labels::new(head)?;
    let (mut aliases, mut features, mut sequences) =
        (Aliases::default(), FeatureCounts::default(), Vec::new());
    let names = alias_table::titled_names(sheet);
    let domains: Vec<&Column> =
        sheet.about(Topic::Domain).filter(|column| column.cells == Cells::Domains).collect();
    let sequence = sheet.about(Topic::Sequence).next();
    sheet.each_row(input, |row, problems| {
        let gene = genes.gene(row, problems)?;
        labels.add(gene, row, problems)?;
        alias_table::add_names(&mut aliases, gene, row, sheet, &names);
        feature_table::add_features(&mut features, gene, row, &domains);
        sequence_table::add_sequence(&mut sequences, gene, row, sequence, problems)
    })?;
    let mut contents = Vec::from(labels.finish());
    if contents.iter().all(Content::is_empty) {
        return Ok(contents);
    }

    contents.extend([
        Content::Aliases(aliases.into_genes()),
        features.finish(),
        Content::Sequences(sequences),
    ]);
    Ok(contents)
}
