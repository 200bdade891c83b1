"""Prints testdata/metrics.json: some invented predictions, and scikit-learn's figures for them."""

import json

import numpy as np
import sklearn
from numpy.typing import ArrayLike
from sklearn import metrics

Case = dict[str, object]
rng = np.random.default_rng(1)


def classes(name: str, labels: ArrayLike, probabilities: ArrayLike) -> Case:
    truth, p = np.array(labels), np.array(probabilities, dtype=np.float32)
    shares = np.bincount(truth) / len(truth)
    weights = 1 / shares[truth]
    want = dict(
        error=1 - metrics.accuracy_score(truth, p.argmax(1)),
        baseline_error=1 - metrics.accuracy_score(truth, np.full(len(truth), shares.argmax())),
        log_loss=metrics.log_loss(truth, p),
        baseline_log_loss=metrics.log_loss(truth, np.tile(shares, (len(truth), 1))),
        balanced_error=1 - metrics.balanced_accuracy_score(truth, p.argmax(1)),
        balanced_log_loss=metrics.log_loss(truth, p, sample_weight=weights),
    )
    if p.shape[1] == 2:
        want["auc"] = metrics.roc_auc_score(truth, p[:, 1])
        want["average_precision"] = metrics.average_precision_score(truth, p[:, 1])
    return dict(name=name, truth=truth.tolist(), probabilities=p.astype(float).round(6).tolist(), want=want)


def two(name: str, positive: ArrayLike, truth: ArrayLike | None = None) -> Case:
    scores = np.array(positive)
    truth = (rng.random(len(scores)) < scores).astype(int) if truth is None else truth
    return classes(name, truth, np.c_[1 - scores, scores])


def numbers(name: str, truth: ArrayLike, values: ArrayLike) -> Case:
    want = dict(
        rmse=metrics.root_mean_squared_error(truth, values),
        mae=metrics.mean_absolute_error(truth, values),
        r2=metrics.r2_score(truth, values),
    )
    return dict(name=name, truth=np.array(truth).tolist(), values=np.array(values).tolist(), want=want)


three, true = rng.multinomial(64, [1 / 3] * 3, 30) / 64, rng.normal(1e6, 5, 30).round(2)
cases = [
    two("few ties", rng.beta(1, 4, 60).round(4)),
    two("many ties", rng.integers(0, 6, 60) / 8),
    two("all tied", [0.25] * 5, [0, 1, 0, 0, 1]),
    two("sure and wrong", [0, 1, 1, 0, 0.5, 1], [1, 0, 1, 0, 1, 1]),
    two("backwards", [0.9, 0.8, 0.2], [0, 0, 1]),
    classes("three classes", rng.choice(3, 30, p=[0.2, 0.5, 0.3]), three),
    numbers("far from zero", true, (true + rng.normal(1, 3, 30)).round(2)),
    numbers("constant and missed", [2, 2, 2], [1, 2, 4]),
    numbers("constant and met", [2, 2], [2, 2]),
]
lines = ",\n".join(json.dumps(case, separators=(",", ":")) for case in cases)
print(f'{{"scikit-learn": "{sklearn.__version__}", "cases": [\n{lines}\n]}}')
