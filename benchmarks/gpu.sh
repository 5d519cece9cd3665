#!/usr/bin/env bash
# Runs the tests on this machine's GPU, then the benchmarks beside the CUDA peer, and prints their ratios.
#   make bundle, copy out/bundle there, and run: bundle/gpu.sh [tests] [bench] [solvers] [crowd] [terrain] [pictures] [showcase] [startup]
# SWARM_COUNTS and FOUNTAIN_COUNTS choose among the peer's sizes. TERRAIN_COUNTS gives the vertices of terrain,
# which runs on each back end, and CROWD_COUNTS the generators of crowd. The JSON lines go to $OUT, or else the bundle.
set -uo pipefail
cd "$(dirname "$0")" || exit
bundle=$PWD
results=${OUT:-$bundle}
export PROCGEN_WGPU=$bundle/libwgpu_native.so
status=0

tests() {
  local binary log=$results/tests.log began
  : >"$log"
  while read -r binary; do
    began=$SECONDS
    if (cd "$(dirname "$binary")" && ./package.test -test.timeout 4m) </dev/null >last.log 2>&1; then
      echo "ok    $(dirname "${binary#src/}") $((SECONDS - began))s"
    else
      echo "FAIL  $(dirname "${binary#src/}")"
      head -n 30 last.log
      status=1
    fi
    cat last.log >>"$log"
  done < <(find src -name package.test | sort)
}

bench() {
  local count workload
  { nvcc -O3 -arch=native swarm.cu -o swarm && ./swarm; } >"$results/cuda.jsonl" || status=1
  for workload in $(./procgen bench --list | awk '$1 ~ /^(swarm|fountain)/ { print $1 }'); do
    local counts=${SWARM_COUNTS:-100000 1000000 10000000}
    [[ $workload == swarm* ]] || counts=${FOUNTAIN_COUNTS:-1000000 10000000 50000000}
    for count in $counts; do
      ./procgen bench "$workload" --count "$count" --json || status=1
    done
  done >"$results/procgen.jsonl"

  awk '
    function field(name) {
      if (!match($0, "\"" name "\":\"?[^,\"}]*")) return "-"
      value = substr($0, RSTART + length(name) + 3, RLENGTH - length(name) - 3)
      sub(/^"/, "", value)
      return value
    }
    BEGIN {
      row = "%-14s %10s %10s %10s %10s %7s %11s %11s\n"
      printf row, "workload", "count", "least ms", "median ms", "CUDA ms", "ratio", "mean speed", "CUDA speed"
    }
    { peer = field("workload"); sub(/-.*/, "", peer); peer = peer " " field("count") }
    /ms_per_step/ { ms[peer] = field("ms_per_step"); speed[peer] = field("mean_speed"); next }
    {
      ratio = ms[peer] ? sprintf("%.2f", field("median_ms") / ms[peer]) : "-"
      printf row, field("workload"), field("count"), field("min_ms"), field("median_ms"), ms[peer], ratio, field("mean_speed"), speed[peer]
    }' "$results/cuda.jsonl" "$results/procgen.jsonl"
}

solvers() {
  ./procgen bench cloth liquid gas --runs 3 || status=1
  ./procgen bench gas --count 16777216 --runs 3 || status=1
}

crowd() {
  local count
  for count in ${CROWD_COUNTS:-100 1000}; do
    ./procgen bench crowd --count "$count" --runs 2 --json || status=1
  done
}

terrain() {
  local count backend line least cpu row='%-14s %10s %8s %10s %10s %9s  %s\n'
  value() { sed -E "s/.*\"$1\":\"?([^,\"}]*).*/\1/" <<<"$line"; }
  # shellcheck disable=SC2059
  printf "$row" workload count backend "least ms" "median ms" "CPU over" adapter
  for count in ${TERRAIN_COUNTS:-16000000}; do
    for backend in cpu gpu auto; do
      line=$(./procgen bench terrain --count "$count" --backend $backend --runs 15 --json) || { status=1 && continue; }
      echo "$line" >&3
      least=$(value min_ms)
      [ $backend != cpu ] || cpu=$least
      # shellcheck disable=SC2059
      printf "$row" terrain "$count" $backend "$least" "$(value median_ms)" "$(awk "BEGIN { printf \"%.1f\", ${cpu:-0} / $least }")" "$(value adapter)"
    done
  done 3>"$results/terrain.jsonl"
}

pictures() {
  ./procgen bench sprites --count 10000000 --runs 3 || status=1
  ./procgen bench sprites --count 10000000 --runs 1 --raster-only || status=1
  ./procgen bench trails --count 1000000 --runs 1 || status=1
  for size in 1920x1080 64x36; do
    ./procgen plan src/internal/tool/bench/workloads/trails.procGraph --set count=1000000 --backend gpu --time 2.2 --timings --draw $size || status=1
  done
  ./procgen plan src/internal/tool/bench/workloads/sort.procGraph --set count=1000000 --backend gpu --time 0.1 --timings --draw 1920x1080 || status=1
}

showcase() { ./procgen bench showcase --count 180 --json || status=1; }

startup() { ./procgen bench --startup || status=1; }

./procgen doctor || exit
[ $# -gt 0 ] || set -- tests bench solvers crowd terrain pictures showcase startup
for part; do
  case $part in
    tests | bench | solvers | crowd | terrain | pictures | showcase | startup) "$part" ;;
    *) echo "usage: gpu.sh [tests] [bench] [solvers] [crowd] [terrain] [pictures] [showcase] [startup]" >&2 && exit 2 ;;
  esac
done
exit $status
