//! Values as MessagePack with named fields, compressed with Zstandard.
//!
//! A large value is cut into frames, which are compressed on all cores. Joined, they are one stream.

use std::io;

use rayon::prelude::*;
use serde::{Serialize, de::DeserializeOwned};
use zstd::zstd_safe::find_frame_compressed_size;

use crate::Fault;

const FRAME_BYTES: usize = 1 << 20;
/// Bounds the memory of frames that wait to be saved.
const FRAMES_AT_ONCE: usize = 8;

/// A level of Zstandard.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Effort {
    Usual = 1,
    /// Finds only runs, as of zeros. More would shrink measurements by a fifth, and take as long
    /// as reading them.
    Least = -20,
}

pub fn encode<T: Serialize + ?Sized>(value: &T) -> Result<Vec<u8>, Fault> {
    let mut bytes = Vec::new();
    encode_frames(value, Effort::Usual, |frame| {
        bytes.extend(frame);
        Ok(())
    })?;
    Ok(bytes)
}

pub(crate) fn encode_frames<T: Serialize + ?Sized>(
    value: &T,
    effort: Effort,
    mut save: impl FnMut(&[u8]) -> Result<(), Fault>,
) -> Result<(), Fault> {
    let packed = rmp_serde::to_vec_named(value).map_err(io::Error::other)?;
    for batch in packed.chunks(FRAMES_AT_ONCE * FRAME_BYTES) {
        let frames: Vec<_> =
            batch.par_chunks(FRAME_BYTES).map(|bytes| compress(bytes, effort)).collect();
        frames.into_iter().try_for_each(|frame| save(&frame?))?;
    }
    Ok(())
}

fn compress(bytes: &[u8], effort: Effort) -> io::Result<Vec<u8>> {
    let mut compressor = zstd::bulk::Compressor::new(effort as i32)?;
    // SQLite cannot tell that the bytes inside a blob have changed.
    compressor.include_checksum(true)?;
    compressor.compress(bytes)
}

pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, Fault> {
    let after_frame = |rest: &&[u8]| find_frame_compressed_size(rest).ok();
    let rests = std::iter::successors(Some(bytes), |rest| rest.get(after_frame(rest)?..));
    let mut decoder = Decoder::for_frames(rests.skip(1).count());
    decoder.add(bytes)?;
    decoder.finish()
}

/// Takes a value's frames a few at a time.
pub(crate) struct Decoder {
    packed: Vec<u8>,
}

impl Decoder {
    /// Makes room at once, as growing by steps would go through twice the memory.
    pub fn for_frames(count: usize) -> Self {
        let mut packed = Vec::new();
        if count > 1 {
            _ = packed.try_reserve(count * FRAME_BYTES);
        }
        Self { packed }
    }

    pub fn add(&mut self, frames: &[u8]) -> Result<(), Fault> {
        zstd::stream::copy_decode(frames, &mut self.packed).map_err(Fault::damaged)
    }

    pub fn finish<T: DeserializeOwned>(self) -> Result<T, Fault> {
        rmp_serde::from_slice(&self.packed).map_err(Fault::damaged)
    }
}
