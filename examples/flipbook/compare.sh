#!/usr/bin/env bash
# Bakes the showcase's explosion into a folder, and renders it live on the left beside its flipbook on the right.
#   examples/flipbook/compare.sh FOLDER [FLAGS]
# The flags go to both commands. Without a GPU, try: SIZE=96x96 CLIP=480x270 compare.sh out --set resolution=48
set -euo pipefail
folder=${1:?name a folder for the results}
shift
seconds=${DURATION:-6.4}

procgen bake explosion -o "$folder/explosion.png" --passes sixway,motion --framing fit --hide ground,rocks,sparks \
  --time 0 --duration "$seconds" --fps 10 --size "${SIZE:-256x256}" "$@"

cat >"$folder/compare.lua" <<'LUA'
entity.spawn("live", { position = { -6, 0, 0 } }).component.add("Generator", { graph = "explosion" })
entity.spawn("baked", { position = { 6, 0, 0 } }).component.add("Generator", { graph = "explosion.flipbook" })
LUA

procgen render "$folder/compare.lua" -o "$folder/compare.mp4" --eye 0,2,21 --target 0,6.3,0 \
  --duration "$seconds" --size "${CLIP:-1280x720}" "$@"
