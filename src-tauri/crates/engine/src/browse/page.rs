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

/// Adds those items that may be among the first `count` of all that are offered, and drops those
/// that no longer can be. Sorting no others keeps a list of millions quick. `key` must leave no ties.
pub fn keep_leading<Item: Copy, Key: Ord + Copy>(
    leaders: &mut Vec<Item>,
    offered: &[Item],
    count: usize,
    key: impl Fn(&Item) -> Key,
) {
    // The last selection left the worst of the leaders in this place.
    let bar = leaders.get(count - 1).map(&key);
    leaders.extend(offered.iter().filter(|item| bar.is_none_or(|bar| key(item) < bar)));
    if leaders.len() >= if bar.is_some() { 2 * count } else { count } {
        leaders.select_nth_unstable_by_key(count - 1, key);
        leaders.truncate(count);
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
    fn the_leaders_include_the_first_of_the_sorted_list() {
        let shuffled = (0..250).map(|number: u32| number * 77 % 250).collect_vec();
        let order = Order { by: (), descending: true };
        for (count, stretch) in [1, 7, 100, 300].into_iter().cartesian_product([1, 10, 250]) {
            let mut leaders = Vec::new();
            for offered in shuffled.chunks(stretch) {
                keep_leading(&mut leaders, offered, count, |&number| order.direct(number));
                assert!(leaders.len() < 2 * count);
            }
            let first = leaders.into_iter().sorted().rev().take(count);
            assert_eq!(first.collect_vec(), (0..250).rev().take(count).collect_vec());
        }
    }

    #[test]
    fn capitals_do_not_come_first() {
        assert_eq!(alphabetical_ranks(["mRNA", "Golgi", "actin"].into_iter()), [2, 1, 0]);
    }
}
