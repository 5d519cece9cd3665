package gpu

import (
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"

	"github.com/procgen/procgen/diag"
)

// Info describes the adapter behind a Device.
type Info struct {
	Name     string
	Driver   string
	Backend  string // Vulkan, Metal or DX12
	Software bool
	Library  string // the path of the native library
}

// Limits are the adapter's own. Sizes are in bytes.
type Limits struct {
	BufferSize       int // of a buffer, all of which can be bound as storage
	UniformSize      int
	StorageBuffers   int // bound to one shader stage
	StorageAlignment int // of a binding's offset
	TextureSize      int // texels a side
	Workgroups       int // in one dimension of a dispatch
	WorkgroupSize    int // invocations
	WorkgroupStorage int
	Timestamps       bool
	Subgroups        bool // compute shaders have subgroup and quad operations
}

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
	info   Info
}

// rank is least for the adapter likely to be fastest.
func (a adapter) rank() int {
	if a.kind == adapterCPU {
		return 100
	}
	return int(a.kind)
}

func (d *Device) createInstance() {
	// Mesa's device-selection layer only reorders adapters, and complains on a machine with no display.
	if _, set := os.LookupEnv("NODEVICE_SELECT"); !set && runtime.GOOS == "linux" {
		d.setNativeEnv("NODEVICE_SELECT", "1")
	}
	extras := &cInstanceExtras{chain: chain{sType: sTypeInstanceExtras}, backends: backendsPrimary}
	if runtime.GOOS != "windows" {
		// Naming any flag turns off the extra dispatch that vets indirect arguments, which only the
		// engine writes. DX12 needs that dispatch to supply num_workgroups.
		extras.flags = flagDiscardLabels
	}
	d.instance = d.call(wgpu.CreateInstance, address(d, &cInstance{extras: extras}))
}

// setNativeEnv sets a variable in the C library's environment, which os.Setenv reaches only with cgo.
func (d *Device) setNativeEnv(name, value string) {
	libc, err := openLibrary("libc.so.6")
	if err != nil {
		return
	}
	if setenv, err := findSymbol(libc, "setenv"); err == nil {
		d.call(setenv, address(d, &[]byte(name + "\x00")[0]), address(d, &[]byte(value + "\x00")[0]), 0)
	}
}

func (d *Device) adapters() []adapter {
	count := d.call(wgpu.InstanceEnumerateAdapters, d.instance, 0, 0)
	if count == 0 {
		return nil
	}
	handles := make([]uintptr, 2*count) // the second call takes no capacity, so leave room for a late arrival
	count = d.call(wgpu.InstanceEnumerateAdapters, d.instance, 0, address(d, &handles[0]))
	all := make([]adapter, count)
	for i, handle := range handles[:count] {
		var c cAdapterInfo
		d.call(wgpu.AdapterGetInfo, handle, address(d, &c))
		all[i] = adapter{handle, c.adapterType, Info{
			Name: received(c.device[0], c.device[1]), Driver: received(c.description[0], c.description[1]),
			Backend: backendNames[c.backend], Software: c.adapterType == adapterCPU,
		}}
		callWithStruct(d, wgpu.AdapterInfoFreeMembers, &c)
	}
	slices.SortStableFunc(all, func(a, b adapter) int { return a.rank() - b.rank() })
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

// connect opens a, with all its limits and the optional features that the engine can use.
func (d *Device) connect(a adapter) error {
	var limits cLimits
	d.call(wgpu.AdapterGetLimits, a.handle, address(d, &limits))
	features := slices.DeleteFunc([]uint32{featureTimestamps, featureFirstInstance, featureFloat32Filter, featureFormatExtras, featureSubgroups},
		func(feature uint32) bool {
			return uint32(d.call(wgpu.AdapterHasFeature, a.handle, uintptr(feature))) == 0
		})
	desc := &cDevice{
		featureCount: uintptr(len(features)), features: first(features), limits: &limits,
		lost:   cCallback{mode: callbackSpontaneous, callback: callbacks().lost, user: d.id},
		raised: callbacks().raised, user: d.id,
	}
	done := cCallback{mode: callbackSpontaneous, callback: callbacks().device, user: d.id}
	callWithStruct(d, wgpu.AdapterRequestDevice, &done, a.handle, address(d, desc))
	if d.device == 0 {
		return fmt.Errorf("a working GPU adapter is %w: %s does not open: %s", diag.ErrMissing, a.info.Name, d.raised)
	}
	d.queue = d.call(wgpu.DeviceGetQueue, d.device)
	d.info = a.info
	d.uniformAlignment = int(limits.uniformAlignment)
	d.limits = Limits{
		BufferSize:     int(min(limits.bufferSize, limits.storageBinding)) &^ 3,
		UniformSize:    int(min(limits.uniformBinding, maxUniforms)),
		StorageBuffers: int(limits.storageBuffers), StorageAlignment: int(limits.storageAlignment),
		TextureSize: int(limits.textureSize), Workgroups: int(min(limits.workgroups, MaxGroups)),
		WorkgroupSize: int(limits.workgroupSize), WorkgroupStorage: int(limits.workgroupStorage),
		Timestamps: slices.Contains(features, featureTimestamps), Subgroups: slices.Contains(features, featureSubgroups),
	}
	return nil
}

// first returns the address of a slice's first item, or nil.
func first[T any](items []T) *T {
	if len(items) == 0 {
		return nil
	}
	return &items[0]
}
