"""Whole runs: how each learner, label scheme and validation plan grows with its input."""

import re
import subprocess
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from sklearn.metrics import average_precision_score
from sklearn.model_selection import KFold, LeaveOneOut, ShuffleSplit

from cases import GO_2019, species
from frame import (
    YEAST,
    Bench,
    Row,
    Timed,
    agree,
    benchmark,
    best_timed,
    budget,
    duration,
    timed,
    verdict,
)
from peer_knn import NEIGHBOURS, ml_knn
from tables import (
    Case,
    Parts,
    clouds,
    families,
    load,
    results,
    stage_race,
    stages,
    write_parts,
)

ON_TABLES = (
    "prior",
    "ml-knn",
    "ml-svm",
    "em",
    "em --set covariance=full --set clusters=20",
    "hknnem",
    "linear-svm",
    "c45",
    "clus-hmc",
    "forest",
)
ON_DOMAINS = ("naive-bayes", "gotrees", "domain2go")
SIZES = (500, 5_000, 50_000)
MOST_MIB = 1024
GRANTED_KIB = 4 << 20
REPEATS = 5
"""Of each share of a `percent` plan."""


@benchmark
def learners(bench: Bench) -> Iterator[Row]:
    """Each learner, up to 50,000 genes

    The whole command with `--validate none` and `ulimit -v` at 4 GiB: time and peak memory. The
    genes are generated: 20 columns and 10 terms, or for the last three learners 96 domains and 20
    terms. A learner must stay within its memory, or else refuse at once and say what it would need.
    """
    shape = {"columns": 20, "terms": 10}
    tables = [to_predict(bench, f"table-{size}", clouds(size, **shape)) for size in SIZES]
    domains = [to_predict(bench, f"domains-{size}", families(size)) for size in SIZES]
    for learner in (*ON_TABLES, *ON_DOMAINS):
        options = ["--method", *learner.split(), "--validate", "none"]
        projects = tables if learner in ON_TABLES else domains
        cells, peaks = zip(*(run_within_limit(bench, project, *options) for project in projects))
        yield {
            "Learner": f"`{learner}`",
            **{f"{size:,} genes": cell for size, cell in zip(SIZES, cells)},
            "Target": verdict(f"{MOST_MIB:,} MiB", max(peaks) <= MOST_MIB),
        }


def to_predict(bench: Bench, name: str, parts: Parts) -> Path:
    """A project in which the test part has no labels."""
    attributes, known, others = parts
    unlabelled = [f"{row.rpartition(',')[0]},?" for row in others]
    return bench.project(name, *write_parts(bench.scratch / name, attributes, known + unlabelled))


def run_within_limit(bench: Bench, project: Path, *options: str) -> tuple[str, float]:
    """What became of the run, and its peak memory in MiB."""
    limited = f'ulimit -v {GRANTED_KIB}; exec env time -f %M "$@"'
    command = ["sh", "-c", limited, "sh", bench.binary, "run", project, *options]
    seconds, done = timed(lambda: subprocess.run(command, capture_output=True, text=True))
    mib = int(done.stderr.split()[-1]) / 1024
    if need := re.search(r"would need about (\S+ GiB)", done.stderr):
        return f"says in {duration(seconds)} that it needs {need[1]}", mib
    done.check_returncode()
    return time_and_memory(Timed(seconds, mib, None)), mib


def time_and_memory(run: Timed) -> str:
    return f"{duration(run.seconds)}, {run.peak_mib:,.0f} MiB"


@benchmark
def label_schemes(bench: Bench) -> Iterator[Row]:
    """Label schemes

    The whole command for `ml-knn` with `--validate none`: time and peak memory. No peer has these
    schemes.
    """
    generated = to_predict(bench, "generated", clouds(25_000, columns=20, terms=2_000))
    projects = {
        "eisen_FUN": (bench.hmc("eisen_FUN"), "all"),
        "Yeast processes": (bench.project("yeast", *YEAST), "bp"),
        "25,000 generated genes, 2,000 terms": (generated, "all"),
    }
    for scheme in ("terms", "mihc", "mihc+", "gnc:10", "golc:1"):
        options = ["--method", "ml-knn", "--labels", scheme, "--validate", "none"]
        yield {"Labels": f"`{scheme}`"} | {
            name: time_and_memory(bench.termwise("run", project, *options, "--aspect", aspect))
            for name, (project, aspect) in projects.items()
        }


@benchmark
def plans(bench: Bench) -> Iterator[Row]:
    """Validation plans

    All the fits and predictions of a plan, for `ml-knn` with 10 neighbours, against the vectorised
    peer of that learner. Each side standardises in each fold and draws its own folds, so pooled
    AUPRC need only be close. The last rows are whole commands on real releases and species.
    """
    for genes in (500, 1_500, 15_000):
        case = load(bench, f"clouds-{genes}")
        yield from (refits(bench, case, plan) for plan in ("5-fold", "percent:50"))
        if genes == 500:
            yield refits(bench, case, "loo")
    yeast = bench.project("yeast", *YEAST, "annotations/sgd.2011.gaf.gz")
    options = ["--method", "ml-knn", "--aspect", "bp", "--annotations", "sgd.2011"]
    run = bench.termwise("run", yeast, *options, "--validate", "time:sgd.2017")
    yield budget("`time`, yeast processes from 2011 to 2017", run)
    by_domain = ["--method", "domain2go", "--aspect", "mf"]
    releases = (f"annotations/goa_human.{release}.gaf.gz" for release in ("2014-10", "2019-01"))
    human = bench.project("human", GO_2019, *releases, "domains/human_pfam_by_uniprot.tsv.gz")
    options = [*by_domain, "--annotations", "goa_human.2014-10"]
    run = bench.termwise("run", human, *options, "--validate", "time:goa_human.2019-01")
    yield budget("`time`, human functions from 2014 to 2019, `domain2go`", run)
    for others in (("worm",), ("worm", "human", "mouse")):
        project = species(bench, "fly", *others)
        run = bench.termwise("run", project, *by_domain, "--validate", "taxon:7227")
        yield budget(f"`taxon`, fly functions from {', '.join(others)}, `domain2go`", run)


def refits(bench: Bench, case: Case, plan: str) -> Row:
    run = case.run(bench, "ml-knn", f"k={NEIGHBOURS}", plan=plan)
    values = np.vstack([case.known.values, case.test.values])
    labels = np.vstack([case.known.labels, case.test.labels])
    splitter = {
        "5-fold": KFold(5, shuffle=True, random_state=1),
        "percent:50": ShuffleSplit(REPEATS, test_size=0.5, random_state=1),
        "loo": LeaveOneOut(),
    }[plan]
    splits = list(splitter.split(values))

    def score(known: NDArray[np.int64], held_out: NDArray[np.int64]) -> NDArray[np.float64]:
        scaled = (values - values[known].mean(axis=0)) / values[known].std(axis=0)
        return ml_knn(scaled[known], labels[known], scaled[held_out])

    seconds, scores = best_timed(lambda: np.vstack([score(*split) for split in splits]))
    truth = np.vstack([labels[held_out] for _, held_out in splits])
    theirs = average_precision_score(truth.ravel(), scores.ravel())
    agree(f"AUPRC of {plan} on {case.name}", results(run)["pooled_auprc"], theirs, 0.03)
    work = f"`{plan}`, {case.name}"
    return stage_race(work, run, stages(run, "fit", "predict"), "scikit-learn", seconds)
