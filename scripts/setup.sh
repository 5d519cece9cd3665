#!/usr/bin/env bash
# Installs what the named steps need on Debian, and only what is missing: scripts/setup.sh STEP...
# A step is a function named need_STEP. Tools that the system lacks go under .tools/, which the Makefile puts on the PATH.
set -euo pipefail
cd "$(dirname "$0")/.."

GO_TOOLCHAIN=go1.27.3
GOLANGCI_LINT=2.15.0

tools=$PWD/.tools
export PATH=$tools/go/bin:$tools/bin:$PATH

have() { command -v "$1" >/dev/null; }

as_root() {
  if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

# apt_install [-t RELEASE] PACKAGE... installs those of the packages that are missing.
apt_install() {
  local options=() missing=() package
  if [ "$1" = -t ]; then
    options=("$1" "$2")
    shift 2
  fi
  if ! have apt-get; then
    echo "This is not Debian. Make sure that its equivalents of these are installed: $*" >&2
    return
  fi
  for package; do
    grep -qx installed <<<"$(dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null)" || missing+=("$package")
  done
  [ ${#missing[@]} -gt 0 ] || return 0
  echo "Installing ${missing[*]}" >&2
  # Another source's failure need not stop us: the install says so if it matters.
  as_root apt-get update -qq || true
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${options[@]}" "${missing[@]}" >&2
}

# go_at_least VERSION tells whether the go on the PATH is that new by itself.
go_at_least() {
  have go && printf '%s\n' "go$1" "$(cd / && GOTOOLCHAIN=local go env GOVERSION)" | sort -C -V
}

# Any Go from 1.21 on can fetch a newer one through the module proxy, and verifies it.
need_go() {
  if go_at_least "$(awk '$1 == "go" { print $2 }' go.mod)"; then return; fi
  local bootstrap=go
  if ! go_at_least 1.21; then
    apt_install ca-certificates
    if grep -qx VERSION_CODENAME=bookworm /etc/os-release; then # whose own Go is 1.19
      grep -rqs '^[^#]*bookworm-backports' /etc/apt/sources.list /etc/apt/sources.list.d ||
        echo 'deb http://deb.debian.org/debian bookworm-backports main' |
        as_root tee /etc/apt/sources.list.d/bookworm-backports.list >/dev/null
      apt_install -t bookworm-backports golang-1.23-go
      bootstrap=/usr/lib/go-1.23/bin/go
    else
      apt_install golang-go
      bootstrap=/usr/bin/go
    fi
  fi
  local root
  root=$(cd / && GOTOOLCHAIN=$GO_TOOLCHAIN "$bootstrap" env GOROOT)
  mkdir -p "$tools"
  ln -sfn "$root" "$tools/go"
  hash -r
}

# The Vulkan loader, a software adapter, the library that NVIDIA's driver needs when headless, and wgpu-native.
need_gpu() {
  apt_install ca-certificates libvulkan1 mesa-vulkan-drivers libegl1
  need_go
  go run -trimpath ./cmd/procgen setup # With the flag of scripts/build.sh, the two share what they compile.
}

need_make() {
  have make || apt_install make
}

need_cc() {
  apt_install gcc libc6-dev
}

# The C compilers of the platforms whose archives hold the library.
need_cc_linux_amd64() {
  if [ "$(uname -m)" = x86_64 ]; then need_cc; else apt_install gcc-x86-64-linux-gnu libc6-dev-amd64-cross; fi
}

need_cc_linux_arm64() {
  if [ "$(uname -m)" = aarch64 ]; then need_cc; else apt_install gcc-aarch64-linux-gnu libc6-dev-arm64-cross; fi
}

need_cc_windows_amd64() {
  apt_install gcc-mingw-w64-x86-64-win32
}

# OpenGL with no window, and the reference compilers that translated shaders are checked with.
need_opengl() {
  apt_install libegl-dev libgles-dev libgl1-mesa-dri glslang-tools spirv-cross
}

need_zip() {
  apt_install zip unzip
}

need_wine() {
  apt_install wine wine64
}

need_qemu() {
  apt_install qemu-user
}

# debian_app SUITE PROGRAM [PACKAGE...] puts a program from a newer Debian on the PATH.
debian_app() {
  local launcher
  apt_install ca-certificates debian-archive-keyring
  # The script finds the mirror in apt's lists, which a fresh machine lacks.
  [ -n "$(apt-get indextargets 'Label: Debian')" ] || as_root apt-get update -qq
  launcher=$(scripts/debian-app.sh "$@")
  mkdir -p "$tools/bin"
  ln -sfn "$launcher" "$tools/bin/$2"
}

need_ffmpeg() {
  have ffmpeg || apt_install ffmpeg
}

need_lint() {
  need_go
  if have golangci-lint && [ "$(golangci-lint version --short)" = $GOLANGCI_LINT ]; then return; fi
  echo "Building golangci-lint $GOLANGCI_LINT" >&2
  GOBIN=$tools/bin go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$GOLANGCI_LINT
}

# The linters of Python and shell. Debian 12 has no Ruff.
need_script_lint() {
  apt_install mypy shellcheck
  have ruff || debian_app sid ruff
}

# Debian's package does not bring the Python libraries that Blender's own add-ons need.
need_blender() {
  debian_app sid blender python3-numpy
}

# OpenVDB's own tools and Python module, which judge .vdb files.
need_openvdb() {
  apt_install libopenvdb-tools python3-openvdb
}

need_godot() {
  apt_install xvfb xauth
  debian_app sid godot
}

# npm_install FOLDER installs what its package-lock.json lists. All of it runs on Debian 12's Node, which is 18.
npm_install() {
  have npm || apt_install ca-certificates nodejs npm
  (cd "$1" && { [ node_modules/.package-lock.json -nt package-lock.json ] || npm ci --ignore-scripts --no-audit --no-fund --loglevel=error >&2; })
}

# The Khronos glTF validator, MikkTSpace, Manifold and meshoptimizer.
need_validator() {
  npm_install tests/judges
}

# The editor's libraries and tools.
need_web() {
  npm_install editor
}

# The tools that build and test the runtime for browsers.
need_runtime() {
  have xz || apt_install xz-utils
  npm_install hosts/web
}

need_chromium() {
  have chromium || [ -n "${CHROMIUM:-}" ] || apt_install chromium fonts-dejavu-core
}

need_node_peers() {
  have python3 || apt_install python3
  have npm || apt_install ca-certificates nodejs npm
  (cd benchmarks && { npm ls >/dev/null 2>&1 || npm install --ignore-scripts --no-audit --no-fund --no-package-lock >&2; })
}

for step; do
  "need_$step"
done
