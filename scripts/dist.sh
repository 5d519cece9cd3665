#!/usr/bin/env bash
# Packs what make has built in bin/ as dist/NAME.tar.gz: scripts/dist.sh NAME
set -euo pipefail
cd "$(dirname "$0")/.."
name=${1:?name the archive}
top=dist/$name

rm -rf dist
install -D -t "$top/bin" bin/procgen
install -D -t "$top/lib" bin/libprocgen.so
install -D -m 644 -t "$top/include" bin/procgen.h
cp -r LICENSE README.md docs examples "$top"

install -D -m 644 -t dist/procgen hosts/blender/procgen/*.py bin/libprocgen.so LICENSE
(cd dist && zip -qr "$name/procgen-blender.zip" procgen)

tar -C dist -czf "$top.tar.gz" "$name"
rm -r "$top" dist/procgen
echo "$top.tar.gz"
