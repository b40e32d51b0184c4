//! The default method, and two of its parts as methods of their own.
//!
//! Each block of evidence gets a few [`members`]. In a [`rehearsal`] they score training genes
//! without those genes' own labels. From that a [`blend`] learns their weights, and the
//! [`stacker`] learns to turn all their scores into a probability.

mod auto;
mod batch;
mod blend;
mod cost;
mod diffusion;
mod explain;
mod forest;
mod gains;
mod homology;
mod members;
mod numeric;
mod panel;
mod perceptron;
mod reference;
mod rehearsal;
mod sketch;
mod space;
mod stack;
mod stacker;
#[cfg(test)]
mod tests;

use crate::Entry;

pub const ENTRIES: &[Entry] = &[auto::ENTRY, forest::ENTRY, homology::ENTRY];
