"""Decision trees, and the strategies."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csc_matrix, csr_matrix
from sklearn.ensemble import ExtraTreesRegressor
from sklearn.preprocessing import normalize
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from cases import species
from frame import Bench, Row, benchmark, best_timed, budget
from tables import MULAN, Case, load, on_all_cores, stage_race, stages

SPARSE_SHARE = 0.1
"""With fewer of its cells filled, scikit-learn is faster on a sparse matrix."""
NONE = -1
"""The class of a gene that has none of a question's terms."""


@dataclass(frozen=True)
class Question:
    """What one of the peer's trees learns: for some rows, a term or `NONE` in each column."""

    rows: NDArray[np.bool_]
    classes: NDArray[np.int64]


@benchmark
def strategies(bench: Bench) -> Iterator[Row]:
    """C4.5 and the strategies

    Growing unpruned trees: one for `leaves` and `big-bang`, and one for each level, parent or term
    otherwise. scikit-learn's trees get the faster of dense and sparse input, and share the cores.
    It has no gain ratio. On domains it is given the Gini index, whose trees are most like ours,
    and on measurements entropy with a least gain. Pooled F1 on the test part must agree.
    """
    for name in ("GPCR-Pfam", "EC-Interpro", "families-50000"):
        case = load(bench, name)
        yield from (class_trees(bench, case, strategy) for strategy in QUESTIONS)
    for name in (MULAN, "clouds-5000"):
        yield class_trees(bench, load(bench, name), "flat")


def class_trees(bench: Bench, case: Case, strategy: str) -> Row:
    run = case.run(bench, f"c45 --strategy {strategy}", "prune=false", "min-leaf=1")
    questions, values = QUESTIONS[strategy](case), case.known.values
    filled = np.mean(values != 0)
    form = csc_matrix(values) if filled < SPARSE_SHARE else np.asfortranarray(values)

    # C4.5 stops where a gain does not pay for choosing among the thresholds: about √rows of them.
    least_gain = np.log2(len(values)) / 2 / len(values)
    stopping = {"criterion": "entropy", "min_impurity_decrease": least_gain} if filled > 0.5 else {}

    def grow(question: Question) -> Any:
        rows = form if question.rows.all() else form[question.rows]
        tree = DecisionTreeClassifier(random_state=1, **stopping)
        return tree.fit(rows, question.classes[question.rows])

    seconds, trees = best_timed(lambda: on_all_cores(grow, questions))
    answers = np.column_stack([tree.predict(case.test.values) for tree in trees])
    # `NONE` lands in the spare column.
    decisions = np.zeros((len(answers), len(case.known.parents) + 1), dtype=bool)
    np.put_along_axis(decisions, answers, True, axis=1)
    decisions = decisions[:, :-1]
    if strategy == "leaves":
        decisions = decisions @ case.known.lineages > 0
    elif strategy not in ("direct", "levels"):
        decisions = case.from_the_root(decisions)
    case.check_decisions(run, decisions, 0.03)
    work = f"`{strategy}`, {case.name}"
    return stage_race(work, run, stages(run, "fit"), "scikit-learn", seconds)


def among(labels: NDArray[np.bool_], terms: NDArray[np.int64]) -> Question:
    """Which of these terms does a gene have?"""
    own = labels[:, terms]
    classes = np.where(own.any(axis=1), terms[own.argmax(axis=1)], NONE)
    return Question(np.ones(len(labels), dtype=bool), classes)


def per_term(labels: NDArray[np.bool_]) -> list[Question]:
    return [among(labels, term) for term in np.argwhere(labels.any(axis=0))]


def per_level(case: Case) -> list[Question]:
    levels = case.known.lineages.sum(axis=1)
    terms = (np.flatnonzero(levels == level) for level in np.unique(levels))
    return [among(case.known.labels, of_level) for of_level in terms]


def per_parent(case: Case) -> list[Question]:
    labels, lineages, levels = case.known.labels, case.known.lineages, per_level(case)
    inner = np.flatnonzero((lineages.sum(axis=0) > 1) & labels.any(axis=0))
    below = (Question(labels[:, term], levels[int(lineages[term].sum())].classes) for term in inner)
    return [levels[0], *below]


def all_levels(case: Case) -> list[Question]:
    levels = per_level(case)
    return [Question(levels[0].rows, np.column_stack([level.classes for level in levels]))]


QUESTIONS: dict[str, Callable[[Case], list[Question]]] = {
    "leaves": lambda case: [among(case.known.direct, np.arange(len(case.known.parents)))],
    "big-bang": all_levels,
    "levels": per_level,
    "top-down": per_parent,
    "flat": lambda case: per_term(case.known.labels),
    "direct": lambda case: per_term(case.known.direct),
}


@benchmark
def label_trees(bench: Bench) -> Iterator[Row]:
    """Clus-HMC

    Growing one tree for all terms, with 50 genes or more in each leaf, against scikit-learn's
    regression tree. Pooled AUPRC on the test part must agree.
    """
    for name in (MULAN, "cellcycle_FUN", "eisen_GO", "clouds-25000"):
        case = load(bench, name)
        run = case.run(bench, "clus-hmc", "significance=1", "level-weight=1", "min-leaf=50")
        seen, tree = case.known.labels.any(axis=0), DecisionTreeRegressor(min_samples_leaf=50)
        seconds, _ = best_timed(lambda: tree.fit(case.known.values, case.known.labels[:, seen]))
        scores = np.zeros(case.test.labels.shape)
        scores[:, seen] = tree.predict(case.test.values)
        case.check_scores(run, scores, 0.015)
        yield stage_race(name, run, stages(run, "fit"), "scikit-learn", seconds)


@benchmark
def forests(bench: Bench) -> Iterator[Row]:
    """Forest

    Growing 300 extremely randomised trees and scoring the test part, against scikit-learn's
    `ExtraTreesRegressor` with the same leaves, shares of genes and of columns. With more than 20
    terms it too splits on 16 random projections of them and lets a leaf's genes vote, which is
    many times quicker than giving it every term. Pooled AUPRC must agree.
    """
    for name in (MULAN, "eisen_FUN", "cellcycle_GO", "clouds-5000"):
        case = load(bench, name)
        run, parts = case.run(bench, "forest"), case.standardised
        seconds, scores = best_timed(lambda: extra_trees(*parts, case.known.labels))
        case.check_scores(run, scores, 0.015)
        yield stage_race(name, run, stages(run, "fit", "predict"), "scikit-learn", seconds)


def extra_trees(
    values: NDArray[np.float32], test_values: NDArray[np.float32], labels: NDArray[np.bool_]
) -> NDArray[np.float32]:
    trees, terms = 300, csr_matrix(labels, dtype=np.float32)
    signs = np.random.default_rng(1).choice([-1.0, 1.0], size=(labels.shape[1], 16))
    targets = labels if labels.shape[1] <= 20 else terms @ signs
    shares = {"max_features": 0.4, "bootstrap": True, "max_samples": 0.7}
    forest = ExtraTreesRegressor(trees, min_samples_leaf=4, n_jobs=-1, random_state=1, **shares)
    leaves = forest.fit(values, targets).apply(np.vstack([values, test_values]))
    columns = (leaves + np.arange(trees) * (leaves.max() + 1)).ravel()
    ones, starts = np.ones(len(columns), np.float32), np.arange(0, len(columns) + 1, trees)
    members = csr_matrix((ones, columns, starts))
    voters = normalize(members[: len(values)].T, norm="l1")
    return (members[len(values) :] @ voters).toarray() @ terms / trees


@benchmark
def gotrees_on_mammals(bench: Bench) -> Iterator[Row]:
    """GOTrees on human and mouse

    The whole command: a tree for every term of all three aspects, from all evidence codes.
    """
    project = species(bench, "human", "mouse")
    run = ("run", project, "--method", "gotrees", "--codes", "all")
    yield budget("`--validate none`", bench.termwise(*run, "--validate", "none"), 300, 2048)
