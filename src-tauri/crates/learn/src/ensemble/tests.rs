//! What `auto` promises beyond the suite that every method passes.

use itertools::Itertools;
use rand::prelude::*;
use rand::rngs::Xoshiro256PlusPlus;
use termwise_evaluate::average_precision;
use termwise_evidence::{Block, Evidence, Values};
use termwise_matrix::{Dense, Sparse};
use termwise_ontology::{Hierarchy, Labels};
use termwise_progress::Progress;

use crate::worked::{Problem, gaussian, parse, table};
use crate::{Cue, Error, Findings, GeneReasons, Prediction, Query, Training};

const TERMS: usize = 24;
/// Families of genes that have the same terms and nearly the same measurements.
const FAMILY: usize = 2;
const TRAINED: usize = 800;
const GENES: usize = 3200;

struct Study {
    evidence: Evidence,
    labels: Labels,
    /// So many of the first genes.
    trained: usize,
}

impl Study {
    /// Each term shifts one column of a table. Term 0 also brings domain `d0`, and a second table is
    /// noise. A third of the families lack the first table.
    fn new() -> Self {
        let random = &mut Xoshiro256PlusPlus::seed_from_u64(3);
        let has = Dense::from_fn(GENES / FAMILY, TERMS, |_, _| f32::from(random.random_bool(0.25)));
        let typical = Dense::from_fn(has.height(), TERMS, |family, term| {
            1.5 * has.row(family)[term] + random.sample::<f32, _>(rand_distr::StandardNormal)
        });
        let has = |gene: usize, term: usize| has.row(gene / FAMILY)[term] > 0.0;
        let measured = Dense::from_fn(GENES, TERMS, |gene, term| {
            typical.row(gene / FAMILY)[term] + random.random_range(-0.1..0.1)
        });
        let counts = Dense::from_fn(GENES, TERMS, |gene, domain| {
            f32::from(if domain == 0 { has(gene, 0) } else { random.random_bool(0.1) })
        });
        let noise = Dense::from_fn(GENES, TERMS, |_, _| random.random());

        let names = || (0..TERMS).map(|number| format!("d{number}")).collect();
        let domains = Values::Features { features: names(), counts: Sparse::from_dense(&counts) };
        let is_measured = |gene: &u32| !(*gene as usize / FAMILY).is_multiple_of(3);
        let blocks = vec![
            Block {
                name: "measured".into(),
                bags: (0..GENES as u32).map(|gene| Some(gene).filter(is_measured)).collect(),
                values: Values::Table { columns: names(), values: measured },
            },
            Block::complete("domains", GENES, domains),
            Block::complete("noise", GENES, Values::Table { columns: names(), values: noise }),
        ];
        let terms = |gene| (0..TERMS as u32).filter(move |&term| has(gene, term as usize));
        Self {
            evidence: Evidence::new(GENES, blocks),
            labels: (0..GENES).map(terms).collect(),
            trained: TRAINED,
        }
    }

    /// A gene has term 1 if its one hit has term 0, which no vote can tell. Terms 0 and 2 are random.
    fn of_hits() -> Self {
        const TRAINED: usize = 10_400;
        const GENES: usize = 11_000;
        let random = &mut Xoshiro256PlusPlus::seed_from_u64(5);
        let coins = (0..GENES).map(|_| [random.random(), random.random()]).collect_vec();
        let hit = |gene: usize| (gene * 7 + 1000) % TRAINED;
        let hits = (0..GENES).map(|gene| (gene as u32, hit(gene) as u32, 200.0)).collect();
        let bit_scores = Sparse::from_triplets(GENES, GENES, hits, f32::max);
        let terms = |gene: usize| {
            let has = [coins[gene][0], coins[hit(gene)][0], coins[gene][1]];
            has.into_iter().positions(|has: bool| has).map(|term| term as u32)
        };
        let block = Block::complete("hits", GENES, Values::Hits { bit_scores });
        let labels = (0..GENES).map(terms).collect();
        Self { evidence: Evidence::new(GENES, vec![block]), labels, trained: TRAINED }
    }

    /// For the genes that are not trained on.
    fn solve(&self, method: &str) -> (Prediction, Findings) {
        let labels = self.labels.select(0..self.trained);
        let training = Training {
            evidence: &self.evidence,
            hierarchy: &Hierarchy::new((0..TERMS).map(|term| (term.to_string(), Vec::new()))),
            genes: (0..self.trained as u32).collect(),
            direct: labels.clone(),
            labels,
            groups: (0..self.trained).map(|gene| (gene / FAMILY) as u32).collect(),
            validation: vec![false; self.trained],
            seed: 1,
            with_held_out: None,
        };
        let fitted = parse(method).check().unwrap().fit(&training, &Progress::default()).unwrap();
        let genes = (self.trained as u32..self.labels.height() as u32).collect_vec();
        let query = Query { evidence: &self.evidence, genes: &genes, explain: true };
        (fitted.predict(query, &Progress::default()).unwrap(), fitted.findings(&self.evidence))
    }

    fn truth(&self) -> Labels {
        self.labels.select(self.trained..self.labels.height())
    }
}

#[test]
fn scores_are_probabilities_for_genes_of_new_families() {
    let study = Study::new();
    let (scores, truth) = (study.solve("auto").0.scores, study.truth());
    let pairs = scores.rows().zip(truth.rows()).flat_map(|(scores, terms)| {
        (0..).zip(scores).map(|(term, &score)| (score, f32::from(terms.contains(&term))))
    });
    let tenths = pairs.into_group_map_by(|(score, _)| (score * 10.0) as u32);
    let full = tenths.values().filter(|pairs| pairs.len() >= 1000).collect_vec();
    assert!(full.len() >= 5);
    for pairs in full {
        let gap =
            pairs.iter().map(|(score, truth)| truth - score).sum::<f32>() / pairs.len() as f32;
        assert!(gap.abs() < 0.05, "scores near {} are off by {gap}", pairs[0].0);
    }
}

#[test]
fn reasons_and_gains_point_at_the_evidence_that_matters() {
    let study = Study::new();
    let (prediction, findings) = study.solve("auto");
    let gains = findings.block_gains.iter().map(|gain| gain.pooled_auprc).collect_vec();
    assert!(gains[0] > 0.05 && gains[1] > 0.01 && gains[2].abs() < 0.005, "{gains:?}");

    let lacks_the_table = |row: usize| !study.evidence.blocks[0].has((TRAINED + row) as u32);
    let truth = study.truth();
    let row = (0..).find(|&row| truth.row(row).contains(&0) && lacks_the_table(row)).unwrap();
    let reasons = &prediction.reasons[row];
    assert_eq!(reasons.terms[0].term, 0);
    assert_eq!(reasons.terms[0].cues[0], Cue::Feature("d0".into()));
    assert!(reasons.terms[0].shares[0] == 0.0 && reasons.terms[0].shares[1] > 0.8);
    assert!(reasons.relatives.iter().any(|relative| relative.block == 1));
    assert!(reasons.relatives.iter().all(|relative| (relative.gene as usize) < TRAINED));
}

#[test]
fn low_rank_kernels_come_close_to_the_exact_ones() {
    let study = Study::new();
    let [exact, low_rank] = ["auto", "auto memory=1"].map(|method| study.solve(method));
    assert!(exact.1.chosen.contains(&("kernels".into(), "exact".into())));
    assert!(low_rank.1.chosen.contains(&("kernels".into(), "low-rank".into())));
    let [exact, low_rank] =
        [exact, low_rank].map(|fit| average_precision(&fit.0.scores, &study.truth()));
    assert!(low_rank > exact - 0.02, "{low_rank} against {exact}");
}

#[test]
fn with_many_genes_one_term_of_a_hit_speaks_for_another() {
    let study = Study::of_hits();
    let scores = study.solve("auto").0.scores;
    let mean_error = |term: usize| {
        let truth = study.truth();
        let error = |(scores, terms): (&[f32], &[u32])| {
            (scores[term] - f32::from(terms.contains(&(term as u32)))).abs()
        };
        scores.rows().zip(truth.rows()).map(error).sum::<f32>() / scores.height() as f32
    };
    assert!(mean_error(1) < 0.1, "{}", mean_error(1));
    assert!(scores.rows().all(|scores| (scores[2] - 0.5).abs() < 0.2));
}

#[test]
fn genes_with_the_same_domains_get_what_each_would_alone() {
    let counts = Dense::from_fn(60, 3, |gene, domain| (gene % (domain + 2)) as f32);
    let features = ["a", "b", "c"].map(String::from).into();
    let domains = Values::Features { features, counts: Sparse::from_dense(&counts) };
    let measured = Block {
        name: "measured".into(),
        bags: (0..60).map(|gene| Some(gene).filter(|gene| gene % 5 == 0)).collect(),
        values: Values::Table { columns: vec!["x".into()], values: gaussian(60, 1) },
    };
    let labels = (0..30).map(|gene| [gene % 2, 2 + gene % 3]).collect();
    let evidence = Evidence::new(60, vec![Block::complete("domains", 60, domains), measured]);
    let problem = Problem { evidence, ..Problem::flat(gaussian(60, 1), 5, labels) };
    let job = Progress::default();
    let fitted = parse("auto").check().unwrap().fit(&problem.training(), &job).unwrap();
    let predict = |genes: &[u32]| {
        fitted.predict(Query { evidence: &problem.evidence, genes, explain: true }, &job).unwrap()
    };
    let genes = (30..60).collect_vec();
    assert!(genes.iter().map(|&gene| problem.evidence.fingerprint(gene)).unique().count() < 20);
    let together = predict(&genes);
    for (row, &gene) in genes.iter().enumerate() {
        let alone = predict(&[gene]);
        let mut pairs = alone.scores.row(0).iter().zip(together.scores.row(row));
        assert!(pairs.all(|(alone, together)| (alone - together).abs() < 1e-4), "gene {gene}");
        let kin =
            |reasons: &GeneReasons| reasons.relatives.iter().map(|kin| kin.gene).collect_vec();
        assert_eq!(kin(&alone.reasons[0]), kin(&together.reasons[row]));
    }
}

#[test]
fn a_forest_learns_from_the_tables_that_a_gene_is_in() {
    let mut study = Study::new();
    study.evidence.blocks.truncate(1);
    let (scores, truth) = (study.solve("forest trees=50").0.scores, study.truth());
    let (measured, others): (Vec<_>, Vec<_>) =
        (0..truth.height()).partition(|&row| study.evidence.blocks[0].has((TRAINED + row) as u32));
    let precision = average_precision(&scores.select(measured.clone()), &truth.select(measured));
    assert!(precision > 0.45, "{precision}, where chance is 0.25");
    assert!(scores.select(others).values().iter().all(|score| (score - 0.25).abs() < 0.08));
}

#[test]
fn too_few_genes_and_constant_evidence_are_named() {
    let few = Problem::new(table(&[[1.0], [2.0], [3.0]]), &[("a", &[])], &[&[0][..]; 3]);
    assert_eq!(few.solve("auto").err(), Some(Error::TooFewGenes { found: 3, needed: 10 }));
    let constant = Problem::new(table(&[[1.0]; 12]), &[("a", &[])], &[&[0][..]; 12]);
    assert!(matches!(constant.solve("auto"), Err(Error::Unsuited(_))));
}

/// Genes 0 and 1 are labelled, and 2 and 3 are not.
fn with_hits(hits: &[(u32, u32, f32)]) -> Problem {
    let bit_scores = Sparse::from_triplets(4, 4, hits.to_vec(), f32::max);
    let evidence = Evidence::new(4, vec![Block::complete("hits", 4, Values::Hits { bit_scores })]);
    Problem { evidence, ..Problem::new(table(&[[0.0]]), &[("a", &[]), ("b", &[])], &[&[0], &[1]]) }
}

#[test]
fn labelled_hits_vote_by_bit_score() {
    let outcome =
        with_hits(&[(2, 0, 300.0), (2, 1, 100.0), (2, 3, 900.0)]).solve("homology").unwrap();
    outcome.assert_scores(2, &[0.75, 0.25]);
    outcome.assert_scores(3, &[0.5, 0.5]);
    let relatives = outcome.prediction.reasons[2].relatives.iter();
    assert_eq!(
        relatives.map(|hit| (hit.gene, hit.closeness)).collect_vec(),
        [(0, 300.0), (1, 100.0)]
    );
}

#[test]
fn hits_that_reach_no_label_stop_the_vote() {
    assert!(matches!(with_hits(&[(2, 3, 900.0)]).solve("homology"), Err(Error::Unsuited(_))));
}
