#!/usr/bin/env bash
# Publishes each graph of docs/gallery.txt as a live page under out/site, with one copy of the runtime and an index.
set -euo pipefail
cd "$(dirname "$0")/.."
site=out/site
rm -rf $site
mkdir -p $site
cp hosts/web/dist/procgen.{js,wasm.bin} $site

escape() { sed 's/&/\&amp;/g; s/</\&lt;/g; s/"/\&quot;/g' <<<"$1"; }

{
  cat <<'HTML'
<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>procgen gallery</title>
<link rel="icon" href="data:,">
<style>
  body { max-width: 1280px; margin: 0 auto; padding: 24px; background: #0b0c10; color: #a6adbd; font: 15px/1.4 system-ui, sans-serif; }
  main { display: grid; grid-template-columns: repeat(auto-fill, minmax(280px, 1fr)); gap: 24px; }
  h1, h2 { color: #e8eaf0; }
  h2 { margin: 8px 0 2px; font-size: 17px; }
  a { color: inherit; text-decoration: none; }
  a:hover h2 { color: #8fb4ff; }
  img { width: 100%; aspect-ratio: 16 / 9; object-fit: cover; border-radius: 8px; }
</style>
<h1>procgen gallery</h1>
<p>Each of these is a node graph that is modelled, simulated and drawn in your browser. Playing one needs WebGPU.</p>
<main>
HTML
  while IFS='|' read -r name arguments caption; do
    read -r name <<<"$name"
    read -ra arguments <<<"$arguments"
    [[ $name && $name != \#* ]] || continue
    # A Lua scene cannot be published, and neither can an image that needs one of render's own flags.
    if [[ ${arguments[0]} == *.lua || -e packages/effectShowcase/scenes/${arguments[0]}.lua || ${arguments[*]} =~ --(node|raw|transparent|duration) ]]; then
      continue
    fi
    echo "$name" >&2
    "${PROCGEN:-bin/procgen}" publish --size "${SIZE:-1280x720}" "${arguments[@]}" --script ../procgen.js -o "$site/$name" </dev/null >/dev/null
    printf '<a href="%s/"><img src="%s/poster.jpg" alt="" loading="lazy"><h2>%s</h2>%s</a>\n' "$name" "$name" "$name" "$(escape "${caption# }")"
  done <docs/gallery.txt
  echo '</main>'
} >$site/index.html
echo $site/index.html
