//! Multinomial naive Bayes.

use rayon::prelude::*;
use termwise_evidence::Shape;
use termwise_matrix::{Cell, Sparse};
use termwise_progress::Progress;

use super::model::{Function, Linear, vectorise};
use crate::error::Result;
use crate::learner::Model;
use crate::registry::Build;
use crate::strategy::{Classifier, Question};
use crate::{Cost, Domain, Entry, Setting, Training};

const SHAPES: &[Shape] = &[Shape::Text, Shape::Features];

pub const ENTRY: Entry = Entry {
    name: "naive-bayes",
    title: "Naive Bayes",
    summary: "Weighs each word or domain by how much commoner it is with a term than without. \
              Quick, and a usual baseline for text.",
    shapes: SHAPES,
    settings: &[Setting {
        key: "smoothing",
        help: "The weight that every word is given in every class before counting.",
        domain: Domain::Number { min: 1e-6, max: 100.0 },
        default: "0.01",
    }],
    build: Build::Classifier(|settings| Box::new(Bayes { smoothing: settings.get("smoothing") })),
};

struct Bayes {
    smoothing: f32,
}

/// The sum of some genes' vectors.
struct Totals {
    columns: Vec<f32>,
    /// Of all columns.
    sum: f32,
    genes: usize,
}

impl Totals {
    fn of<'a>(rows: &Sparse, genes: impl IntoIterator<Item = &'a u32>) -> Self {
        let mut totals = Self { columns: vec![0.0; rows.width()], sum: 0.0, genes: 0 };
        for &gene in genes {
            let row = rows.row(gene as usize);
            row.iter().for_each(|cell| totals.columns[cell.column as usize] += cell.value.abs());
            totals.genes += 1;
        }
        totals.sum = totals.columns.iter().sum();
        totals
    }

    fn cells(&self) -> impl Iterator<Item = Cell> {
        let cells = (0..).zip(&self.columns).map(|(column, &value)| Cell { column, value });
        cells.filter(|cell| cell.value > 0.0)
    }
}

impl Classifier for Bayes {
    fn fit(
        &self,
        training: &Training,
        questions: &[Question],
        progress: &Progress,
    ) -> Result<Box<dyn Model>> {
        let (vectoriser, rows) = vectorise(training, SHAPES)?;
        let step = progress.one_of(questions.len());
        let answers = Question::answer_in_groups(questions, progress, |group| {
            let all = Totals::of(&rows, &*group[0].genes);
            let answer = |(place, question): (usize, &&Question)| {
                step.advance()?;
                let lifts = (place == 0).then(|| self.lifts(&all));
                Ok((lifts, self.functions(&rows, &all, question)))
            };
            group.par_iter().enumerate().map(answer).collect()
        })?;
        let (lifts, mut functions): (Vec<_>, Vec<_>) = answers.into_iter().unzip();
        // The shared rows: all ones, then the lifts of each list of genes.
        for (group, row) in Question::by_genes(questions).into_iter().zip(1..) {
            for number in group {
                let of_list = Cell { column: row, value: -1.0 };
                functions[number].iter_mut().for_each(|function| function.mix.push(of_list));
            }
        }
        let ones = (0..rows.width() as u32).map(|column| Cell { column, value: 1.0 }).collect();
        let shared = [ones].into_iter().chain(lifts.into_iter().flatten());
        let shared = Sparse::from_rows(rows.width(), shared);
        Ok(Box::new(Linear::new(vectoriser, shared, questions, functions)))
    }

    fn cost(&self, training: &Training) -> Cost {
        let values = training.values_per_gene(SHAPES) * training.labels.items().len() as f64;
        Cost {
            seconds: 2e-8 * values + 3e-5 * training.hierarchy.len() as f64,
            bytes: 4.0 * values,
        }
    }

    fn reads_abstracts_singly(&self) -> bool {
        true
    }
}

impl Bayes {
    /// How much more likely a total makes its column than an unseen one, as a logarithm.
    fn lift(&self, total: f32) -> f32 {
        (total.max(0.0) / self.smoothing).ln_1p()
    }

    fn lifts(&self, totals: &Totals) -> Vec<Cell> {
        totals.cells().map(|cell| Cell { value: self.lift(cell.value), ..cell }).collect()
    }

    /// Each class against the genes of no class, or against `all` if there are none. The lifts of
    /// `all` are left to be subtracted, so that only the classes' own columns need be stored.
    fn functions(&self, rows: &Sparse, all: &Totals, question: &Question) -> Vec<Function> {
        let classes = question.classes.iter().filter(|_| question.rest() > 0);
        let taken = Totals::of(rows, classes.flat_map(|class| &class.genes));
        let mut corrections = vec![0.0; rows.width()];
        for Cell { column, value } in taken.cells() {
            let total = all.columns[column as usize];
            corrections[column as usize] = self.lift(total) - self.lift(total - value);
        }
        let smoothed = |sum: f32| sum.max(0.0) + self.smoothing * rows.width() as f32;
        let function = |class: Totals| {
            let columns = (0..).zip(class.columns.iter().zip(&corrections));
            let own =
                columns.filter(|&(_, (&total, &correction))| total > 0.0 || correction != 0.0);
            let own = own.map(|(column, (&total, correction))| Cell {
                column,
                value: self.lift(total) + correction,
            });
            let per_word = (smoothed(all.sum - taken.sum) / smoothed(class.sum)).ln();
            Function {
                mix: vec![Cell { column: 0, value: per_word }],
                own: own.collect(),
                bias: (class.genes as f32 / (all.genes - taken.genes) as f32).ln(),
                threshold: 0.0,
            }
        };
        question.classes.par_iter().map(|class| function(Totals::of(rows, &class.genes))).collect()
    }
}
