use termwise_matrix::{Cell, Dense, Sparse, vector};

/// Small whole numbers, many of them zero, so that every product is exact.
fn sample(height: usize, width: usize) -> Dense {
    Dense::from_fn(height, width, |row, column| ((row * 7 + column * 3) % 5) as f32 - 1.0)
}

#[test]
fn every_product_equals_the_textbook_sum() {
    for (height, depth, width) in [(0, 3, 2), (2, 0, 3), (3, 2, 0), (1, 1, 1), (300, 70, 19)] {
        let (left, right) = (sample(height, depth), sample(depth, width));
        let expected = Dense::from_fn(height, width, |row, column| {
            (0..depth).map(|at| left.row(row)[at] * right.row(at)[column]).sum()
        });
        let (sparse_left, sparse_right) = (Sparse::from_dense(&left), Sparse::from_dense(&right));
        assert_eq!(left.times(&right), expected);
        assert_eq!(left.times_transposed(&right.transposed()), expected);
        assert_eq!(left.transposed().transposed_times(&right), expected);
        assert_eq!(sparse_left.times(&right), expected);
        assert_eq!(sparse_left.times_sparse(&sparse_right), expected);
        assert_eq!(sparse_left.transposed().to_dense(), left.transposed());
    }
}

#[test]
fn a_dot_product_covers_whole_lanes_and_the_rest() {
    let counting: Vec<f32> = (1..=70).map(|value| value as f32).collect();
    assert_eq!(vector::dot(&counting, &[2.0; 70]), 70.0 * 71.0);
}

#[test]
fn repeated_cells_are_merged() {
    let matrix = Sparse::from_triplets(2, 3, vec![(1, 2, 1.0), (1, 0, 5.0), (1, 2, 4.0)], f32::max);
    assert_eq!(matrix.row(0), []);
    assert_eq!(matrix.row(1), [Cell { column: 0, value: 5.0 }, Cell { column: 2, value: 4.0 }]);
}

#[test]
fn shuffled_and_repeated_triplets_add_up_to_their_matrix() {
    let triplets = (0..500).map(|step: u32| (step * step % 11, step * 13 % 7, step as f32));
    let mut expected = Dense::zeros(12, 7);
    for (row, column, value) in triplets.clone() {
        expected.row_mut(row as usize)[column as usize] += value;
    }
    let matrix = Sparse::from_triplets(12, 7, triplets.collect(), |sum, value| sum + value);
    assert_eq!(matrix, Sparse::from_dense(&expected));
}

#[test]
fn matrices_survive_saving() {
    let matrices = (sample(4, 3), Sparse::from_dense(&sample(5, 2)));
    let saved = rmp_serde::to_vec_named(&matrices).unwrap();
    assert_eq!(rmp_serde::from_slice::<(Dense, Sparse)>(&saved).unwrap(), matrices);
}
