//! ARFF, with labels in the manner of Clus, Mulan or MEKA, or in one class attribute.

mod instances;
mod plan;
mod syntax;

use instances::{Instances, Label};
use itertools::Itertools;
use plan::Plan;
use syntax::{Header, Values};
use termwise_matrix::{Cell, Dense, Ragged, Sparse};
use termwise_ontology::Relation;
use termwise_source::{Content, Features, Kind, Name, Table};

use crate::collect::{Annotations, Classes, ROOT};
use crate::error::{Failure, Flaw, Result, quote, stop};
use crate::input::{Head, Input};
use crate::registry::Format;
use crate::{ArffHierarchy, ids, limits};

pub const FORMAT: Format = Format {
    name: "ARFF",
    kinds: &[Kind::Arff],
    recognise: |head| {
        let first = head.lines().find(|line| !line.starts_with('%')).unwrap_or("");
        ["@relation", "@attribute"]
            .iter()
            .any(|word| ids::strip_prefix_ignoring_case(first, word).is_some())
    },
    read,
};

fn read(head: &Head, input: &mut Input) -> Result<Vec<Content>> {
    let header = Header::read(input)?;
    let mut plan = Plan::new(&header, head, &mut input.problems)?;
    input.format = plan.dialect.to_owned();
    let log = head.options.log;
    let empty = || Instances::new(&header, &plan, log);
    let mut rows = empty();
    input.read_blocks(
        |_| true,
        |block| empty().read(block),
        |later, input| rows.append(later, input),
    )?;
    let Instances { cells, labels, has_sparse_rows, .. } = rows;
    if cells.height() == 0 {
        return Ok(Vec::new());
    }

    let file_name = head.file_name();
    let stem = ids::strip_suffix_ignoring_case(&file_name, ".arff").unwrap_or(&file_name);
    let genes: Vec<Name> = (1..=cells.height()).map(|row| format!("{stem}:{row}").into()).collect();
    let mut classes = std::mem::take(&mut plan.classes);
    for attribute in &header.attributes {
        if let Values::Hierarchical(list) = &attribute.values {
            let has_paths = labels.iter().any(|label| label.id.contains('/'));
            classes = hierarchy(list, head.options.hierarchy, has_paths)
                .map_err(|flaw| Failure::at(attribute.line, flaw.into_reason()))?;
        }
    }
    let mut annotations = Annotations::default();
    for Label { row, line, id } in labels {
        if !classes.contains(&id) && id != ROOT {
            return Err(Failure::at(
                line,
                format!("the class {} is not in the file's hierarchy", quote(&id)),
            ));
        }
        annotations.add_label(&genes[row], &id);
    }
    let evidence = if has_sparse_rows || plan.is_presence() {
        features(genes, plan.columns, &cells, input)
    } else {
        dense(genes, plan.columns, &cells)?
    };
    Ok(vec![
        Content::Ontology(classes.into_rooted_terms()),
        Content::Annotations(annotations.into_list()),
        evidence,
    ])
}

fn dense(genes: Vec<Name>, columns: Vec<String>, cells: &Ragged<Cell>) -> Result<Content> {
    if columns.is_empty() {
        return Ok(Content::Table(Table::default()));
    } else if genes.len() * columns.len() > limits::TABLE_CELLS {
        return Err(Failure::new(limits::too_many_numbers()));
    }
    let mut values = Dense::zeros(genes.len(), columns.len());
    cells.pairs().for_each(|(row, cell)| values.row_mut(row)[cell.column as usize] = cell.value);
    Ok(Content::Table(Table { genes, columns, values }))
}

fn features(
    genes: Vec<Name>,
    columns: Vec<String>,
    cells: &Ragged<Cell>,
    input: &mut Input,
) -> Content {
    let missing = cells.items().iter().filter(|cell| cell.value.is_nan()).count();
    if missing > 0 {
        input.problems.warn(None, format!("read {missing} missing values as absent features"));
    }
    let known = cells.rows().map(|row| row.iter().copied().filter(|cell| !cell.value.is_nan()));
    Content::Features(Features {
        genes,
        descriptions: vec![String::new(); columns.len()],
        counts: Sparse::from_rows(columns.len(), known),
        features: columns.into_iter().map(Name::from).collect(),
    })
}

/// A tree lists paths, which its rows use too. A graph lists edges, and its rows use single ids.
fn hierarchy(
    list: &str,
    declared: Option<ArffHierarchy>,
    rows_have_paths: bool,
) -> Result<Classes, Flaw> {
    let entries = || list.split(',').map(str::trim).filter(|entry| !entry.is_empty());
    let is_graph = !rows_have_paths && entries().all(|entry| entry.matches('/').count() == 1);
    let mut classes = Classes::default();
    for entry in entries() {
        if declared.map_or(!is_graph, |declared| declared == ArffHierarchy::Tree) {
            classes.add_path(&ids::label(entry), '/')?;
        } else if let Some((parent, child)) = entry.split('/').collect_tuple() {
            classes.add_edge(&ids::label(parent), &ids::label(child), Relation::IsA);
        } else {
            return stop(format!(
                "{} is not an edge of the form parent/child; try --hierarchy tree",
                quote(entry)
            ));
        }
    }
    Ok(classes)
}
