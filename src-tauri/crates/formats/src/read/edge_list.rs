//! Networks as rows of two genes and any weights: STRING's links, and plain edge lists.

use itertools::Itertools;
use termwise_matrix::Sparse;
use termwise_source::{Channel, Content, Kind, Names, Network, Problems};

use crate::error::{Flaw, Result, quote, stop};
use crate::ids;
use crate::input::{Head, Input};
use crate::options::ColumnChoice;
use crate::registry::Format;
use crate::sheet::{Cells, Column, Topic};

pub const STRING: Format =
    Format { name: "STRING links", kinds: &[Kind::Network], recognise: is_string, read };

pub const FORMAT: Format = Format {
    name: "edge list",
    kinds: &[Kind::Network],
    recognise: |head| ends(head).is_some(),
    read,
};

/// STRING gives probabilities times this.
const STRING_SCALE: f32 = 1000.0;

/// Channels that draw on what curators know, and the score that sums them with the rest.
const CURATED: [&str; 4] = ["database", "textmining", "combined_score", "literature"];

pub const LOOPS: &str = "edges from a gene to itself";

fn is_string(head: &Head) -> bool {
    ["protein1", "protein2", "combined_score"]
        .iter()
        .all(|title| head.sheet().titled(title).is_some())
}

/// The two columns of genes.
fn ends(head: &Head) -> Option<(&Column, &Column)> {
    let sheet = head.sheet();
    let partners = sheet.columns.iter().filter(|column| column.topic == Topic::Partner);
    if let Some(pair) = partners
        .take(2)
        .collect_tuple()
        .or_else(|| sheet.titled("source").zip(sheet.titled("target")))
    {
        return Some(pair);
    }
    let is_declared = head.is_declared(Kind::Network);
    let can_name = |column: &&Column| {
        column.cells == Cells::Names
            || column.is_whole_numbers && (is_declared || sheet.columns.len() == 2)
    };
    let (first, second) = sheet.columns.iter().filter(can_name).take(2).collect_tuple()?;
    (is_declared || share_genes(first, second)).then_some((first, second))
}

/// A network's genes turn up on both sides, which the two names of an alias table do not.
fn share_genes(first: &Column, second: &Column) -> bool {
    let edges = first
        .sample
        .iter()
        .zip(&second.sample)
        .filter(|(from, to)| from != to && !ids::is_missing(to));
    let (from, to): (foldhash::HashSet<_>, foldhash::HashSet<_>) = edges.unzip();
    let shared = from.intersection(&to).count();
    shared > 0 && 10 * shared >= from.len().min(to.len())
}

fn read(head: &Head, input: &mut Input) -> Result<Vec<Content>> {
    let sheet = head.sheet();
    let Some((first, second)) = ends(head) else { return Ok(Vec::new()) };
    let mut weights: Vec<&Column> = (sheet.holding(Cells::Numbers))
        .filter(|column| {
            ![first.index, second.index].contains(&column.index) && column.topic != Topic::Detail
        })
        .collect();
    ColumnChoice::new(&head.options)?.narrow(&mut weights, |column| &column.title);

    let mut genes = Names::default();
    let mut channels = vec![Vec::new(); weights.len().max(1)];
    let (mut loops, mut unusable) = (0_u64, 0_u64);
    sheet.each_row(input, |row, problems| {
        sheet.check_width(row)?;
        let (from, to) = (first.gene(row, problems)?, second.gene(row, problems)?);
        if from == to {
            loops += 1;
            return Ok(());
        }
        let (from, to) = (genes.number(from), genes.number(to));
        for (index, edges) in channels.iter_mut().enumerate() {
            let column = weights.get(index).copied();
            let weight = column.map_or(Ok(1.0), |at| sheet.numbers.parse_cell(row, at.index));
            match weight.map_err(Flaw::Stop)? {
                weight if weight.is_infinite() => {
                    return stop(format!("{} is not a weight", quote(row.cell_in(column))));
                }
                weight if weight > 0.0 => edges.push((from.min(to), from.max(to), weight)),
                weight => unusable += u64::from(weight != 0.0),
            }
        }
        Ok(())
    })?;
    warn_of_left_out(loops, LOOPS, &mut input.problems);
    warn_of_left_out(unusable, "negative or missing weights", &mut input.problems);

    let genes = genes.into_list();
    if is_string(head) {
        input.taxon =
            genes.iter().map(|gene| ids::string_taxon(gene)).all_equal_value().ok().flatten();
    }
    let channels = (channels.into_iter().enumerate().filter(|(_, edges)| !edges.is_empty())).map(
        |(index, edges)| {
            let title = weights
                .get(index)
                .filter(|_| sheet.has_titles() || weights.len() > 1)
                .map(|column| column.name());
            channel(
                title.unwrap_or_else(|| "weight".to_owned()),
                genes.len(),
                edges,
                is_string(head),
            )
        },
    );
    let channels: Vec<Channel> = channels.collect();
    Ok(if channels.is_empty() {
        Vec::new()
    } else {
        vec![Content::Network(Network { genes, channels })]
    })
}

pub fn warn_of_left_out(count: u64, what: &str, problems: &mut Problems) {
    if count > 0 {
        problems.warn(None, format!("left out {count} {what}"));
    }
}

pub fn channel(
    name: String,
    genes: usize,
    mut edges: Vec<(u32, u32, f32)>,
    is_string: bool,
) -> Channel {
    let largest = edges.iter().map(|&(.., weight)| weight).fold(1.0, f32::max);
    let scale = if is_string && largest > 1.0 { largest.max(STRING_SCALE) } else { largest };
    edges.iter_mut().for_each(|(.., weight)| *weight /= scale);
    let lower_case = name.to_lowercase();
    Channel {
        can_hold_the_answer: CURATED.iter().any(|part| lower_case.contains(part)),
        weights: Sparse::from_triplets(genes, genes, edges, f32::max),
        name,
    }
}
