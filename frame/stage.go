package frame

import "github.com/procgen/procgen/vec"

// A Stage is the setting that a graph is shown in when no host supplies one.
// A graph file changes it under its "stage" key, by the names in the tags.
type Stage struct {
	Ground          bool      `port:"ground" default:"true" doc:"Whether an endless floor is drawn."`
	GroundHeight    float32   `port:"groundHeight" default:"0" slider:"-10..10" doc:"Height of the floor."`
	GroundColor     vec.Color `port:"groundColor" default:"[0.045, 0.045, 0.05]" doc:"Albedo of the floor."`
	GroundRoughness float32   `port:"groundRoughness" default:"0.8" range:"0..1" doc:"Roughness of the floor."`
	SkyColor        vec.Color `port:"skyColor" default:"[0.004, 0.005, 0.01]" doc:"Background straight overhead."`
	HorizonColor    vec.Color `port:"horizonColor" default:"[0.018, 0.02, 0.03]" doc:"Background at the horizon, and the colour of fog."`
	Fog             float32   `port:"fog" default:"0" range:"0.." slider:"0..0.1" doc:"Share of light lost in each metre."`
	SunDirection    vec.Vec3  `port:"sunDirection" default:"[-0.45, 0.75, 0.5]" doc:"Direction toward the key light."`
	SunColor        vec.Color `port:"sunColor" default:"[1.5, 1.42, 1.3]" doc:"What a white surface facing the key light shows."`
	Ambient         vec.Color `port:"ambient" default:"[0.12, 0.135, 0.18]" doc:"Light from the whole sky."`
	Exposure        float32   `port:"exposure" default:"1" range:"0.." slider:"0..4" doc:"Multiplies the picture before tone mapping."`
	Bloom           float32   `port:"bloom" default:"1" range:"0.." slider:"0..4" doc:"Strength of the glow around bright things."`
}
