import gzip
import json
import os
import random
import statistics
import subprocess
from collections.abc import Iterator
from pathlib import Path

from auto_cases import human
from frame import Bench, Row, Timed, benchmark, budget

DRIVER = Path(__file__).parents[2] / "tests" / "window"
DOMAINS = "human_pfam_by_uniprot"
COLUMNS = 24
SESSIONS = 3


@benchmark
def window(bench: Bench) -> Iterator[Row]:
    """The human project, and the window on it

    Human 2019 with Pfam, and a run of `auto` on three aspects, in the real window on a virtual
    display. A generated table and a run of `em` on it give the screens that need them something to
    show. The first screen is timed from the second launch, which opens the project. Three seconds
    later each other step is done for the first time, and timed until its result is laid out.
    Painting that result is left out and compositing is off, because the virtual display has no
    graphics card. What a screen calculates comes after the screen itself, and has no target. Each
    time is the median of three such sessions. Proteins with the same domains share the work of a
    list; where all genes' scores differ, the lists at 0.01 take up to three times as long.
    """
    project = human(bench, "2019-01")
    bench.termwise("import", project, profiles(bench))
    small = ("--method", "em", "--aspect", "bp", "--validate", "2-fold", "--evidence", "profiles")
    bench.termwise("run", project, *small)
    run = bench.termwise("run", project, "--evidence", DOMAINS)
    yield budget("`auto`, five folds and the final fit", run, seconds=600, mib=4096)

    subprocess.run(["npm", "ci", "--silent"], cwd=DRIVER, check=True)
    environment = os.environ | {"TERMWISE_DESKTOP": str(bench.binary.with_name("termwise-desktop"))}
    command = ["npm", "run", "--silent", "timings", "--", str(project.resolve())]
    sessions = [
        json.loads(subprocess.check_output(command, cwd=DRIVER, env=environment))
        for _ in range(SESSIONS)
    ]
    for work in sessions[0]:
        seconds = statistics.median(session[work] for session in sessions)
        yield budget(work, Timed(seconds, 0, None), limit(work))


def limit(work: str) -> float | None:
    if work.startswith(("Calculate", "First launch")):
        return None
    return 1 if work == "First screen" else 0.1


def profiles(bench: Bench) -> Path:
    """A table in which the proteins that share their first domain are alike."""
    with gzip.open(bench.data / "domains" / f"{DOMAINS}.tsv.gz", "rt") as lines:
        pairs = [line.split()[:2] for line in lines][1:]
    noise = random.Random(0)
    rows = [["gene", *(f"tissue_{column}" for column in range(COLUMNS))]]
    for protein, domain in dict(reversed(pairs)).items():
        centre = random.Random(domain)
        values = (centre.gauss(0, 1) + noise.gauss(0, 0.5) for _ in range(COLUMNS))
        rows.append([protein, *(f"{value:.2f}" for value in values)])
    path = bench.scratch / "profiles.tsv"
    path.write_text("".join("\t".join(row) + "\n" for row in rows))
    return path
