//! What becomes of a finished run: lists of predictions, exports, comparisons and reports.

mod caveats;
mod compare;
mod destination;
mod export;
mod filter;
mod gather;
mod gene_list;
mod html;
mod newcomers;
mod output;
mod promise;
mod score;
mod scores;
mod shortlist;
mod sieve;
mod support;
mod wording;

pub use compare::{AspectComparison, Comparison, Contender, compare};
pub use destination::{Destination, write_file};
pub use export::{ExportRequest, Exported, GeneNaming, MODEL_FORMAT, export};
pub use filter::{CutOff, Filter, Limits};
pub(crate) use gene_list::GeneList;
pub use html::html_report;
pub(crate) use newcomers::{Guide, Listing, Scored};
pub use output::{Output, format_for};
pub(crate) use promise::Gauge;
pub use promise::Promise;
pub use score::{ScoreRequest, score};
pub(crate) use scores::{IndexedScores, Scores};
pub use shortlist::{ListSummary, Listed, Shortlist};
pub(crate) use sieve::{Candidate, Sieve};
pub use wording::verdict;
