"""The linear SVM and naive Bayes."""

import csv
import gzip
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np
from joblib import Parallel, delayed
from numpy.typing import NDArray
from scipy.sparse import csr_matrix
from sklearn.feature_extraction.text import TfidfTransformer, TfidfVectorizer
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from cases import ABSTRACTS, GO_2019, settings
from frame import Bench, Row, agree, benchmark, best_timed, cores, timed
from tables import MULAN, Case, load, on_all_cores, stage_race, stages

PEER_FOLDS = 4
"""Of the ten folds of abstracts. One alone is too small to compare F1 on."""


@benchmark
def linear(bench: Bench) -> Iterator[Row]:
    """Linear learners on tables and domains

    Fitting and scoring the test part. `linear-svm` learns each term against all genes, and also
    calibrates its scores, which the peer does not. `naive-bayes` chooses among the most specific
    classes, and both sides weigh the domains first. Pooled F1 or AUPRC must agree.
    """
    for name in (MULAN, "eisen_FUN", "clouds-25000"):
        yield linear_svm(bench, load(bench, name))
    for name in ("GPCR-Pfam", "EC-Interpro", "families-50000"):
        yield naive_bayes(bench, load(bench, name))


def linear_svm(bench: Bench, case: Case) -> Row:
    run, labels = case.run(bench, "linear-svm"), case.known.labels
    values, test_values = (
        part.astype(np.float64) / np.sqrt(part.shape[1]) for part in case.standardised
    )
    distinct, places = np.unique(labels.T, axis=0, return_inverse=True)

    def decide(truth: NDArray[np.bool_]) -> NDArray[np.bool_]:
        if not truth.any():
            return np.zeros(len(test_values), dtype=bool)
        return LinearSVC(class_weight="balanced", tol=0.01).fit(values, truth).predict(test_values)

    seconds, decisions = best_timed(lambda: on_all_cores(decide, distinct))
    case.check_decisions(run, case.from_the_root(np.array(decisions)[places].T), 0.01)
    work = f"`linear-svm`, {case.name}"
    return stage_race(work, run, stages(run, "fit", "predict"), "LinearSVC", seconds)


def naive_bayes(bench: Bench, case: Case) -> Row:
    run = case.run(bench, "naive-bayes --strategy leaves")
    values, test_values = csr_matrix(case.known.values), csr_matrix(case.test.values)
    classes = case.known.direct.argmax(axis=1)
    peer = make_pipeline(TfidfTransformer(), MultinomialNB(alpha=0.01))
    lineages = case.known.lineages[np.unique(classes)]
    seconds, scores = best_timed(
        lambda: peer.fit(values, classes).predict_proba(test_values) @ lineages
    )
    case.check_scores(run, scores, 0.01)
    work = f"`naive-bayes`, {case.name}"
    return stage_race(work, run, stages(run, "fit", "predict"), "MultinomialNB", seconds)


@benchmark
def top_down_text(bench: Bench) -> Iterator[Row]:
    """Top-down classifiers on abstracts

    Fitting and predicting one of ten folds, for process terms. The peer gets its vectors ready
    made, solves terms with the same abstracts once, and has a process on each core. Pooled F1 must
    agree, as far as other folds and unstemmed words allow.
    """
    project = bench.project("abstracts", GO_2019, ABSTRACTS)
    texts, labels, parents = read_abstracts(bench)
    fold_of = np.random.default_rng(1).integers(10, size=len(texts))
    peers = {
        "td-svm": (LinearSVC(class_weight="balanced", tol=0.04), 5),
        "td-nb": (MultinomialNB(alpha=0.01), 2),
    }
    for preset, (peer, target) in peers.items():
        options = ["--aspect", "bp", "--validate", "10-fold", *settings("folds=random")]
        run = bench.termwise("run", project, "--method", preset, *options)
        seconds, right, sizes = 0.0, 0, 0
        for held_out in (fold_of == fold for fold in range(PEER_FOLDS)):
            words = TfidfVectorizer(stop_words="english", sublinear_tf=True)
            training, test = words.fit_transform(texts[~held_out]), words.transform(texts[held_out])
            taken, decided = top_down(peer, training, labels[~held_out], parents, test)
            seconds += taken / PEER_FOLDS
            right += (decided & labels[held_out]).sum()
            sizes += decided.sum() + labels[held_out].sum()
        theirs = 2 * right / sizes
        agree(f"{preset}, F1", run.output["aspects"]["bp"]["f1"], theirs, within=0.04)
        ours = stages(run, "fit", "predict") / 10
        yield stage_race(f"`{preset}`", run, ours, type(peer).__name__, seconds, target)


def read_abstracts(bench: Bench) -> tuple[NDArray[np.str_], NDArray[np.bool_], list[list[int]]]:
    """The labelled texts, their propagated labels, and each term's parents, which come first."""
    import networkx
    import obonet

    go = obonet.read_obo(bench.data / GO_2019)
    process = {t for t, fields in go.nodes.items() if fields["namespace"] == "biological_process"}
    process.remove("GO:0008150")
    graph = networkx.DiGraph(
        (child, parent)
        for child, parent, relation in go.subgraph(process).edges(keys=True)
        if relation in ("is_a", "part_of")
    )
    graph.add_nodes_from(process)
    texts, term_sets = [], []
    with gzip.open(bench.data / ABSTRACTS, "rt") as file:
        for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE):
            if direct := process.intersection(row["go_bp"].split(";")):
                texts.append(f"{row['title']} {row['abstract']}")
                term_sets.append(direct.union(*(networkx.descendants(graph, t) for t in direct)))
    used = graph.subgraph(set().union(*term_sets))
    order = list(networkx.lexicographical_topological_sort(used))[::-1]
    numbers = {term: number for number, term in enumerate(order)}
    labels = np.array([[term in terms for term in order] for terms in term_sets])
    return np.array(texts), labels, [[numbers[parent] for parent in used[term]] for term in order]


def top_down(
    peer: Any, training: Any, labels: NDArray[np.bool_], parents: list[list[int]], test: Any
) -> tuple[float, NDArray[np.bool_]]:
    """The time that the peer takes to answer for every term, and its decisions from the root."""
    terms_of: dict[tuple[tuple[int, ...], ...], list[int]] = defaultdict(list)
    decided = np.tile(labels.any(axis=0), (test.shape[0], 1))
    for term, above in enumerate(parents):
        rows = np.flatnonzero(labels[:, above].any(axis=1)) if above else np.arange(len(labels))
        if 0 < labels[rows, term].sum() < len(rows):
            terms_of[tuple(rows), tuple(labels[rows, term])].append(term)
    questions = list(terms_of)

    def answer(share: list[tuple[tuple[int, ...], ...]]) -> list[NDArray[np.bool_]]:
        return [peer.fit(training[list(rows)], list(truth)).predict(test) for rows, truth in share]

    shares = [questions[first :: cores()] for first in range(cores())]
    with Parallel(n_jobs=cores()) as parallel:
        parallel(delayed(answer)(share[:1]) for share in shares)  # Starts the processes.
        seconds, answers = timed(lambda: parallel(map(delayed(answer), shares)))
    for share, of_share in zip(shares, answers):
        for question, yes in zip(share, of_share):
            decided[:, terms_of[question]] = yes[:, None]
    for term, above in enumerate(parents):
        decided[:, term] &= decided[:, above].all(axis=1)
    return seconds, decided
