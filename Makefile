# Each target first installs what it needs and the machine lacks; see scripts/setup.sh.
SHELL := /bin/bash
.SHELLFLAGS := -eu -o pipefail -c
export PATH := $(CURDIR)/.tools/go/bin:$(CURDIR)/.tools/bin:$(PATH)

BIN ?= bin
export VERSION := $(shell git describe --tags --always --dirty 2>/dev/null)
PLATFORMS ?= linux-amd64 linux-arm64 windows-amd64 darwin-arm64 darwin-amd64
PYTHON := benchmarks/cpu.py hosts/blender/procgen internal/formats/vdb/testdata/judge.py tests/judges/volumes.py tests/hosts/testdata/blender/looks.py tests/judges/poses.py

.PHONY: web runtime npm site test-web bench-web lib godot dist test-dist test-hosts build demo test test-go test-race test-editor lint docs gallery promises bench bundle examples clean

build: need-go web
	scripts/build.sh cli bin

# The editor's pages and the runtime for browsers, which go into the binary.
web: internal/tool/editor/bundle/app/index.html runtime

internal/tool/editor/bundle/app/index.html: $(shell find editor/src) $(addprefix editor/,index.html package-lock.json vite.config.ts) | need-web
	npm --prefix editor run --silent build

runtime: need-go need-runtime
	scripts/build.sh wasm hosts/web/build
	npm --prefix hosts/web run --silent build
	mkdir -p internal/tool/publish/bundle/runtime
	cp hosts/web/dist/procgen.{js,wasm.bin} internal/tool/publish/bundle/runtime

# The npm package, as bin/procgen-VERSION.tgz.
npm: runtime
	npm --prefix hosts/web run --silent types
	mkdir -p $(BIN) && cp LICENSE hosts/web/dist
	cd hosts/web && npm pack --silent --pack-destination $(abspath $(BIN))

# The gallery as live pages, in out/site.
site: build need-gpu
	scripts/site.sh

lib: need-go need-cc
	scripts/build.sh lib $(BIN)

# The add-on for Godot, in hosts/godot/addons and as a zip.
godot: need-go need-godot need-zip $(addprefix need-cc_,$(subst -,_,$(filter-out darwin-%,$(PLATFORMS))))
	scripts/godot.sh hosts/godot/addons/procgen $(filter-out darwin-%,$(PLATFORMS))
	mkdir -p $(BIN) && rm -f $(BIN)/procgen-godot.zip
	cd hosts/godot && zip -qr $(abspath $(BIN))/procgen-godot.zip addons -x '*.uid' '*.import'

dist: need-go web need-zip $(addprefix need-cc_,$(subst -,_,$(filter-out darwin-%,$(PLATFORMS))))
	scripts/dist.sh $(PLATFORMS)

# Renders the rift outside the checkout: from the archive, and after a go install of the latest commit.
test-dist: dist need-gpu
	scripts/test-dist.sh

# Runs the archives in slow outside hosts. Such a test has the build tag "hosts", and its host in its name.
test-hosts: dist need-blender need-godot need-wine need-qemu
	go test -count 1 -timeout 40m -tags hosts -run 'Blender|Godot|Wine|Qemu' ./tests ./tests/hosts

# Plays published pages and the npm package in Chromium.
test-web: build npm need-chromium need-gpu
	npm --prefix hosts/web test

demo: build need-gpu
	bin/procgen render arcane_rift --time 6 -o out/rift.png

# Two parts run at a time, so that no core idles while one of them waits or has only serial work left.
# The compiler and the linker collect garbage less often, which saves a seventh of their time.
test: need-go need-cc need-web need-runtime need-chromium need-gpu need-ffmpeg need-opengl need-openvdb need-validator
	GOFLAGS="$$(go env GOFLAGS) '-toolexec=env GOGC=400'" $(MAKE) --no-print-directory -j 2 test-go test-editor test-race

# With the flag of scripts/build.sh, the tests and the go commands that they run reuse what it has compiled. The lint target runs vet.
# The longest packages start first.
test-go: build
	GOFLAGS="$$(go env GOFLAGS) -trimpath" go test -vet=off -timeout 40m ./tests/... ./...

# It waits for the build, so that it comes after the editor's tests, and finds its shaders in the driver's cache.
test-race: build
	go test -vet=off -race -run 'Concurrent|Pooled' .

test-editor: build
	npm --prefix editor test

lint: build need-lint need-script_lint need-web
	@unformatted=$$(gofmt -l $$(go list -f '{{.Dir}}/*.go' ./...)); [ -z "$$unformatted" ] || { echo "Run gofmt on: $$unformatted"; exit 1; }
	golangci-lint run --build-tags hosts ./...
	GOOS=js GOARCH=wasm golangci-lint run --build-tags procgen_simd --tests=false ./cmd/procgen-wasm ./internal/{gpu/browser,base/promise,expr/scalar,stream/packing}
	ruff check --quiet --no-cache $(PYTHON)
	mypy $(PYTHON)
	shellcheck scripts/{build,dist,debian-app,godot,site}.sh examples/flipbook/compare.sh
	npm --prefix editor run --silent lint
	npm --prefix hosts/web run --silent lint
	@bin/procgen nodes --markdown | cmp -s - docs/nodes.md || { echo "docs/nodes.md is out of date: run make docs"; exit 1; }

docs: build
	bin/procgen nodes --markdown >docs/nodes.md
	go test ./packages/effectShowcase -update
	go test ./internal/tool/editor -run TypeScriptProtocol -update

# Records new names as promises; see docs/compatibility.md.
promises: need-gpu
	go test ./tests/promises -update

gallery: build need-gpu need-ffmpeg
	scripts/gallery.sh

# Every CPU workload beside its peer, and then the browser's. The largest sizes take 7 GiB.
bench: build need-blender need-node_peers need-gpu
	@benchmarks/cpu.py bin/procgen
	@$(MAKE) --no-print-directory bench-web

# One part of that, such as bench-geometry; benchmarks/cpu.py lists them.
bench-%: build need-blender need-node_peers need-gpu
	@benchmarks/cpu.py bin/procgen $*

# The cone workload beside three.quarks in one page, and the time to the first image of a published page.
bench-web: build need-chromium need-gpu
	@npm --prefix hosts/web run --silent bench

# All that benchmarks/gpu.sh needs on a machine with a GPU but no Go and no network.
bundle: need-gpu
	benchmarks/bundle.sh out/bundle

examples: build need-gpu need-ffmpeg
	for name in $(basename $(notdir $(wildcard examples/*.procGraph))); do \
		bin/procgen render examples/$$name.procGraph --size 960x540 -o out/$$name.png; \
		ffmpeg -v error -y -i out/$$name.png -q:v 4 examples/images/$$name.jpg; \
	done

clean:
	rm -rf bin out dist hosts/godot/addons/procgen/{bin,LICENSE} internal/tool/editor/bundle/app internal/tool/publish/bundle/runtime hosts/web/{build,dist}

need-%:
	@scripts/setup.sh $*
