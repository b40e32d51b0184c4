//! Long lists reach the window one page at a time.

use std::ops::Not;

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

const PAGE_LENGTH: usize = 100;
const PAGES_AT_ONCE: usize = 5;

#[derive(Debug, Serialize, TS)]
pub struct Page<Row> {
    pub rows: Vec<Row>,
    /// The length of the whole list.
    pub total: usize,
}

impl<Row> Page<Row> {
    /// The page of `all` that starts at `offset`. Only its items are made into rows.
    pub fn of<Item>(all: &[Item], offset: usize, row: impl FnMut(&Item) -> Row) -> Self {
        let rows = all.iter().skip(offset).take(PAGE_LENGTH).map(row).collect();
        Self { rows, total: all.len() }
    }
}

/// How many of a long list's first rows to put in order for the page at `offset`. The pages after it
/// then come from the same rows.
pub fn reach(offset: usize) -> usize {
    (offset + PAGE_LENGTH).next_multiple_of(PAGES_AT_ONCE * PAGE_LENGTH)
}

/// The first so many of all items that are offered. Sorting no others keeps a list of millions quick.
/// Keys must leave no ties.
pub struct Leaders<Key, Item> {
    count: usize,
    /// An item that does not come before this cannot be among them.
    bar: Option<Key>,
    kept: Vec<(Key, Item)>,
}

impl<Key: Ord + Copy, Item> Leaders<Key, Item> {
    pub fn new(count: usize) -> Self {
        Self { count, bar: None, kept: Vec::new() }
    }

    #[inline]
    pub fn offer(&mut self, key: Key, item: impl FnOnce() -> Item) {
        if self.bar.is_none_or(|bar| key < bar) {
            self.admit(key, item());
        }
    }

    #[cold]
    fn admit(&mut self, key: Key, item: Item) {
        self.kept.push((key, item));
        if self.kept.len() >= 2 * self.count {
            let (_, &mut (bar, _), _) = self.kept.select_nth_unstable_by_key(self.count, |at| at.0);
            self.bar = Some(bar);
            self.kept.truncate(self.count);
        }
    }

    /// Those of several parts of a list, in order.
    pub fn of_all(parts: Vec<Self>, count: usize) -> Vec<Item> {
        let kept = parts.into_iter().flat_map(|part| part.kept);
        kept.k_smallest_relaxed_by_key(count, |&(key, _)| key).map(|(_, item)| item).collect()
    }
}

/// Each name's place in the alphabet, without regard to letter case.
pub fn alphabetical_ranks<'a>(names: impl Iterator<Item = &'a str>) -> Vec<u32> {
    let sorted = names.map(str::to_lowercase).zip(0_usize..).sorted_unstable();
    let mut ranks = vec![0; sorted.len()];
    sorted.zip(0..).for_each(|((_, name), rank)| ranks[name] = rank);
    ranks
}

#[derive(Debug, Clone, Copy, PartialEq, Deserialize, TS)]
pub struct Order<Key> {
    pub by: Key,
    pub descending: bool,
}

impl<Key> Order<Key> {
    /// Turns a rank, or the bits of a figure that is not negative, into one that ascends.
    pub fn direct<Bits: Not<Output = Bits>>(&self, bits: Bits) -> Bits {
        if self.descending { !bits } else { bits }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_leaders_are_the_first_of_the_sorted_list() {
        let shuffled = (0..250).map(|number: u32| number * 77 % 250).collect_vec();
        let order = Order { by: (), descending: true };
        for (count, length) in [1, 7, 100, 300].into_iter().cartesian_product([1, 40, 250]) {
            let of_part = |part: &[u32]| {
                let mut leaders = Leaders::new(count);
                part.iter().for_each(|&number| leaders.offer(order.direct(number), || number));
                assert!(leaders.kept.len() < 2 * count);
                leaders
            };
            let first = Leaders::of_all(shuffled.chunks(length).map(of_part).collect(), count);
            assert_eq!(first, (0..250).rev().take(count).collect_vec());
        }
    }

    #[test]
    fn capitals_do_not_come_first() {
        assert_eq!(alphabetical_ranks(["mRNA", "Golgi", "actin"].into_iter()), [2, 1, 0]);
    }
}
