use std::io::{self, BufRead, Read};
use std::ops::Range;

use termwise_progress::Progress;

use super::blocks::{BLOCKS_AHEAD, Block, Blocks, Extent};
use crate::error::{Failure, Result};
use crate::limits::{self, MIB};

/// A cursor on the lines of a text. It lends each line, so reading one allocates nothing.
#[derive(Default)]
pub struct Lines {
    blocks: Option<Blocks>,
    waiting: Option<Result<Block, String>>,
    progress: Progress,
    reported: f64,
    extent: Extent,
    holds_records: bool,
    block: String,
    current: Range<usize>,
    next: usize,
    number: u32,
    /// The first line with bytes that were not UTF-8.
    pub first_garbled: Option<u32>,
    /// What went wrong under a parser that reads bytes, which can only pass on an [`io::Error`].
    failure: Option<Failure>,
}

impl Lines {
    /// Holds enough of the text at once to tell its format.
    pub fn new(blocks: Blocks, progress: &Progress) -> Result<Self> {
        let mut lines =
            Self { blocks: Some(blocks), progress: progress.clone(), ..Self::default() };
        let mut count = 0;
        while count < 100 && lines.block.len() < 4 * MIB {
            let Some(text) = lines.receive(count)? else { break };
            count = count.saturating_add(count_lines(&text));
            lines.block.push_str(&text);
        }
        Ok(lines)
    }

    pub fn of(text: &str) -> Self {
        Self { block: text.to_owned(), ..Self::default() }
    }

    /// Holds the file to the stricter limit on its unpacked size, once its format is known.
    pub fn expect_records(&mut self) -> Result<()> {
        self.holds_records = true;
        self.check_extent()
    }

    /// How many bytes of the file have been read.
    pub fn packed(&self) -> u64 {
        self.extent.packed
    }

    /// The text that is at hand and not yet read.
    pub fn ahead(&self) -> &str {
        &self.block[self.next..]
    }

    /// Moves to the next line, if there is one.
    #[inline]
    pub fn advance(&mut self) -> Result<bool> {
        if !self.refill()? {
            return Ok(false);
        }
        let rest = &self.block.as_bytes()[self.next..];
        let length = memchr::memchr(b'\n', rest).unwrap_or(rest.len());
        self.current = self.next..self.next + length;
        self.next = (self.current.end + 1).min(self.block.len());
        self.number = self.number.saturating_add(1);
        Ok(true)
    }

    #[inline]
    pub fn text(&self) -> &str {
        &self.block[self.current.clone()]
    }

    /// The line, and what follows it in memory.
    #[inline]
    pub fn text_onwards(&self) -> &[u8] {
        &self.block.as_bytes()[self.current.start..]
    }

    /// Counted from 1.
    pub fn number(&self) -> u32 {
        self.number
    }

    /// Hands over the text that has been unpacked so far, in blocks that keep their line numbers.
    /// It waits only for the first, and stops at one that does not pass the test.
    pub fn take_blocks(&mut self, test: impl Fn(&str) -> bool) -> Result<Vec<Self>> {
        let mut taken = Vec::new();
        while taken.len() < BLOCKS_AHEAD
            && (taken.is_empty() || self.has_block_waiting())
            && self.refill()?
            && test(self.ahead())
        {
            let (number, next) = (self.number, self.next);
            self.number = number.saturating_add(count_lines(self.ahead()));
            (self.current, self.next) = (0..0, 0);
            taken.push(Self {
                block: std::mem::take(&mut self.block),
                next,
                number,
                extent: self.extent,
                ..Self::default()
            });
        }
        Ok(taken)
    }

    /// Whether the next block has come, and is sound. A failure is left for after the lines above it.
    fn has_block_waiting(&mut self) -> bool {
        self.waiting = self.waiting.take().or_else(|| self.blocks.as_ref()?.try_recv().ok());
        matches!(self.waiting, Some(Ok(_)))
    }

    /// Whether the file ends within this line.
    pub fn is_unfinished(&self) -> bool {
        !self.current.is_empty() && self.current.end == self.block.len()
    }

    /// The error to give when a parser that read these lines as bytes has failed.
    pub fn explain(&mut self, line: u32, reason: impl ToString) -> Failure {
        self.failure.take().unwrap_or_else(|| Failure::at(line, reason))
    }

    /// How much of the file has been read, from 0 to 1.
    pub fn fraction(&self) -> f64 {
        self.reported
    }

    /// Counts the whole file as read.
    pub fn finish(&mut self) -> Result<()> {
        self.report(1.0)
    }

    /// Whether there is text left.
    #[inline]
    fn refill(&mut self) -> Result<bool> {
        while self.next == self.block.len() {
            let Some(text) = self.receive(self.number)? else { return Ok(false) };
            (self.block, self.current, self.next) = (text, 0..0, 0);
        }
        Ok(true)
    }

    fn receive(&mut self, lines_before: u32) -> Result<Option<String>> {
        let Some(block) = self.waiting.take().or_else(|| self.blocks.as_ref()?.recv().ok()) else {
            return Ok(None);
        };
        let first_line = lines_before.saturating_add(1);
        let block = block.map_err(|reason| Failure::at(first_line, reason))?;
        self.extent = block.extent;
        self.check_extent()?;
        self.report(block.fraction)?;
        if self.first_garbled.is_none() {
            self.first_garbled = memchr::memmem::find(block.text.as_bytes(), "\u{FFFD}".as_bytes())
                .map(|at| first_line.saturating_add(count_lines(&block.text[..at])));
        }
        Ok(Some(block.text))
    }

    fn check_extent(&self) -> Result<()> {
        if self.holds_records {
            self.extent.check(limits::RECORD_ALLOWANCE).map_err(Failure::new)?;
        }
        Ok(())
    }

    fn report(&mut self, fraction: f64) -> Result<()> {
        let step = fraction - std::mem::replace(&mut self.reported, fraction);
        Ok(self.progress.part(step).advance()?)
    }
}

pub fn count_lines(text: impl AsRef<[u8]>) -> u32 {
    memchr::memchr_iter(b'\n', text.as_ref()).count() as u32
}

impl BufRead for Lines {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if let Err(failure) = self.refill() {
            self.failure = Some(failure);
            return Err(io::ErrorKind::InvalidData.into());
        }
        Ok(&self.block.as_bytes()[self.next..])
    }

    fn consume(&mut self, length: usize) {
        let consumed = &self.block.as_bytes()[self.next..][..length];
        self.number = self.number.saturating_add(count_lines(consumed));
        self.next += length;
    }
}

impl Read for Lines {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.fill_buf()?.read(buffer)?;
        self.consume(length);
        Ok(length)
    }
}
