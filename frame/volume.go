package frame

import (
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/vec"
)

// A Volume is smoke and fire, drawn by ray marching its float grids density, temperature and flame. Any of those may be absent.
// procgen's renderer draws a live volume from the GPU. A host that marches volumes itself calls Volume.Read.
type Volume struct {
	Output string
	Volume geometry.Volume
	VolumeLook
}

// VolumeGrids are the names of the grids that are drawn.
var VolumeGrids = [...]string{"density", "temperature", "flame"}

// A VolumeLook says how a volume's grids become smoke and fire. A volume output sets it by the names in the tags.
// Its lengths are in the generator's space.
type VolumeLook struct {
	Density    float32   `port:"density" default:"1" range:"0.." slider:"0..50" doc:"Multiplies a volume's density grid, which gives the smoke's extinction per metre."`
	SmokeColor vec.Color `port:"smokeColor" default:"[0.5, 0.5, 0.5]" range:"0..1" doc:"Sets the smoke's albedo. Soot is about 0.1, and steam about 0.95."`
	Anisotropy float32   `port:"anisotropy" default:"0.3" range:"-0.9..0.9" doc:"Sets how strongly the smoke scatters sunlight forward, which brightens its edges against the sun."`
	Scattering float32   `port:"scattering" default:"1" range:"0.." slider:"0..2" doc:"Multiplies the light that the smoke scatters more than once, which softens its shadows."`

	Fire      float32   `port:"fire" default:"6" range:"0.." slider:"0..50" doc:"Sets the brightness of thick smoke at a temperature of 1. Brightness rises with the fourth power of the temperature grid."`
	Kelvin    float32   `port:"kelvin" default:"2200" range:"1000..15000" slider:"1000..6000" doc:"Sets the black-body colour of a temperature of 1, in kelvins. A temperature of 0 is 300 K."`
	FireColor vec.Color `port:"fireColor" default:"[1, 1, 1]" range:"0.." doc:"Multiplies the fire's black-body colour."`
	Flame     float32   `port:"flame" default:"1" range:"0.." slider:"0..20" doc:"Sets how much hot gas glows without smoke, as the extinction of smoke that would glow as brightly. A flame grid multiplies it."`
	FireLight float32   `port:"fireLight" default:"1" range:"0.." slider:"0..4" doc:"Multiplies the light that the fire casts on the smoke and on its surroundings."`

	EdgeFade   float32 `port:"edgeFade" default:"0" range:"0.." slider:"0..2" doc:"Fades the volume out over this many metres inside the top and the sides of its box."`
	Detail     float32 `port:"detail" default:"0" range:"0..4" doc:"Displaces the volume by noise of up to this many cells, which adds detail that is finer than the grid."`
	DetailSize float32 `port:"detailSize" default:"3" range:"0.1.." slider:"1..10" doc:"Sets the size of that noise's features, in cells."`
}
