#!/usr/bin/env python3
"""Time the project and its peers in one run; print each ratio beside its target.

usage (from the project's root): compare.py [WORKLOADS.json] [--threads N] [--only KIND,...] [--peers NAME,...]
                                            [--target RATIO] [--coretype Haswell]

The ratio is the fastest peer's time over the project's. Exits 1 if a job is missing or
more than 5% (the noise of a shared machine) under its target.
"""

import argparse
import json
import os
import subprocess
import sys
from pathlib import Path
from statistics import geometric_mean
from typing import TypedDict

HERE = Path(__file__).resolve().parent
WORKLOADS = HERE.parents[1] / "internal" / "speed" / "workloads.json"


class Timing(TypedDict):
    kind: str
    name: str
    peer: str
    seconds: float


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("workloads", nargs="?", default=str(WORKLOADS))
parser.add_argument("--threads", default="1")
parser.add_argument("--only", default="")
parser.add_argument("--peers", default="")
parser.add_argument("--target", type=float, help="one target for every job")
parser.add_argument("--coretype", default="")
args = parser.parse_args()
os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[: int(args.threads)])  # both sides inherit it


def fastest(command: list[str]) -> dict[tuple[str, str], Timing]:
    lines: list[Timing] = [json.loads(line) for line in subprocess.check_output(command, text=True).splitlines()]
    return {(line["kind"], line["name"]): line for line in sorted(lines, key=lambda line: -line["seconds"])}


shared_flags = ["--threads", args.threads, "--only", args.only]
ours = fastest(["go", "run", "./cmd/bench", "speed", "--json", "--workloads", args.workloads, *shared_flags])
theirs = fastest([str(HERE / "run"), args.workloads, "--peers", args.peers, "--coretype", args.coretype, *shared_flags])
if not theirs:
    sys.exit("no peer ran: check --only and --peers")
workloads = json.loads(Path(args.workloads).read_text())
targets = {(k, job["name"]): args.target or job.get("target", 1.0) for k, jobs in workloads.items() for job in jobs}

ratios: dict[str, list[float]] = {}
short: list[str] = []
for key, peer in sorted(theirs.items()):
    name = "/".join(key)
    if key not in ours:
        short.append(f"{name} missing")
        continue
    ratio = peer["seconds"] / ours[key]["seconds"]
    ratios.setdefault(key[0], []).append(ratio)
    times = f"{ours[key]['seconds'] * 1e6:12.2f} us  {peer['peer']:12}{peer['seconds'] * 1e6:12.2f} us"
    print(f"{name:24}{times} {ratio:6.2f}x  target {targets[key]}x")
    if ratio < 0.95 * targets[key]:
        short.append(f"{name} {ratio:.2f}<{targets[key]}")
means = " ".join(f"{kind} {geometric_mean(values):.2f}x" for kind, values in ratios.items())
print(f"{means}; short: {', '.join(short) or 'none'}")
sys.exit(bool(short))
