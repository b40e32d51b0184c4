use std::hash::Hash;

use foldhash::HashMap;

/// Which items of a list are alike, so that work on them is done once.
#[derive(Debug, PartialEq)]
pub struct Distinct {
    /// The place of the first item of each kind.
    pub firsts: Vec<usize>,
    /// For each item, the number of its kind among those.
    pub kinds: Vec<usize>,
}

impl Distinct {
    pub fn of(keys: impl IntoIterator<Item: Hash + Eq>) -> Self {
        let (mut firsts, mut known) = (Vec::new(), HashMap::default());
        let kind = |(place, key)| {
            *known.entry(key).or_insert_with(|| {
                firsts.push(place);
                firsts.len() - 1
            })
        };
        let kinds = keys.into_iter().enumerate().map(kind).collect();
        Self { firsts, kinds }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn kinds_are_numbered_as_they_first_appear() {
        let expected = Distinct { firsts: vec![0, 1, 3], kinds: vec![0, 1, 1, 2, 0] };
        assert_eq!(Distinct::of("GTTAG".chars()), expected);
    }
}
