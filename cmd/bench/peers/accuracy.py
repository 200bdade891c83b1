"""Compare the accuracy of `pith train` with that of the peers' defaults, on your own tables.

A table is a CSV file whose last column is the label. Each score is the mean of three random 70/30 splits. Times are CPU
seconds on one thread: of the whole command for pith, and of the fit alone for a peer. A ratio is the geometric mean,
over the tables, of pith's score over the peer's. Flags after -- go to `pith train`.
"""

import argparse
import random
import sys
import tempfile
import time
import warnings
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean, mean
from typing import Any

import numpy as np
import pandas as pd
import polars as pl
from catboost import CatBoostClassifier, CatBoostRegressor
from lightgbm import LGBMClassifier, LGBMRegressor
from numpy.typing import NDArray
from sklearn import compose, impute, neural_network, pipeline, preprocessing, svm
from threadpoolctl import threadpool_limits

from command import read_table, run, table_name

type Scores = dict[str, float]
SEEDS = range(3)
PEERS = ("catboost", "lightgbm", "mlp", "svc")
# Added to both sides of a ratio, so that a table that is nearly solved cannot decide the mean.
FLOORS = {"log loss": 0.02, "error": 0.01}


@dataclass
class Split:
    table: pl.DataFrame  # the training rows come first
    cut: int
    regress: bool

    def score(self, answers: NDArray[np.float64], classes: list[str], seconds: float) -> Scores:
        """Takes the test rows' values, or else their probabilities of some classes."""
        truth = self.table[self.cut :, -1]
        if self.regress:
            return {"seconds": seconds, "rmse": float(np.sqrt(np.square(answers - truth.to_numpy()).mean()))}
        is_true = np.array(truth.cast(pl.String).to_list())[:, None] == np.array(classes)
        loss = -np.log((answers * is_true).sum(1).clip(min=1e-6)).mean()
        error = 1 - is_true[np.arange(len(answers)), answers.argmax(1)].mean()
        return {"seconds": seconds, "error": float(error), "log loss": float(loss)}


def split(table: pl.DataFrame, seed: int, regress: bool) -> Split:
    order = list(range(table.height))
    random.Random(seed).shuffle(order)
    return Split(table[order], table.height * 7 // 10, regress)


def score_pith(binary: str, flags: list[str], s: Split) -> Scores:
    with tempfile.TemporaryDirectory() as folder:
        data, model, output = (Path(folder, name) for name in ("data.csv", "model.pith", "answers.csv"))
        s.table[: s.cut].write_csv(data)
        task = "regress" if s.regress else "classify"
        seconds = run(binary, "train", "-threads", "1", "-task", task, *flags, "-o", model, data).cpu_seconds
        s.table[s.cut :, :-1].write_csv(data)
        run(binary, "predict", *([] if s.regress else ["-proba"]), model, data, output=output)
        answers = pl.read_csv(output, infer_schema_length=None)
    if s.regress:
        return s.score(answers["prediction"].to_numpy(), [], seconds)
    answers = answers.select("^p_.*$")
    return s.score(answers.to_numpy(), [name.removeprefix("p_") for name in answers.columns], seconds)


def new_peer(name: str, regress: bool, texts: list[str]) -> Any:  # noqa: ANN401 (the peers have no types)
    if name == "catboost":
        booster = CatBoostRegressor if regress else CatBoostClassifier
        return booster(cat_features=texts, thread_count=1, verbose=0, allow_writing_files=False)
    if name == "lightgbm":
        return (LGBMRegressor if regress else LGBMClassifier)(n_jobs=1, verbose=-1)
    if regress:
        sys.exit(f"{name} is compared on classes only")
    indicators = preprocessing.OneHotEncoder(handle_unknown="ignore", sparse_output=False)
    return pipeline.make_pipeline(
        compose.make_column_transformer((indicators, texts), remainder="passthrough"),
        impute.SimpleImputer(),
        preprocessing.StandardScaler(),
        neural_network.MLPClassifier(random_state=0) if name == "mlp" else svm.SVC(probability=True, random_state=0),
    )


def score_peer(name: str, s: Split) -> Scores:
    x, texts = pd.DataFrame(), []
    for j, column in enumerate(s.table.get_columns()[:-1]):
        if column.dtype.is_numeric():
            x[f"x{j}"] = column.to_numpy()
        else:
            x[f"x{j}"] = pd.Categorical(column.cast(pl.String).fill_null("missing").to_list())
            texts.append(f"x{j}")
    label = s.table[: s.cut, -1].cast(pl.Float64 if s.regress else pl.String).to_list()
    peer = new_peer(name, s.regress, texts)
    with threadpool_limits(1), warnings.catch_warnings(action="ignore"):
        start = time.process_time()
        peer.fit(x[: s.cut], label)
        seconds = time.process_time() - start
    if s.regress:
        return s.score(peer.predict(x[s.cut :]), [], seconds)
    return s.score(peer.predict_proba(x[s.cut :]), list(peer.classes_), seconds)


def report(metric: str, by_table: dict[str, dict[str, list[Scores]]], peers: list[str]) -> None:
    programs, floor = ["pith", *peers], FLOORS.get(metric, 0)
    rows = {table: [mean(s[metric] for s in runs[p]) for p in programs] for table, runs in by_table.items()}
    print(f"\n{metric:20}", *(f"{program:>10}" for program in programs))
    for table, row in rows.items():
        print(f"{table:20}", *(f"{score:10.4g}" for score in row))
    ratios = [geometric_mean((r[0] + floor) / (r[i] + floor) for r in rows.values()) for i in range(len(programs))]
    print(f"{'pith over it':20}", *(f"{ratio:10.3f}" for ratio in ratios))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("pith", help="the binary")
    parser.add_argument("tables", nargs="+", type=Path)
    parser.add_argument("--regress", action="store_true", help="the labels are numbers to predict")
    parser.add_argument("--peer", action="append", choices=PEERS, help="may be repeated; by default the first two")
    end = [*sys.argv, "--"].index("--")
    args, flags = parser.parse_args(sys.argv[1:end]), sys.argv[end + 1 :]
    peers, by_table = args.peer or list(PEERS[:2]), {}
    for path in args.tables:
        splits = [split(read_table(path), seed, args.regress) for seed in SEEDS]
        runs = {peer: [score_peer(peer, s) for s in splits] for peer in peers}
        by_table[table_name(path)] = {"pith": [score_pith(args.pith, flags, s) for s in splits], **runs}
    for metric in ("seconds", "rmse") if args.regress else ("seconds", "error", "log loss"):
        report(metric, by_table, peers)


if __name__ == "__main__":
    main()
