package looks

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"sync/atomic"

	"github.com/procgen/procgen/field"
	"github.com/procgen/procgen/frame"
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/base/headroom"
	"github.com/procgen/procgen/internal/gpu"
	"github.com/procgen/procgen/internal/operator"
	"github.com/procgen/procgen/internal/stream"
	"github.com/procgen/procgen/vec"
)

// Trail holds the ports of particles.trail.
type Trail struct {
	Geometry    *geometry.Geometry `port:"geometry,live" doc:"Takes points that each leave a trail, and tells them apart by @id. Without it, the generator's origin leaves one trail."`
	Position    field.Vec3         `port:"position,stepped" default:"\"@P\"" doc:"Gives the position of the trail's head."`
	Shape       string             `port:"shape" choices:"soft glow energy smoke square" doc:"Chooses the procedural shape. Without it, the shape is soft, or square if there is a texture."`
	Time        float64            `port:"time" default:"0.25" range:"0.." slider:"0..3" doc:"Sets how many seconds of past motion the trail shows."`
	Width       field.Float        `port:"width,stepped" default:"0.15" slider:"0..1" doc:"Sets the full width at the head, in metres."`
	Color       field.Color        `port:"color,stepped" default:"\"@color\"" doc:"Sets the linear colour and alpha. It is multiplied by @color, unless the field reads @color itself. The whole trail uses the current colour."`
	Fade        bool               `port:"fade" default:"true" doc:"Fades the width and alpha to zero at the tail."`
	MinDistance float32            `port:"minDistance" default:"0.05" range:"0.." slider:"0..1" doc:"Sets how far the head must move before another point is recorded, in metres."`
	Points      int                `port:"points" default:"32" range:"1..4096" slider:"2..128" doc:"Sets the maximum number of points in a trail, not counting its head. Each point takes 40 bytes. If you set it, a full trail is cut short. Otherwise the points are spread out to cover the whole time."`
	Space       string             `port:"space" choices:"local world" doc:"Chooses whether recorded points move with the generator, or stay in the world along its path. The default is the particles' own space, or world if there is no geometry."`
	Capacity    *int               `port:"capacity" range:"1.." doc:"Sets the maximum number of trails. The newest particles wait until a trail is free. Without it, every particle has a trail."`
	Variation   field.Float        `port:"variation,stepped" default:"\"rand(0)\"" doc:"Chooses a variation of the energy or smoke shape, from 0 to 1."`
	Style
}

// A trail's record is its instance record too. trail.wgsl and trail.shader have the same layout, in 32-bit words:
//
//	 0  the head, in the generator's space; then the id's bits
//	 4  the colour
//	 8  the width, the number of points, the length, the variation
//	12  the points, newest first: position, age in steps, distance from the head
const (
	idWord, colorWord, widthWord, countWord, lengthWord, variationWord = 3, 4, 8, 9, 10, 11

	headerWords, pointWords = 12, 5
	ageWord, distanceWord   = 3, 4 // within a point
)

// job is what one step of recording needs: Job in trail.wgsl.
type job struct {
	Place                vec.Mat4 // from the generator's space to that of the points
	First, CountAt       uint32   // of the heads
	Limit                uint32   // trails
	Stride, FormerStride uint32   // words in a record; a FormerStride of 0 forgets the past
	Span                 float32  // steps after which a point expires
	MinDistance          float32
	Thin                 uint32 // 1 makes a full trail drop a point from its middle, in place of its tail
}

// A recorder keeps the records on the CPU or the GPU. Each step writes a new list, in the heads' order, from the former.
type recorder interface {
	step(heads *stream.Packed, j *job) error
	// list fills in where the records are.
	list(into *frame.Instances)
	read() ([]float32, error)
	write(records []float32, stride int) error
	release()
}

var lastVersion atomic.Uint64

// nextVersion keeps the versions of trails' lists apart from each other, and from those that package stream counts up.
func nextVersion() uint64 { return 1<<62 | lastVersion.Add(1) }

// A trailer is the state of particles.trail.
type trailer struct {
	ticker
	env    *operator.Env
	in     Trail
	heads  *stream.Packer
	device *gpu.Device
	store  recorder
	job    job // Stride is that of the next step
	held   recorded
	stamp  uint64 // changes with the records
}

// recorded describes the records that a recorder holds.
type recorded struct {
	stride int // 0 if there are none
	world  bool
	place  vec.Mat4 // the generator's, when they were written
}

// NewTrail returns the state of one particles.trail.
func NewTrail() operator.State[Trail, Drawable] { return &trailer{} }

func (t *trailer) Update(r *operator.Run, in Trail) (Drawable, error) {
	width, color := controlled(in.Geometry, in.Width, in.Color)
	points, err := t.follow(r, in.Geometry, Attributes{
		{"P", in.Position}, {"color", color}, {"data0", field.Call("vec4", width, field.Const(vec.Vec2{}), in.Variation)},
	})
	if err != nil {
		return Drawable{}, err
	}
	// In this order a head is a record's header.
	heads, err := points.Packer("P", "id", "color", "data0")
	if err != nil {
		return Drawable{}, err
	}
	if in.Geometry == nil || points.Schema().World {
		in.Space = cmp.Or(in.Space, "world")
	}
	if device := points.Schema().Device; t.store == nil || device != t.device {
		t.Close()
		t.device, t.store, t.held = device, &hostRecorder{}, recorded{}
		if device != nil {
			t.store = &deviceRecorder{device: device}
		}
	} else {
		t.heads.Release()
	}
	t.env, t.in, t.heads = r.Env, in, heads

	// At most one point is recorded in a step, and one more is the tail.
	span := in.Time * r.Moment.Rate
	kept := int(min(float64(in.Points), math.Ceil(span)+1))
	t.job = job{Stride: uint32(headerWords + kept*pointWords), Span: float32(min(span, 1<<24)), MinDistance: in.MinDistance}
	if r.Locate("points") == r.Locate("") { // The graph has set no limit, so the trail must last for all of its time.
		t.job.Thin = 1
	}

	var p properties
	p.whole("shape", in.shape(in.Shape, ribbonShapes))
	p.flag("fade", in.Fade)
	p.flag("world", in.Space == "world")
	m, err := in.materials(r, "@builtin::trail", p, false)
	return Drawable{geometry.Geometry{Live: &trails{sealed: sealed{r.Locate(""), "trails are drawn as they are recorded", "put that node before this one"}, state: t, mesh: strip(kept)}, Materials: m}}, err
}

func (t *trailer) Step(ctx context.Context, m *operator.Moment) error {
	heads, err := t.heads.Pack(ctx)
	if err != nil {
		return err
	}
	j, now := &t.job, recorded{int(t.job.Stride), t.in.Space == "world", m.Place}
	j.Place, j.FormerStride, j.Limit = vec.Identity(), uint32(t.held.stride), uint32(heads.Count)
	if now.world {
		j.Place = m.Place
	}
	if teleported := m.WasAt != t.held.place; now.world != t.held.world || now.world && teleported {
		j.FormerStride = 0
	}
	if t.in.Capacity != nil {
		j.Limit = uint32(min(heads.Count, *t.in.Capacity))
	}
	if bytes := 2 * 4 * int64(j.Limit) * int64(j.Stride); bytes > t.env.Memory {
		return fmt.Errorf("%d trails are too many, or have too many points: %w", j.Limit, headroom.Refuse(float64(bytes), t.env.Memory))
	}
	if err := t.store.step(heads, j); err != nil {
		return err
	}
	t.held, t.stamp = now, nextVersion()
	return nil
}

// records waits for the GPU. The caller must not change them.
func (t *trailer) records() ([]float32, error) {
	if t.held.stride == 0 {
		return nil, nil
	}
	return t.store.read()
}

// A trail is an operator.Player with no particles of its own.

func (t *trailer) Clear()            { t.held, t.stamp = recorded{}, nextVersion() }
func (t *trailer) Finished() bool    { return true }
func (t *trailer) Estimate() float64 { return 0 }

var _ operator.Player = (*trailer)(nil)

func (t *trailer) Heeds(*operator.Playback) bool { return true }

func (t *trailer) Rewind() error {
	t.Clear()
	return nil
}

// savedTrails is stored in snapshots by its field names.
type savedTrails struct {
	Stride  int
	World   bool
	Place   vec.Mat4
	Records []byte // as bytes, because gob would alter an id whose bits are those of a NaN
}

func (t *trailer) Save(context.Context) (any, error) {
	records, err := t.records()
	return &savedTrails{t.held.stride, t.held.world, t.held.place, slices.Clone(gpu.Bytes(records))}, err
}

func (t *trailer) Restore(saved any) error {
	s := saved.(*savedTrails)
	records := make([]float32, len(s.Records)/4)
	copy(gpu.Bytes(records), s.Records)
	t.held, t.stamp = recorded{s.Stride, s.World, s.Place}, nextVersion()
	return t.store.write(records, s.Stride)
}

func (t *trailer) Close() {
	if t.store != nil {
		t.store.release()
		t.heads.Release()
	}
}
