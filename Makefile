# Each target first installs what it needs and the machine lacks; see scripts/setup.sh.
SHELL := /bin/bash
.SHELLFLAGS := -eu -o pipefail -c
export PATH := $(CURDIR)/.tools/go/bin:$(CURDIR)/.tools/bin:$(PATH)

.PHONY: build demo test lint docs bench-geometry bench-particles bundle examples clean

build: need-go
	go build -o bin/procgen ./cmd/procgen

demo: build need-gpu
	bin/procgen render arcane_rift --time 6 -o out/rift.png

test: need-gpu need-ffmpeg need-validator need-blender
	go test ./...
	go test -race -run Concurrent .

lint: build need-lint
	@unformatted=$$(gofmt -l $$(go list -f '{{.Dir}}/*.go' ./...)); [ -z "$$unformatted" ] || { echo "Run gofmt on: $$unformatted"; exit 1; }
	golangci-lint run ./...
	@bin/procgen nodes --markdown | cmp -s - docs/nodes.md || { echo "docs/nodes.md is out of date: run make docs"; exit 1; }

docs: build
	bin/procgen nodes --markdown >docs/nodes.md

# The geometry workloads beside Blender, then at ten times the size (which takes 7 GiB), and the time to start.
bench-geometry: build need-blender
	@benchmarks/geometry.py bin/procgen

# The cone workload beside three.quarks.
bench-particles: build need-quarks
	@benchmarks/particles.py bin/procgen

# All that benchmarks/gpu.sh needs on a machine with a GPU but no Go and no network.
bundle: need-gpu
	benchmarks/bundle.sh out/bundle

examples: build need-gpu need-ffmpeg
	for name in $(basename $(notdir $(wildcard examples/*.procGraph))); do \
		bin/procgen render examples/$$name.procGraph --size 960x540 -o out/$$name.png; \
		ffmpeg -v error -y -i out/$$name.png -q:v 4 examples/images/$$name.jpg; \
	done

clean:
	rm -rf bin out dist

need-%:
	@scripts/setup.sh $*
