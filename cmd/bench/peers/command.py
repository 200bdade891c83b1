"""Runs the pith command, and reads the tables that it is compared on."""

import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import polars as pl


@dataclass
class Outcome:
    seconds: float
    cpu_seconds: float


def run(*command: str | Path, output: str | Path = os.devnull) -> Outcome:
    """Runs a command with its output going to a file, or exits with its message."""
    with open(output, "w") as stdout, tempfile.TemporaryFile("w+") as stderr:
        start = time.perf_counter()
        _, status, usage = os.wait4(subprocess.Popen(command, stdout=stdout, stderr=stderr).pid, 0)
        seconds = time.perf_counter() - start
        if status:
            stderr.seek(0)
            sys.exit(stderr.read().strip())
    return Outcome(seconds, usage.ru_utime + usage.ru_stime)


def read_table(path: Path) -> pl.DataFrame:
    """Reads a CSV file, which may be gzipped, with its text columns as categories."""
    table = pl.read_csv(path, infer_schema_length=None)
    texts = [column for column in table if not column.dtype.is_numeric()]
    return table.with_columns(c.cast(pl.String).cast(pl.Enum(c.cast(pl.String).drop_nulls().unique())) for c in texts)


def table_name(path: Path) -> str:
    return path.name.partition(".")[0]
