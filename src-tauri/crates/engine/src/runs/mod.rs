//! Validating, fitting and predicting, and reading a saved run back.

mod aspect;
mod cohort;
mod estimate;
mod judges;
mod kept;
mod memory;
mod report;
mod request;
mod run;
mod saved;
mod scorer;
mod terms;

pub use estimate::{RunEstimate, estimate};
pub use kept::{LEAST_KEPT_SCORE, PackedScores, as_saved};
pub use report::*;
pub use request::RunRequest;
pub use run::{run, run_given};
pub use saved::{Origin, SavedAspect, SavedBlock, SavedRun, list, remove};
pub use scorer::GivenScores;
pub use terms::{TermLine, term_lines};
