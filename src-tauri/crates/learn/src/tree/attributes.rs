//! Evidence as trees read it: unscaled, so that a rule can quote the user's own numbers.

use itertools::Itertools;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use termwise_evidence::{Block, Evidence, Shape, Values};
use termwise_matrix::{Cell, Distinct, Sparse};

use crate::Training;
use crate::error::{Error, Result};
use crate::vectors::{column_names, summed};

/// The columns of all chosen blocks side by side. A missing value is NaN.
///
/// Genes with the same values share a row: most proteins have another's domains.
pub struct Attributes {
    pub rows: Sparse,
    pub row_of_gene: Vec<u32>,
}

impl Attributes {
    /// Without the columns in which only one gene has a value.
    pub fn without_singletons(self) -> Self {
        let mut genes = vec![0; self.rows.width()];
        let cells = self.row_of_gene.iter().flat_map(|&row| self.rows.row(row as usize));
        cells.for_each(|cell| genes[cell.column as usize] += u32::from(!cell.value.is_nan()));
        let is_shared = |cell: &Cell| genes[cell.column as usize] > 1;
        let rows = self.rows.rows().map(|row| row.iter().copied().filter(is_shared));
        Self { rows: Sparse::from_rows(self.rows.width(), rows), ..self }
    }
}

#[derive(Debug, Clone, Copy)]
pub struct Column<'a> {
    pub name: &'a str,
    /// Whether it counts a domain or a word, and is not a measurement.
    pub is_count: bool,
}

/// Which evidence becomes attributes, and how.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Encoding {
    pub blocks: Vec<usize>,
    /// Whether only presence counts, and not how often a gene has a feature.
    pub is_binary: bool,
}

impl Encoding {
    pub fn counting(evidence: &Evidence, shapes: &[Shape]) -> Self {
        Self {
            blocks: evidence.shaped(shapes).map(|(number, _)| number).collect(),
            is_binary: false,
        }
    }

    pub fn columns<'a>(&self, evidence: &'a Evidence) -> Vec<Column<'a>> {
        let of_block = |&number: &usize| {
            let block = &evidence.blocks[number];
            let is_count = block.values.shape() != Shape::Table;
            column_names(block).iter().map(move |name| Column { name, is_count })
        };
        self.blocks.iter().flat_map(of_block).collect()
    }

    /// It is an error if all training genes look alike.
    pub fn for_training(&self, training: &Training) -> Result<Attributes> {
        let attributes = self.apply(training.evidence, &training.genes);
        if attributes.rows.height() < 2 {
            return Err(Error::Unsuited(
                "the evidence is the same for every labelled gene, so there is nothing to learn \
                 from; check that its gene ids match the annotations, or choose other evidence"
                    .to_owned(),
            ));
        }
        Ok(attributes)
    }

    pub fn apply(&self, evidence: &Evidence, genes: &[u32]) -> Attributes {
        let blocks = self.blocks.iter().map(|&number| &evidence.blocks[number]).collect_vec();
        let row = |&gene: &u32| {
            let (mut cells, mut offset) = (Vec::new(), 0);
            for block in &blocks {
                cells.extend(pooled(block, gene).into_iter().map(|cell| Cell {
                    column: cell.column + offset,
                    value: if self.is_binary { f32::from(cell.value > 0.0) } else { cell.value },
                }));
                offset += column_names(block).len() as u32;
            }
            cells.retain(|cell| cell.value != 0.0);
            cells
        };
        let all: Vec<Vec<Cell>> = genes.par_iter().map(row).collect();
        let Distinct { firsts, kinds } =
            Distinct::of(all.iter().map(|cells| bytemuck::cast_slice::<Cell, u32>(cells)));
        let distinct = firsts.into_iter().map(|first| all[first].iter().copied());
        let row_of_gene = kinds.into_iter().map(|row| row as u32).collect();
        let width = blocks.iter().map(|block| column_names(block).len()).sum();
        Attributes { rows: Sparse::from_rows(width, distinct), row_of_gene }
    }
}

/// The mean of a gene's rows in a table, or the sum of its counts.
fn pooled(block: &Block, gene: u32) -> Vec<Cell> {
    let rows = block.rows(gene).iter().map(|&row| row as usize);
    match &block.values {
        Values::Table { values, .. } => {
            let mean = |column: usize| {
                let known = rows.clone().map(|row| values.row(row)[column]);
                let known = known.filter(|value| value.is_finite());
                let (sum, count) = known.fold((0.0, 0.0), |(sum, n), v| (sum + v, n + 1.0));
                if count > 0.0 { sum / count } else { f32::NAN }
            };
            (0..values.width()).map(|at| Cell { column: at as u32, value: mean(at) }).collect()
        }
        Values::Features { counts, .. } | Values::Text { counts, .. } => {
            let cells = rows.flat_map(|row| counts.row(row)).filter(|cell| cell.value.is_finite());
            summed(cells.copied()).collect()
        }
        _ => Vec::new(),
    }
}
