//! Arithmetic for the inner loops. The functions of one number have no calls or branches, so loops
//! over them are vectorised.

use std::f32::consts::LN_2;

use termwise_matrix::vector::{exp, vectorised};
use termwise_matrix::{Dense, vector};

/// Sets each value to a function of itself and the two inputs beside it. The function must own
/// what it uses: a number behind a reference is read anew for each value, one at a time.
#[inline]
pub fn update(
    values: &mut [f32],
    first: &[f32],
    second: &[f32],
    with: impl Fn(f32, f32, f32) -> f32 + 'static,
) {
    vectorised(
        #[inline(always)]
        move || {
            for ((value, &first), &second) in values.iter_mut().zip(first).zip(second) {
                *value = with(*value, first, second);
            }
        },
    );
}

/// The same, with one input.
#[inline]
pub fn update_from(values: &mut [f32], inputs: &[f32], with: impl Fn(f32, f32) -> f32 + 'static) {
    update(values, inputs, inputs, move |value, input, _| with(value, input));
}

/// The same, with none.
#[inline]
pub fn update_each(values: &mut [f32], with: impl Fn(f32) -> f32 + 'static) {
    vectorised(
        #[inline(always)]
        move || values.iter_mut().for_each(|value| *value = with(*value)),
    );
}

/// To five digits, for a positive number.
#[inline(always)]
pub fn ln(value: f32) -> f32 {
    let bits = value.to_bits() as i32;
    let exponent = (bits - std::f32::consts::FRAC_1_SQRT_2.to_bits() as i32) >> 23;
    let mantissa = f32::from_bits((bits - (exponent << 23)) as u32);
    let ratio = (mantissa - 1.0) / (mantissa + 1.0);
    let square = ratio * ratio;
    exponent as f32 * LN_2 + ratio * (2.0 + square * (2.0 / 3.0 + square * 0.4))
}

#[inline(always)]
pub fn probability(log_odds: f32) -> f32 {
    1.0 / (1.0 + exp(-log_odds))
}

/// The weights of at least 0 that minimise `½ wᵀ·curvature·w − slope·w`, by coordinate descent.
/// Those that are not `free` stay at 0.
pub fn non_negative_minimum(
    curvature: &Dense,
    slope: &[f32],
    free: impl Fn(usize) -> bool,
) -> Vec<f32> {
    const SWEEPS: usize = 300;
    let mut weights = vec![0.0; slope.len()];
    for index in (0..slope.len()).cycle().take(SWEEPS * slope.len()) {
        let row = curvature.row(index);
        if free(index) && row[index] > 0.0 {
            let step = (slope[index] - vector::dot(row, &weights)) / row[index];
            weights[index] = (weights[index] + step).max(0.0);
        }
    }
    weights
}

/// The `count` items of greatest value, the greatest first. Of equal ones the earlier is kept.
pub fn greatest<T>(items: impl IntoIterator<Item = (T, f32)>, count: usize) -> Vec<(T, f32)> {
    let mut kept: Vec<(T, f32)> = Vec::with_capacity(2 * count);
    let mut least = f32::NEG_INFINITY;
    let trim = |kept: &mut Vec<(T, f32)>| {
        kept.sort_by(|a, b| b.1.total_cmp(&a.1));
        kept.truncate(count);
        kept.last().map_or(f32::INFINITY, |last| last.1)
    };
    for item in items {
        if item.1 > least {
            kept.push(item);
            if kept.len() >= 2 * count {
                least = trim(&mut kept);
            }
        }
    }
    trim(&mut kept);
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_logarithm_matches_the_standard_one() {
        for argument in (-290..290).map(|tenths| tenths as f32 / 10.0) {
            assert!((ln(argument.exp()) - argument).abs() < 1e-5, "ln {argument}");
        }
    }

    #[test]
    fn a_weight_that_would_be_negative_stays_at_zero() {
        let curvature = Dense::new(2, 2, vec![2.0, 1.0, 1.0, 2.0]);
        assert_eq!(non_negative_minimum(&curvature, &[4.0, -1.0], |_| true), [2.0, 0.0]);
        assert_eq!(non_negative_minimum(&curvature, &[4.0, 3.0], |at| at == 1), [0.0, 1.5]);
    }

    #[test]
    fn the_greatest_come_first_and_ties_keep_their_order() {
        let values = [1.0, 5.0, 2.0, 5.0, 0.0, 7.0, 5.0];
        assert_eq!(greatest(values.into_iter().enumerate(), 3), [(5, 7.0), (1, 5.0), (3, 5.0)]);
    }
}
