//! A small neural network, trained by Adam.
//!
//! Every matrix of values has one column for each example, so that loops run along the examples.

use itertools::{Itertools, izip};
use rand::prelude::*;
use serde::{Deserialize, Serialize};
use termwise_matrix::Dense;

use super::numeric::{update, update_each, update_from};

/// In each hidden layer unit 0 is linear, and the others are rectified.
#[derive(Clone, Serialize, Deserialize)]
pub struct Perceptron {
    /// Units by inputs.
    pub layers: Vec<Dense>,
}

/// A perceptron's response to some examples.
pub struct Activities {
    hidden: Vec<Dense>,
    pub outputs: Dense,
}

impl Perceptron {
    /// From the numbers of inputs, of units in each hidden layer, and of outputs. Output 0 starts
    /// at 0.
    pub fn new(sizes: &[usize], random: &mut impl Rng) -> Self {
        let layer = |(depth, (&inputs, &units)): (usize, (&usize, &usize))| {
            let reach = (2.0 / inputs as f32).sqrt();
            Dense::from_fn(units, inputs, |unit, input| match unit {
                0 => f32::from(depth > 0 && input == 0),
                _ => random.random_range(-reach..reach),
            })
        };
        Self { layers: sizes.iter().tuple_windows().enumerate().map(layer).collect() }
    }

    pub fn outputs(&self, inputs: &Dense) -> Dense {
        self.respond(inputs).outputs
    }

    /// From the weighted sums that reach the first layer.
    pub fn outputs_from_sums(&self, sums: Dense) -> Dense {
        self.spread(sums).outputs
    }

    pub fn respond(&self, inputs: &Dense) -> Activities {
        self.spread(self.layers[0].times(inputs))
    }

    fn spread(&self, mut sums: Dense) -> Activities {
        let mut hidden = Vec::new();
        for layer in &self.layers[1..] {
            let examples = sums.width();
            let rectify = |sum| if sum > 0.0 { sum } else { 0.0 };
            update_each(&mut sums.values_mut()[examples..], rectify);
            let next = layer.times(&sums);
            hidden.push(std::mem::replace(&mut sums, next));
        }
        Activities { hidden, outputs: sums }
    }

    /// For each layer, from activities whose outputs have been replaced by their errors.
    pub fn gradients(&self, inputs: &Dense, activities: Activities) -> Vec<Dense> {
        let Activities { hidden, outputs: mut errors } = activities;
        let examples = errors.width();
        let mut gradients = Vec::new();
        for (layer, below) in self.layers[1..].iter().zip(&hidden).rev() {
            gradients.push(errors.times_transposed(below));
            errors = layer.transposed_times(&errors);
            let passed = |error, activity| if activity > 0.0 { error } else { 0.0 };
            update_from(&mut errors.values_mut()[examples..], &below.values()[examples..], passed);
        }
        gradients.push(errors.times_transposed(inputs));
        gradients.reverse();
        gradients
    }
}

/// The course of a training.
#[derive(Clone, Copy)]
pub struct Schedule {
    pub steps: usize,
    /// It falls to 0 by the last step.
    pub first_rate: f32,
    pub weight_decay: f32,
}

/// Running means of each weight's gradient and of its square (Kingma and Ba, 2015).
pub struct Adam {
    schedule: Schedule,
    moments: Vec<[Vec<f32>; 2]>,
    steps_taken: i32,
}

impl Adam {
    const MEMORY: [f32; 2] = [0.9, 0.99];

    pub fn new(perceptron: &Perceptron, schedule: Schedule) -> Self {
        let zeros = |layer: &Dense| [(); 2].map(|()| vec![0.0; layer.values().len()]);
        Self { schedule, moments: perceptron.layers.iter().map(zeros).collect(), steps_taken: 0 }
    }

    pub fn step(&mut self, perceptron: &mut Perceptron, gradients: &[Dense]) {
        // Keeps the means of a unit that has gone silent from sinking into subnormal numbers.
        const TINY: f32 = 1e-12;
        let Schedule { steps, first_rate, weight_decay } = self.schedule;
        let rate = first_rate * (1.0 - self.steps_taken as f32 / steps as f32);
        self.steps_taken += 1;
        let [short, long] = Self::MEMORY;
        let [first, second] =
            Self::MEMORY.map(|memory| 1.0 / (1.0 - memory.powi(self.steps_taken)));
        let layers = izip!(&mut perceptron.layers, gradients, &mut self.moments);
        for (layer, gradients, [means, squares]) in layers {
            update_from(means, gradients.values(), move |mean, new| {
                short * mean + (1.0 - short) * new + TINY
            });
            update_from(squares, gradients.values(), move |square, new| {
                long * square + (1.0 - long) * new * new + TINY
            });
            update(layer.values_mut(), means, squares, move |weight, mean, square| {
                weight - rate * (first * mean / (second * square).sqrt() + weight_decay * weight)
            });
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::rngs::Xoshiro256PlusPlus;
    use termwise_matrix::vector;

    use super::*;

    #[test]
    fn gradients_match_finite_differences() {
        const NUDGE: f32 = 1e-3;
        let random = &mut Xoshiro256PlusPlus::seed_from_u64(1);
        let perceptron = Perceptron::new(&[3, 5, 4, 2], random);
        let inputs = Dense::from_fn(3, 6, |_, _| random.random_range(-2.0..2.0));
        // Under this loss the outputs are their own errors.
        let loss = |perceptron: &Perceptron| {
            let outputs = perceptron.outputs(&inputs);
            vector::dot(outputs.values(), outputs.values()) / 2.0
        };
        let gradients = perceptron.gradients(&inputs, perceptron.respond(&inputs));
        assert!(gradients[0].values().iter().any(|gradient| gradient.abs() > 0.1));
        for (layer, gradients) in gradients.iter().enumerate() {
            for (weight, gradient) in gradients.values().iter().enumerate() {
                let mut nudged = perceptron.clone();
                nudged.layers[layer].values_mut()[weight] += NUDGE;
                let slope = (loss(&nudged) - loss(&perceptron)) / NUDGE;
                assert!((slope - gradient).abs() < 0.02, "{slope} against {gradient}");
            }
        }
    }
}
