//! Tables with a column of genes and columns of domains or other features.

use termwise_source::{Content, Kind};

use crate::collect::FeatureCounts;
use crate::error::{Flaw, Result, quote, skip, stop};
use crate::ids;
use crate::input::{Head, Input};
use crate::registry::Format;
use crate::sheet::{Cells, Column, Row, Sheet, Topic};

pub const FORMAT: Format = Format {
    name: "feature table",
    kinds: &[Kind::Features],
    recognise: |head| {
        let sheet = head.sheet();
        sheet.has_genes()
            && (head.is_declared(Kind::Features) || !sheet.has_measurements())
            && !feature_columns(head).is_empty()
    },
    read,
};

fn feature_columns(head: &Head) -> Vec<&Column> {
    let sheet = head.sheet();
    let accessions =
        sheet.holding(Cells::Domains).filter(|column| !column.topic.names_genes()).collect();
    let titled = sheet
        .about(Topic::Domain)
        .filter(|column| !matches!(column.cells, Cells::Empty | Cells::Numbers))
        .collect();
    let any = sheet.others().filter(|_| head.is_declared(Kind::Features));
    let first = any
        .filter(|column| !matches!(column.cells, Cells::Empty | Cells::Numbers))
        .take(1)
        .collect();
    [accessions, titled, first]
        .into_iter()
        .find(|columns: &Vec<_>| !columns.is_empty())
        .unwrap_or_default()
}

/// Accessions can share a cell; a name may have commas of its own.
fn features<'a>(row: Row<'a>, column: &Column) -> impl Iterator<Item = &'a str> + use<'a> {
    let marks: &[char] =
        if column.cells == Cells::Domains { &[';', '|', ','] } else { &[';', '|'] };
    row.cell(column.index).split(marks).map(str::trim).filter(|feature| !ids::is_missing(feature))
}

pub fn add_features(counts: &mut FeatureCounts, gene: &str, row: Row, columns: &[&Column]) {
    for feature in columns.iter().flat_map(|column| features(row, column)) {
        counts.add(gene, feature, "", 1.0);
    }
}

fn count(sheet: &Sheet, cell: &str) -> Result<f32, Flaw> {
    match sheet.numbers.parse(cell).map_err(Flaw::Stop)? {
        count if count.is_nan() => Ok(1.0),
        count if count.is_finite() && count >= 0.0 => Ok(count),
        _ => stop(format!("{} is not a count", quote(cell))),
    }
}

fn read(head: &Head, input: &mut Input) -> Result<Vec<Content>> {
    let sheet = head.sheet();
    let (genes, columns) = (sheet.gene_column()?, feature_columns(head));
    let description = sheet.about(Topic::DomainName).next().filter(|_| columns.len() == 1);
    let copies = sheet.titled("count").or(sheet.titled("copies"));
    let mut counts = FeatureCounts::default();
    sheet.each_row(input, |row, problems| {
        let gene = genes.gene(row, problems)?;
        if row.len() <= columns[0].index {
            return skip("the row ends before its feature");
        }

        let count = copies.map_or(Ok(1.0), |column| count(sheet, row.cell(column.index)))?;
        for feature in
            columns.iter().flat_map(|column| features(row, column)).filter(|_| count > 0.0)
        {
            counts.add(gene, feature, row.cell_in(description), count);
        }
        Ok(())
    })?;
    Ok(vec![counts.finish()])
}
