#!/usr/bin/env python3
"""Times the pyramid workload beside Jolt, each on one thread, and prints the ratio. It then times procgen on all cores.

    rigid.py PROCGEN

The two take turns, so that a change in the machine's load falls on both.
"""
import json
import os
import pathlib
import statistics
import subprocess
import sys

PEER = pathlib.Path(__file__).with_name("rigid_peer.mjs")
ROUNDS = 3


def step_time(name: str, threads: int, *command: str) -> float:
    """Returns the milliseconds of a step, and stops if the pyramid did not stand."""
    output = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True, env=os.environ | {"GOMAXPROCS": str(threads)}).stdout
    record = json.loads(output.splitlines()[-1])
    print(f"{name}: {record['median_ms']:.2f} ms a step, with the top cube at {record['top']:.3f}")
    if abs(record["top"] - 14.5) > 0.02:
        sys.exit("the top cube should be within 0.02 of 14.5")
    return float(record["median_ms"])


def main(procgen: str) -> None:
    bench = (procgen, "bench", "pyramid", "--runs", "1", "--json")
    ours, theirs = [], []
    for _ in range(ROUNDS):
        ours.append(step_time("procgen", 1, *bench))
        theirs.append(step_time("Jolt (WebAssembly)", 1, "node", str(PEER)))
    own, peer = statistics.median(ours), statistics.median(theirs)
    print(f"medians on one thread: procgen {own:.2f} ms, Jolt {peer:.2f} ms, ratio {peer / own:.2f}")
    cores = os.cpu_count() or 1
    step_time(f"procgen on {cores} cores", cores, *bench)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(sys.argv[1])
