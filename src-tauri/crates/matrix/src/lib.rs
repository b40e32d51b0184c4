//! Dense and sparse `f32` matrices, and their products.
//!
//! Work is cut into blocks of a fixed size before it is shared among threads, so the thread count
//! never changes a result.

mod decompose;
mod dense;
mod distinct;
pub mod packed;
mod product;
mod ragged;
pub mod saved;
mod sparse;
pub mod vector;

pub use dense::Dense;
pub use distinct::Distinct;
pub use ragged::Ragged;
pub use sparse::{Cell, Sparse};
