#!/usr/bin/env python3
"""Times the boolean, sponge and decimate workloads beside Manifold and meshoptimizer, and prints the ratios.

    meshes.py PROCGEN

The peers are WebAssembly builds on one thread. procgen runs on one thread, on all cores, and on one thread at a larger size.
The programs take turns, so that a change in the machine's load falls on both.
"""
import json
import os
import pathlib
import statistics
import subprocess
import sys

PEER = pathlib.Path(__file__).with_name("mesh_peer.mjs")
ROUNDS = 3
# The larger counts are ten times the usual ones. The sponge's is its next level, which has about twenty times the triangles.
LARGER = {"boolean": 1_310_720, "sponge": 585, "decimate": 5_012_640}
FACTS = ("triangles", "volume", "genus", "error")

Record = dict[str, float]


def records(*command: str, cores: int = 1) -> dict[str, Record]:
    output = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True, env=os.environ | {"GOMAXPROCS": str(cores)}).stdout
    return {record["workload"]: record for record in map(json.loads, output.splitlines())}


def median(rounds: list[dict[str, Record]], workload: str) -> float:
    return statistics.median(each[workload]["median_ms"] for each in rounds)


def facts(record: Record) -> str:
    return ", ".join(f"{name} {record[name]}" for name in FACTS if name in record)


def main(procgen: str) -> None:
    cores = len(os.sched_getaffinity(0))
    theirs, single, parallel = [], [], []
    for _ in range(ROUNDS):
        theirs.append(records("node", str(PEER)))
        single.append(records(procgen, "bench", *LARGER, "--runs", "5", "--json"))
        parallel.append(records(procgen, "bench", *LARGER, "--runs", "5", "--json", cores=cores))
    for workload, count in LARGER.items():
        peer, one, many = (median(rounds, workload) for rounds in (theirs, single, parallel))
        large = records(procgen, "bench", workload, "--count", str(count), "--runs", "3", "--json")[workload]
        print(f"{workload}: peer {peer:.0f} ms, procgen {one:.0f} ms, ratio {peer / one:.1f}; on {cores} cores {many:.0f} ms")
        print(f"  peer: {facts(theirs[0][workload])}")
        print(f"  procgen: {facts(single[0][workload])}")
        print(f"  count {count}: {large['median_ms']:.0f} ms, {large['median_ms'] / one:.1f} times as long; {facts(large)}")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(sys.argv[1])
