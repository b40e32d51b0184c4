use std::sync::OnceLock;

use foldhash::HashMap;
use serde::{Deserialize, Serialize};
use termwise_matrix::Ragged;

/// For each gene, its terms: ascending numbers in a [`Hierarchy`].
pub type Labels = Ragged<u32>;

/// Whether a row of [`Labels`], or any other ascending list, holds the number.
#[inline]
pub fn has(ascending: &[u32], number: u32) -> bool {
    ascending.binary_search(&number).is_ok()
}

/// The terms of one learning problem, numbered so that parents come before their children.
///
/// Roots are left out, so the terms of level 1 have no parents.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Hierarchy {
    ids: Vec<String>,
    parents: Ragged<u32>,
    children: Ragged<u32>,
    #[serde(skip)]
    edges: OnceLock<Vec<(u32, u32)>>,
}

impl PartialEq for Hierarchy {
    fn eq(&self, other: &Self) -> bool {
        (&self.ids, &self.parents) == (&other.ids, &other.parents)
    }
}

impl Hierarchy {
    /// From each term's id and the numbers of its parents, which must come before it.
    pub fn new(terms: impl IntoIterator<Item = (String, Vec<u32>)>) -> Self {
        let (mut ids, mut parents) = (Vec::new(), Ragged::default());
        for (id, mut above) in terms {
            assert!(
                above.iter().all(|&parent| (parent as usize) < ids.len()),
                "parents come first"
            );
            above.sort_unstable();
            above.dedup();
            ids.push(id);
            parents.push(above);
        }
        let children = parents.inverted(ids.len());
        Self { ids, parents, children, edges: OnceLock::new() }
    }

    pub fn len(&self) -> usize {
        self.ids.len()
    }

    pub fn is_empty(&self) -> bool {
        self.ids.is_empty()
    }

    pub fn terms(&self) -> std::ops::Range<u32> {
        0..self.len() as u32
    }

    pub fn id(&self, term: u32) -> &str {
        &self.ids[term as usize]
    }

    pub fn by_id(&self) -> HashMap<&str, u32> {
        self.ids.iter().map(String::as_str).zip(0..).collect()
    }

    #[inline]
    pub fn parents(&self, term: u32) -> &[u32] {
        self.parents.row(term as usize)
    }

    #[inline]
    pub fn children(&self, term: u32) -> &[u32] {
        self.children.row(term as usize)
    }

    /// Every `(term, parent)`, by ascending term. One loop over these is several times quicker
    /// than a loop over each term's parents, whose end the processor cannot predict.
    pub fn edges(&self) -> impl DoubleEndedIterator<Item = (usize, usize)> {
        let list = || self.parents.pairs().map(|(term, parent)| (term as u32, parent)).collect();
        self.edges.get_or_init(list).iter().map(|&(term, parent)| (term as usize, parent as usize))
    }

    pub fn is_tree(&self) -> bool {
        self.parents.rows().all(|parents| parents.len() <= 1)
    }

    /// Each term's level by its shortest path, from 1 just under the root.
    pub fn levels(&self) -> Vec<u32> {
        let mut levels: Vec<u32> = Vec::with_capacity(self.len());
        for parents in self.parents.rows() {
            levels.push(1 + parents.iter().map(|&term| levels[term as usize]).min().unwrap_or(0));
        }
        levels
    }

    /// Adds every ancestor to each gene's terms.
    pub fn propagate(&self, direct: &Labels) -> Labels {
        let mut last_gene = vec![usize::MAX; self.len()];
        let closure = |(gene, terms): (usize, &[u32])| {
            let (mut pending, mut all) = (terms.to_vec(), Vec::new());
            while let Some(term) = pending.pop() {
                if std::mem::replace(&mut last_gene[term as usize], gene) != gene {
                    all.push(term);
                    pending.extend(self.parents(term));
                }
            }
            all.sort_unstable();
            all
        };
        direct.rows().enumerate().map(closure).collect()
    }

    /// Those of the ascending `terms` that have no child among them.
    pub fn most_specific<'a>(&'a self, terms: &'a [u32]) -> impl Iterator<Item = u32> + 'a {
        let is_leaf = move |&(place, &term): &(usize, &u32)| {
            let mut lists = [self.children(term), &terms[place + 1..]];
            lists.sort_unstable_by_key(|list| list.len());
            !lists[0].iter().any(|&child| has(lists[1], child))
        };
        terms.iter().enumerate().filter(is_leaf).map(|(_, &term)| term)
    }

    /// Whether this is a tree in which each gene's propagated terms form one path.
    pub fn is_single_path(&self, labels: &Labels) -> bool {
        let is_path = |terms: &[u32]| {
            terms.array_windows().all(|&[above, term]| self.parents(term) == [above])
        };
        self.is_tree() && labels.rows().all(is_path)
    }

    /// Lowers each of one gene's scores to the least of its parents'.
    pub fn cap_by_parents(&self, scores: &mut [f32]) {
        for (term, parent) in self.edges() {
            scores[term] = scores[term].min(scores[parent]);
        }
    }

    /// Raises each of one gene's scores to the best of its children's.
    pub fn lift_to_children(&self, scores: &mut [f32]) {
        for (term, parent) in self.edges().rev() {
            scores[parent] = scores[parent].max(scores[term]);
        }
    }

    /// The hierarchy of the ascending `kept` terms, numbered by their place in that list.
    /// A kept term hangs under its nearest kept ancestors.
    pub fn restrict(&self, kept: &[u32]) -> Self {
        let mut stand_ins: Vec<Vec<u32>> = Vec::with_capacity(self.len());
        let mut terms = Vec::with_capacity(kept.len());
        for term in self.terms() {
            let parents = self.parents(term).iter();
            let mut above: Vec<u32> =
                parents.flat_map(|&parent| &stand_ins[parent as usize]).copied().collect();
            above.sort_unstable();
            above.dedup();
            if let Ok(place) = kept.binary_search(&term) {
                terms.push((self.id(term).to_owned(), above));
                above = vec![place as u32];
            }
            stand_ins.push(above);
        }
        Self::new(terms)
    }

    /// Renumbers labels for [`Self::restrict`], leaving out the terms that it drops.
    pub fn restrict_labels(&self, kept: &[u32], labels: &Labels) -> Labels {
        let mut places = vec![None; self.len()];
        kept.iter().zip(0..).for_each(|(&term, place)| places[term as usize] = Some(place));
        labels.rows().map(|terms| terms.iter().filter_map(|&term| places[term as usize])).collect()
    }

    /// For each term, the bits of information that it adds to its parents, counted on propagated
    /// labels plus one imagined gene that has every term.
    pub fn information_accretion(&self, labels: &Labels) -> Vec<f32> {
        let bits = |(with_parents, with_term): (u32, u32)| {
            ((with_parents + 1) as f32 / (with_term + 1) as f32).log2()
        };
        self.genes_with_all_parents(labels)
            .into_iter()
            .zip(labels.counts(self.len()))
            .map(bits)
            .collect()
    }

    /// Counts a word of genes at a time, with one bit for each.
    fn genes_with_all_parents(&self, labels: &Labels) -> Vec<u32> {
        let (mut counts, mut genes_of) = (vec![0; self.len()], vec![0_u128; self.len()]);
        for first in (0..labels.height()).step_by(u128::BITS as usize) {
            let mut everyone = 0;
            genes_of.fill(0);
            for (bit, gene) in (0..u128::BITS).zip(first..labels.height()) {
                everyone |= 1 << bit;
                labels.row(gene).iter().for_each(|&term| genes_of[term as usize] |= 1 << bit);
            }
            for (count, parents) in counts.iter_mut().zip(self.parents.rows()) {
                let shared = parents.iter().fold(everyone, |all, &at| all & genes_of[at as usize]);
                *count += shared.count_ones();
            }
        }
        counts
    }
}
