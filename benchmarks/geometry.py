#!/usr/bin/env python3
"""Times the geometry workloads beside Blender, and prints the tables of docs/performance.md.

    geometry.py PROCGEN [blender] [scaling] [start]

Each workload gets a process of its own on both sides, one straight after the other.
"""
import json
import os
import pathlib
import statistics
import subprocess
import sys
import tempfile
import time

WORKLOADS = ("terrain", "scatter", "realize", "tubes", "subdivide", "edit")
PEER = pathlib.Path(__file__).with_name("blender_peer.py")
RUNS = 5  # as the peer's
SMALL_GRAPH = {
    "procGraph": 1,
    "nodes": {
        "ground": {"type": "mesh.grid", "points": [32, 32]},
        "hills": {"type": "mesh.displace", "geometry": "ground", "height": "fbm(@P, 5)"},
    },
    "outputs": {"hills": {"geometry": "hills"}},
}


def run(*command):
    """Return a command's output and its peak resident MiB."""
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{command[0]} failed:\n{output}")
    return output, usage.ru_maxrss / 1024


def measure(*command):
    """Return the JSON line that a command prints, with its peak."""
    output, peak = run(*command)
    return json.loads(next(line for line in output.splitlines() if line.startswith("{"))) | {"peak": peak}


def ours(procgen, name, *options):
    return measure(procgen, "bench", name, "--json", "--runs", str(RUNS), *options)


def table(*headings):
    print("\n| " + " | ".join(headings) + " |\n|---|" + "--:|" * (len(headings) - 1))


def row(*cells):
    print("| " + " | ".join(cells) + " |", flush=True)


def blender(procgen):
    version = run("blender", "--version")[0].splitlines()[0]
    print(f"{version}, {len(os.sched_getaffinity(0))} cores. Least and (median) milliseconds of {RUNS} runs.")
    table("Workload", "Points", "procgen", "Blender", "Ratio", "procgen peak MiB", "Blender peak MiB")
    ratios = []
    for name in WORKLOADS:
        peer = measure("blender", "-b", "--factory-startup", "--python-exit-code", "1", "-P", str(PEER), "--", name)
        own = ours(procgen, name)
        wanted = peer.get("vertices") or peer["points"]
        if own["points"] < 0.999 * wanted:  # Blender scatters by density, and so only about the count
            sys.exit(f"{name}: procgen made {own['points']} points, and Blender {wanted}")
        ratios.append(peer["min_ms"] / own["min_ms"])
        row(f"`{name}`", f"{own['points']:,}", *(f"{side['min_ms']:.1f} ({side['median_ms']:.1f})" for side in (own, peer)),
            f"{ratios[-1]:.1f}", f"{own['peak']:.0f}", f"{peer['peak']:.0f}")
    row("Geometric mean", "", "", "", f"{statistics.geometric_mean(ratios):.1f}", "", "")


def scaling(procgen):
    table("Workload", "Least ms", "At ten times the count", "Ratio")
    for name in WORKLOADS:
        small = ours(procgen, name)
        large = ours(procgen, name, "--count", str(10 * small["count"]))
        row(f"`{name}`", f"{small['min_ms']:.1f}", f"{large['min_ms']:.1f}", f"{large['min_ms'] / small['min_ms']:.1f}")


def start(procgen):
    times = []
    with tempfile.NamedTemporaryFile("w", suffix=".procGraph") as graph:
        json.dump(SMALL_GRAPH, graph)
        graph.flush()
        for _ in range(21):
            began = time.perf_counter()
            run(procgen, "eval", graph.name)
            times.append(1000 * (time.perf_counter() - began))
    print(f"\n`procgen eval` of a displaced grid of 1,024 points starts and ends in {statistics.median(times):.1f} ms (median of {len(times)}).")


def main():
    parts = {part.__name__: part for part in (blender, scaling, start)}
    if len(sys.argv) < 2 or not set(sys.argv[2:]) <= set(parts):
        sys.exit(__doc__)
    for name in sys.argv[2:] or parts:
        parts[name](sys.argv[1])


main()
