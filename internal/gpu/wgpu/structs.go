package wgpu

import "github.com/procgen/procgen/internal/gpu"

// These mirror the structures of webgpu.h and wgpu.h on a 64-bit system. A leading blank is nextInChain.

const (
	statusSuccess        = 1
	sTypeShaderWGSL      = 2
	sTypeNativeLimits    = 0x30002
	sTypeLayoutExtras    = 0x30003
	sTypeInstanceExtras  = 0x30006
	callbackSpontaneous  = 3
	backendsPrimary      = 1<<0 | 1<<2 | 1<<3 // Vulkan, Metal, DX12
	flagDiscardLabels    = 1 << 2
	featureTimestamps    = 0x3
	featurePushConstants = 0x30001
	featureSubgroups     = 0x30021
	queryTimestamp       = 2
	indexUint32          = 2
	frontCCW             = 1
	loadKeep             = 1 // the next value clears
	storeKeep            = 1 // the next value discards
	dimension2D          = 2
	dimension3D          = 3
	viewDimension3D      = 6
	aspectAll            = 1
	undefined32          = 1<<32 - 1
)

// Texture usages.
const (
	textureCopy       = 0x1 | 0x2
	textureSampled    = 0x4
	textureStorage    = 0x8
	textureAttachment = 0x10
)

type chain struct {
	_     uintptr
	sType uint32
}

type cInstanceExtras struct {
	chain           chain
	backends, flags uint64
	_               [7]uint64 // DX12 and OpenGL choices, memory budgets
}

type cInstance struct {
	extras *cInstanceExtras
	_      [3]uint64
}

type cCallback struct {
	_        uintptr
	mode     uint32
	callback uintptr
	user     uintptr
	_        uintptr
}

type cAdapterInfo struct {
	_                    uintptr
	_, _                 [2]uintptr // vendor, architecture
	device, description  [2]uintptr // views, for received
	backend, adapterType uint32
	_, _                 uint32 // vendor and device ids
}

type cNativeLimits struct {
	chain         chain
	pushConstants uint32
	_             uint32
}

type cLimits struct {
	native                             *cNativeLimits
	_, textureSize                     uint32
	_                                  [9]uint32
	storageBuffers                     uint32
	_                                  [2]uint32
	uniformBinding, storageBinding     uint64
	uniformAlignment, storageAlignment uint32
	_                                  uint32
	bufferSize                         uint64
	_                                  [5]uint32
	workgroupStorage, workgroupSize    uint32
	_                                  [3]uint32
	workgroups                         uint32
}

type cDevice struct {
	_            uintptr
	_            stringView
	featureCount uintptr
	features     *uint32
	limits       *cLimits
	_            [3]uintptr // the default queue
	lost         cCallback
	_            uintptr
	raised, user uintptr
	_            uintptr
}

type cBuffer struct {
	_           uintptr
	label       stringView
	usage, size uint64
	_           uint32
}

type cExtent struct{ width, height, layers uint32 }

type cTexture struct {
	_             uintptr
	label         stringView
	usage         uint64
	dimension     uint32
	size          cExtent
	format        gpu.Format
	mips, samples uint32
	_             [2]uintptr
}

type cTextureView struct {
	_                 uintptr
	_                 stringView
	format            gpu.Format
	_, baseMip, mips  uint32
	_, layers, aspect uint32
	_                 uint64
}

type cTexelLayout struct {
	_                 uint64 // offset
	bytesPerRow, rows uint32
}

type cTexelBuffer struct {
	layout cTexelLayout
	buffer uintptr
}

type cTexelTexture struct {
	texture uintptr
	mip     uint32
	_       [3]uint32
	aspect  uint32
}

type cSampler struct {
	_             uintptr
	_             stringView
	u, v, w       gpu.Wrap
	mag, min, mip uint32
	_, lodMax     float32
	compare       gpu.Compare
	anisotropy    uint16
}

type cShaderSource struct {
	chain chain
	code  stringView
}

type cShader struct {
	source *cShaderSource
	label  stringView
}

type cLayoutEntry struct {
	_          uintptr
	binding    uint32
	visibility uint64
	buffer     struct {
		_             uintptr
		kind, dynamic uint32
		minSize       uint64
	}
	sampler struct {
		_    uintptr
		kind uint32
	}
	texture struct {
		_                               uintptr
		sample, dimension, multisampled uint32
	}
	storage struct {
		_         uintptr
		access    uint32
		format    gpu.Format
		dimension uint32
	}
}

type cLayout struct {
	_       uintptr
	label   stringView
	count   uintptr
	entries *cLayoutEntry
}

type cPushConstantRange struct {
	stages uint64
	_, end uint32
}

type cLayoutExtras struct {
	chain  chain
	count  uintptr
	ranges *cPushConstantRange
}

type cPipelineLayout struct {
	extras  *cLayoutExtras
	_       stringView
	count   uintptr
	layouts *gpu.Handle
}

type cGroupEntry struct {
	_             uintptr
	binding       uint32
	buffer        uintptr
	offset, size  uint64
	sampler, view uintptr
}

type cGroup struct {
	_       uintptr
	label   stringView
	layout  uintptr
	count   uintptr
	entries *cGroupEntry
}

type cStage struct {
	_      uintptr
	module uintptr
	entry  stringView
	_      [2]uintptr // constants
}

type cComputePipeline struct {
	_      uintptr
	label  stringView
	layout uintptr
	stage  cStage
}

type cDepthState struct {
	_            uintptr
	format       gpu.Format
	write        uint32
	compare      gpu.Compare
	stencil      [8]uint32
	_, _         uint32
	bias         int32
	slope, clamp float32
}

type cTarget struct {
	_      uintptr
	format gpu.Format
	blend  *gpu.Blend
	mask   uint64
}

type cFragment struct {
	stage   cStage
	count   uintptr
	targets *cTarget
}

type cRenderPipeline struct {
	_         uintptr
	label     stringView
	layout    uintptr
	vertex    cStage
	_         [2]uintptr // vertex buffers
	primitive struct {
		_                 uintptr
		topology          uint32
		stripIndex, front uint32
		cull, _           uint32
	}
	depth       *cDepthState
	multisample struct {
		_              uintptr
		count, mask, _ uint32
	}
	fragment *cFragment
}

type cTimestamps struct {
	set        uintptr
	begin, end uint32
}

type cComputePass struct {
	_          uintptr
	_          stringView
	timestamps *cTimestamps
}

type cColorAttachment struct {
	_           uintptr
	view        uintptr
	depthSlice  uint32
	resolve     uintptr
	load, store uint32
	clear       [4]float64
}

type cDepthAttachment struct {
	view        uintptr
	load, store uint32
	clear       float32
	readOnly    uint32
	_           [4]uint32 // stencil
}

type cRenderPass struct {
	_          uintptr
	label      stringView
	colorCount uintptr
	colors     *cColorAttachment
	depth      *cDepthAttachment
	_          uintptr
	timestamps *cTimestamps
}

type cQuerySet struct {
	_           uintptr
	_           stringView
	kind, count uint32
}
