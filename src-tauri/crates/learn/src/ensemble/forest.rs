//! The forests of `auto`, on their own.

use std::sync::{Arc, OnceLock};

use rand::prelude::*;
use rand::rngs::Xoshiro256PlusPlus;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use termwise_evidence::Shape;
use termwise_matrix::{Dense, vector};
use termwise_progress::Progress;

use super::batch::{Batch, GENES_PER_BATCH};
use super::members::{Forest, Kind, Member};
use super::panel::{Hearing, Panel};
use super::reference::Reference;
use super::rehearsal::Rehearsal;
use super::sketch::sketch;
use crate::error::{Error, Result};
use crate::learner::{Learner, Model};
use crate::registry::Build;
use crate::{Cost, Domain, Entry, Prediction, Query, Setting, Training};

pub const ENTRY: Entry = Entry {
    name: "forest",
    title: "Random forest",
    summary: "Grows many randomised trees on each table. The labelled genes that end up beside a \
              gene vote on its terms.",
    shapes: &[Shape::Table],
    settings: &[Setting {
        key: "trees",
        help: "How many trees are grown on each table. More give steadier scores.",
        domain: Domain::Count { min: 1, max: 5000 },
        default: "300",
    }],
    build: Build::Joint(|settings| Box::new(Planting { trees: settings.get("trees") })),
};

struct Planting {
    trees: usize,
}

#[derive(Serialize, Deserialize)]
struct Forests {
    reference: Reference,
    members: Vec<Member>,
    #[serde(skip)]
    panel: OnceLock<Panel>,
}

impl Learner for Planting {
    fn fit(&self, training: &Training, progress: &Progress) -> Result<Box<dyn Model>> {
        let mut reference = Reference::new(training, ENTRY.shapes, progress)?;
        if reference.spaces.is_empty() {
            return Err(Error::Unsuited(
                "no table differs between the labelled genes, so there is nothing to split on; \
                 import one that covers them, or use the method auto"
                    .to_owned(),
            ));
        }
        let mut random = Xoshiro256PlusPlus::seed_from_u64(training.seed);
        let (mut index, rehearsal) = (reference.index(), Rehearsal::new(training, &mut random));
        let (sketch, mut members) = (sketch(&reference.labelled, &mut random), Vec::new());
        let step = progress.part(0.9).one_of(reference.spaces.len());
        for space in 0..reference.spaces.len() {
            let (view, seed) = (reference.add_view(&mut index, space, None), random.random());
            let (forest, _) =
                Forest::grow(view, self.trees, &index, &sketch, &rehearsal, seed, &step)?;
            let block = Some(reference.spaces[space].block);
            members.push(Member { block, kind: Kind::Forest(Arc::new(forest)) });
            step.advance()?;
        }
        let panel = Panel::new(&members, &reference, index, None, &progress.part(0.1))?.into();
        Ok(Box::new(Forests { reference, members, panel }))
    }

    fn cost(&self, training: &Training) -> Cost {
        let tables = training.evidence.shaped(ENTRY.shapes).count();
        let votes = (tables * self.trees * training.len().min(Forest::MOST_GENES)) as f64;
        let values = training.len() as f64 * training.values_per_gene(ENTRY.shapes);
        Cost { seconds: 1e-6 * votes, bytes: 16.0 * (votes + values) }
    }
}

#[typetag::serde(name = "forest")]
impl Model for Forests {
    fn predict(&self, query: Query, progress: &Progress) -> Result<Prediction> {
        let panel = Panel::once(&self.panel, &self.members, &self.reference, &progress.part(0.5))?;
        let terms = self.reference.labelled.term_count;
        let mut scores = Dense::zeros(query.genes.len(), terms);
        let batches = scores.values_mut().par_chunks_mut(GENES_PER_BATCH * terms.max(1));
        batches.zip(query.genes.par_chunks(GENES_PER_BATCH)).try_for_each(|(scores, genes)| {
            let batch = Batch::new(&self.reference, &panel.index, query.evidence, genes, progress)?;
            let hearing = panel.hear(batch);
            for (row, scores) in scores.chunks_mut(terms).enumerate() {
                self.average(&hearing, row, scores);
            }
            Result::Ok(progress.check()?)
        })?;
        progress.part(0.5).advance()?;
        Ok(scores.into())
    }
}

impl Forests {
    /// Over the tables that the gene is in. Without any it gets the prior.
    fn average(&self, hearing: &Hearing, row: usize, scores: &mut [f32]) {
        let by_table = hearing.opinions.iter().zip(&hearing.batch.points);
        let opinions = by_table.filter(|(_, points)| points.has(row)).map(|(opinion, _)| opinion);
        match opinions.clone().count() {
            0 => scores.copy_from_slice(hearing.prior(row)),
            tables => opinions.for_each(|opinion| {
                vector::add_scaled(scores, 1.0 / tables as f32, opinion.scores.row(row));
            }),
        }
    }
}
