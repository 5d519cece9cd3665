#!/usr/bin/env bash
# Builds the command line or the C library into a folder, for the platform in GOOS and GOARCH, or else the engine for browsers:
# scripts/build.sh cli|lib|wasm FOLDER
set -euo pipefail
cd "$(dirname "$0")/.."
what=${1:?name cli, lib or wasm} folder=${2:?name the folder}

stamp="-X $(go list -m)/internal/tool/release.stamped=${VERSION:-}"
flags=(-trimpath)
if [ "$what" = wasm ]; then
  GOOS=js GOARCH=wasm exec go build "${flags[@]}" -buildvcs=false -tags procgen_simd -ldflags "-s -w" -o "$folder/procgen.wasm" ./cmd/procgen-wasm
fi

# Go fuses a multiplication with an addition where the processor can, which changes the last bits of results.
# It never does for the first level of x86-64. Elsewhere, a compiler flag stops it.
export GOAMD64=v1
[ "$(go env GOARCH)" = amd64 ] || flags+=(-gcflags=all=-d=fmahash=qn)

if [ "$what" = cli ]; then
  exec go build "${flags[@]}" -ldflags "$stamp" -o "$folder/procgen$(go env GOEXE)" ./cmd/procgen
fi

if [ "$(go env GOOS)" = windows ]; then
  library=procgen.dll link="-static -lpthread \"-Wl,--out-implib,$(realpath -m "$folder/procgen.lib")\""
else
  library=libprocgen.so link=-Wl,-soname,libprocgen.so
fi
mkdir -p "$folder"
CGO_ENABLED=1 go build "${flags[@]}" -buildmode=c-shared -ldflags "$stamp '-extldflags=$link'" -o "$folder/$library" ./cmd/libprocgen
# Go writes a header of its own beside the library, which ours replaces.
rm "$folder/${library%.*}.h"
cp cmd/libprocgen/procgen.h "$folder"
