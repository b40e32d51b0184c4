"""ML-kNN, vectorised on scikit-learn's neighbours and SciPy's sparse products."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix
from sklearn.neighbors import NearestNeighbors

NEIGHBOURS = 10


def ml_knn(
    values: NDArray[np.float32], labels: NDArray[np.bool_], test_values: NDArray[np.float32]
) -> NDArray[np.float64]:
    index = NearestNeighbors(n_neighbors=NEIGHBOURS, algorithm="brute", n_jobs=-1).fit(values)
    sparse_labels, (genes, terms) = csr_matrix(labels, dtype=np.float32), labels.shape
    bins = np.arange(terms) * (NEIGHBOURS + 1)

    def votes(queries: NDArray[np.float32] | None) -> NDArray[np.int64]:
        return (index.kneighbors_graph(queries) @ sparse_labels).astype(np.int32).toarray() + bins

    own, size = votes(None), terms * (NEIGHBOURS + 1)
    with_term = np.bincount(own[labels], minlength=size).reshape(terms, -1)
    without = np.bincount(own.ravel(), minlength=size).reshape(terms, -1) - with_term
    prior = (1 + with_term.sum(axis=1, keepdims=True)) / (2 + genes)
    yes, no = (
        (1 + counts) / (1 + counts).sum(axis=1, keepdims=True) for counts in (with_term, without)
    )
    return (prior * yes / (prior * yes + (1 - prior) * no)).ravel()[votes(test_values)]
