"""Time whole jobs on your own tables, from the file to the result, by pith and by the fastest Python pipeline.

A table is a CSV file whose last column is a class. pith's time is that of the whole process. The peer's
leaves out starting Python, its imports and loading a model. Both use all cores, and the best of several runs counts.

  train     `pith train -quick`, against polars and LightGBM's defaults
  predict   `pith predict` with the default model, against polars and a layer of 100 neurons on OpenBLAS
  map       `pith map`, against polars and a batch map on OpenBLAS with the same grid and epochs
"""

import argparse
import os
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import polars as pl
from lightgbm import LGBMClassifier
from numpy.typing import NDArray

from batch_map import batch_map
from command import read_table, run, table_name

type Work = Callable[[], object]
DATA, MODEL = "data.csv", "model.pith"  # in a temporary folder


def read_numbers(schema: pl.Schema) -> tuple[NDArray[np.float32], pl.Series]:
    """Returns the inputs, with each category as its number, and the labels."""
    *inputs, label = pl.read_csv(DATA, schema=schema).get_columns()
    return pl.DataFrame([column.to_physical().cast(pl.Float32) for column in inputs]).to_numpy(), label


def train(table: pl.DataFrame, args: argparse.Namespace) -> tuple[list[str], Work]:
    def peer() -> None:
        x, label = read_numbers(table.schema)
        LGBMClassifier(verbose=-1).fit(x, label.to_physical().to_numpy())

    table.write_csv(DATA)
    return ["train", "-quick", "-o", MODEL, DATA], peer


def predict(table: pl.DataFrame, args: argparse.Namespace) -> tuple[list[str], Work]:
    neurons, block, classes, rng = 100, 2048, table[:, -1].unique(), np.random.default_rng(0)
    hidden, head = rng.random((table.width - 1, neurons), np.float32), rng.random((neurons, len(classes)), np.float32)

    def peer() -> None:
        x, _ = read_numbers(table.schema)
        best = [(np.maximum(rows @ hidden, 0) @ head).argmax(1) for rows in np.split(x, range(block, len(x), block))]
        pl.DataFrame(classes.gather(np.concatenate(best))).write_csv(os.devnull)

    table.head(20_000).write_csv(DATA)
    run(args.pith, "train", "-o", MODEL, DATA)
    pl.concat([table] * args.copies).write_csv(DATA)
    return ["predict", MODEL, DATA], peer


def map_rows(table: pl.DataFrame, args: argparse.Namespace) -> tuple[list[str], Work]:
    width, height = map(int, args.grid.split("x"))

    def peer() -> None:
        x, _ = read_numbers(table.schema)
        z_scores = np.ascontiguousarray((x - x.mean(0)) / x.std(0).clip(min=1e-9))
        batch_map(z_scores, width, height, args.epochs)

    table.write_csv(DATA)
    flags = ["-grid", args.grid, "-epochs", str(args.epochs), "-label", table.columns[-1]]
    return ["map", *flags, "-o", MODEL, DATA], peer


JOBS = {"train": train, "predict": predict, "map": map_rows}


def least_seconds(work: Work) -> float:
    """Takes the best of two to seven runs, as many as fit in three seconds."""
    marks = [time.perf_counter()]
    while len(marks) < 3 or (len(marks) < 8 and marks[-1] - marks[0] < 3):
        work()
        marks.append(time.perf_counter())
    return float(np.diff(marks).min())


def compare(job: str, path: Path, args: argparse.Namespace) -> None:
    flags, peer = JOBS[job](read_table(path), args)
    ours, theirs = least_seconds(lambda: run(args.pith, *flags)), least_seconds(peer)
    print(f"{job:8}{table_name(path):20} pith {ours:7.3f} s  peer {theirs:7.3f} s {theirs / ours:6.2f}x", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("pith", type=os.path.abspath, help="the binary")
    parser.add_argument("tables", nargs="+", type=lambda path: Path(path).resolve())
    parser.add_argument("--only", choices=JOBS, help="one job")
    parser.add_argument("--copies", type=int, default=1, help="of a table's rows, for predict")
    parser.add_argument("--grid", default="20x20")
    parser.add_argument("--epochs", type=int, default=100)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for job in [args.only] if args.only else JOBS:
            for path in args.tables:
                compare(job, path, args)


if __name__ == "__main__":
    main()
