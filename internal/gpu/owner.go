package gpu

// An Owner makes many resources with one error check, and releases them together.
// After the first failure its methods return nil, and Err tells why.
type Owner struct {
	Device *Device
	Err    error
	held   []interface{ Release() }
}

func own[T interface{ Release() }](o *Owner, create func() (T, error)) (made T) {
	if o.Err == nil {
		if made, o.Err = create(); o.Err == nil {
			o.held = append(o.held, made)
		}
	}
	return made
}

// Buffer is Device.NewBuffer.
func (o *Owner) Buffer(label string, size int) *Buffer {
	return own(o, func() (*Buffer, error) { return o.Device.NewBuffer(label, size) })
}

// BufferFrom is Device.NewBufferFrom.
func (o *Owner) BufferFrom(label string, data []byte) *Buffer {
	return own(o, func() (*Buffer, error) { return o.Device.NewBufferFrom(label, data) })
}

// Texture is Device.NewTexture.
func (o *Owner) Texture(desc TextureDesc) *Texture {
	return own(o, func() (*Texture, error) { return o.Device.NewTexture(desc) })
}

// Kernel is Device.Kernel.
func (o *Owner) Kernel(desc KernelDesc) *Kernel {
	return own(o, func() (*Kernel, error) { return o.Device.Kernel(desc) })
}

// Group is Kernel.NewGroup.
func (o *Owner) Group(k *Kernel, resources ...Resource) *Group {
	return own(o, func() (*Group, error) { return k.NewGroup(resources...) })
}

// Release frees all that o has made.
func (o *Owner) Release() {
	for _, held := range o.held {
		held.Release()
	}
	o.held = nil
}
