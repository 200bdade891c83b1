"""Time the peers on the jobs in a workloads file; one JSON line per job and peer.

usage: peers.py WORKLOADS.json [--threads N] [--only KIND,...] [--peers NAME,...] [--coretype Haswell]

"seconds" is per epoch (train, sim, som-*) or per call (gemm, predict): the best of
five timed rounds after warm-up (of two, for R), so compilation and start-up are not held against a peer.
"""

from __future__ import annotations

import argparse
import json
import os
import subprocess
import time
import warnings
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import TYPE_CHECKING, TypedDict

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("workloads")
parser.add_argument("--threads", type=int, default=1)
parser.add_argument("--only", default="")
parser.add_argument("--peers", default="")
parser.add_argument("--coretype", help="hold OpenBLAS to the kernels of this CPU")
args = parser.parse_args()

# The thread pools read these at import. OPENBLAS_CORETYPE would pin OpenBLAS to an older kernel.
os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[: args.threads])
for name in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"):
    os.environ.pop(name, None)
if args.coretype:
    os.environ["OPENBLAS_CORETYPE"] = args.coretype
for name in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"):
    os.environ[name] = str(args.threads)
warnings.simplefilter("ignore")

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from jax import Array

type Floats = NDArray[np.float32]
type Layers[T] = list[tuple[T, T]]  # weights and bias
type AdamState = tuple[Layers[Array], Layers[Array], Layers[Array], Array]  # parameters, two moments, step


class Job(TypedDict):
    """One entry of the workloads file. Each kind has only some of the sizes."""

    name: str
    m: int
    n: int
    k: int
    rows: int
    batch: int
    inputs: int
    hidden: int
    side: int
    layers: list[int]


RNG = np.random.default_rng(0)
EPOCHS = 10  # per timed call, to spread a peer's fixed cost per call


def best(run: Callable[[], object]) -> float:
    run()
    start = time.perf_counter()
    run()
    calls = max(1, int(0.05 / (time.perf_counter() - start)))

    def rounds() -> Iterator[float]:
        for _ in range(5):
            start = time.perf_counter()
            for _ in range(calls):
                run()
            yield (time.perf_counter() - start) / calls

    return min(rounds())


def uniform(*shape: int) -> Floats:
    return RNG.random(shape, dtype=np.float32)


def weights(layers: list[int]) -> Layers[Floats]:
    return [
        ((uniform(i, o) - 0.5) * 2 * (6 / (i + o)) ** 0.5, np.zeros(o, np.float32))
        for i, o in pairwise(layers)
    ]


def labelled(job: Job) -> tuple[Floats, NDArray[np.int_]]:
    return uniform(job["rows"], job["layers"][0]), np.arange(job["rows"]) % job["layers"][-1]


def gemm_openblas(job: Job) -> float:
    """sgemm on 64-byte aligned operands, less the cost of an almost empty NumPy call."""

    def aligned(rows: int, cols: int) -> Floats:
        flat = uniform(rows * cols + 16)
        return flat[-flat.ctypes.data % 64 // 4 :][: rows * cols].reshape(rows, cols)

    def product(m: int, n: int, k: int) -> float:
        a, b, c = aligned(m, k), aligned(k, n), aligned(m, n)
        return best(lambda: np.matmul(a, b, out=c))

    whole = product(job["m"], job["n"], job["k"])
    return max(whole - product(2, 2, 2), whole / 10)


def jax_adam_epoch[Batch](
    loss: Callable[[Layers[Array], Batch], Array],
    params: Layers[Floats],
    data: tuple[Floats, ...],
    batches_of: Callable[[Layers[Array], Batch], Batch] = lambda _, data: data,
) -> float:
    """Time Adam, with every epoch inside one compiled XLA loop. An epoch begins by making its batches of the data."""
    import jax

    tree = jax.tree.map

    def step(state: AdamState, batch: Batch) -> tuple[AdamState, None]:
        p, m, v, t = state
        g = jax.grad(loss)(p, batch)
        m = tree(lambda m, g: 0.9 * m + 0.1 * g, m, g)
        v = tree(lambda v, g: 0.999 * v + 0.001 * g * g, v, g)
        rate = 1e-3 * (1 - 0.999**t) ** 0.5 / (1 - 0.9**t)
        return (tree(lambda p, m, v: p - rate * m / (v**0.5 + 1e-8), p, m, v), m, v, t + 1), None

    @jax.jit
    def fit(state: AdamState, data: Batch) -> AdamState:
        return jax.lax.fori_loop(0, EPOCHS, lambda _, s: jax.lax.scan(step, s, batches_of(s[0], data))[0], state)

    zeros = tree(np.zeros_like, params)
    state, data = jax.device_put(((params, zeros, zeros, np.float32(1)), data))
    return best(lambda: jax.block_until_ready(fit(state, data))) / EPOCHS


def train_jax(job: Job) -> float:
    import jax

    def loss(params: Layers[Array], batch: tuple[Array, Array]) -> Array:
        x, y = batch
        for w, b in params[:-1]:
            x = jax.nn.sigmoid(x @ w + b)
        w, b = params[-1]
        return -(jax.nn.log_softmax(x @ w + b) * y).sum() / len(y)

    if job["rows"] % job["batch"]:
        raise SystemExit(f"{job['name']}: rows must be a multiple of batch")
    x, y = labelled(job)
    one_hot = np.eye(job["layers"][-1], dtype=np.float32)[y]
    batches = tuple(a.reshape(-1, job["batch"], a.shape[1]) for a in (x, one_hot))
    return jax_adam_epoch(loss, weights(job["layers"]), batches)


def train_torch(job: Job) -> float:
    import torch

    stack = [m for i, o in pairwise(job["layers"]) for m in (torch.nn.Linear(i, o), torch.nn.Sigmoid())]
    model = torch.nn.Sequential(*stack[:-1])
    adam = torch.optim.Adam(model.parameters(), fused=True)
    batches = list(zip(*(torch.from_numpy(a).split(job["batch"]) for a in labelled(job))))

    def epoch() -> None:
        for x, y in batches:
            adam.zero_grad()
            torch.nn.functional.cross_entropy(model(x), y).backward()
            adam.step()

    return best(epoch)


def train_sklearn(job: Job) -> float:
    from sklearn.neural_network import MLPClassifier

    x, y = labelled(job)
    model = MLPClassifier(
        job["layers"][1:-1], "logistic", batch_size=job["batch"], max_iter=EPOCHS, n_iter_no_change=EPOCHS
    )
    return best(lambda: model.fit(x, y)) / EPOCHS


def sim_jax(job: Job) -> float:
    """An epoch of an autoencoder with the KL penalty, whose targets come from ranking the neurons on all rows."""
    import jax
    import jax.numpy as jnp

    def with_targets(params: Layers[Array], data: tuple[Array, ...]) -> tuple[Array, ...]:
        (w, b), x = params[0], data[0]
        variances = jax.nn.sigmoid(x @ w + b).var((0, 1))
        rho = jnp.exp(jnp.argsort(jnp.argsort(-variances)) / -10)
        return x, jnp.broadcast_to(rho, (len(x), len(rho)))

    def loss(params: Layers[Array], batch: tuple[Array, ...]) -> Array:
        (w, b), (w2, b2) = params
        x, rho = batch
        v = jax.nn.sigmoid(x @ w + b)
        mean = jnp.clip(v.mean(0), 1e-6, 1 - 1e-6)
        penalty = -(rho * jnp.log(mean) + (1 - rho) * jnp.log(1 - mean)).sum()
        return ((x - jax.nn.sigmoid(v @ w2 + b2)) ** 2).sum() / (2 * len(x)) + 0.1 * penalty

    layers = [job["inputs"], job["hidden"], job["inputs"]]
    x = uniform(job["rows"], job["inputs"]).reshape(-1, job["batch"], job["inputs"])
    return jax_adam_epoch(loss, weights(layers), (x,), with_targets)


def predict_onnxruntime(job: Job) -> float:
    """A run, less the time that the Python binding takes to run a network of one weight."""
    whole = onnxruntime_seconds(job["rows"], job["layers"])
    return max(whole - onnxruntime_seconds(1, [1, 1]), whole / 10)


def onnxruntime_seconds(rows: int, layers: list[int]) -> float:
    import onnxruntime
    from onnx import TensorProto, helper, numpy_helper

    nodes, tensors, last = [], [], len(layers) - 2
    for i, (w, b) in enumerate(weights(layers)):
        tensors += [numpy_helper.from_array(w, f"w{i}"), numpy_helper.from_array(b, f"b{i}")]
        nodes += [
            helper.make_node("Gemm", [f"x{i}", f"w{i}", f"b{i}"], [f"u{i}"]),
            helper.make_node("Softmax" if i == last else "Sigmoid", [f"u{i}"], [f"x{i + 1}"]),
        ]
    x, y = uniform(rows, layers[0]), uniform(rows, layers[-1])
    ends = [helper.make_tensor_value_info(n, TensorProto.FLOAT, a.shape) for n, a in (("x0", x), (f"x{last + 1}", y))]
    graph = helper.make_graph(nodes, "mlp", ends[:1], ends[1:], tensors)
    model = helper.make_model(graph, ir_version=9, opset_imports=[helper.make_opsetid("", 17)])
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = args.threads
    session = onnxruntime.InferenceSession(model.SerializeToString(), options)
    binding = session.io_binding()
    binding.bind_cpu_input("x0", x)
    binding.bind_output(ends[1].name, "cpu", 0, np.float32, y.shape, y.ctypes.data)
    return best(lambda: session.run_with_iobinding(binding))


def som_batch_numpy(job: Job) -> float:
    """An epoch's share of a whole fit."""
    from batch_map import batch_map

    x, epochs = uniform(job["rows"], job["inputs"]), 100
    return best(lambda: batch_map(x, job["side"], job["side"], epochs)) / epochs


def kohonen(mode: str) -> Callable[[Job], float]:
    def run(job: Job) -> float:
        rows, inputs, side = job["rows"], job["inputs"], job["side"]
        epochs = max(2, min(200, int(2e9 / (rows * inputs * side**2))))
        script = f"""library(kohonen); x <- matrix(runif({rows * inputs}), {rows})
            grid <- somgrid({side}, {side}, neighbourhood.fct = "gaussian")
            once <- function() system.time(som(x, grid, rlen = {epochs}, mode = "{mode}", keep.data = FALSE))[[3]]
            cat(min(once(), once()))"""
        return float(subprocess.check_output(["Rscript", "-e", script])) / epochs

    return run


def som_online_minisom(job: Job) -> float:
    from minisom import MiniSom

    x = uniform(min(job["rows"], 1000), job["inputs"])
    som = MiniSom(job["side"], job["side"], job["inputs"], sigma=job["side"] / 4)
    return best(lambda: som.train(x, len(x))) * job["rows"] / len(x)


PEERS: dict[str, dict[str, Callable[[Job], float]]] = {
    "gemm": {"openblas": gemm_openblas},
    "train": {"jax": train_jax, "torch": train_torch, "sklearn": train_sklearn},
    "sim": {"jax": sim_jax},
    "predict": {"onnxruntime": predict_onnxruntime},
    "som-batch": {"numpy": som_batch_numpy, "kohonen": kohonen("batch")},
    "som-online": {"kohonen": kohonen("online"), "minisom": som_online_minisom},
}

with open(args.workloads) as file:
    workloads: dict[str, list[Job]] = json.load(file)
for kind, jobs in workloads.items():
    if args.only and kind not in args.only.split(","):
        continue
    for job in jobs:
        for peer, measure in PEERS[kind].items():
            if not args.peers or peer in args.peers.split(","):
                line = {"kind": kind, "name": job["name"], "peer": peer, "seconds": measure(job)}
                print(json.dumps(line), flush=True)
