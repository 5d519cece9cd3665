package bake

import (
	"encoding/json"
	"fmt"
	"strings"
)

// playerSuffix ends the name of the graph that plays a flipbook.
const playerSuffix = ".flipbook.procGraph"

const playerText = `// procgen bake wrote this graph, and a later bake replaces it unless it has been edited.
// It plays the flipbook alone. As a graph.use node, its output "sprites" plays it on each of the particles in "points".
{
  "procGraph": 1,
  "doc": "Plays a baked flipbook on billboards.",
  %[1]s,
  "view": { "eye": [0, %[2]v, %[3]v], "target": [0, %[2]v, 0] },
  "inputs": {
    "points": { "type": "geometry", "doc": "The particles that the output sprites plays the flipbook on." },
    "size": { "type": "float", "default": 1, "min": 0, "doc": "Multiplies the effect's size." }
  },
  "graphs": {
    "look": {
      "inputs": { "points": { "type": "geometry" }, "size": { "type": "float" } },
      "nodes": {
        "sprites": {
          "type": "particles.sprites", "geometry": "$points",
          %[4]s
        }
      },
      "outputs": { "sprites": { "geometry": "sprites" } }
    }
  },
  "nodes": {
    "burst":   { "type": "particles.emit", "bursts": [{ "count": 1 }], "lifetime": %[5]v, "set": { "P": %[6]s } },
    "one":     { "type": "particles.simulate", "particles": "burst" },
    "effect":  { "type": "graph.use", "graph": "look", "inputs": { "points": "one", "size": "$size" } },
    "sprites": { "type": "graph.use", "graph": "look", "inputs": { "points": "$points", "size": "$size" } }
  },
  "outputs": { "effect": { "geometry": "effect.sprites" }, "sprites": { "geometry": "sprites.sprites" } }
}
`

// player returns a graph that plays the flipbook at the effect's size and speed.
func (f *Flipbook) player() []byte {
	text := func(value any) string {
		data, _ := json.Marshal(value) // Strings and finite numbers cannot fail to encode.
		return string(data)
	}
	b, timing, rate := f.Billboard, "length", ""
	if f.Loops {
		timing, rate = "loop", fmt.Sprintf(`, "rate": %v`, f.FPS)
	}
	ports := []string{
		fmt.Sprintf(`"size": "%v * $size", "aspect": %v, "pivot": %s`, b.Size[1], b.Size[0]/b.Size[1], text(b.Pivot)),
		fmt.Sprintf(`"flipbook": { "columns": %d, "rows": %d, "blend": true, "ranges": { "all": [0, %d] }, "play": "all"%s }`, f.Columns, f.Rows, f.Frames-1, rate),
	}
	add := func(format string, args ...any) { ports = append(ports, fmt.Sprintf(format, args...)) }
	if f.Sheets[tintSheet] == "" { // The colour has the lighting and the emission in it.
		add(`"texture": %s`, text(f.Image))
	} else {
		add(`"texture": %s, "sixWayScale": %v`, text(f.Sheets[tintSheet]), f.SixWayScale)
		add(`"sixWayPositive": %s, "sixWayNegative": %s`, text(f.Sheets[positiveSheet]), text(f.Sheets[negativeSheet]))
		if f.EmissionScale > 0 {
			add(`"emissionTexture": %s, "emission": %v`, text(f.Sheets[emissionSheet]), f.EmissionScale)
		}
	}
	if f.MotionScale > 0 {
		add(`"motionTexture": %s, "motionScale": %v`, text(f.Sheets[motionSheet]), f.MotionScale)
	}
	middle, distance := b.Anchor[1]+(b.Pivot[1]-0.5)*b.Size[1], b.Anchor[2]+1.5*max(b.Size[0], b.Size[1])
	return fmt.Appendf(nil, playerText, fmt.Sprintf("%q: %v", timing, f.Duration), middle, distance, strings.Join(ports, ",\n          "), f.Duration, text(b.Anchor))
}
