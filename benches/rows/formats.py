"""Reading files into a project."""

import contextlib
import csv
import gzip
import io
import sqlite3
from collections.abc import Callable, Iterator, Sized
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyfastx
from numpy.typing import NDArray
from scipy.sparse import csr_matrix

from frame import Bench, Row, Timed, agree, benchmark, best_timed, duration, quickest, race

Counts = dict[str, int]


def imports_of(bench: Bench, file: Path) -> tuple[Timed, Timed, Counts]:
    """The whole import into a new project, its stage of reading, and what it counted."""
    project, runs = bench.scratch / "import.termwise", []

    def once() -> Timed:
        project.unlink(missing_ok=True)
        runs.append(bench.termwise("import", project, file))
        return runs[-1]

    whole = quickest(once)
    reading = whole.stage(min(run.output["reading_seconds"] for run in runs))
    counts = whole.output["files"][0]["counts"]
    return whole, reading, {count["what"]: count["count"] for count in counts}


def unpacked(bench: Bench, file: Path) -> Path:
    path = bench.scratch / file.stem
    path.write_bytes(gzip.decompress(file.read_bytes()))
    return path


@benchmark
def imports(bench: Bench) -> Iterator[Row]:
    """Import

    Our time is the whole command: unpacking, reading, checking, and saving to a new project. The
    peers only read into memory, and goatools is given the file already unpacked. Both sides must
    count the same records.
    """
    for name in ("go-basic.2021-12", "go.2019-01"):
        yield ontology(bench, bench.data / f"ontology/{name}.obo.gz")
    for name in ("goa_worm.2014-10", "sgd.2017", "goa_human.2019-01"):
        yield annotations(bench, bench.data / f"annotations/{name}.gaf.gz")


def ontology(bench: Bench, file: Path) -> Row:
    import obonet

    ours, _, counts = imports_of(bench, file)
    seconds, graph = best_timed(lambda: obonet.read_obo(file))
    agree("terms", counts["terms"], len(graph), 0)
    return race(f"{file.name}, {len(graph):,} terms", ours, "obonet", seconds, 10)


def annotations(bench: Bench, file: Path) -> Row:
    from goatools.anno.gaf_reader import GafReader

    ours, _, counts = imports_of(bench, file)
    text = unpacked(bench, file)
    with contextlib.redirect_stdout(io.StringIO()):
        seconds, rows = best_timed(lambda: GafReader(str(text)).associations)
    agree("annotations", counts["annotations"], len(rows), 0)
    return race(f"{file.name}, {len(rows):,} rows", ours, "goatools", seconds, 10)


@benchmark
def tables(bench: Bench) -> Iterator[Row]:
    """Import of tables of numbers

    "Reading" is that stage of `import`, with the file's SHA-256, against pandas' C parser, which
    is quicker here than its Arrow parser and uses all cores on a large file that is not packed.
    "Whole" is the command from its start, against that reading plus one commit of the numbers as
    a blob to a new SQLite file, which is many times quicker than `to_sql`. The counts of numbers,
    of missing ones and of zeros must agree.
    """
    stems = ("expression/spellman1998", "sequences/yeast_esm2_8m", "cafa3/train_esm2_8m")
    files = [bench.data / f"{stem}.tsv.gz" for stem in stems]
    for file in (*files, unpacked(bench, files[-1])):
        yield from table(bench, file)


def table(bench: Bench, file: Path) -> Iterator[Row]:
    whole, reading, counts = imports_of(bench, file)
    peer_reading, frame = best_timed(lambda: pd.read_csv(file, sep="\t", index_col=0))
    databases = (bench.scratch / f"{file.name}.{number}.db" for number in range(100))
    peer_saving, _ = best_timed(lambda: save(frame, next(databases)))
    numbers = frame.to_numpy()
    agree("numbers", counts["rows"] * counts["columns"], numbers.size, 0)
    agree("missing values", counts.get("missing values", 0), np.isnan(numbers).sum(), 0)
    agree("non-zero values", counts["non-zero values"], (abs(numbers) > 0).sum(), 0)
    work = f"{file.name}, {len(frame):,} × {frame.shape[1]}"
    yield race(f"Reading {work}", reading, "pandas", peer_reading)
    yield race(f"Whole, {file.name}", whole, "pandas and sqlite3", peer_reading + peer_saving)


def save(frame: pd.DataFrame, path: Path) -> None:
    row = ("\t".join(frame.index), "\t".join(frame.columns), frame.to_numpy(np.float32).T.data)
    with contextlib.closing(sqlite3.connect(path)) as database:
        database.execute("BEGIN")
        database.execute("CREATE TABLE saved (genes, columns, numbers)")
        database.execute("INSERT INTO saved VALUES (?, ?, ?)", row)
        database.commit()


def names(file: Path, **options: Any) -> pd.DataFrame:
    """Plain objects are quicker than pandas' strings or categories."""
    usual = {"sep": "\t", "dtype": object, "na_filter": False, "low_memory": False}
    return pd.read_csv(file, **usual | options)


def features(file: Path) -> Counts:
    frame = names(file)
    (rows, genes), (columns, domains) = frame.accession.factorize(), frame.domain.factorize()
    counts = csr_matrix((np.ones(len(frame), np.float32), (rows, columns)))
    return {"genes": len(genes), "features": len(domains), "non-zero values": counts.nnz}


def labels(file: Path) -> Counts:
    frame = names(file)
    genes, _, _ = (frame[name].factorize()[1] for name in ("accession", "go_id", "evidence"))
    return {"genes": len(genes), "annotations": len(frame)}


def links(file: Path) -> Counts:
    frame = names(file, sep=" ", dtype={"protein1": object, "protein2": object})
    ends, genes = pd.concat([frame.pop("protein1"), frame.pop("protein2")]).factorize()
    first, second = ends.reshape(2, -1)

    def channel(weights: NDArray[np.int64]) -> csr_matrix:
        # STRING lists each edge in both directions.
        kept = (first < second) & (weights > 0)
        return csr_matrix((weights[kept] / np.float32(1000), (first[kept], second[kept])))

    filled = (frame[name].to_numpy() for name in frame if frame[name].any())
    return {"genes": len(genes), "edges": max(channel(weights).nnz for weights in filled)}


def series_matrix(file: Path) -> Counts:
    rows, columns = pd.read_csv(file, sep="\t", comment="!", index_col=0).shape
    return {"rows": rows, "columns": columns}


def arff_rows(file: Path, **options: Any) -> Sized:
    """pandas reads the rows far quicker than liac-arff or SciPy, but skips the header."""
    return pd.read_csv(file, comment="@", header=None, na_values="?", low_memory=False, **options)


def fasta(file: Path) -> Counts:
    sequences = dict(pyfastx.Fastx(str(file)))
    return {"sequences": len(sequences), "residues": sum(map(len, sequences.values()))}


PEERS: dict[str, tuple[str, Callable[[Path], Counts]]] = {
    "domains/human_pfam_by_uniprot.tsv.gz": ("pandas", features),
    "cafa3/train_annotations.tsv.gz": ("pandas", labels),
    "network/4932.protein.physical.links.full.v12.0.txt.gz": ("pandas", links),
    "text/pubmed_go_abstracts.tsv.gz": (
        "pandas",
        lambda file: {"texts": len(names(file, quoting=csv.QUOTE_NONE))},
    ),
    "expression/GSE3431_series_matrix.txt.gz": ("pandas", series_matrix),
    "multilabel/yeast.arff.gz": ("pandas", lambda file: {"rows": len(arff_rows(file))}),
    "hmc/seq_GO.train.arff.gz": ("pandas", lambda file: {"rows": len(arff_rows(file))}),
    "protein_families/EC-Interpro.arff.gz": (
        "pandas",
        lambda file: {"genes": len(arff_rows(file))},
    ),
    "sequences/yeast_orf_trans.fasta.gz": (
        "pyfastx",
        lambda file: {"sequences": fasta(file)["sequences"]},
    ),
    "cafa3/train.fasta.gz": ("pyfastx", fasta),
}


@benchmark
def other_imports(bench: Bench) -> Iterator[Row]:
    """Import of the other formats

    The stage of reading, which also tells the format, checks every id and takes the file's SHA-256.
    The peer is told the format and checks nothing. Like us, it numbers the ids of pairs and makes
    features and links into sparse matrices. Both sides must count the same records.
    """
    for name, (peer, read) in PEERS.items():
        file = bench.data / name
        whole, reading, counts = imports_of(bench, file)
        seconds, theirs = best_timed(lambda: read(file))
        for what, count in theirs.items():
            agree(f"{what} of {name}", counts[what], count, 0)
        work = f"{whole.output['files'][0]['format']}, {file.name}"
        yield race(work, reading, peer, seconds) | {"Whole import": duration(whole.seconds)}
