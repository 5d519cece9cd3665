#!/usr/bin/env bash
# Renders each line of docs/gallery.txt (NAME | render arguments | caption) to docs/images/NAME.jpg, and writes docs/gallery.md.
set -euo pipefail
cd "$(dirname "$0")/.."
mkdir -p out/gallery

{
  cat <<'TEXT'
# Gallery

The [effect showcase](../packages/effectShowcase/README.md) is built into procgen, so its commands work from any folder. Run those that name a file in `examples/` from the project's root.
Add `-o NAME.png` for an image, or `--duration 5 -o NAME.mp4` for a video. `make gallery` renders these images and writes this page.
TEXT
  while IFS='|' read -r name arguments caption; do
    read -r name <<<"$name"
    read -ra arguments <<<"$arguments"
    [[ $name && $name != \#* ]] || continue
    echo "$name" >&2
    "${PROCGEN:-bin/procgen}" render "${arguments[@]}" -o "out/gallery/$name.png" </dev/null
    ffmpeg -nostdin -v error -y -i "out/gallery/$name.png" -q:v 3 "docs/images/$name.jpg"
    printf '\n## %s\n\n%s\n\n![%s](images/%s.jpg)\n\n`procgen render %s`\n' "$name" "${caption# }" "$name" "$name" "${arguments[*]}"
  done <docs/gallery.txt
} >out/gallery/gallery.md
mv out/gallery/gallery.md docs/gallery.md
