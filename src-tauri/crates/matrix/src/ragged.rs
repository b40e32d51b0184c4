use std::ops::Range;

use bytemuck::Pod;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

/// Rows of unequal length in one allocation.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(bound = "T: Pod")]
pub struct Ragged<T> {
    #[serde(with = "crate::packed")]
    ends: Vec<u64>,
    #[serde(with = "crate::packed")]
    items: Vec<T>,
}

impl<T> Default for Ragged<T> {
    fn default() -> Self {
        Self { ends: Vec::new(), items: Vec::new() }
    }
}

impl<T: Pod> Ragged<T> {
    /// Sorts items into `height` rows. Each row keeps its items in the order that they came.
    pub fn grouped(height: usize, pairs: impl Iterator<Item = (usize, T)> + Clone) -> Self {
        let mut cursors = vec![0_u64; height];
        pairs.clone().for_each(|(row, _)| cursors[row] += 1);
        let mut total = 0;
        for cursor in &mut cursors {
            (*cursor, total) = (total, total + *cursor);
        }
        let mut items = vec![T::zeroed(); total as usize];
        pairs.for_each(|(row, item)| {
            items[cursors[row] as usize] = item;
            cursors[row] += 1;
        });
        Self { ends: cursors, items }
    }

    /// Fills rows of these lengths, which start as zeros, in parallel.
    pub fn par_from_rows(lengths: &[usize], fill: impl Fn(usize, &mut [T]) + Sync) -> Self
    where
        T: Send,
    {
        let ends = lengths.iter().scan(0, |end, &length| {
            *end += length as u64;
            Some(*end)
        });
        let items = bytemuck::zeroed_vec(lengths.iter().sum());
        let mut ragged = Self { ends: ends.collect(), items };
        ragged.par_rows_mut().enumerate().for_each(|(index, row)| fill(index, row));
        ragged
    }

    pub fn push(&mut self, row: impl IntoIterator<Item = T>) {
        self.items.extend(row);
        self.ends.push(self.items.len() as u64);
    }

    pub fn height(&self) -> usize {
        self.ends.len()
    }

    /// Every item, row after row.
    pub fn items(&self) -> &[T] {
        &self.items
    }

    /// Where a row lies among the items.
    #[inline]
    pub fn span(&self, index: usize) -> Range<usize> {
        let start = index.checked_sub(1).map_or(0, |previous| self.ends[previous]);
        start as usize..self.ends[index] as usize
    }

    #[inline]
    pub fn row(&self, index: usize) -> &[T] {
        &self.items[self.span(index)]
    }

    pub fn rows(&self) -> impl ExactSizeIterator<Item = &[T]> + Clone {
        (0..self.height()).map(|index| self.row(index))
    }

    pub(crate) fn par_rows_mut(&mut self) -> impl IndexedParallelIterator<Item = &mut [T]>
    where
        T: Send,
    {
        let lengths: Vec<usize> = self.rows().map(<[T]>::len).collect();
        let mut rest = self.items.as_mut_slice();
        let rows = lengths.into_iter().filter_map(|length| rest.split_off_mut(..length));
        rows.collect::<Vec<_>>().into_par_iter()
    }

    /// Every item with the index of its row.
    pub fn pairs(&self) -> impl Iterator<Item = (usize, T)> + Clone {
        self.rows().enumerate().flat_map(|(index, row)| row.iter().map(move |&item| (index, item)))
    }

    /// The given rows, in the given order.
    pub fn select(&self, rows: impl IntoIterator<Item = usize>) -> Self {
        let mut selected = Self::default();
        for index in rows {
            selected.items.extend_from_slice(self.row(index));
            selected.ends.push(selected.items.len() as u64);
        }
        selected
    }
}

impl Ragged<u32> {
    /// For each value below `width`, the rows that hold it, in ascending order.
    pub fn inverted(&self, width: usize) -> Self {
        Self::grouped(width, self.pairs().map(|(row, value)| (value as usize, row as u32)))
    }

    /// How often each value below `width` occurs.
    pub fn counts(&self, width: usize) -> Vec<u32> {
        let mut counts = vec![0; width];
        self.items.iter().for_each(|&value| counts[value as usize] += 1);
        counts
    }
}

impl<T: Pod, Row: IntoIterator<Item = T>> FromIterator<Row> for Ragged<T> {
    fn from_iter<Rows: IntoIterator<Item = Row>>(rows: Rows) -> Self {
        let mut ragged = Self::default();
        rows.into_iter().for_each(|row| ragged.push(row));
        ragged
    }
}
