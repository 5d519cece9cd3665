package wgpu

import (
	"reflect"
	"slices"
	"testing"

	"github.com/procgen/procgen/internal/gpu"
)

// The numbers in these tests are a C compiler's, for the headers of wgpu-native 27 on a 64-bit system.

// offsets returns those of a structure's named members, and of the members of any unnamed structure within it.
func offsets(t reflect.Type, base uintptr) (all []uintptr) {
	for field := range t.Fields() {
		if field.Type.Kind() == reflect.Struct && field.Type.Name() == "" {
			all = append(all, offsets(field.Type, base+field.Offset)...)
		} else if field.Name != "_" {
			all = append(all, base+field.Offset)
		}
	}
	return all
}

func TestStructuresMatchTheHeaders(t *testing.T) {
	for _, c := range []struct {
		ours    any
		name    string
		size    uintptr
		offsets []uintptr
	}{
		{cInstanceExtras{}, "WGPUInstanceExtras", 88, []uintptr{0, 16, 24}},
		{cInstance{}, "WGPUInstanceDescriptor", 32, []uintptr{0}},
		{cCallback{}, "WGPURequestDeviceCallbackInfo", 40, []uintptr{8, 16, 24}},
		{cAdapterInfo{}, "WGPUAdapterInfo", 88, []uintptr{40, 56, 72, 76}},
		{cLimits{}, "WGPULimits", 152, []uintptr{0, 12, 52, 64, 72, 80, 84, 96, 124, 128, 144}},
		{cNativeLimits{}, "WGPUNativeLimits", 24, []uintptr{0, 16}},
		{cDevice{}, "WGPUDeviceDescriptor", 144, []uintptr{24, 32, 40, 72, 120, 128}},
		{cBuffer{}, "WGPUBufferDescriptor", 48, []uintptr{8, 24, 32}},
		{cExtent{}, "WGPUExtent3D", 12, []uintptr{0, 4, 8}},
		{cTexture{}, "WGPUTextureDescriptor", 80, []uintptr{8, 24, 32, 36, 48, 52, 56}},
		{cTextureView{}, "WGPUTextureViewDescriptor", 64, []uintptr{24, 32, 36, 44, 48}},
		{cTexelLayout{}, "WGPUTexelCopyBufferLayout", 16, []uintptr{8, 12}},
		{cTexelBuffer{}, "WGPUTexelCopyBufferInfo", 24, []uintptr{0, 16}},
		{cTexelTexture{}, "WGPUTexelCopyTextureInfo", 32, []uintptr{0, 8, 24}},
		{cSampler{}, "WGPUSamplerDescriptor", 64, []uintptr{24, 28, 32, 36, 40, 44, 52, 56, 60}},
		{cShaderSource{}, "WGPUShaderSourceWGSL", 32, []uintptr{0, 16}},
		{cShader{}, "WGPUShaderModuleDescriptor", 24, []uintptr{0, 8}},
		{cLayoutEntry{}, "WGPUBindGroupLayoutEntry", 112, []uintptr{8, 16, 32, 36, 40, 56, 72, 76, 80, 96, 100, 104}},
		{cLayout{}, "WGPUBindGroupLayoutDescriptor", 40, []uintptr{8, 24, 32}},
		{cPushConstantRange{}, "WGPUPushConstantRange", 16, []uintptr{0, 12}},
		{cLayoutExtras{}, "WGPUPipelineLayoutExtras", 32, []uintptr{0, 16, 24}},
		{cPipelineLayout{}, "WGPUPipelineLayoutDescriptor", 40, []uintptr{0, 24, 32}},
		{cGroupEntry{}, "WGPUBindGroupEntry", 56, []uintptr{8, 16, 24, 32, 40, 48}},
		{cGroup{}, "WGPUBindGroupDescriptor", 48, []uintptr{8, 24, 32, 40}},
		{cStage{}, "WGPUProgrammableStageDescriptor", 48, []uintptr{8, 16}},
		{cComputePipeline{}, "WGPUComputePipelineDescriptor", 80, []uintptr{8, 24, 32}},
		{cDepthState{}, "WGPUDepthStencilState", 72, []uintptr{8, 12, 16, 20, 60, 64, 68}},
		{cTarget{}, "WGPUColorTargetState", 32, []uintptr{8, 16, 24}},
		{cFragment{}, "WGPUFragmentState", 64, []uintptr{0, 48, 56}},
		{cRenderPipeline{}, "WGPURenderPipelineDescriptor", 168, []uintptr{8, 24, 32, 104, 108, 112, 116, 128, 144, 148, 160}},
		{cTimestamps{}, "WGPUComputePassTimestampWrites", 16, []uintptr{0, 8, 12}},
		{cComputePass{}, "WGPUComputePassDescriptor", 32, []uintptr{24}},
		{cColorAttachment{}, "WGPURenderPassColorAttachment", 72, []uintptr{8, 16, 24, 32, 36, 40}},
		{cDepthAttachment{}, "WGPURenderPassDepthStencilAttachment", 40, []uintptr{0, 8, 12, 16, 20}},
		{cRenderPass{}, "WGPURenderPassDescriptor", 64, []uintptr{8, 24, 32, 40, 56}},
		{cQuerySet{}, "WGPUQuerySetDescriptor", 32, []uintptr{24, 28}},
		{gpu.BlendComponent{}, "WGPUBlendComponent", 12, []uintptr{0, 4, 8}},
		{gpu.Blend{}, "WGPUBlendState", 24, []uintptr{0, 12}},
	} {
		ours := reflect.TypeOf(c.ours)
		if got := offsets(ours, 0); ours.Size() != c.size || !slices.Equal(got, c.offsets) {
			t.Errorf("%s has %d bytes and members at %v, but %s has %d and %v", ours, ours.Size(), got, c.name, c.size, c.offsets)
		}
	}
}

func TestConstantsMatchTheHeaders(t *testing.T) {
	for name, pair := range map[string][2]uint64{
		"WGPURequestDeviceStatus_Success":         {uint64(statusSuccess), 0x1},
		"WGPUMapAsyncStatus_Success":              {uint64(statusSuccess), 0x1},
		"WGPUSType_ShaderSourceWGSL":              {uint64(sTypeShaderWGSL), 0x2},
		"WGPUSType_NativeLimits":                  {uint64(sTypeNativeLimits), 0x30002},
		"WGPUSType_PipelineLayoutExtras":          {uint64(sTypeLayoutExtras), 0x30003},
		"WGPUNativeFeature_PushConstants":         {uint64(featurePushConstants), 0x30001},
		"WGPUSType_InstanceExtras":                {uint64(sTypeInstanceExtras), 0x30006},
		"WGPUCallbackMode_AllowSpontaneous":       {uint64(callbackSpontaneous), 0x3},
		"WGPUInstanceBackend_*":                   {uint64(backendsPrimary), 0xd},
		"WGPUInstanceFlag_DiscardHalLabels":       {uint64(flagDiscardLabels), 0x4},
		"WGPUFeatureName_TimestampQuery":          {uint64(featureTimestamps), 0x3},
		"WGPUQueryType_Timestamp":                 {uint64(queryTimestamp), 0x2},
		"WGPUIndexFormat_Uint32":                  {uint64(indexUint32), 0x2},
		"WGPUFrontFace_CCW":                       {uint64(frontCCW), 0x1},
		"WGPULoadOp_Load":                         {uint64(loadKeep), 0x1},
		"WGPULoadOp_Clear":                        {uint64(loadKeep + 1), 0x2},
		"WGPUStoreOp_Store":                       {uint64(storeKeep), 0x1},
		"WGPUStoreOp_Discard":                     {uint64(storeKeep + 1), 0x2},
		"WGPUTextureDimension_2D":                 {uint64(dimension2D), 0x2},
		"WGPUTextureViewDimension_2D":             {uint64(dimension2D), 0x2},
		"WGPUTextureAspect_All":                   {uint64(aspectAll), 0x1},
		"WGPUBufferUsage_MapRead":                 {uint64(gpu.UsageMapRead), 0x1},
		"WGPUBufferUsage_CopySrc":                 {uint64(gpu.UsageCopySrc), 0x4},
		"WGPUBufferUsage_CopyDst":                 {uint64(gpu.UsageCopyDst), 0x8},
		"WGPUBufferUsage_Index":                   {uint64(gpu.UsageIndex), 0x10},
		"WGPUBufferUsage_Uniform":                 {uint64(gpu.UsageUniform), 0x40},
		"WGPUBufferUsage_Storage":                 {uint64(gpu.UsageStorage), 0x80},
		"WGPUBufferUsage_Indirect":                {uint64(gpu.UsageIndirect), 0x100},
		"WGPUBufferUsage_QueryResolve":            {uint64(gpu.UsageQueryResolve), 0x200},
		"WGPUTextureUsage_TextureBinding":         {uint64(textureSampled), 0x4},
		"WGPUTextureUsage_StorageBinding":         {uint64(textureStorage), 0x8},
		"WGPUTextureUsage_RenderAttachment":       {uint64(textureAttachment), 0x10},
		"WGPUAdapterType_CPU":                     {uint64(adapterCPU), 0x3},
		"WGPUTextureFormat_R8Unorm":               {uint64(gpu.R8), 0x1},
		"WGPUTextureFormat_R16Float":              {uint64(gpu.R16Float), 0x7},
		"WGPUTextureFormat_R32Float":              {uint64(gpu.R32Float), 0xc},
		"WGPUTextureFormat_R32Uint":               {uint64(gpu.R32Uint), 0xd},
		"WGPUTextureFormat_RG16Float":             {uint64(gpu.RG16Float), 0x11},
		"WGPUTextureFormat_RGBA8Unorm":            {uint64(gpu.RGBA8), 0x12},
		"WGPUTextureFormat_RGBA8UnormSrgb":        {uint64(gpu.RGBA8SRGB), 0x13},
		"WGPUTextureFormat_RGBA16Float":           {uint64(gpu.RGBA16Float), 0x22},
		"WGPUTextureFormat_RGBA32Float":           {uint64(gpu.RGBA32Float), 0x23},
		"WGPUTextureFormat_Depth32Float":          {uint64(gpu.Depth32Float), 0x2a},
		"WGPUBlendFactor_OneMinusDstAlpha":        {uint64(gpu.OneMinusDstAlpha), 0xa},
		"WGPUBlendFactor_SrcAlpha":                {uint64(gpu.SrcAlpha), 0x5},
		"WGPUBlendOperation_Max":                  {uint64(gpu.Max), 0x5},
		"WGPUAddressMode_MirrorRepeat":            {uint64(gpu.Mirror), 0x3},
		"WGPUCompareFunction_LessEqual":           {uint64(gpu.LessEqual), 0x4},
		"WGPUCompareFunction_Always":              {uint64(gpu.Always), 0x8},
		"WGPUShaderStage_Compute":                 {uint64(gpu.Compute), 0x4},
		"WGPUCullMode_Back":                       {uint64(gpu.CullBack + 1), 0x3},
		"WGPUPrimitiveTopology_TriangleList":      {uint64(nativeTopologies[gpu.Triangles]), 0x4},
		"WGPUBufferBindingType_Uniform":           {uint64(nativeKinds[gpu.Uniforms]), 0x2},
		"WGPUBufferBindingType_ReadOnlyStorage":   {uint64(nativeKinds[gpu.ReadStorage]), 0x4},
		"WGPUBufferBindingType_Storage":           {uint64(nativeKinds[gpu.Storage]), 0x3},
		"WGPUTextureSampleType_Float":             {uint64(nativeKinds[gpu.FloatTexture]), 0x2},
		"WGPUTextureSampleType_UnfilterableFloat": {uint64(nativeKinds[gpu.UnfilteredTexture]), 0x3},
		"WGPUTextureSampleType_Uint":              {uint64(nativeKinds[gpu.UintTexture]), 0x6},
		"WGPUTextureSampleType_Depth":             {uint64(nativeKinds[gpu.DepthTexture]), 0x4},
		"WGPUStorageTextureAccess_WriteOnly":      {uint64(nativeKinds[gpu.StorageTexture]), 0x2},
		"WGPUSamplerBindingType_Filtering":        {uint64(nativeKinds[gpu.FilterSampler]), 0x2},
		"WGPUSamplerBindingType_Comparison":       {uint64(nativeKinds[gpu.CompareSampler]), 0x4},
	} {
		if pair[0] != pair[1] {
			t.Errorf("%s is %#x, not %#x", name, pair[1], pair[0])
		}
	}
}
