use itertools::Itertools;
use termwise_matrix::Sparse;
use termwise_source::{Content, Name, Names, Predictions};

use crate::error::{Flaw, Result, quote, stop};
use crate::sheet::Numbers;

/// The cells of a sparse matrix whose rows and columns have names.
#[derive(Default)]
pub struct Pairs {
    pub rows: Names,
    pub columns: Names,
    cells: Vec<(u32, u32, f32)>,
}

impl Pairs {
    /// Gives the column's number.
    pub fn add(&mut self, row: &str, column: &str, value: f32) -> u32 {
        let column = self.columns.number(column);
        // Most files give a row's cells together.
        let last = self.cells.last().map(|&(last, ..)| last);
        let same = last.filter(|&last| *self.rows.list()[last as usize] == *row);
        self.cells.push((same.unwrap_or_else(|| self.rows.number(row)), column, value));
        column
    }

    /// Adds the cells of a later part of the file.
    fn append(&mut self, later: Self) {
        let renumber = |own: &mut Names, others: &Names| {
            others.list().iter().map(|name| own.number(name)).collect_vec()
        };
        let rows = renumber(&mut self.rows, &later.rows);
        let columns = renumber(&mut self.columns, &later.columns);
        let moved = |(row, column, value)| (rows[row as usize], columns[column as usize], value);
        self.cells.extend(later.cells.into_iter().map(moved));
    }

    /// `merge` joins the values of a pair that came more than once.
    pub fn finish(self, merge: fn(f32, f32) -> f32) -> (Vec<Name>, Vec<Name>, Sparse) {
        let (rows, columns) = (self.rows.into_list(), self.columns.into_list());
        let matrix = Sparse::from_triplets(rows.len(), columns.len(), self.cells, merge);
        (rows, columns, matrix)
    }
}

/// Another tool's predictions. A repeated pair keeps its highest score.
#[derive(Default)]
pub struct Scores(Pairs);

impl Scores {
    pub fn add(
        &mut self,
        gene: &str,
        term: &str,
        score: &str,
        numbers: Numbers,
    ) -> Result<(), Flaw> {
        let value = numbers.parse(score).map_err(Flaw::Stop)?;
        if value.is_nan() {
            return Err(Flaw::Skip("there is no score".to_owned()));
        }
        if !(0.0..=1.0).contains(&value) {
            return stop(format!("the score {} is not between 0 and 1", quote(score)));
        }
        self.0.add(gene, term, value);
        Ok(())
    }

    /// For a tool that gives terms without scores.
    pub fn add_certain(&mut self, gene: &str, term: &str) {
        self.0.add(gene, term, 1.0);
    }

    pub fn append(&mut self, later: Self) {
        self.0.append(later.0);
    }

    pub fn finish(self, can_hold_the_answer: bool) -> Content {
        let (genes, terms, scores) = self.0.finish(f32::max);
        Content::Predictions(Predictions { genes, terms, scores, can_hold_the_answer })
    }
}
