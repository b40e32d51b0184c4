//! The questions that the window asks.
//!
//! `contract` lists them. Each is answered by a method of [`Session`], which keeps the open
//! project's runs and ontology in memory and sends long work through one queue.

mod background;
mod cache;
mod clusters;
mod contract;
mod exhibits;
mod files;
mod find;
mod gene;
mod lists;
mod ontology;
mod open_project;
mod open_run;
mod outside;
mod page;
mod predictions;
mod projects;
mod queue;
mod read_ahead;
mod reasons;
mod runs;
mod search;
mod session;
mod sources;
mod terms;
#[cfg(test)]
mod typescript;

pub use session::{Opening, Session};
