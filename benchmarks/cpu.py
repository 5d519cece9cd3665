#!/usr/bin/env python3
"""Times the CPU workloads beside their peers, and prints the tables of docs/performance.md.

    cpu.py PROCGEN [geometry] [meshes] [particles] [rigid] [pools] [scaling] [start]

With no part named, it runs them all. Every run is a new process. The programs take turns, so that a change in the
machine's load falls on both, and each figure is the median of its rounds.
"""
import json
import os
import pathlib
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable

HERE = pathlib.Path(__file__).parent
CORES = len(os.sched_getaffinity(0))
ROUNDS = 3
GEOMETRY = ("terrain", "scatter", "realize", "tubes", "subdivide")
# These are ten times the usual counts. The sponge's is its next level, which has 18 times the triangles.
LARGER_MESHES = {"boolean": 1_310_720, "sponge": 585, "decimate": 5_012_640}
SMALL_GRAPH = {
    "procGraph": 1,
    "nodes": {
        "ground": {"type": "mesh.grid", "points": [32, 32]},
        "hills": {"type": "mesh.displace", "geometry": "ground", "height": "fbm(@P, 5)"},
    },
    "outputs": {"hills": {"geometry": "hills"}},
}

Record = dict[str, float]
Records = dict[str, Record]  # by workload


def run(*command: str, cores: int = CORES) -> tuple[str, float]:
    """Returns a command's output and its peak resident MiB. Only procgen obeys the number of cores."""
    env = os.environ | {"GOMAXPROCS": str(cores)}
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, env=env) as process:
        assert process.stdout
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{' '.join(command)} failed:\n{output}")
    return output, usage.ru_maxrss / 1024


def measure(*command: str, cores: int = CORES) -> Records:
    output, peak = run(*command, cores=cores)
    records = (json.loads(line) for line in output.splitlines() if line.startswith("{"))
    return {record["workload"]: record | {"peak": peak} for record in records}


def ours(*arguments: str, cores: int = CORES, runs: int = 5) -> Records:
    return measure(sys.argv[1], "bench", *arguments, "--json", "--runs", str(runs), cores=cores)


def node(script: str) -> Records:
    return measure("node", str(HERE / script))


def take_turns(*programs: Callable[[], Records]) -> list[Records]:
    """Returns the median of every number that each program reports."""
    rounds = [[program() for program in programs] for _ in range(ROUNDS)]
    return [
        {
            name: {key: statistics.median(each[name][key] for each in results) for key, value in record.items() if isinstance(value, int | float)}
            for name, record in results[0].items()
        }
        for results in zip(*rounds, strict=True)
    ]


def table(title: str, *headings: str) -> None:
    print(f"\n{title}\n\n| " + " | ".join(headings) + " |\n|---|" + "--:|" * (len(headings) - 1))


def row(*cells: str) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)


def beside_blender(name: str) -> float:
    """Prints a workload's row, and returns its ratio."""
    blender = ("blender", "-b", "--factory-startup", "--python-exit-code", "1", "-P", str(HERE / "blender_peer.py"), "--", name)
    own, peer = (side[name] for side in take_turns(lambda: ours(name), lambda: measure(*blender)))
    wanted = peer.get("vertices") or peer["points"]
    if own["points"] < 0.999 * wanted:  # Blender scatters by density, and so only about the count.
        sys.exit(f"{name}: procgen made {own['points']} points, and Blender {wanted}")
    ratio = peer["min_ms"] / own["min_ms"]
    times = (f"{side['min_ms']:.1f} ({side['median_ms']:.1f})" for side in (own, peer))
    row(f"`{name}`", f"{own['points']:,}", *times, f"{ratio:.1f}", f"{own['peak']:.0f}", f"{peer['peak']:.0f}")
    return ratio


def geometry() -> None:
    version = run("blender", "--version")[0].splitlines()[0]
    table(f"{version}, on {CORES} cores. The minimum and (median) milliseconds of five runs.",
          "Workload", "Points", "procgen", "Blender", "Ratio", "procgen peak MiB", "Blender peak MiB")
    row("Geometric mean", "", "", "", f"{statistics.geometric_mean(map(beside_blender, GEOMETRY)):.1f}", "", "")
    beside_blender("edit")  # It measures a cache against none, so it is no part of the mean.


def facts(mesh: Record) -> str:
    return ", ".join(f"{key} {mesh[key]:g}" for key in ("triangles", "volume", "genus", "error") if key in mesh)


def meshes() -> None:
    peer, one, many = take_turns(lambda: node("mesh_peer.mjs"), lambda: ours(*LARGER_MESHES, cores=1), lambda: ours(*LARGER_MESHES))
    table("Manifold and meshoptimizer, as WebAssembly on one thread. Median milliseconds.",
          "Workload", "procgen", "Peer", "Ratio", f"On {CORES} cores", "procgen's result", "The peer's")
    for name in LARGER_MESHES:
        own, theirs = one[name]["median_ms"], peer[name]["median_ms"]
        row(f"`{name}`", f"{own:.0f}", f"{theirs:.0f}", f"{theirs / own:.1f}", f"{many[name]['median_ms']:.0f}", facts(one[name]), facts(peer[name]))


def particles() -> None:
    sides = take_turns(lambda: ours("cone", cores=1), lambda: node("quarks_peer.mjs"))
    own, peer = sides[0]["cone"], sides[1]["simulate+buffers"]
    table("three.quarks, on one thread. Median milliseconds a step.",
          "Workload", "procgen", "three.quarks", "Ratio", "procgen's particles", "three.quarks's")
    row("`cone`", f"{own['median_ms']:.2f}", f"{peer['median_ms']:.1f}", f"{peer['median_ms'] / own['median_ms']:.1f}",
        f"{own['points']:,}", f"{peer['buffered']:,}")


def rigid() -> None:
    sides = take_turns(lambda: ours("pyramid", cores=1, runs=1), lambda: node("rigid_peer.mjs"), lambda: ours("pyramid", runs=1))
    one, peer, many = (side["pyramid"] for side in sides)
    if any(abs(side["top"] - 14.5) > 0.02 for side in (one, peer, many)):
        sys.exit(f"the top cube should be within 0.02 of 14.5: {sides}")
    table("Jolt, as WebAssembly on one thread. Milliseconds a step.",
          "Workload", "procgen", "Jolt", "Ratio", f"On {CORES} cores", "procgen's top cube", "Jolt's")
    row("`pyramid`", f"{one['median_ms']:.1f}", f"{peer['median_ms']:.1f}", f"{peer['median_ms'] / one['median_ms']:.1f}", f"{many['median_ms']:.1f}",
        f"{one['top']:.3f}", f"{peer['top']:.3f}")


def pools() -> None:
    print("\nA pool of 200 generators on one thread. It has no peer.\n")
    print(run(sys.argv[1], "bench", "crowd", "--backend", "cpu", "--count", "200", "--runs", "2", "--size", "64x36", "--json", cores=1)[0], end="")


def scaling() -> None:
    table("How the time grows with the size. Minimum milliseconds.", "Workload", "Usual size", "Larger size", "Ratio")
    for name in (*GEOMETRY, "edit", *LARGER_MESHES):
        small = ours(name)[name]
        large = ours(name, "--count", str(LARGER_MESHES.get(name, 10 * small["count"])))[name]
        row(f"`{name}`", f"{small['min_ms']:.1f}", f"{large['min_ms']:.1f}", f"{large['min_ms'] / small['min_ms']:.1f}")


def start() -> None:
    times = []
    with tempfile.NamedTemporaryFile("w", suffix=".procGraph") as graph:
        json.dump(SMALL_GRAPH, graph)
        graph.flush()
        for _ in range(21):
            began = time.perf_counter()
            run(sys.argv[1], "eval", graph.name)
            times.append(1000 * (time.perf_counter() - began))
    print(f"\n`procgen eval` of a displaced grid of 1,024 points takes {statistics.median(times):.1f} ms (the median of {len(times)} runs).")


def main() -> None:
    parts = {part.__name__: part for part in (geometry, meshes, particles, rigid, pools, scaling, start)}
    if len(sys.argv) < 2 or not set(sys.argv[2:]) <= set(parts):
        sys.exit(__doc__)
    for name in sys.argv[2:] or parts:
        parts[name]()


if __name__ == "__main__":
    main()
