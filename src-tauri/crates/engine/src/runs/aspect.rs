//! One aspect of a run: validation, then the final fit and its predictions.

use anyhow::Result;
use rayon::prelude::*;
use termwise_evaluate::Split;
use termwise_learn::{Findings, Training};
use termwise_progress::Progress;

use super::cohort::Cohort;
use super::estimate::folds_at_once;
use super::judges::{Background, Judges, Verdict};
use super::kept::Kept;
use super::report::timed;
use super::scorer::{Fit, Scorer};
use super::{AspectReport, Contrast, LearningPoint, Origin, TermModels, Timings};

/// Bounds the memory that the scores of unlabelled genes take before they are thinned.
const GENES_PER_BATCH: usize = 2048;
/// Of the progress of one fit and its predictions.
const FITTING_SHARE: f64 = 0.85;

pub struct Outcome<'a> {
    pub cohort: &'a Cohort<'a>,
    pub kept: Kept<'a>,
    pub fit: Fit<'a>,
    pub findings: Findings,
    pub frequencies: Vec<f32>,
    pub verdict: Option<Verdict>,
    learning_curve: Vec<LearningPoint>,
}

struct Work<'a, 'b> {
    cohort: &'a Cohort<'a>,
    scorer: Scorer<'a>,
    kept: Kept<'a>,
    judges: Judges<'a>,
    folds_done: u32,
    timings: &'b mut Timings,
}

pub fn learn<'a>(
    cohort: &'a Cohort<'a>,
    splits: &[Split],
    scorer: Scorer<'a>,
    timings: &mut Timings,
    progress: &Progress,
) -> Result<Outcome<'a>> {
    let title = cohort.task.aspect.title();
    let each_fit = progress.one_of(splits.len() + 1);
    let kept = Kept::new(&cohort.task.hierarchy, cohort.dataset.genes.len());
    let mut work =
        Work { cohort, scorer, kept, judges: Judges::new(cohort), folds_done: 0, timings };

    let (mut learning_curve, mut last_point) = (Vec::new(), None);
    let at_once = folds_at_once(cohort, splits, scorer);
    for point in splits.chunk_by(|a, b| a.percent == b.percent) {
        for together in point.chunks(at_once) {
            progress.announce(format!("{title}: fold {} of {}", work.folds_done + 1, splits.len()));
            work.validate(together, &each_fit)?;
        }
        if let Some(percent) = point[0].percent {
            let verdict = work.verdict();
            learning_curve.push(learning_point(percent, &verdict));
            last_point = Some(verdict);
        }
    }

    progress.announce(format!("{title}: learning from all labelled genes"));
    let training = cohort.training(None);
    let background = Background::of(&training);
    let fit = work.fit_and_predict(&training, &background, &each_fit)?;
    let verdict = last_point.or_else(|| (!splits.is_empty()).then(|| work.verdict()));
    let findings = fit.model().map(|model| model.findings(training.evidence)).unwrap_or_default();
    let frequencies = background.frequencies;
    Ok(Outcome { cohort, kept: work.kept, fit, findings, frequencies, verdict, learning_curve })
}

impl<'a> Work<'a, '_> {
    fn validate(&mut self, splits: &[Split], each_fit: &Progress) -> Result<()> {
        let (cohort, scorer) = (self.cohort, self.scorer);
        let fit = |split: &Split| {
            let training = cohort.training(Some(split));
            Ok((scorer.fit(cohort, &training, &each_fit.part(FITTING_SHARE))?, training))
        };
        let predict = |(fit, split): (Fit, &Split)| {
            let genes = cohort.held_out(split);
            Ok((fit.predict(cohort, &genes, &each_fit.part(1.0 - FITTING_SHARE))?, genes))
        };
        let Timings { fit: fitting, predict: predicting, evaluate, .. } = self.timings;
        let (fits, trainings): (Vec<_>, Vec<_>) =
            timed(fitting, || splits.par_iter().map(fit).collect::<Result<_>>())?;
        let predictions: Vec<_> = timed(predicting, || {
            fits.into_par_iter().zip(splits).map(predict).collect::<Result<_>>()
        })?;
        let backgrounds: Vec<_> =
            timed(evaluate, || trainings.par_iter().map(Background::of).collect());
        for ((prediction, genes), background) in predictions.into_iter().zip(backgrounds) {
            timed(&mut self.timings.evaluate, || self.judges.add(&genes, &prediction, &background));
            let origin = Origin::HeldOut { fold: self.folds_done };
            timed(&mut self.timings.pack, || {
                self.kept.add(&genes, prediction, origin, &background.frequencies);
            });
            self.folds_done += 1;
        }
        Ok(())
    }

    fn fit_and_predict(
        &mut self,
        training: &Training,
        background: &Background,
        progress: &Progress,
    ) -> Result<Fit<'a>> {
        let cohort = self.cohort;
        let fit = timed(&mut self.timings.final_fit, || {
            self.scorer.fit(cohort, training, &progress.part(FITTING_SHARE))
        })?;
        // In a time split, the genes that got their first terms later are one more fold.
        let (labelled_later, mut others): (Vec<u32>, Vec<u32>) =
            cohort.unlabelled.iter().partition(|&&gene| cohort.gains_terms(gene));
        // Genes with the same evidence can share their work only within a batch.
        others.sort_by_cached_key(|&gene| cohort.dataset.evidence.fingerprint(gene));
        let last_fold = (labelled_later.as_slice(), Origin::HeldOut { fold: self.folds_done });
        let batches: Vec<_> = (others.chunks(GENES_PER_BATCH))
            .map(|genes| (genes, Origin::Predicted))
            .chain((!labelled_later.is_empty()).then_some(last_fold))
            .collect();
        let each_batch = progress.part(1.0 - FITTING_SHARE).one_of(batches.len() + 1);
        for (genes, origin) in batches {
            let prediction =
                timed(&mut self.timings.final_predict, || fit.predict(cohort, genes, &each_batch))?;
            if origin != Origin::Predicted {
                self.judges.add(genes, &prediction, background);
            }
            self.kept.add(genes, prediction, origin, &background.frequencies);
        }
        each_batch.advance()?;
        Ok(fit)
    }

    /// On the folds since the last verdict.
    fn verdict(&mut self) -> Verdict {
        let judges = std::mem::replace(&mut self.judges, Judges::new(self.cohort));
        timed(&mut self.timings.evaluate, || judges.finish())
    }
}

fn learning_point(percent: u32, verdict: &Verdict) -> LearningPoint {
    let (metrics, baseline) =
        (verdict.evaluation.metrics.clone(), verdict.baseline.metrics.clone());
    LearningPoint {
        percent,
        results: Contrast { metrics, baseline },
        cluster_auc: verdict.cluster_auc,
    }
}

impl Outcome<'_> {
    pub fn report(&self, seed: u64) -> AspectReport {
        let models = &self.findings.terms;
        let mean = |total: u64| total as f64 / models.len() as f64;
        let unvalidated = AspectReport {
            counts: self.cohort.counts(),
            term_count: self.cohort.task.hierarchy.len(),
            term_models: (!models.is_empty()).then(|| TermModels {
                count: models.len(),
                mean_positives: mean(models.iter().map(|model| u64::from(model.positives)).sum()),
                mean_negatives: mean(models.iter().map(|model| u64::from(model.negatives)).sum()),
            }),
            chosen: self.findings.chosen.iter().cloned().collect(),
            block_gains: self.findings.block_gains.clone(),
            ..AspectReport::default()
        };
        let Some(verdict) = &self.verdict else { return unvalidated };
        AspectReport {
            metrics: Some(verdict.evaluation.metrics.clone()),
            baseline: Some(verdict.baseline.metrics.clone()),
            intervals: Some(verdict.evaluation.intervals(seed)),
            calibration: verdict.evaluation.curves.calibration.clone(),
            without_circular_labels: verdict.without_circular_labels.clone(),
            cluster_auc: verdict.cluster_auc,
            learning_curve: self.learning_curve.clone(),
            ..unvalidated
        }
    }
}
