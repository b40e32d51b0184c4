"""ML-SVM, ML-kNN and the Gaussian mixture."""

import warnings
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.mixture import GaussianMixture
from sklearn.neighbors import NearestNeighbors
from sklearn.svm import SVC

from frame import YEAST, Bench, Row, benchmark, best_timed, budget, race, timed
from peer_knn import NEIGHBOURS, ml_knn
from tables import MULAN, Case, load, on_all_cores, results, stage_race, stages

CLUSTERS = 20
ITERATIONS = 100
TIMED_ITERATIONS = 10


@benchmark
def svm(bench: Bench) -> Iterator[Row]:
    """ML-SVM

    One class-balanced RBF SVM for each term of 10 training genes or more. scikit-learn's `SVC` runs
    on all cores and is handed its kernel; our time for the solver includes making the kernel. The
    whole run reads the project, calibrates each term on three folds and saves the result, and is
    set against scikit-learn's solver alone. Both sides' decisions must have the same F1.
    """
    for name in (MULAN, "eisen_FUN", "cellcycle_GO", "clouds-10000"):
        case = load(bench, name)
        seconds, decisions, terms = peer_svm(case)
        run = case.run(bench, "ml-svm", "calibrate=false")
        case.check_decisions(run, decisions, 0.02)
        work = f"Solver, {name}, {terms} terms"
        yield stage_race(work, run, stages(run, "fit"), "SVC", seconds, 5)
        if name == "cellcycle_GO":
            parts = (f"hmc/{name}.{part}.arff.gz" for part in ("train", "valid"))
            options = ["--method", "ml-svm", "--validate", "none"]
            whole = bench.termwise("run", bench.project("known", *parts), *options)
            yield race(f"Whole run, {name}", whole, "SVC's solver", seconds)
    options = ["--method", "ml-svm", "--aspect", "bp"]
    yeast = bench.termwise("run", bench.project("yeast", *YEAST), *options)
    yield budget("Yeast processes, five folds and the final fit", yeast, mib=1024)


def peer_svm(case: Case) -> tuple[float, NDArray[np.bool_], int]:
    values, test_values = (part.astype(np.float64) for part in case.standardised)
    kernel, test_kernel = rbf_kernel(values), rbf_kernel(test_values, values)
    labels = case.known.labels
    terms = np.flatnonzero((labels.sum(axis=0) >= 10) & ~labels.all(axis=0))

    def fit(term: int) -> Any:
        return SVC(kernel="precomputed", class_weight="balanced").fit(kernel, labels[:, term])

    seconds, machines = best_timed(lambda: on_all_cores(fit, terms))
    decisions = np.zeros_like(case.test.labels)
    for term, machine in zip(terms, machines):
        margins = test_kernel[:, machine.support_] @ machine.dual_coef_[0] + machine.intercept_
        decisions[:, term] = margins >= 0
    return seconds, decisions, len(terms)


@benchmark
def neighbours(bench: Bench) -> Iterator[Row]:
    """ML-kNN

    Fitting with 10 neighbours and scoring the test part. The first peer is a vectorised ML-kNN on
    scikit-learn's neighbours and sparse products; the second is scikit-multilearn's. Pooled AUPRC
    must agree.
    """
    for name in (MULAN, "eisen_FUN", "cellcycle_FUN", "cellcycle_GO", "clouds-25000"):
        case = load(bench, name)
        run = case.run(bench, "ml-knn", f"k={NEIGHBOURS}")
        ours, labels = stages(run, "fit", "predict"), case.known.labels
        values, test_values = case.standardised
        seconds, scores = best_timed(lambda: ml_knn(values, labels, test_values))
        case.check_scores(run, scores, 0.01)
        yield stage_race(name, run, ours, "scikit-learn", seconds)
        if name == "cellcycle_FUN":
            seconds, scores = multilearn_knn(case)
            # It counts each training gene among its own neighbours, so its posteriors differ.
            case.check_scores(run, scores, 0.05)
            yield stage_race(name, run, ours, "scikit-multilearn", seconds, 100)


def multilearn_knn(case: Case) -> tuple[float, NDArray[np.float64]]:
    from skmultilearn.adapt import mlknn

    # Its last release passes the count by position, which scikit-learn no longer takes.
    mlknn.NearestNeighbors = lambda count: NearestNeighbors(n_neighbors=count, n_jobs=-1)
    model, labels = mlknn.MLkNN(k=NEIGHBOURS), case.known.labels.astype(int)
    values, test_values = case.standardised
    seconds, scores = timed(lambda: model.fit(values, labels).predict_proba(test_values))
    # What it calls a probability is the joint one, not yet divided by that of the votes.
    votes = labels[model.knn_.kneighbors(test_values, return_distance=False)].sum(axis=1)
    without = model._cond_prob_false.toarray()[np.arange(labels.shape[1]), votes]
    return seconds, scores.toarray() / (scores.toarray() + model._prior_prob_false * without)


@benchmark
def mixtures(bench: Bench) -> Iterator[Row]:
    """Gaussian mixture

    One iteration of EM with 20 clusters, times 100. Our time includes finding the start, and the
    peer's does not. The peer gets missing values filled in, where we leave them out of the
    likelihood, which is more work. The two start from different random centres, so the AUPRC of
    their class vectors need only be close.
    """
    for name in (MULAN, "derisi_FUN", "cellcycle_FUN", "clouds-25000"):
        case = load(bench, name)
        for covariance in ("diagonal", "full"):
            chosen = (f"clusters={CLUSTERS}", "delta=0", f"covariance={covariance}")
            run = case.run(bench, "em", *chosen)
            # The report counts the iterations of the final fit, which takes in the test part.
            ours = stages(run, "final_fit") / int(results(run)["chosen"]["iterations"])
            seconds, scores = peer_mixture(case, covariance[:4])
            case.check_scores(run, scores, 0.015)
            work = f"{name}, {covariance}"
            yield stage_race(work, run, ITERATIONS * ours, "GaussianMixture", ITERATIONS * seconds)


def peer_mixture(case: Case, covariance: str) -> tuple[float, NDArray[np.float64]]:
    """The time of one iteration on both parts, and the test part's class vectors."""
    values, test_values = case.standardised
    peer = GaussianMixture(
        CLUSTERS, covariance_type=covariance, tol=0, reg_covar=0.05, warm_start=True, random_state=1
    )
    with warnings.catch_warnings(action="ignore"):
        peer.set_params(max_iter=ITERATIONS).fit(values)
        members = np.eye(CLUSTERS)[peer.predict(values)]
        vectors = members.T @ case.known.labels / np.maximum(members.sum(axis=0), 1)[:, None]
        scores = vectors[peer.predict(test_values)]
        both = np.vstack(case.standardised)
        seconds, _ = best_timed(lambda: peer.set_params(max_iter=TIMED_ITERATIONS).fit(both))
    # A fit ends with one more half of an iteration.
    return seconds / (TIMED_ITERATIONS + 0.5), scores
