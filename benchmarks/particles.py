#!/usr/bin/env python3
"""Times the cone workload beside three.quarks, each on one thread with its instance buffers filled, and prints the ratio.

    particles.py PROCGEN

The two take turns, so that a change in the machine's load falls on both.
"""
import json
import os
import pathlib
import statistics
import subprocess
import sys

PEER = pathlib.Path(__file__).with_name("quarks_peer.mjs")
ROUNDS = 3


def last_record(*command):
    output = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True, env=os.environ | {"GOMAXPROCS": "1"}).stdout
    return json.loads(output.splitlines()[-1])


def main(procgen):
    ours, theirs = [], []
    for _ in range(ROUNDS):
        own, peer = last_record(procgen, "bench", "cone", "--json"), last_record("node", PEER)
        print(f"procgen {own['median_ms']:.2f} ms for {own['points']} particles, three.quarks {peer['median_ms']:.2f} ms for {peer['buffered']}")
        ours.append(own["median_ms"])
        theirs.append(peer["median_ms"])
    own, peer = statistics.median(ours), statistics.median(theirs)
    print(f"medians: procgen {own:.2f} ms, three.quarks {peer:.2f} ms, ratio {peer / own:.1f}")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(sys.argv[1])
