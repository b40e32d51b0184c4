//! Sums over genes, from which the gene-centred metrics of CAFA follow.

use bytemuck::{Pod, Zeroable};

use crate::GenePoint;
use crate::curve::{self, Step, harmonic_mean, share};
use crate::genes::{FIRST_THRESHOLD, GRADES, THRESHOLDS, Tally, threshold};

/// Less information than this is what rounding left of none.
const NO_BITS: f64 = 1e-9;

/// Every field is a sum over genes, so the totals of a resample are a weighted sum of its genes'.
#[derive(Debug, Clone)]
pub(crate) struct Totals {
    genes: f64,
    /// The right and the wrong terms of each grade.
    grades: [[f64; 2]; GRADES],
    thresholds: [AtThreshold; THRESHOLDS],
    /// Resamples do without these.
    weighted: [Rates; THRESHOLDS],
}

#[derive(Debug, Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
struct AtThreshold {
    rates: Rates,
    missed_bits: f64,
    wrong_bits: f64,
}

#[derive(Debug, Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
struct Rates {
    covered: f64,
    precision: f64,
    recall: f64,
}

impl Rates {
    fn of_gene(right: f64, wrong: f64, truth: f64) -> Self {
        if right + wrong <= NO_BITS {
            return Self::default();
        }
        Self { covered: 1.0, precision: right / (right + wrong), recall: share(right, truth) }
    }

    fn add(&mut self, other: Self) {
        self.covered += other.covered;
        self.precision += other.precision;
        self.recall += other.recall;
    }

    /// Precision over the genes that have a prediction, and recall over all.
    fn means(&self, genes: f64) -> (f64, f64) {
        (share(self.precision, self.covered), share(self.recall, genes))
    }
}

impl Totals {
    /// How many [`Self::numbers`] there are.
    pub const LENGTH: usize =
        1 + 2 * GRADES + THRESHOLDS * size_of::<AtThreshold>() / size_of::<f64>();

    fn new() -> Self {
        Self {
            genes: 0.0,
            grades: [[0.0; 2]; GRADES],
            thresholds: [AtThreshold::default(); THRESHOLDS],
            weighted: [Rates::default(); THRESHOLDS],
        }
    }

    pub fn of<'a>(genes: impl Iterator<Item = &'a [Tally]>) -> Self {
        let mut totals = Self::new();
        genes.for_each(|tallies| totals.add(tallies));
        totals
    }

    pub fn from_numbers(numbers: &[f32]) -> Self {
        let mut totals = Self::new();
        totals.numbers().zip(numbers).for_each(|(field, &number)| *field = f64::from(number));
        totals
    }

    /// The sums that a resample needs.
    pub fn numbers(&mut self) -> impl Iterator<Item = &mut f64> {
        let thresholds: &mut [f64] = bytemuck::cast_slice_mut(&mut self.thresholds);
        std::iter::once(&mut self.genes).chain(self.grades.as_flattened_mut()).chain(thresholds)
    }

    fn add(&mut self, tallies: &[Tally]) {
        let (mut truth, mut truth_bits) = (0.0, 0.0);
        for tally in tallies.iter().rev() {
            truth += f64::from(tally.right);
            truth_bits += f64::from(tally.right_bits);
            let [right, wrong] = &mut self.grades[tally.grade as usize];
            *right += f64::from(tally.right);
            *wrong += f64::from(tally.wrong);
        }
        if truth == 0.0 {
            return;
        }
        self.genes += 1.0;
        let mut falling = tallies.iter().rev().peekable();
        let (mut right, mut wrong, mut right_bits, mut wrong_bits) = (0.0, 0.0, 0.0, 0.0);
        let (mut rates, mut weighted) = Default::default();
        for index in (0..THRESHOLDS).rev() {
            if let Some(tally) =
                falling.next_if(|next| next.grade as usize == FIRST_THRESHOLD + index)
            {
                right += f64::from(tally.right);
                wrong += f64::from(tally.wrong);
                right_bits += f64::from(tally.right_bits);
                wrong_bits += f64::from(tally.wrong_bits);
                rates = Rates::of_gene(right, wrong, truth);
                weighted = Rates::of_gene(right_bits, wrong_bits, truth_bits);
            }
            let at = &mut self.thresholds[index];
            at.rates.add(rates);
            at.missed_bits += truth_bits - right_bits;
            at.wrong_bits += wrong_bits;
            self.weighted[index].add(weighted);
        }
    }

    /// One point for each threshold that some score reaches, and at least the lowest.
    pub fn curve(&self) -> Vec<GenePoint> {
        let point = |(index, at): (usize, &AtThreshold)| {
            let (precision, recall) = at.rates.means(self.genes);
            let (weighted_precision, weighted_recall) = self.weighted[index].means(self.genes);
            GenePoint {
                threshold: threshold(index),
                precision,
                recall,
                f: harmonic_mean(precision, recall),
                weighted_f: harmonic_mean(weighted_precision, weighted_recall),
                coverage: share(at.rates.covered, self.genes),
                remaining_uncertainty: share(at.missed_bits, self.genes),
                misinformation: share(at.wrong_bits, self.genes),
            }
        };
        let reached = self.thresholds.iter().take_while(|at| at.rates.covered > 0.0).count();
        self.thresholds[..reached.max(1)].iter().enumerate().map(point).collect()
    }

    /// The pooled curve, as far as the grades resolve it. Its scores are the grades' numbers.
    pub fn coarse_steps(&self) -> Vec<Step> {
        curve::accumulate(
            self.pairs().rev().map(|(grade, right, wrong)| (grade as f32, right, wrong)),
        )
    }

    /// Each grade with its right and its wrong terms.
    pub fn pairs(&self) -> impl DoubleEndedIterator<Item = (usize, f64, f64)> {
        self.grades.iter().enumerate().map(|(grade, &[right, wrong])| (grade, right, wrong))
    }
}

/// The point of Fmax; of equals, the lowest.
pub(crate) fn best(curve: &[GenePoint]) -> GenePoint {
    curve.iter().rev().copied().max_by(|left, right| left.f.total_cmp(&right.f)).unwrap_or_default()
}

pub(crate) fn smin(curve: &[GenePoint]) -> f64 {
    let squares =
        curve.iter().map(|at| at.remaining_uncertainty.powi(2) + at.misinformation.powi(2));
    squares.reduce(f64::min).unwrap_or_default().sqrt()
}
