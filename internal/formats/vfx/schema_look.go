package vfx

import "github.com/procgen/procgen/diag"

// A look is the fields of a track that say how it is drawn.
type look struct {
	render
	blend, orient                  string
	aspect, stretch, speedStretch  float64
	soft, distortion, translucency float64
	lit, castShadows               bool
	flipbook                       *flipbook
	trail                          *trail
	beam                           beam
}

type render struct {
	kind string
	file *reference // a texture or a mesh
}

// A reference is a file's name as the effect spells it.
type reference struct {
	at   diag.Span
	path string
}

type flipbook struct {
	columns, rows int64
	loops, blend  bool
	fps           float64
}

type trail struct {
	time, width, minDistance float64
	fade, emitterPath        bool
	texture                  *reference
}

type beam struct {
	segments, jitterSeed                 int64
	end                                  channels
	waveAmplitude, waveFrequency, scroll float64
	jitter, jitterRate                   float64
}

func readLook(r *record) look {
	return look{
		render:       optional(r, "render", readRender, render{kind: "Billboard"}),
		blend:        optional(r, "blend", choice("Alpha", "Additive", "Premultiplied", "Screen", "Multiply", "Distortion"), "Alpha"),
		orient:       optional(r, "orient", choice("FaceCamera", "Velocity", "Vertical", "Horizontal", "WorldFixed"), "FaceCamera"),
		aspect:       optional(r, "aspect", number, 1),
		stretch:      optional(r, "stretch", number, 1),
		speedStretch: optional(r, "speed_stretch", number, 0),
		soft:         optional(r, "soft", number, 0.5),
		distortion:   optional(r, "distortion", number, 0.015),
		translucency: optional(r, "translucency", number, 0),
		lit:          optional(r, "lit", boolean, false),
		castShadows:  optional(r, "cast_shadows", boolean, false),
		flipbook:     optional(r, "flipbook", option(readFlipbook), nil),
		trail:        optional(r, "trail", option(readTrail), nil),
		beam: beam{
			segments:      max(optional(r, "segments", whole, 12), 1),
			end:           optional(r, "beam_end", vector, channels{0, 5, 0}),
			waveAmplitude: optional(r, "wave_amplitude", number, 0),
			waveFrequency: optional(r, "wave_frequency", number, 2),
			scroll:        optional(r, "scroll", number, 0),
			jitter:        optional(r, "jitter", number, 0),
			jitterRate:    optional(r, "jitter_rate", number, 0),
			jitterSeed:    optional(r, "jitter_seed", whole, 0),
		},
	}
}

func readReference(v item) reference { return reference{v.At, text(v)} }

func readRender(v item) render {
	kind := v.variant("Billboard", "Mesh", "Beam")
	if kind == "" {
		return render{}
	}
	r := v.record(kind)
	defer r.close()
	if kind == "Mesh" {
		return render{kind, new(required(r, "asset_path", readReference))}
	}
	return render{kind, optional(r, "texture", option(readReference), nil)}
}

func readFlipbook(v item) flipbook {
	r := v.record("a flipbook")
	defer r.close()
	return flipbook{
		columns: max(optional(r, "cols", whole, 1), 1),
		rows:    max(optional(r, "rows", whole, 1), 1),
		loops:   optional(r, "mode", choice("OverLife", "LoopFps"), "") == "LoopFps",
		fps:     optional(r, "fps", number, 12),
		blend:   optional(r, "blend", boolean, false),
	}
}

func readTrail(v item) trail {
	r := v.record("a trail")
	defer r.close()
	return trail{
		time:        optional(r, "time", number, 0.25),
		width:       optional(r, "width", number, 0.15),
		fade:        optional(r, "fade", boolean, true),
		texture:     optional(r, "texture", option(readReference), nil),
		minDistance: optional(r, "min_distance", number, 0.05),
		emitterPath: optional(r, "emitter_path", boolean, false),
	}
}
