package gpu

import "sync"

// A Handle names one of a Backend's objects. 0 is no object.
type Handle uintptr

// A Backend is one implementation of WebGPU, opened on an adapter. Package wgpu has the native one.
//
// A Device is its only caller. The Device holds its own lock during each call, and has already checked the arguments for
// nil or released objects, ranges and unknown enumerated values. Slices are valid only during the call.
// The enumerations of this package have the numbers that webgpu.h gives them, except for Kind and Topology.
type Backend interface {
	Info() Info
	Limits() Limits

	Factory
	Encoder
	Queue

	// Err returns the first validation error since the last call of Err, other than those that a Factory has returned.
	Err() error
	// Lost returns an error that wraps ErrLost once the device is lost, and nil until then.
	Lost() error
	// Interrupt makes any wait, now or later, give the device up for lost after a moment. It is called without the lock.
	Interrupt()
	// Close frees the device after its submitted work. Every object has been released by then.
	Close()
}

// A Factory makes and frees a Backend's objects.
//
// Any number of shaders and pipelines may be compiling while other calls are made. Close waits for them.
type Factory interface {
	CreateBuffer(label string, size int, usage Usage) (Handle, error)
	CreateTexture(desc TextureDesc) (Handle, error)
	CreateView(texture Handle, format Format, firstMip, mips int) (Handle, error)
	CreateSampler(desc SamplerDesc) (Handle, error)
	// CreateShader gives a *ShaderError for a mistake in the WGSL. It releases the Device's lock while the compiler works.
	CreateShader(device sync.Locker, label, wgsl string) (Handle, error)
	// CreateLayout takes entries whose Binding and Stages are set. It gives each Uniforms entry a dynamic offset.
	CreateLayout(label string, entries []Entry) (Handle, error)
	CreateGroup(label string, layout Handle, members []Member) (Handle, error)
	CreateComputePipeline(desc ComputeDesc) (Handle, Compile, error)
	CreateRenderPipeline(desc RenderDesc) (Handle, Compile, error)
	CreateTimestamps(count int) (Handle, error)
	// Release frees an object that the open command buffer does not use. Submitted work may still use it.
	Release(object Handle)
}

// A Compile is the slow part of making a pipeline. The Device calls it once, on any goroutine and without the lock.
// Until it returns, the Device neither uses the pipeline nor releases it or its shader. It is nil if the back end needs no such call.
type Compile func() error

// An Encoder records one command buffer at a time. Begin opens it, and Queue.Submit or Discard closes it.
type Encoder interface {
	Begin()
	Discard()

	ClearBuffer(buffer Handle, offset, size int)
	CopyBuffer(to Handle, offset int, from Handle, fromOffset, size int)
	CopyTexture(to, from Level)
	CopyTextureToBuffer(to Handle, rowBytes int, from Level)
	ResolveTimestamps(to, timestamps Handle, count int)

	BeginCompute(times Times)
	BeginRender(label string, colors []ColorAttachment, depth DepthAttachment, times Times)
	SetPipeline(pipeline Handle)
	SetGroup(index int, group Handle, dynamicOffsets []uint32)
	// SetPushConstants follows SetPipeline in a compute pass. It is never called if Limits.PushConstants is 0.
	SetPushConstants(data []byte)
	Dispatch(x, y, z int)
	SetIndices(buffer Handle)
	SetScissor(x, y, width, height int)
	Draw(vertices, instances, firstVertex, firstInstance int)
	DrawIndexed(indices, instances, firstIndex, baseVertex, firstInstance int)
	DrawIndirect(args Handle, offset int)
	DrawIndexedIndirect(args Handle, offset int)
	EndPass()
}

// A Queue moves work and data to the device, and results back.
type Queue interface {
	// WriteBuffer and WriteTexture take effect before the next submission.
	WriteBuffer(buffer Handle, offset int, data []byte)
	WriteTexture(to Level, rowBytes int, pixels []byte)
	// Submit runs the open command buffer, unless it is invalid. It may wait if the device is several submissions behind.
	Submit() error
	// WaitIdle returns when all submissions are done, or the device is lost.
	WaitIdle()

	// Map asks for the start of a UsageMapRead buffer, as the submissions so far leave it. It does not wait.
	Map(buffer Handle, size int)
	// Mapped reports whether a Map has ended, in success or failure. It does not wait.
	Mapped(buffer Handle) bool
	// TakeMapped waits for a Map to end, lends the bytes to take, and unmaps the buffer.
	TakeMapped(buffer Handle, take func([]byte)) error

	// TimestampPeriod returns the nanoseconds in one tick of a timestamp.
	TimestampPeriod() float64
}

// Info describes the adapter behind a Device.
type Info struct {
	Name     string
	Driver   string
	Backend  string // Vulkan, Metal or DX12
	Software bool
	Library  string // the path of the native library
}

// Limits are what a device allows. Sizes are in bytes. Everything must work at WebGPU's defaults, which are in brackets.
type Limits struct {
	BufferSize       int // of a buffer, all of which can be bound as storage (128 MiB)
	UniformSize      int // (64 KiB)
	StorageBuffers   int // bound to one shader stage (8)
	StorageAlignment int // of a binding's offset (256)
	UniformAlignment int // (256)
	TextureSize      int // texels a side (8192)
	Workgroups       int // in one dimension of a dispatch (65,535)
	WorkgroupSize    int // invocations (256)
	WorkgroupStorage int // (16 KiB)
	PushConstants    int // of a compute pipeline (0)
	Timestamps       bool
	Subgroups        bool // compute shaders may enable subgroup and quad operations

	// LoopIterations is how many iterations an invocation's loops may take in all, or 0 for any number.
	// After that the driver silently ends each loop at its first iteration. See LoopCheck.
	LoopIterations int
}

// Usage is a set of the things that a buffer may be used for.
type Usage uint32

// The usages.
const (
	UsageMapRead      Usage = 0x1
	UsageCopySrc      Usage = 0x4
	UsageCopyDst      Usage = 0x8
	UsageIndex        Usage = 0x10
	UsageUniform      Usage = 0x40
	UsageStorage      Usage = 0x80
	UsageIndirect     Usage = 0x100
	UsageQueryResolve Usage = 0x200
)

// A Member is one binding of a bind group. One of its handles is set.
type Member struct {
	Binding               int
	Buffer, View, Sampler Handle
	Offset, Size          int // within Buffer
}

// A Level is one whole mip level of a texture.
type Level struct {
	Texture            Handle
	Mip, Width, Height int
}

// Times asks a pass to write timestamps number First and First+1, at its start and its end. The zero value asks for none.
type Times struct {
	Timestamps Handle
	First      int
}
