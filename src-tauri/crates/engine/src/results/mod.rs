//! What becomes of a finished run: lists of predictions, exports, comparisons and reports.

mod caveats;
mod compare;
mod destination;
mod export;
mod filter;
mod gather;
mod html;
mod indexed_scores;
mod newcomers;
mod output;
mod promise;
mod score;
mod shortlist;
mod sieve;
mod support;
mod wording;

pub use compare::{AspectComparison, Comparison, Contender, compare};
pub use destination::{Destination, write_file};
pub use export::{ExportRequest, Exported, GeneNaming, MODEL_FORMAT, export};
pub use filter::{CutOff, Filter, Limits};
pub use html::html_report;
pub(crate) use indexed_scores::IndexedScores;
pub(crate) use newcomers::{Guide, Listing, Scored};
pub use output::{Output, format_for};
pub(crate) use promise::Gauge;
pub use promise::Promise;
pub use score::{ScoreRequest, score};
pub use shortlist::{ListSummary, Listed, Shortlist};
pub(crate) use sieve::Sieve;
pub use wording::verdict;
