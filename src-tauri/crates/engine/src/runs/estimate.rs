//! What a run will take, known before it starts.

use std::path::Path;

use anyhow::Result;
use serde::Serialize;
use termwise_evaluate::Split;
use termwise_learn::Cost;
use termwise_store::Project;
use ts_rs::TS;

use super::RunRequest;
use super::cohort::Cohort;
use super::kept;
use super::memory::{GIB, check_memory};
use super::run::plan;
use super::scorer::Scorer;
use crate::data;

/// Folds run side by side while they take less than this together. That fills the cores where a
/// single fit cannot, as with one tree.
const MEMORY_FOR_FOLDS: f64 = 0.25 * GIB;

#[derive(Debug, Clone, Default, PartialEq, Serialize, TS)]
pub struct RunEstimate {
    pub seconds: f64,
    pub bytes: f64,
    /// In the aspect that has most.
    pub labelled_genes: usize,
}

/// Fails wherever the run would fail before its first fit, with the same message.
pub fn estimate(path: &Path, request: &RunRequest) -> Result<RunEstimate> {
    let recipe = request.recipe()?;
    let dataset = data::dataset(&Project::open(path)?, &request.selection(recipe.entry.shapes))?;
    let mut estimate = RunEstimate::default();
    for (cohort, splits) in plan(&dataset, request, &mut Vec::new())? {
        let cost = cost_of_one_fold(&cohort, &splits, Scorer::Learned(&recipe));
        let bytes = peak_bytes(&cohort, cost);
        check_memory(bytes)?;
        // The splits of a learning curve differ in size, and the middle one stands for all.
        let fold = recipe.cost(&cohort.training(splits.get(splits.len() / 2))).seconds;
        let (folds, final_fit) = (splits.len() as f64 * fold, cost.seconds);
        estimate.seconds += (folds + final_fit) / rayon::current_num_threads() as f64;
        estimate.bytes = estimate.bytes.max(bytes);
        estimate.labelled_genes = estimate.labelled_genes.max(cohort.labelled.len());
    }
    Ok(estimate)
}

/// An upper bound: a fit on all labelled genes, and the scores of the largest fold.
pub fn cost_of_one_fold(cohort: &Cohort, splits: &[Split], scorer: Scorer) -> Cost {
    let fit = scorer.cost(&cohort.training(None));
    let held_out = splits.iter().map(|split| split.held_out.len()).max().unwrap_or(0);
    let scores = held_out * cohort.task.hierarchy.len() * size_of::<f32>();
    Cost { bytes: fit.bytes + 2.0 * scores as f64, ..fit }
}

/// One fold, beside the scores that the run keeps of all.
pub fn peak_bytes(cohort: &Cohort, fold: Cost) -> f64 {
    let genes = cohort.labelled.len() + cohort.unlabelled.len();
    let counts = cohort.known.counts(cohort.task.hierarchy.len());
    let frequencies = counts.into_iter().map(|count| count as f32 / cohort.labelled.len() as f32);
    fold.bytes + genes as f64 * kept::bytes_per_gene(frequencies)
}

pub fn folds_at_once(cohort: &Cohort, splits: &[Split], scorer: Scorer) -> usize {
    let fitting = MEMORY_FOR_FOLDS / cost_of_one_fold(cohort, splits, scorer).bytes;
    (fitting as usize).clamp(1, rayon::current_num_threads())
}
