//! The default method: a calibrated stack over all evidence.

use itertools::Itertools;
use rand::prelude::*;
use rand::rngs::Xoshiro256PlusPlus;
use termwise_evidence::Shape;
use termwise_progress::Progress;

use super::batch::Rehearsed;
use super::blend::{Agreement, Blend};
use super::cost;
use super::gains::{GeneScores, Omissions};
use super::members::{Allowance, Lineup};
use super::panel::{Hearing, Panel};
use super::reference::Reference;
use super::rehearsal::Rehearsal;
use super::stack::Stack;
use super::stacker::{Draw, Examples, Pairs, Stacker};
use crate::error::{Error, Result};
use crate::learner::{Learner, Model};
use crate::registry::Build;
use crate::{Cost, Domain, Entry, Setting, Training};

/// With fewer, there is nothing to calibrate on.
const FEWEST_GENES: usize = 10;
/// A handful of weights need no more.
const GENES_FOR_THE_BLEND: usize = 768;
const GENES_FOR_THE_GAINS: usize = 2048;

pub const ENTRY: Entry = Entry {
    name: "auto",
    title: "Automatic",
    summary: "Joins all the evidence, learns how far each kind can be trusted, and gives \
              probabilities. The best choice unless you are comparing methods.",
    shapes: &[
        Shape::Table,
        Shape::Features,
        Shape::Text,
        Shape::Network,
        Shape::Hits,
        Shape::Scores,
    ],
    settings: &[Setting {
        key: "memory",
        help: "MiB for one kernel matrix and its inverse. Where they need more, a low-rank kernel \
               is used.",
        domain: Domain::Count { min: 1, max: 65_536 },
        default: "512",
    }],
    build: Build::Joint(|settings| {
        Box::new(Auto { allowance: Allowance { bytes: settings.get::<usize>("memory") << 20 } })
    }),
};

struct Auto {
    allowance: Allowance,
}

impl Learner for Auto {
    fn fit(&self, training: &Training, progress: &Progress) -> Result<Box<dyn Model>> {
        let labelled = training.labels.rows().filter(|terms| !terms.is_empty()).count();
        if labelled < FEWEST_GENES {
            return Err(Error::TooFewGenes { found: labelled, needed: FEWEST_GENES });
        }
        let Training { evidence, hierarchy, .. } = *training;
        let mut random = Xoshiro256PlusPlus::seed_from_u64(training.seed);
        let mut reference = Reference::new(training, ENTRY.shapes, progress)?;
        let (mut index, rehearsal) = (reference.index(), Rehearsal::new(training, &mut random));
        let lineup = Lineup {
            training,
            reference: &mut reference,
            index: &mut index,
            rehearsal: &rehearsal,
            allowance: self.allowance,
        };
        let members = lineup.choose(&mut random, &progress.part(0.2))?;
        if members.is_empty() {
            return Err(Error::Unsuited(
                "the evidence does not differ between the labelled genes, so there is nothing to \
                 learn from; import evidence that covers them"
                    .to_owned(),
            ));
        }
        let mut panel =
            Panel::new(&members, &reference, index, Some(&rehearsal), &progress.part(0.4))?;

        let agreements = panel.rehearse(
            &reference,
            evidence,
            &rehearsal,
            GENES_FOR_THE_BLEND,
            &progress.part(0.05),
            Agreement::of,
        )?;
        let agreement =
            agreements.into_iter().fold(Agreement::none(members.len()), Agreement::join);
        let blend = agreement.blend(|_| true);
        let omissions = Omissions::new(&agreement, &members, evidence.blocks.len());

        let draw = Draw::new(&reference.labelled, rehearsal.scored().len());
        let notes =
            Notes { training, blend: &blend, omissions: &omissions, draw, seed: random.random() };
        let take = |hearing: &Hearing, genes: Rehearsed| notes.take(hearing, genes);
        let noted = panel.rehearse(
            &reference,
            evidence,
            &rehearsal,
            usize::MAX,
            &progress.part(0.2),
            take,
        )?;
        panel.scorers.iter_mut().for_each(|scorer| scorer.end_rehearsal());
        let (examples, scores): (Vec<_>, Vec<_>) = noted.into_iter().unzip();
        let examples = examples.into_iter().fold(Examples::default(), Examples::join);
        let stacker = Stacker::fit(examples, random.random(), &progress.part(0.15))?;

        let scores = scores.into_iter().flatten().collect_vec();
        let scored = rehearsal.scored()[..scores.len()].iter().map(|&at| at as usize);
        let truth = training.labels.select(scored);
        let block_gains = omissions.gains(evidence, &scores, &truth, hierarchy.len());
        Ok(Box::new(Stack {
            block_gains,
            by_block: omissions.of_all_blocks().clone(),
            hierarchy: hierarchy.clone(),
            panel: panel.into(),
            reference,
            members,
            blend,
            stacker,
        }))
    }

    fn cost(&self, training: &Training) -> Cost {
        cost::estimate(training, self.allowance)
    }
}

/// Takes from each rehearsed batch what the stacker and the block gains need.
struct Notes<'a> {
    training: &'a Training<'a>,
    blend: &'a Blend,
    omissions: &'a Omissions,
    draw: Draw,
    seed: u64,
}

impl Notes<'_> {
    fn take(&self, hearing: &Hearing, genes: Rehearsed) -> (Examples, Vec<GeneScores>) {
        let mut random =
            Xoshiro256PlusPlus::seed_from_u64(self.seed.wrapping_add(genes.first as u64));
        let mut examples = Examples::default();
        for (row, &position) in genes.positions.iter().enumerate() {
            let pairs = Pairs::new(hearing, row, self.blend, self.training.hierarchy);
            let truth = self.training.labels.row(position as usize);
            let group = genes.rehearsal.group_of[position as usize];
            let (prior, is_seen) = (hearing.prior(row), hearing.batch.is_seen());
            examples.draw(
                &pairs,
                |term| is_seen(prior[term]),
                truth,
                group,
                self.draw,
                &mut random,
            );
        }
        let for_gains = (0..hearing.len()).take(GENES_FOR_THE_GAINS.saturating_sub(genes.first));
        (examples, for_gains.map(|row| self.omissions.score(hearing, row)).collect())
    }
}
