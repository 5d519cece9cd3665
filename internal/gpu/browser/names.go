//go:build js

package browser

import "github.com/procgen/procgen/internal/gpu"

// WebGPU's names for the values of package gpu's enumerations.
var (
	formats = map[gpu.Format]string{
		gpu.R8: "r8unorm", gpu.R16Float: "r16float", gpu.R32Float: "r32float", gpu.R32Uint: "r32uint", gpu.RG16Float: "rg16float",
		gpu.RGBA8: "rgba8unorm", gpu.RGBA8SRGB: "rgba8unorm-srgb", gpu.RGBA16Float: "rgba16float", gpu.RGBA32Float: "rgba32float", gpu.RGBA32Uint: "rgba32uint",
		gpu.Depth32Float: "depth32float",
	}
	kinds = [...]string{
		gpu.Uniforms: "uniform", gpu.UniformBuffer: "uniform", gpu.ReadStorage: "read-only-storage", gpu.Storage: "storage",
		gpu.FloatTexture: "float", gpu.UnfilteredTexture: "unfilterable-float", gpu.UintTexture: "uint", gpu.DepthTexture: "depth",
		gpu.StorageTexture: "write-only", gpu.FilterSampler: "filtering", gpu.CompareSampler: "comparison",
	}
	wraps       = [...]string{gpu.Clamp: "clamp-to-edge", gpu.Repeat: "repeat", gpu.Mirror: "mirror-repeat"}
	comparisons = [...]string{
		gpu.Never: "never", gpu.Less: "less", gpu.Equal: "equal", gpu.LessEqual: "less-equal",
		gpu.Greater: "greater", gpu.NotEqual: "not-equal", gpu.GreaterEqual: "greater-equal", gpu.Always: "always",
	}
	factors = [...]string{
		gpu.Zero: "zero", gpu.One: "one", gpu.Src: "src", gpu.OneMinusSrc: "one-minus-src",
		gpu.SrcAlpha: "src-alpha", gpu.OneMinusSrcAlpha: "one-minus-src-alpha", gpu.Dst: "dst", gpu.OneMinusDst: "one-minus-dst",
		gpu.DstAlpha: "dst-alpha", gpu.OneMinusDstAlpha: "one-minus-dst-alpha",
	}
	operations = [...]string{gpu.Add: "add", gpu.Subtract: "subtract", gpu.ReverseSubtract: "reverse-subtract", gpu.Min: "min", gpu.Max: "max"}
	topologies = [...]string{
		gpu.Triangles: "triangle-list", gpu.TriangleStrip: "triangle-strip", gpu.Lines: "line-list", gpu.LineStrip: "line-strip", gpu.Points: "point-list",
	}
	culls = [...]string{gpu.CullNone: "none", gpu.CullFront: "front", gpu.CullBack: "back"}
)
