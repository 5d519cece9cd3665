package wgpu

import (
	"fmt"
	"math"
	"os"
	"runtime"
	"slices"
	"strings"

	"github.com/procgen/procgen/diag"
	"github.com/procgen/procgen/internal/gpu"
)

// Adapter types, best first.
const (
	adapterDiscrete = 1 + iota
	adapterIntegrated
	adapterCPU
)

var backendNames = map[uint32]string{4: "DX12", 5: "Metal", 6: "Vulkan"}

type adapter struct {
	handle uintptr
	kind   uint32
	info   gpu.Info
}

// rank is least for the adapter likely to be fastest.
func (a adapter) rank() int {
	if a.kind == adapterCPU {
		return 100
	}
	return int(a.kind)
}

func (b *Backend) createInstance() {
	// Mesa's device-selection layer only reorders adapters, and complains on a machine with no display.
	if _, set := os.LookupEnv("NODEVICE_SELECT"); !set && runtime.GOOS == "linux" {
		b.setNativeEnv("NODEVICE_SELECT", "1")
	}
	extras := &cInstanceExtras{chain: chain{sType: sTypeInstanceExtras}, backends: backendsPrimary}
	if runtime.GOOS != "windows" {
		// Naming any flag turns off the extra dispatch that validates indirect arguments, which only the
		// engine writes. DX12 needs that dispatch to supply num_workgroups.
		extras.flags = flagDiscardLabels
	}
	b.instance = b.call(lib.CreateInstance, address(b, &cInstance{extras: extras}))
}

// setNativeEnv sets a variable in the C library's environment, which os.Setenv reaches only with cgo.
func (b *Backend) setNativeEnv(name, value string) {
	libc, err := openLibrary("libc.so.6")
	if err != nil {
		return
	}
	if setenv, err := findSymbol(libc, "setenv"); err == nil {
		b.call(setenv, address(b, &[]byte(name + "\x00")[0]), address(b, &[]byte(value + "\x00")[0]), 0)
	}
}

func (b *Backend) adapters() []adapter {
	count := b.call(lib.InstanceEnumerateAdapters, b.instance, 0, 0)
	if count == 0 {
		return nil
	}
	handles := make([]uintptr, 2*count) // the second call takes no capacity, so leave room for a late arrival
	count = b.call(lib.InstanceEnumerateAdapters, b.instance, 0, address(b, &handles[0]))
	all := make([]adapter, count)
	for i, handle := range handles[:count] {
		var c cAdapterInfo
		b.call(lib.AdapterGetInfo, handle, address(b, &c))
		all[i] = adapter{handle, c.adapterType, gpu.Info{
			Name: received(c.device[0], c.device[1]), Driver: received(c.description[0], c.description[1]),
			Backend: backendNames[c.backend], Software: c.adapterType == adapterCPU,
		}}
		callWithStruct(b, lib.AdapterInfoFreeMembers, &c)
	}
	slices.SortStableFunc(all, func(x, y adapter) int { return x.rank() - y.rank() })
	return all
}

// choose returns the first adapter that wanted describes.
func choose(all []adapter, wanted string) (adapter, error) {
	var names []string
	for _, a := range all {
		if wanted == "software" && a.info.Software || strings.Contains(strings.ToLower(a.info.Name), strings.ToLower(wanted)) {
			return a, nil
		}
		names = append(names, a.info.Name)
	}
	if len(all) > 0 {
		return adapter{}, fmt.Errorf("the adapter that %s names, %q, is %w, which has %s", AdapterEnv, wanted, diag.ErrMissing, diag.Enumerate(names))
	}
	advice := "install or update the graphics driver"
	if runtime.GOOS == "linux" {
		advice = "install libvulkan1 and a Vulkan driver: mesa-vulkan-drivers works without a GPU, and a headless NVIDIA machine also needs libegl1"
	}
	return adapter{}, fmt.Errorf("a GPU adapter is %w; %s", diag.ErrMissing, advice)
}

func newLimits() *cLimits {
	return &cLimits{native: &cNativeLimits{chain: chain{sType: sTypeNativeLimits}}}
}

// open opens a, with all its limits and the optional features that the engine can use, or else with WebGPU's defaults.
func (b *Backend) open(a adapter, defaults bool) error {
	desc := &cDevice{
		lost:   cCallback{mode: callbackSpontaneous, callback: callbacks().lost, user: b.id},
		raised: callbacks().raised, user: b.id,
	}
	var features []uint32
	if !defaults {
		desc.limits = newLimits()
		b.call(lib.AdapterGetLimits, a.handle, address(b, desc.limits))
		features = slices.DeleteFunc([]uint32{featureTimestamps, featureSubgroups, featurePushConstants}, func(feature uint32) bool {
			return uint32(b.call(lib.AdapterHasFeature, a.handle, uintptr(feature))) == 0
		})
		desc.featureCount, desc.features = uintptr(len(features)), first(features)
	}
	done := cCallback{mode: callbackSpontaneous, callback: callbacks().device, user: b.id}
	callWithStruct(b, lib.AdapterRequestDevice, &done, a.handle, address(b, desc))
	if b.device == 0 {
		return fmt.Errorf("a working GPU adapter is %w: %s does not open: %s", diag.ErrMissing, a.info.Name, b.raised)
	}
	b.queue, b.info = b.call(lib.DeviceGetQueue, b.device), a.info
	limits := newLimits()
	b.call(lib.DeviceGetLimits, b.device, address(b, limits))
	b.limits = gpu.Limits{
		BufferSize: int(min(limits.bufferSize, limits.storageBinding)) &^ 3, StorageBuffers: int(limits.storageBuffers),
		UniformSize: int(min(limits.uniformBinding, math.MaxInt32)), TextureSize: int(limits.textureSize),
		StorageAlignment: int(limits.storageAlignment), UniformAlignment: int(limits.uniformAlignment),
		Workgroups: int(limits.workgroups), WorkgroupSize: int(limits.workgroupSize), WorkgroupStorage: int(limits.workgroupStorage),
		Timestamps: slices.Contains(features, featureTimestamps), Subgroups: slices.Contains(features, featureSubgroups),
	}
	if a.info.Backend == "Vulkan" { // Metal and DX12 have no push constants of their own, and the library emulates them.
		b.limits.PushConstants = int(limits.native.pushConstants)
	}
	if strings.HasPrefix(a.info.Name, "llvmpipe") {
		b.limits.LoopIterations = llvmpipeIterations
		return b.startPrimer()
	}
	return nil
}
