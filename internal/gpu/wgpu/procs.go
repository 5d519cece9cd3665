package wgpu

import (
	"fmt"
	"reflect"
	"sync"

	"github.com/ebitengine/purego"

	"github.com/procgen/procgen/diag"
)

// procs holds the library's functions, each under its C name less "wgpu".
type procs struct {
	CreateInstance                       uintptr
	InstanceEnumerateAdapters            uintptr
	InstanceRelease                      uintptr
	AdapterGetInfo                       uintptr
	AdapterInfoFreeMembers               uintptr
	AdapterGetLimits                     uintptr
	AdapterHasFeature                    uintptr
	AdapterRequestDevice                 uintptr
	AdapterRelease                       uintptr
	DeviceGetLimits                      uintptr
	DeviceGetQueue                       uintptr
	DevicePoll                           uintptr
	DeviceDestroy                        uintptr
	DeviceRelease                        uintptr
	DeviceCreateBuffer                   uintptr
	DeviceCreateTexture                  uintptr
	DeviceCreateSampler                  uintptr
	DeviceCreateShaderModule             uintptr
	DeviceCreateBindGroupLayout          uintptr
	DeviceCreateBindGroup                uintptr
	DeviceCreatePipelineLayout           uintptr
	DeviceCreateComputePipeline          uintptr
	DeviceCreateRenderPipeline           uintptr
	DeviceCreateCommandEncoder           uintptr
	DeviceCreateQuerySet                 uintptr
	QueueSubmitForIndex                  uintptr
	QueueWriteBuffer                     uintptr
	QueueWriteTexture                    uintptr
	QueueRelease                         uintptr
	BufferMapAsync                       uintptr
	BufferGetConstMappedRange            uintptr
	BufferUnmap                          uintptr
	BufferRelease                        uintptr
	TextureCreateView                    uintptr
	TextureRelease                       uintptr
	TextureViewRelease                   uintptr
	SamplerRelease                       uintptr
	ShaderModuleRelease                  uintptr
	BindGroupLayoutRelease               uintptr
	BindGroupRelease                     uintptr
	PipelineLayoutRelease                uintptr
	ComputePipelineRelease               uintptr
	RenderPipelineRelease                uintptr
	QuerySetRelease                      uintptr
	CommandBufferRelease                 uintptr
	CommandEncoderBeginComputePass       uintptr
	CommandEncoderBeginRenderPass        uintptr
	CommandEncoderClearBuffer            uintptr
	CommandEncoderCopyBufferToBuffer     uintptr
	CommandEncoderCopyTextureToBuffer    uintptr
	CommandEncoderCopyTextureToTexture   uintptr
	CommandEncoderResolveQuerySet        uintptr
	CommandEncoderFinish                 uintptr
	CommandEncoderRelease                uintptr
	ComputePassEncoderSetPipeline        uintptr
	ComputePassEncoderSetBindGroup       uintptr
	ComputePassEncoderSetPushConstants   uintptr
	ComputePassEncoderDispatchWorkgroups uintptr
	ComputePassEncoderEnd                uintptr
	ComputePassEncoderRelease            uintptr
	RenderPassEncoderSetPipeline         uintptr
	RenderPassEncoderSetBindGroup        uintptr
	RenderPassEncoderSetIndexBuffer      uintptr
	RenderPassEncoderSetScissorRect      uintptr
	RenderPassEncoderDraw                uintptr
	RenderPassEncoderDrawIndexed         uintptr
	RenderPassEncoderDrawIndirect        uintptr
	RenderPassEncoderDrawIndexedIndirect uintptr
	RenderPassEncoderEnd                 uintptr
	RenderPassEncoderRelease             uintptr
	GetVersion                           uintptr

	// This returns a float, which only purego's slower, reflecting calls can pass.
	QueueGetTimestampPeriod func(queue uintptr) float32
}

// lib is filled by the first load that succeeds, and never changes after it.
var (
	lib        procs
	loading    sync.Mutex
	loadedPath string
)

// load makes lib usable, and returns the path of the library behind it.
func load() (string, error) {
	loading.Lock()
	defer loading.Unlock()
	path, err := FindLibrary()
	if err != nil || loadedPath != "" {
		return loadedPath, err
	}
	found, err := bind(path)
	if err != nil {
		return "", fmt.Errorf("a usable GPU runtime (wgpu-native %s) is %w: %s: %w; run `procgen setup`", Version, diag.ErrMissing, path, err)
	}
	lib, loadedPath = found, path
	return path, nil
}

func bind(path string) (procs, error) {
	var found procs
	library, err := openLibrary(path)
	if err != nil {
		return found, err
	}
	for field, value := range reflect.ValueOf(&found).Elem().Fields() {
		address, err := findSymbol(library, "wgpu"+field.Name)
		if err != nil {
			return found, err
		}
		if value.Kind() == reflect.Func {
			purego.RegisterFunc(value.Addr().Interface(), address)
		} else {
			value.SetUint(uint64(address))
		}
	}
	// Structures change between major versions. A build made outside the makers' release reports 0.
	version, _, _ := purego.SyscallN(found.GetVersion)
	if major := uint32(version) >> 24; major != 0 && major != 27 {
		return found, fmt.Errorf("it is version %d", major)
	}
	return found, nil
}
