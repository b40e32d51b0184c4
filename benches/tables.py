"""Labelled tables, real and generated, as our project and as a peer's arrays."""

import gzip
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray
from sklearn import config_context
from sklearn.metrics import average_precision_score

from arff import Arff, read_arff
from cases import settings
from frame import Bench, Row, Timed, agree, cores, duration, race, repeats

T = TypeVar("T")
U = TypeVar("U")

MULAN = "mulan-yeast"
MULAN_LABELS = 14


@dataclass(frozen=True)
class Case:
    """A training part and a test part."""

    name: str
    project: Path
    known: Arff
    test: Arff

    @cached_property
    def standardised(self) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        """The values of both parts, with a missing one at its column's mean."""
        known, test = self.known.values, self.test.values
        mean, deviation = np.nanmean(known, axis=0), np.nanstd(known, axis=0)
        deviation[deviation == 0] = 1
        return np.nan_to_num((known - mean) / deviation), np.nan_to_num((test - mean) / deviation)

    def run(self, bench: Bench, method: str, *pairs: str, plan: str = "given") -> Timed:
        """The best of a few tries of a method, which may be followed by its options."""
        options = ["--method", *method.split(), "--validate", plan, *settings(*pairs)]
        runs = repeats(lambda: bench.termwise("run", self.project, *options))
        return min(runs, key=lambda run: stages(run, "fit", "predict", "final_fit"))

    def check_scores(self, ours: Timed, scores: NDArray[Any], within: float) -> None:
        theirs = average_precision_score(self.test.labels.ravel(), scores.ravel())
        agree(f"AUPRC on {self.name}", results(ours)["pooled_auprc"], theirs, within)

    def check_decisions(self, ours: Timed, decisions: NDArray[np.bool_], within: float) -> None:
        truth = self.test.labels
        theirs = 2 * (decisions & truth).sum() / (decisions.sum() + truth.sum())
        agree(f"F1 on {self.name}", results(ours)["f1"], theirs, within)

    def from_the_root(self, decisions: NDArray[np.bool_]) -> NDArray[np.bool_]:
        """Keeps each yes whose ancestors all have one too."""
        return (~decisions).astype(np.float32) @ self.known.lineages.T == 0


def results(run: Timed) -> Any:
    return run.output["aspects"]["all"]


def stages(run: Timed, *names: str) -> float:
    return sum(run.output["timings"][name] for name in names)


def stage_race(
    work: str, run: Timed, seconds: float, peer: str, peer_seconds: float, target: float = 2
) -> Row:
    """A stage of a run against a peer, beside the time and memory of the whole command."""
    row = race(work, run.stage(seconds), peer, peer_seconds, target)
    return row | {"Whole command": duration(run.seconds)}


def on_all_cores(work: Callable[[T], U], items: Iterable[T]) -> list[U]:
    """For solvers that release Python's lock."""
    def unchecked(item: T) -> U:
        with config_context(assume_finite=True, skip_parameter_validation=True):
            return work(item)

    with ThreadPoolExecutor(cores()) as pool:
        return list(pool.map(unchecked, items))


def load(bench: Bench, name: str) -> Case:
    """A set of `hmc` or `protein_families`, Mulan's yeast, `clouds-ROWS` or `families-ROWS`."""
    kind, _, rows = name.partition("-")
    if name == MULAN:
        paths = [bench.data / f"multilabel/yeast-{part}.arff.gz" for part in ("train", "test")]
        known, test = (read_arff(path, label_columns=MULAN_LABELS) for path in paths)
        return Case(name, bench.project(name, *paths, "multilabel/yeast.xml"), known, test)
    if kind == "clouds":
        paths = write_parts(bench.scratch / name, *clouds(int(rows)))
    elif kind == "families":
        paths = write_parts(bench.scratch / name, *families(int(rows)))
    elif kind in ("GPCR", "EC"):
        paths = write_parts(bench.scratch / name, *protein_families(bench, name))
    else:
        paths = [bench.data / f"hmc/{name}.{part}.arff.gz" for part in ("train", "valid", "test")]
    return Case(name, bench.project(name, *paths), read_arff(*paths[:-1]), read_arff(paths[-1]))


Parts = tuple[list[str], list[str], list[str]]
"""The attributes of an ARFF file, its training rows and its test rows."""


def write_parts(stem: Path, attributes: list[str], *parts: list[str]) -> list[Path]:
    paths = [Path(f"{stem}.{part}.arff.gz") for part in ("train", "test")[: len(parts)]]
    header = ["@relation generated", *(f"@attribute {line}" for line in attributes), "@data"]
    for path, rows in zip(paths, parts):
        path.write_bytes(gzip.compress("\n".join([*header, *rows, ""]).encode(), compresslevel=1))
    return paths


def clouds(genes: int, columns: int = 50, terms: int = 20) -> Parts:
    """Noisy clouds of genes, each with one or two terms, and a test part a tenth as large."""
    random = np.random.default_rng(1)
    centres = random.normal(scale=0.4, size=(terms, columns))
    own = random.integers(terms, size=(genes + genes // 10, 2))
    values = centres[own].sum(axis=1) + random.normal(size=(len(own), columns))
    fields = ",".join(["%.4f"] * columns)
    rows = [
        f"{fields % tuple(row)},{'@'.join(map(str, set(classes)))}"
        for row, classes in zip(values.tolist(), own.tolist())
    ]
    attributes = [f"x{column} numeric" for column in range(columns)]
    attributes.append(f"class hierarchical {','.join(map(str, range(terms)))}")
    return attributes, rows[:genes], rows[genes:]


def families(genes: int, domains: int = 96, tops: int = 4, leaves: int = 16) -> Parts:
    """Proteins of one family each, which have most of its domains and few others."""
    random = np.random.default_rng(2)
    leaf = random.integers(leaves, size=genes + genes // 10)
    is_typical = np.arange(domains) % leaves == leaf[:, None]
    has = random.random(is_typical.shape) < np.where(is_typical, 0.8, 0.005)
    names = [f"R.{number % tops + 1}.{number // tops + 1}" for number in range(leaves)]
    fields = np.where(has, "1", "0").tolist()
    rows = [",".join([*row, names[own]]) for row, own in zip(fields, leaf)]
    attributes = [f"d{domain} {{0,1}}" for domain in range(domains)]
    attributes.append(f"class {{{','.join(names)}}}")
    return attributes, rows[:genes], rows[genes:]


def protein_families(bench: Bench, name: str) -> Parts:
    """With every fifth row held out."""
    with gzip.open(bench.data / f"protein_families/{name}.arff.gz", "rt") as file:
        lines = [line.strip() for line in file if line.strip() and not line.startswith("%")]
    attributes = [line.split(None, 1)[1] for line in lines if line.lower().startswith("@attribute")]
    rows = [line for line in lines if not line.startswith("@")]
    return attributes, [row for number, row in enumerate(rows) if number % 5], rows[::5]
