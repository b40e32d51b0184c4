//! Another tool's predictions as rows of gene, term and score.

use termwise_source::{Content, Kind, Problems};

use crate::collect::Scores;
use crate::error::{Result, skip};
use crate::ids;
use crate::input::{Head, Input};
use crate::registry::Format;
use crate::sheet::{Cells, Column, Row, Topic};

pub const FORMAT: Format = Format {
    name: "prediction table",
    kinds: &[Kind::Predictions],
    recognise: |head| head.sheet().has_genes() && columns(head).is_some(),
    read,
};

/// The terms, and their scores. Only a table that is declared to be predictions may lack those.
fn columns(head: &Head) -> Option<(&Column, Option<&Column>)> {
    let sheet = head.sheet();
    let is_declared = head.is_declared(Kind::Predictions);
    // Classes from an ARFF file can be anything, but its rows have telling names.
    let is_arff_row =
        |name: &str| name.rsplit_once(':').is_some_and(|(_, row)| ids::is_digits(row));
    let has_arff_rows = sheet.gene_column().ok()?.values().all(is_arff_row)
        && sheet.columns.len() == 3
        && !sheet.has_titles();
    let terms = (sheet
        .holding(Cells::Terms)
        .chain(sheet.about(Topic::Term))
        .chain(sheet.holding(Cells::Enzymes)))
    .chain(sheet.others().filter(|_| is_declared || has_arff_rows))
    .next()?;

    let is_share =
        |cell: &str| sheet.numbers.parse(cell).is_ok_and(|score| (0.0..=1.0).contains(&score));
    let numbers = sheet.holding(Cells::Numbers).filter(|column| column.index != terms.index);
    let titled = numbers.clone().find(|column| {
        column.topic == Topic::Score && !ids::is_one_of(&column.title, &["count", "copies"])
    });
    let third = numbers.clone().find(|column| {
        is_declared
            || sheet.columns.len() == 3 && (!sheet.has_titles() || column.values().all(is_share))
    });
    let scores = titled.or(third);
    (scores.is_some() || is_declared).then_some((terms, scores))
}

fn read(head: &Head, input: &mut Input) -> Result<Vec<Content>> {
    let sheet = head.sheet();
    let genes = sheet.gene_column()?;
    let Some((terms, values)) = columns(head) else { return Ok(Vec::new()) };
    let add = |scores: &mut Scores, row: Row, problems: &mut Problems| {
        let (gene, cell) = (genes.gene(row, problems)?, row.cell(terms.index));
        let Some(values) = values else {
            ids::list(cell).for_each(|term| scores.add_certain(gene, &ids::label(term)));
            return Ok(());
        };
        sheet.check_width(row)?;
        let term = match terms.cells {
            Cells::Terms => ids::term(cell).or_else(|| ids::terms_in(cell).next()),
            _ => (!cell.is_empty()).then(|| ids::label(cell)),
        };
        let Some(term) = term else { return skip("the row has no term id") };
        scores.add(gene, &term, row.cell(values.index), sheet.numbers)
    };
    let scores = sheet.gather_rows(input, add, |scores, later, _| {
        scores.append(later);
        Ok(())
    })?;
    Ok(vec![scores.finish(false)])
}
