package gpu

import "fmt"

// A Format is the type of a texture's texels.
type Format uint32

// The formats.
const (
	R8           Format = 0x01
	R16Float     Format = 0x07
	R32Float     Format = 0x0C
	R32Uint      Format = 0x0D
	RG16Float    Format = 0x11
	RGBA8        Format = 0x12
	RGBA8SRGB    Format = 0x13
	RGBA16Float  Format = 0x22
	RGBA32Float  Format = 0x23
	RGBA32Uint   Format = 0x24
	Depth32Float Format = 0x2A
)

// Size returns the bytes in a texel, or 0 for an unknown format.
func (f Format) Size() int {
	switch f {
	case R8:
		return 1
	case R16Float:
		return 2
	case R32Float, R32Uint, RG16Float, RGBA8, RGBA8SRGB, Depth32Float:
		return 4
	case RGBA16Float:
		return 8
	case RGBA32Float, RGBA32Uint:
		return 16
	}
	return 0
}

// MaxVolumeSide is the most texels along a side of a 3D texture, which is WebGPU's default limit.
const MaxVolumeSide = 2048

// TextureDesc describes a texture. Every texture can be sampled, and a 2D one can be drawn into, written and read.
type TextureDesc struct {
	Label         string
	Width, Height int
	Depth         int // 0 for a 2D texture
	Format        Format
	Mips          int  // 0 means 1
	Samples       int  // 0 means 1
	Storage       bool // compute shaders write it
}

// A Texture is an image on the device, or one mip level of another Texture.
type Texture struct {
	resource           // the view
	image    *resource // shared with its levels
	desc     TextureDesc
	mip      int // within image
	levels   []*Texture
}

// NewTexture returns a texture of zeros. A side over the adapter's limit gives a *LimitError.
func (d *Device) NewTexture(desc TextureDesc) (*Texture, error) {
	desc.Mips, desc.Samples = max(desc.Mips, 1), max(desc.Samples, 1)
	if side := max(desc.Width, desc.Height); side > d.limits.TextureSize {
		return nil, &LimitError{desc.Label, side, d.limits.TextureSize, "pixels a side"}
	}
	if side := max(desc.Width, desc.Height, desc.Depth); desc.Depth > 0 && side > MaxVolumeSide {
		return nil, &LimitError{desc.Label, side, MaxVolumeSide, "texels a side"}
	}
	if min(desc.Width, desc.Height) < 1 || desc.Depth < 0 || desc.Format.Size() == 0 {
		return nil, fmt.Errorf("GPU: texture %q of %d×%d is empty or has no format", desc.Label, desc.Width, desc.Height)
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	image := &resource{bytes: desc.Width * desc.Height * max(desc.Depth, 1) * desc.Samples * desc.Format.Size()}
	if desc.Mips > 1 {
		image.bytes += image.bytes / 3
	}
	if err := d.create(image, desc.Label, func() (Handle, error) { return d.backend.CreateTexture(desc) }); err != nil {
		return nil, err
	}
	t := &Texture{image: image, desc: desc}
	err := d.createView(t)
	for mip := 0; desc.Mips > 1 && mip < desc.Mips && err == nil; mip++ {
		level := &Texture{image: image, desc: desc, mip: mip}
		level.desc.Width, level.desc.Height, level.desc.Mips = max(desc.Width>>mip, 1), max(desc.Height>>mip, 1), 1
		t.levels = append(t.levels, level)
		err = d.createView(level)
	}
	if err != nil {
		d.releaseTexture(t)
		return nil, err
	}
	return t, nil
}

func (d *Device) createView(t *Texture) error {
	return d.create(&t.resource, t.desc.Label, func() (Handle, error) {
		return d.backend.CreateView(t.image.handle, t.desc.Format, t.mip, t.desc.Mips)
	})
}

// Desc returns what the texture was made from; for a level, its own size.
func (t *Texture) Desc() TextureDesc { return t.desc }

// Level returns one mip level, to bind, draw into, write or read alone. It is released with t.
func (t *Texture) Level(mip int) *Texture {
	if t.levels == nil && mip == 0 {
		return t
	}
	return t.levels[mip]
}

// Release frees the texture and its levels.
func (t *Texture) Release() {
	if t != nil {
		t.device.mu.Lock()
		defer t.device.mu.Unlock()
		t.device.releaseTexture(t)
	}
}

func (d *Device) releaseTexture(t *Texture) {
	for _, level := range t.levels {
		d.release(&level.resource)
	}
	d.release(&t.resource)
	d.release(t.image)
}

func (d *Device) useTexture(t *Texture) bool { return d.use(&t.resource) && d.use(t.image) }

func (t *Texture) level() Level { return Level{t.image.handle, t.mip, t.desc.Width, t.desc.Height} }

func (t *Texture) rowBytes() int { return t.desc.Width * t.desc.Format.Size() }

func (t *Texture) checkPixels(pixels []byte) error {
	if want := t.rowBytes() * t.desc.Height; len(pixels) != want {
		return fmt.Errorf("GPU: texture %q holds %d bytes, not %d", t.label, want, len(pixels))
	}
	return t.device.usable(t.image)
}

// Write replaces the texture's first level by pixels, in tight rows from the top.
// If recorded work has used the texture, that is submitted first.
func (t *Texture) Write(pixels []byte) {
	d := t.device
	d.mu.Lock()
	defer d.mu.Unlock()
	if t.image.epoch == d.epoch {
		d.submit()
	}
	if err := t.checkPixels(pixels); err != nil {
		d.fail(err)
		return
	}
	d.backend.WriteTexture(t.level(), t.rowBytes(), pixels)
	d.fail(d.check())
}

// CopyFrom records a copy of the first level of a texture of the same size and format.
func (t *Texture) CopyFrom(source *Texture) {
	d := t.device
	d.mu.Lock()
	defer d.mu.Unlock()
	if source == nil {
		d.fail(errNil)
	} else if d.beginTransfer(0) && d.useTexture(t) && d.useTexture(source) {
		d.backend.CopyTexture(t.level(), source.level())
	}
}

// Wrap is what a sampler does outside [0, 1]. The zero value clamps.
type Wrap uint32

// The wrap modes.
const (
	Clamp Wrap = 1 + iota
	Repeat
	Mirror
)

// Compare is a depth test.
type Compare uint32

// The depth tests.
const (
	Never Compare = 1 + iota
	Less
	Equal
	LessEqual
	Greater
	NotEqual
	GreaterEqual
	Always
)

// SamplerDesc describes a sampler. The zero value filters linearly and clamps.
type SamplerDesc struct {
	Nearest    bool
	Wrap       Wrap
	Compare    Compare // if set, it is a comparison sampler
	Anisotropy int
}

// A Sampler reads textures between their texels.
type Sampler struct{ resource }

// NewSampler returns a sampler.
func (d *Device) NewSampler(desc SamplerDesc) (*Sampler, error) {
	if desc.Wrap > Mirror || desc.Compare > Always {
		return nil, fmt.Errorf("GPU: invalid sampler %+v", desc)
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	s := &Sampler{}
	if err := d.create(&s.resource, "sampler", func() (Handle, error) { return d.backend.CreateSampler(desc) }); err != nil {
		return nil, err
	}
	return s, nil
}

// Release frees the sampler.
func (s *Sampler) Release() {
	if s != nil {
		s.drop()
	}
}
