//! From a classifier's answers back to scores for terms.

use itertools::Itertools;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use termwise_evidence::Evidence;
use termwise_matrix::{Dense, Ragged};
use termwise_ontology::{Hierarchy, Labels};
use termwise_progress::Progress;

use super::path::Depth;
use super::plan::Plan;
use super::{Classifier, Question, Strategy, unrelated};
use crate::error::Result;
use crate::learner::{Learner, Model};
use crate::reasons::{EXPLAINED_SCORE, scoring_at_least};
use crate::{Cost, Findings, GeneReasons, Prediction, Query, TermModel, TermReasons, Training};

pub struct Asker {
    pub strategy: Strategy,
    pub depth: Depth,
    pub classifier: Box<dyn Classifier>,
}

#[derive(Serialize, Deserialize)]
struct Answers {
    strategy: Strategy,
    hierarchy: Hierarchy,
    classifier: Box<dyn Model>,
    questions: Vec<Asked>,
    /// For each class, the terms that it stands for.
    terms_of: Ragged<u32>,
    /// Terms whose answer is always yes.
    certain: Vec<u32>,
}

/// The sizes of a question.
#[derive(Serialize, Deserialize)]
struct Asked {
    genes: u32,
    classes: Vec<u32>,
}

impl Learner for Asker {
    fn fit(&self, training: &Training, progress: &Progress) -> Result<Box<dyn Model>> {
        let Plan { questions, certain } = Plan::new(self.strategy, self.depth, training)?;
        let classes = questions.iter().flat_map(|question| &question.classes);
        let sizes = |question: &Question| Asked {
            genes: question.genes.len() as u32,
            classes: question.classes.iter().map(|class| class.genes.len() as u32).collect(),
        };
        Ok(Box::new(Answers {
            strategy: self.strategy,
            hierarchy: training.hierarchy.clone(),
            classifier: self.classifier.fit(training, &questions, progress)?,
            questions: questions.iter().map(sizes).collect(),
            terms_of: classes.map(|class| class.terms.iter().copied()).collect(),
            certain: certain.into_iter().flat_map(|class| class.terms).collect(),
        }))
    }

    fn cost(&self, training: &Training) -> Cost {
        self.classifier.cost(training)
    }
}

#[typetag::serde(name = "strategy")]
impl Model for Answers {
    fn predict(&self, query: Query, progress: &Progress) -> Result<Prediction> {
        let mut answers = self.classifier.predict(query, progress)?;
        answers.scores.par_rows_mut().for_each(|scores| self.share_among_rivals(scores));
        let height = query.genes.len();
        let scores = Dense::par_from_rows(height, self.hierarchy.len(), |gene, scores| {
            self.score_terms(answers.scores.row(gene), scores);
        });
        let accepted =
            answers.decisions.take().unwrap_or_else(|| scoring_at_least(&answers.scores, 0.5));
        let decide = |gene: usize| self.decide(accepted.row(gene));
        let decisions: Vec<Vec<u32>> = (0..height).into_par_iter().map(decide).collect();
        if query.explain {
            let explained = scoring_at_least(&scores, EXPLAINED_SCORE);
            answers.reasons = self.explain(query, &explained).unwrap_or(answers.reasons);
        }
        Ok(Prediction { scores, decisions: Some(decisions.into_iter().collect()), ..answers })
    }

    fn findings(&self, evidence: &Evidence, hierarchy: &Hierarchy) -> Findings {
        let names = self.terms_of.rows().map(|terms| terms[0]).collect_vec();
        let mut findings = self.classifier.findings(evidence, &unrelated(hierarchy, &names));
        let mut own = std::mem::take(&mut findings.terms).into_iter();
        let mut terms_of = self.terms_of.rows().enumerate();
        for question in &self.questions {
            let mut model = own.next();
            if question.classes.len() > 1 {
                findings.rules.extend(model.take().into_iter().flat_map(|model| model.rules));
            }
            for (&positives, (class, terms)) in question.classes.iter().zip(&mut terms_of) {
                if !self.classifier.has_learned(class) {
                    continue;
                }
                let negatives = question.genes - positives;
                let counted = || TermModel { positives, negatives, ..TermModel::default() };
                findings.terms.extend(terms.iter().map(|&term| TermModel {
                    term: hierarchy.id(term).to_owned(),
                    ..model.clone().unwrap_or_else(counted)
                }));
            }
        }
        findings
    }
}

impl Answers {
    /// The classes of a question add up to 1, or to at most 1 if a gene may be in none.
    fn share_among_rivals(&self, mut scores: &mut [f32]) {
        for question in &self.questions {
            let rivals;
            (rivals, scores) = scores.split_at_mut(question.classes.len());
            if rivals.len() == 1 {
                continue;
            }
            let sum: f32 = rivals.iter().sum();
            let is_exhaustive = question.classes.iter().sum::<u32>() == question.genes;
            if sum > 1.0 || (is_exhaustive && sum > 0.0) {
                rivals.iter_mut().for_each(|score| *score /= sum);
            }
        }
    }

    fn score_terms(&self, answers: &[f32], scores: &mut [f32]) {
        self.certain.iter().for_each(|&term| scores[term as usize] = 1.0);
        self.terms_of.pairs().for_each(|(class, term)| scores[term as usize] = answers[class]);
        match self.strategy {
            Strategy::TopDown => {
                for term in self.hierarchy.terms() {
                    let above = self.hierarchy.parents(term).iter().map(|&at| scores[at as usize]);
                    scores[term as usize] *= above.fold(1.0, f32::min);
                }
            }
            Strategy::Levels => {}
            Strategy::Leaves => {
                for (term, parent) in self.hierarchy.edges().rev() {
                    scores[parent] += scores[term];
                }
            }
            _ => self.hierarchy.cap_by_parents(scores),
        }
    }

    /// The terms of these classes, as far down as all parents say yes.
    fn decide(&self, classes: &[u32]) -> Vec<u32> {
        let terms = classes.iter().flat_map(|&class| self.terms_of.row(class as usize));
        let mut accepted: Vec<u32> = Vec::new();
        for &term in terms.chain(&self.certain).sorted_unstable() {
            let parents = self.hierarchy.parents(term);
            if parents.iter().all(|parent| accepted.binary_search(parent).is_ok()) {
                accepted.push(term);
            }
        }
        accepted
    }

    /// A term's reasons are those of its class.
    fn explain(&self, query: Query, terms: &Labels) -> Option<Vec<GeneReasons>> {
        let class_of = self.terms_of.inverted(self.hierarchy.len());
        let classes = |terms: &[u32]| {
            terms
                .iter()
                .flat_map(|&term| class_of.row(term as usize))
                .copied()
                .sorted_unstable()
                .dedup()
        };
        let mut reasons = self.classifier.cues(query, &terms.rows().map(classes).collect())?;
        reasons.par_iter_mut().enumerate().for_each(|(gene, reasons)| {
            let of_term = |&term: &u32| {
                let class = class_of.row(term as usize).first()?;
                let at = reasons.terms.binary_search_by_key(class, |reasons| reasons.term).ok()?;
                Some(TermReasons { term, ..reasons.terms[at].clone() })
            };
            reasons.terms = terms.row(gene).iter().filter_map(of_term).collect();
            reasons.terms.shrink_to_fit();
        });
        Some(reasons)
    }
}
