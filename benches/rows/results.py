"""What is done with a finished run: exports, comparisons, and its model applied to new genes."""

import csv
import gzip
import os
import re
import zipfile
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import pandas as pd
import xlsxwriter

from frame import YEAST, Bench, Row, Timed, agree, benchmark, best_timed, budget, quickest
from tables import stage_race

PLAIN = {"sep": "\t", "quoting": csv.QUOTE_NONE}
DISTINCT_ROWS = 10_000


def write_table(rows: pd.DataFrame, file: Path) -> None:
    rows.sort_values("score", ascending=False).to_csv(file, index=False, **PLAIN)


def write_cafa(rows: pd.DataFrame, file: Path) -> None:
    lines = map(
        "{}\t{}\t{:.2f}\n".format, *(rows[key].tolist() for key in ("gene", "term", "score"))
    )
    file.write_text(f"AUTHOR peer\nMODEL 1\n{''.join(lines)}END\n")


def write_term2gene(rows: pd.DataFrame, file: Path) -> None:
    rows[["term", "gene"]].to_csv(file, index=False, **PLAIN)
    rows[["term", "name"]].drop_duplicates().to_csv(
        file.with_suffix(".names"), index=False, **PLAIN
    )


def write_lists(
    keys: list[str], listed: str, separator: str
) -> Callable[[pd.DataFrame, Path], None]:
    def write(rows: pd.DataFrame, file: Path) -> None:
        lists = rows[listed].astype(object).groupby([rows[key] for key in keys]).agg(separator.join)
        file.write_text("".join("\t".join(line) + "\n" for line in lists.reset_index().to_numpy()))

    return write


def write_workbook(rows: pd.DataFrame, file: Path) -> None:
    options = {"constant_memory": True, "strings_to_formulas": False, "strings_to_urls": False}
    ranked = rows.sort_values("score", ascending=False).astype(object).fillna("")
    with xlsxwriter.Workbook(file, options) as workbook:
        sheet = workbook.add_worksheet()
        for line, cells in enumerate([list(ranked.columns), *ranked.to_numpy().tolist()]):
            sheet.write_row(line, 0, cells)


EXPORTS = (
    ("tsv", 0.5, "pandas", write_table),
    ("tsv", 0.1, "pandas", write_table),
    ("tsv", 0.01, "pandas", write_table),
    ("xlsx", 0.5, "XlsxWriter", write_workbook),
    ("cafa", 0.1, "pandas", write_cafa),
    ("term2gene", 0.1, "pandas", write_term2gene),
    ("gmt", 0.1, "pandas", write_lists(["term", "name"], "gene", "\t")),
    ("topgo", 0.1, "pandas", write_lists(["gene"], "term", ", ")),
    ("wego", 0.1, "pandas", write_lists(["gene"], "term", "\t")),
)


@benchmark
def exports(bench: Bench) -> Iterator[Row]:
    """Exports and comparisons

    ML-kNN's predictions for yeast in three aspects. Both sides start from the chosen rows in
    memory, gene by gene, and end when the file is synced to the disk. Both files must have as many
    lines, cells and terms. The whole command also loads the run, chooses the rows and measures
    their precision. The last three rows are whole commands, for which we know of no peer.
    """
    project = bench.project("exports", *YEAST)
    for method in ("prior", "ml-knn"):
        bench.termwise("run", project, "--method", method)
    ours, theirs = bench.scratch / "export", bench.scratch / "peer"

    def export(*options: str) -> Timed:
        return quickest(lambda: bench.termwise("export", project, "-o", ours, *options))

    export("--min-score", "0.01")
    table = pd.read_csv(ours, dtype="category", na_filter=False, **PLAIN).astype({"score": float})
    table = table.sort_values("gene", kind="stable")
    for name, least, peer, write in EXPORTS:
        run = export("--format", name, "--min-score", str(least))
        rows = table[table.score >= least]
        seconds = synced(lambda: write(rows, theirs), theirs)
        for counts in zip(extent(ours), extent(theirs)):
            agree(f"the extent of {name}", *counts, 0)
        yield writing(run, peer, seconds)

    run = export("--format", "gaf")
    yield writing(run, "pandas", rewrite_gaf(ours, theirs, run.output["rows"]))
    yield budget("`export --specific --precision 0.3`", export("--specific", "--precision", "0.3"))
    compared = quickest(lambda: bench.termwise("compare", project, "prior", "ml-knn"))
    yield budget("`compare`, two runs", compared)
    page = quickest(lambda: bench.termwise("report", project, "--html", theirs))
    yield budget("`report --html`", page)


def writing(run: Timed, peer: str, peer_seconds: float) -> Row:
    work = f"`--format {run.output['format']}`, {run.output['rows']:,} rows"
    return stage_race(work, run, run.output["writing_seconds"], peer, peer_seconds)


def synced(write: Callable[[], object], file: Path) -> float:
    """The seconds until what is written is on the disk."""

    def to_disk() -> None:
        write()
        with file.open("rb") as written:
            os.fsync(written.fileno())

    return best_timed(to_disk)[0]


def extent(file: Path) -> list[int]:
    """The rows of a workbook, or the lines, tabs and terms of a text."""
    if zipfile.is_zipfile(file):
        with zipfile.ZipFile(file) as workbook:
            return [len(re.findall(b"<row ", workbook.read("xl/worksheets/sheet1.xml")))]
    text = file.read_bytes()
    return [text.count(mark) for mark in (b"\n", b"\t", b"GO:")]


def rewrite_gaf(gaf: Path, copy: Path, rows: int) -> float:
    """The seconds that pandas takes to write the GAF and its table of scores."""
    with gaf.open() as lines:
        comments = next(number for number, line in enumerate(lines) if not line.startswith("!"))
    options = {"dtype": "category", "na_filter": False, "header": None, **PLAIN}
    files = ((gaf, comments), (gaf.with_suffix(".scores.tsv"), 1))
    frames = [pd.read_csv(file, skiprows=above, **options) for file, above in files]
    for frame in frames:
        agree("rows", rows, len(frame), 0)
    return synced(lambda: [frame.to_csv(copy, index=False, **PLAIN) for frame in frames], copy)


@benchmark
def predicting(bench: Bench) -> Iterator[Row]:
    """Applying a model

    `predict --specific`, with models fitted on the yeast expression table for cellular component.
    The new genes are the table's own rows with noise added. Ten times the genes may take twelve
    times as long, and a fifth more memory.
    """
    project, model = bench.project("yeast", *YEAST), bench.scratch / "yeast.model"
    table = bench.scratch / "new.tsv"
    header, rows = noisy_rows(bench.data / YEAST[2])
    for method, sizes in (("auto", (2_500, 25_000)), ("clus-hmc", (100_000, 1_000_000))):
        bench.termwise("run", project, "--method", method, "--aspect", "cc", "--validate", "none")
        bench.termwise("export", project, "--format", "model", "-o", model)
        limits: tuple[float, ...] = ()
        for genes in sizes:
            with table.open("w") as file:
                file.write(header)
                file.writelines(f"new{gene}{rows[gene % len(rows)]}" for gene in range(genes))
            ours = bench.termwise("predict", model, table, "--specific", "-o", os.devnull)
            agree("genes scored", ours.output["genes"], genes, within=0)
            yield budget(f"`{method}`, {genes:,} genes", ours, *limits)
            limits = (12 * ours.seconds, 1.2 * ours.peak_mib)


def noisy_rows(source: Path) -> tuple[str, list[str]]:
    """The header, and rows without their ids."""
    header, *lines = gzip.decompress(source.read_bytes()).decode().splitlines()
    known = np.nan_to_num(np.genfromtxt(lines, delimiter="\t")[:, 1:])
    random = np.random.default_rng(1)
    rows = random.normal(random.choice(known, DISTINCT_ROWS), 0.1)
    return header + "\n", [("\t%.2f" * len(row) + "\n") % tuple(row) for row in rows.tolist()]
