//! The members' scores in a weighted mean: a first estimate, which the stacker corrects.

use serde::{Deserialize, Serialize};
use termwise_matrix::{Dense, vector};

use super::batch::Rehearsed;
use super::numeric::{non_negative_minimum, update, update_each, update_from};
use super::panel::Hearing;

/// For each member, how much of its departure from the prior is taken over.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Blend(pub Vec<f32>);

/// Sums over gene–term pairs, from which the best blend of any members follows by least squares.
pub struct Agreement {
    /// Of the products of two members' departures from the prior. The truth comes last.
    products: Dense,
}

impl Agreement {
    pub fn none(members: usize) -> Self {
        Self { products: Dense::zeros(members + 1, members + 1) }
    }

    pub fn of(hearing: &Hearing, rehearsed: Rehearsed) -> Self {
        let members = hearing.opinions.len();
        let Self { mut products } = Self::none(members);
        for (row, &position) in rehearsed.positions.iter().enumerate() {
            let prior = hearing.prior(row);
            let mut departures = Dense::zeros(members + 1, prior.len());
            for (member, opinion) in hearing.opinions.iter().enumerate() {
                departures.row_mut(member).copy_from_slice(opinion.scores.row(row));
            }
            for &term in hearing.batch.reference.labelled.labels.row(position as usize) {
                departures.row_mut(members)[term as usize] = 1.0;
            }
            let is_seen = hearing.batch.is_seen();
            let depart = move |score, prior| if is_seen(prior) { score - prior } else { 0.0 };
            (0..=members).for_each(|at| update_from(departures.row_mut(at), prior, depart));
            let own = departures.times_transposed(&departures);
            vector::add_scaled(products.values_mut(), 1.0, own.values());
        }
        Self { products }
    }

    pub fn join(mut self, other: Self) -> Self {
        vector::add_scaled(self.products.values_mut(), 1.0, other.products.values());
        self
    }

    /// The best blend of the members that are let in.
    pub fn blend(&self, is_let_in: impl Fn(usize) -> bool) -> Blend {
        // Members that say nearly the same should share their weight.
        const DAMPING: f32 = 1.02;
        let members = self.products.height() - 1;
        let curvature = Dense::from_fn(members, members, |row, column| {
            self.products.row(row)[column] * if row == column { DAMPING } else { 1.0 }
        });
        Blend(non_negative_minimum(&curvature, &self.products.row(members)[..members], is_let_in))
    }
}

impl Blend {
    /// The blended scores of the gene in a row.
    pub fn apply(&self, hearing: &Hearing, row: usize) -> Vec<f32> {
        let prior = hearing.prior(row);
        let mut scores = prior.to_vec();
        for (opinion, &weight) in hearing.opinions.iter().zip(&self.0) {
            if weight > 0.0 {
                update(&mut scores, opinion.scores.row(row), prior, move |sum, score, prior| {
                    sum + weight * (score - prior)
                });
            }
        }
        update_each(&mut scores, |score| score.clamp(0.0, 1.0));
        scores
    }
}
