//! What a run says about one gene.

use anyhow::Result;
use itertools::Itertools;
use serde::Serialize;
use termwise_learn::EXPLAINED_SCORE;
use termwise_ontology::{Aspect, Hierarchy, has};
use ts_rs::TS;

use super::Session;
use super::ontology::{GraphNode, TermName};
use super::open_run::GeneName;
use crate::results::Scores;
use crate::runs::Origin;

/// How many predicted terms, and how many known ones, the graph is drawn around.
const GRAPHED_TERMS: [usize; 2] = [6, 4];
const MOST_JOINTS: usize = 8;

#[derive(Debug, Serialize, TS)]
pub struct GenePage {
    pub gene: GeneName,
    pub aspect: Aspect,
    pub scored: Scored,
    /// Its most specific annotations.
    pub known: Vec<TermName>,
    /// The most telling first.
    pub predicted: Vec<GeneTerm>,
    pub graph: Vec<GraphNode>,
}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Scored {
    No,
    HeldOut,
    AsUnlabelled,
}

#[derive(Debug, Serialize, TS)]
pub struct GeneTerm {
    pub term: TermName,
    pub score: f32,
    /// The share of all labelled genes that has the term.
    pub baseline: f32,
    pub known: bool,
    /// By a NOT annotation.
    pub ruled_out: bool,
}

impl Session {
    /// The term `focus` is listed whatever its score.
    pub(super) fn gene(
        &self,
        run: String,
        aspect: Aspect,
        id: String,
        focus: Option<String>,
    ) -> Result<GenePage> {
        let run = self.open_run(&run)?;
        let (open, gene) = (run.aspect(aspect)?, run.gene_number(&id)?);
        let (saved, row) = (&open.saved, gene as usize);
        let indexed = self.open()?.scores(&run, aspect)?;
        let scores = Scores::Indexed(&indexed);
        let describe = |term| GeneTerm {
            term: open.term_name(term),
            score: scores.get(gene, term),
            baseline: saved.frequencies[term as usize],
            known: has(saved.known.row(row), term),
            ruled_out: has(saved.negated.row(row), term),
        };
        let raised = scores.of(gene).iter().filter(|cell| {
            cell.value >= EXPLAINED_SCORE.max(saved.frequencies[cell.column as usize])
        });
        let telling = open.most_telling(raised.map(|cell| (cell.column, cell.value)));
        let focus = focus.and_then(|id| open.term_number(&id));
        let predicted = focus.into_iter().chain(telling.into_iter().map(|(term, _)| term));
        let predicted = predicted.unique().collect_vec();
        let known = open.most_telling(saved.known.row(row).iter().map(|&term| (term, 1.0)));
        let known = known.into_iter().map(|(term, _)| term).collect_vec();
        let graphed = [&predicted, &known].into_iter().zip(GRAPHED_TERMS);
        let graphed = graphed.flat_map(|(terms, count)| terms.iter().copied().take(count));
        Ok(GenePage {
            gene: run.gene_name(gene),
            aspect,
            scored: match saved.origins[row] {
                Origin::Unscored => Scored::No,
                Origin::HeldOut { .. } => Scored::HeldOut,
                Origin::Predicted => Scored::AsUnlabelled,
            },
            graph: graph(&saved.hierarchy, &graphed.unique().collect_vec(), describe),
            known: known.iter().map(|&term| open.term_name(term)).collect(),
            predicted: predicted.into_iter().map(describe).collect(),
        })
    }
}

fn graph(
    hierarchy: &Hierarchy,
    terms: &[u32],
    describe: impl Fn(u32) -> GeneTerm,
) -> Vec<GraphNode> {
    let kept = with_joints(hierarchy, terms);
    let drawn = hierarchy.restrict(&kept);
    let ancestry =
        drawn.propagate(&drawn.terms().map(|term| drawn.parents(term).to_vec()).collect());
    let node = |(place, &term): (usize, &u32)| {
        let GeneTerm { term, score, known, .. } = describe(term);
        let nearest = drawn.most_specific(ancestry.row(place));
        let parents = nearest.map(|parent| (parent as usize, None)).collect();
        GraphNode { term, parents, score: Some(score), known }
    };
    kept.iter().enumerate().map(node).collect()
}

/// The terms, and the ancestors at which their lines meet, ascending. A whole ancestry in GO can
/// have a hundred terms, too many to take in.
fn with_joints(hierarchy: &Hierarchy, terms: &[u32]) -> Vec<u32> {
    let lines = hierarchy.propagate(&terms.iter().map(|&term| [term]).collect());
    let below = lines.inverted(hierarchy.len());
    // Of the ancestors above the same terms, the last in the hierarchy's order is the nearest.
    let shared = hierarchy.terms().rev().filter(|&term| below.row(term as usize).len() > 1);
    let joints = shared.unique_by(|&term| below.row(term as usize));
    let joints = joints.filter(|joint| !terms.contains(joint)).take(MOST_JOINTS);
    joints.chain(terms.iter().copied()).sorted().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_graph_keeps_only_the_nearest_shared_ancestor() {
        let parents = [vec![], vec![0], vec![1], vec![2], vec![1], vec![]];
        let hierarchy = Hierarchy::new(parents.map(|parents| (String::new(), parents)));
        assert_eq!(with_joints(&hierarchy, &[3, 4, 5]), [1, 3, 4, 5]);
    }
}
