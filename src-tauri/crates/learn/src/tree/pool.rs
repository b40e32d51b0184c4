//! Some of the training genes, made ready for growing trees.

use rayon::prelude::*;
use termwise_matrix::{Distinct, Sparse};
use termwise_ontology::Labels;
use termwise_progress::Progress;

use super::attributes::Attributes;
use super::examples::{Columns, Examples};
use crate::error::Result;
use crate::strategy::Question;

pub struct Pool<'a> {
    /// Ascending positions in the training set.
    genes: &'a [u32],
    /// One for each of `genes`.
    example_of: Vec<u32>,
    pub rows: Sparse,
    pub columns: Columns,
    pub weights: Vec<f32>,
}

impl<'a> Pool<'a> {
    pub fn new(attributes: &Attributes, genes: &'a [u32]) -> Self {
        let row_of = |&gene: &u32| attributes.row_of_gene[gene as usize];
        let Distinct { firsts, kinds } = Distinct::of(genes.iter().map(row_of));
        let mut weights = vec![0.0; firsts.len()];
        kinds.iter().for_each(|&example| weights[example] += 1.0);
        let example_of = kinds.into_iter().map(|example| example as u32).collect();
        let rows = attributes.rows.select(firsts.iter().map(|&at| row_of(&genes[at]) as usize));
        Self { genes, example_of, columns: Columns::of(&rows), rows, weights }
    }

    pub fn example(&self, gene: u32) -> Option<u32> {
        self.genes.binary_search(&gene).ok().map(|place| self.example_of[place])
    }

    /// `(example, class)` for each gene of each class.
    pub fn classified(&self, question: &Question) -> impl Iterator<Item = (u32, u32)> {
        question.classes.iter().zip(0..).flat_map(move |(class, number)| {
            class.genes.iter().filter_map(move |&gene| Some((self.example(gene)?, number)))
        })
    }

    /// Class counts, from each training gene's classes.
    pub fn count(&self, classes: &Labels, class_count: usize) -> Sparse {
        let labels = self.genes.iter().zip(&self.example_of).flat_map(|(&gene, &example)| {
            classes.row(gene as usize).iter().map(move |&class| (example, class, 1.0))
        });
        Sparse::from_triplets(self.weights.len(), class_count, labels.collect(), |a, b| a + b)
    }

    pub fn examples<'b>(&'b self, classes: &'b Sparse) -> Examples<'b> {
        Examples { rows: &self.rows, columns: &self.columns, weights: &self.weights, classes }
    }
}

/// Answers all questions in parallel, preparing each list of genes once.
pub fn answer_each<T: Send>(
    attributes: &Attributes,
    questions: &[Question],
    progress: &Progress,
    answer: impl Fn(&Pool, &Question) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    Question::answer_in_groups(questions, progress, |group| {
        let (pool, step) =
            (Pool::new(attributes, &group[0].genes), progress.one_of(questions.len()));
        let counted = |question: &&Question| {
            let answer = answer(&pool, question)?;
            step.advance()?;
            Ok(answer)
        };
        group.par_iter().map(counted).collect()
    })
}
