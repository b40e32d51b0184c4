use bytemuck::{Pod, Zeroable};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{Dense, Ragged};

/// One stored value of a [`Sparse`] row.
#[derive(Debug, Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Cell {
    pub column: u32,
    pub value: f32,
}

/// A matrix that stores only some cells of each row, by ascending column. The rest are zero.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Sparse {
    #[serde(deserialize_with = "crate::saved::count")]
    width: usize,
    cells: Ragged<Cell>,
}

impl Sparse {
    /// From rows whose cells are already in ascending order of column.
    pub fn from_rows(
        width: usize,
        rows: impl IntoIterator<Item = impl IntoIterator<Item = Cell>>,
    ) -> Self {
        Self { width, cells: rows.into_iter().collect() }
    }

    /// Fills rows of these lengths in parallel, each in ascending order of column.
    pub fn par_from_rows(
        width: usize,
        lengths: &[usize],
        fill: impl Fn(usize, &mut [Cell]) + Sync,
    ) -> Self {
        Self { width, cells: Ragged::par_from_rows(lengths, fill) }
    }

    /// From `(row, column, value)` in any order. `merge` joins the values of a repeated cell.
    pub fn from_triplets(
        height: usize,
        width: usize,
        triplets: Vec<(u32, u32, f32)>,
        merge: fn(f32, f32) -> f32,
    ) -> Self {
        let cells =
            triplets.iter().map(|&(row, column, value)| (row as usize, Cell { column, value }));
        let mut rows = Ragged::grouped(height, cells);
        drop(triplets);
        let merge_repeats = |row: &mut [Cell]| {
            row.sort_by_key(|cell| cell.column);
            let mut last = 0;
            for next in 1..row.len() {
                if row[next].column == row[last].column {
                    row[last].value = merge(row[last].value, row[next].value);
                } else {
                    last += 1;
                    row[last] = row[next];
                }
            }
            row.len().min(last + 1)
        };
        let lengths: Vec<usize> = rows.par_rows_mut().map(merge_repeats).collect();
        Self::par_from_rows(width, &lengths, |index, row| {
            row.copy_from_slice(&rows.row(index)[..row.len()]);
        })
    }

    /// Keeps the cells that are not zero, missing values (NaN) included.
    pub fn from_dense(dense: &Dense) -> Self {
        let rows = dense.rows().map(|row| {
            let cells = (0..).zip(row).map(|(column, &value)| Cell { column, value });
            cells.filter(|cell| cell.value != 0.0)
        });
        Self::from_rows(dense.width(), rows)
    }

    pub fn height(&self) -> usize {
        self.cells.height()
    }

    pub fn width(&self) -> usize {
        self.width
    }

    /// Every stored cell, row after row.
    pub fn cells(&self) -> &[Cell] {
        self.cells.items()
    }

    #[inline]
    pub fn row(&self, index: usize) -> &[Cell] {
        self.cells.row(index)
    }

    pub fn rows(&self) -> impl ExactSizeIterator<Item = &[Cell]> + Clone {
        self.cells.rows()
    }

    pub fn get(&self, row: usize, column: u32) -> f32 {
        let cells = self.row(row);
        cells.binary_search_by_key(&column, |cell| cell.column).map_or(0.0, |at| cells[at].value)
    }

    /// The given rows, in the given order.
    pub fn select(&self, rows: impl IntoIterator<Item = usize>) -> Self {
        Self { width: self.width, cells: self.cells.select(rows) }
    }

    pub fn transposed(&self) -> Self {
        let mirrored = self.cells.pairs().map(|(row, cell)| {
            (cell.column as usize, Cell { column: row as u32, value: cell.value })
        });
        Self { width: self.height(), cells: Ragged::grouped(self.width, mirrored) }
    }

    pub fn to_dense(&self) -> Dense {
        Dense::par_from_rows(self.height(), self.width, |index, row| {
            self.row(index).iter().for_each(|cell| row[cell.column as usize] = cell.value);
        })
    }
}
