package expr

import (
	"cmp"
	"math"
	"math/bits"

	"github.com/procgen/procgen/internal/base/noise"
	"github.com/procgen/procgen/vec"
)

func pick[T any](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
}

func bit(b bool) int { return pick(b, 1, 0) }

func triple(x, y, z float32) vec.Vec3 { return vec.Vec3{x, y, z} }

var usual = noise.Fractal{Octaves: 4, Lacunarity: 2, Gain: 0.5}

// closedForms pairs expressions with answers worked out another way. Those with none are only compared across
// the back ends here, and are checked by their statistics or as edge cases.
var closedForms = []struct {
	text string
	want func(s sample) any
}{
	{"@x + @y * 2 - -@f / 4 + +@j - @j", func(s sample) any { return s.x + s.y*2 + s.f/4 }},
	{"@i + @j * @i - -@j", func(s sample) any { return s.i + s.j*s.i + s.j }},
	{"@P * @x + @N - 1", func(s sample) any { return s.p.Scale(float32(s.x)).Add(s.n).Sub(vec.Vec3{1, 1, 1}) }},
	{"[sdSphere(@P, 2), sdPlane(@P, [0, 3, 0]), sdTorus(@P, 2, 0.5), sdCapsule(@P, [0, -9, 0], [0, 9, 0], 1)]", func(s sample) any {
		across := math.Hypot(float64(s.p[0]), float64(s.p[2]))
		return []float64{float64(s.p.Length() - 2), float64(s.p[1]), math.Hypot(across-2, float64(s.p[1])) - 0.5, across - 1}
	}},
	{"sdMesh(@P, cube) - sdBox(@P, [2, 3, 4])", func(sample) any { return 0.0 }},
	{"distance(@P, sampleSurface(cube, @P, @P)) - abs(sdBox(@P, [2, 3, 4]))", func(sample) any { return 0.0 }},
	{"[sampleRay(cube, @P.xy + @N.z, [sin(@x) * 0.9, sin(@y), 7], [0, 0, -3]), sampleRay(cube, 1, [@x, 9, 0], [0, 1, 0])]", func(s sample) any {
		return []float64{math.Sin(s.x)*0.9 + 1, math.Sin(s.y) + 1, 0}
	}},
	{"[rayDistance(cube, [0, 0, sin(@x)], [0, 0, 2]), rayDistance(cube, [0, 0, sin(@x)], [0, 0, 2], 0.5), rayDistance(cube, @P, 0)]", func(s sample) any {
		return []float64{2 - math.Sin(s.x), -1, -1}
	}},
	{"[sampleProjected(cube, @P, [0.9 * sin(@x), 0.3, @y], [0, 0, 1]), sampleProjected(cube, @P.x, [5 + sin(@x), 0, 0], [0, 1, 0])]", func(s sample) any {
		return []float64{0.9 * math.Sin(s.x), 0.3, 2, 1}
	}},
	{"[ambientOcclusion(cube, 0.5 * sin(@P), [0, 1, 0], 9, 8), ambientOcclusion(cube, [sin(@x), 1.5, 0], [0, 1, 0]), ambientOcclusion(cube, [0, 0.5, sin(@x)], [0, 1, 0], 0.9)]",
		func(sample) any { return []float64{0, 1, 1} }},
	{"normalMap([@x, @y, 1], [0, 0, 2], [0, 1, 0, -1]) * 2 - 1", func(s sample) any { return triple(float32(s.y), float32(s.x), 1).Unit() }},
	{"[sdCylinder([0, @x, 0], 9, 2), sdCone([0, -abs(@x), 0] - [0, 1, 0], 1, 2), sdCone([0, 0, 0], 3, 4), sdBox([@x, 0, 0], [2, 20, 20], 0.5)]", func(s sample) any {
		return []float64{math.Abs(s.x) - 1, math.Abs(s.x), -1.2, math.Abs(s.x) - 1}
	}},
	{"[smoothUnion(@x, @y), smoothUnion(@x, @x, 1), smoothIntersect(@x, @x + 1, 2), smoothSubtract(@x, @y)]", func(s sample) any {
		return []float64{min(s.x, s.y), s.x - 0.25, s.x + 1.125, max(s.x, -s.y)}
	}},
	{"[modf(@x).fract, modf(@x).whole, modf(@P).fract.y]", func(s sample) any {
		whole, fraction := math.Modf(s.x)
		return []float64{fraction, whole, math.Mod(float64(s.p[1]), 1)}
	}},
	{"[frexp(@x * @i).fract, frexp(@x * @i).exp, frexp([1, @f]).exp]", func(s sample) any {
		fraction, exponent := math.Frexp(float64(float32(s.x) * float32(s.i)))
		_, other := math.Frexp(s.f)
		return []float64{fraction, float64(exponent), 1, float64(other)}
	}},
	{"all(ldexp(frexp(@P).fract, frexp(@P).exp) == @P)", func(sample) any { return true }},
	{"quantizeToF16(ldexp(@x, @j % 15 - 10 * (@j < 0))) * 16777216", func(s sample) any {
		x := math.Ldexp(s.x, int(s.j%15)-10*bit(s.j < 0))
		_, exponent := math.Frexp(x)
		step := math.Ldexp(1, max(exponent-11, -24))
		return math.RoundToEven(x/step) * step * (1 << 24)
	}},
	{"bitcast<f32>(bitcast<u32>(@x) ^ bitcast<i32>((@j | 1) << 31))", func(s sample) any { return -s.x }},
	{"[unpack4x8unorm(@i).y, unpack4x8snorm(@i).w, unpack2x16unorm(@i).y, unpack2x16snorm(@i).x]", func(s sample) any {
		return []float64{float64(uint8(s.i>>8)) / 255, max(float64(int8(s.i>>24))/127, -1), float64(uint16(s.i>>16)) / 65535, max(float64(int16(s.i))/32767, -1)}
	}},
	{"pack4x8unorm(unpack4x8unorm(@i)) == @i && pack2x16unorm(unpack2x16unorm(@i)) == @i", func(sample) any { return true }},
	{"pack4x8snorm(unpack4x8snorm(@i | 0x01010101)) - pack2x16snorm(unpack2x16snorm(@i | 0x01010101))", func(sample) any { return int32(0) }},
	{"pack2x16float(unpack2x16float(@i & ~0x04000400))", func(s sample) any { return s.i &^ 0x04000400 }},
	{"pack4xI8(unpack4xU8(@i)) == @i && pack4xU8(unpack4xI8(@i)) == @i", func(sample) any { return true }},
	{"[unpack4xI8(pack4xI8Clamp(vec4(@j * 9))).z, unpack4xU8(pack4xU8Clamp(vec4(@j * 9))).w]", func(s sample) any {
		return []float64{float64(min(max(s.j*9, -128), 127)), float64(min(max(s.j*9, 0), 255))}
	}},
	{"[dot4U8Packed(@i, 0xff000200), dot4I8Packed(@i, 0xff000200)]", func(s sample) any {
		return []float64{255*float64(uint8(s.i>>24)) + 2*float64(uint8(s.i>>8)), -float64(int8(s.i>>24)) + 2*float64(int8(s.i>>8))}
	}},
	{"[(@P > 0) & !(@P > 1) | (@P < -2), !@j].xw", func(s sample) any {
		return []float64{float64(bit(s.p[0] > 0 && s.p[0] <= 1 || s.p[0] < -2)), float64(bit(s.j == 0))}
	}},
	{"@j / 8", func(s sample) any { return float64(s.j) / 8 }},
	{"@x % 0.75", func(s sample) any { return math.Mod(s.x, 0.75) }},
	{"@i % (@j | 1)", func(s sample) any { return s.i % (s.j | 1) }},
	{"mod(@x, 0.75)", func(s sample) any { return math.Mod(s.x+75, 0.75) }},
	{"[mod(@j, 7), mod(@j, -7)]", func(s sample) any { return []float64{float64((s.j + 70) % 7), float64((s.j - 70) % 7)} }},
	{"@x < @y && @j >= 0 || !(@f <= 0.5)", func(s sample) any { return s.x < s.y && s.j >= 0 || s.f > 0.5 }},
	{"(@j > 3) + 2 * (@j <= -3) + 4 * (@j % 2 == 0) + 8 * (floor(@x) != 1)", func(s sample) any {
		return bit(s.j > 3) + 2*bit(s.j <= -3) + 4*bit(s.j%2 == 0) + 8*bit(math.Floor(s.x) != 1)
	}},
	{"@i & 0xff0 | ~@j ^ 5", func(s sample) any { return s.i&0xff0 | (^s.j ^ 5) }},
	{"(@x > 0) & (@y > 0)", func(s sample) any { return s.x > 0 && s.y > 0 }},
	{"@i << @j", func(s sample) any { return s.i << (s.j & 31) }},
	{"@i >> @j", func(s sample) any { return s.i >> (s.j & 31) }},
	{"@x > 0 ? @j : @y > 0 ? @f : -1", func(s sample) any { return pick(s.x > 0, float64(s.j), pick(s.y > 0, s.f, -1)) }},
	{"select(@i, @j, @x > 0)", func(s sample) any { return pick(s.x > 0, s.j, s.i) }},
	{"select(@P, 0, @P < 0)", func(s sample) any { return vec.Vec3{max(s.p[0], 0), max(s.p[1], 0), max(s.p[2], 0)} }},
	{"all(@P > -1)", func(s sample) any { return min(s.p[0], s.p[1], s.p[2]) > -1 }},
	{"any(@P > 2)", func(s sample) any { return max(s.p[0], s.p[1], s.p[2]) > 2 }},
	{"@P[(@j + 40) % 3]", func(s sample) any { return s.p[(s.j+40)%3] }},
	{"vec4(@q.ab, vec2f(@j).y, vec3(@P.zx, 1).y)", func(s sample) any { return widen(s.q[3], s.q[2], float32(s.j), s.p[0]) }},
	{"[f32(@j), i32(@x), bool(@j)]", func(s sample) any { return []float64{float64(s.j), math.Trunc(s.x), float64(bit(s.j != 0))} }},
	{"[abs(@x), abs(@j), sign(@x), sign(@j)]", func(s sample) any {
		return []float64{math.Abs(s.x), math.Abs(float64(s.j)), math.Copysign(1, s.x), float64(cmp.Compare(s.j, 0))}
	}},
	{"[min(@x, @y), max(@x, @j), clamp(@x, -1, 2), saturate(@y)]", func(s sample) any {
		return []float64{min(s.x, s.y), max(s.x, float64(s.j)), min(max(s.x, -1), 2), min(max(s.y, 0), 1)}
	}},
	{"clamp(@i, -9, @j)", func(s sample) any { return min(max(s.i, -9), s.j) }},
	{"[floor(@x), ceil(@x), round(@j / 2), trunc(@x)]", func(s sample) any {
		return []float64{math.Floor(s.x), math.Ceil(s.x), math.RoundToEven(float64(s.j) / 2), math.Trunc(s.x)}
	}},
	{"[fract(@x), step(@x, @y), fma(@x, @y, @f)]", func(s sample) any { return []float64{s.x - math.Floor(s.x), float64(bit(s.y >= s.x)), s.x*s.y + s.f} }},
	{"mix(@P, @N, @x)", func(s sample) any { return s.p.Lerp(s.n, float32(s.x)) }},
	{"[smoothstep(0, 1, @f), smoothstep(3, -3, @f * 6 - 3)]", func(s sample) any { return []float64{s.f * s.f * (3 - 2*s.f), 1 - s.f*s.f*(3-2*s.f)} }},
	{"remap(@x, 1, 3, 10, 20)", func(s sample) any { return 5*s.x + 5 }},
	{"[sqrt(@f), inverseSqrt(@f), pow(@f, @x), pow(@x, @j % 4)]", func(s sample) any {
		return []float64{math.Sqrt(s.f), 1 / math.Sqrt(s.f), math.Pow(s.f, s.x), math.Pow(s.x, float64(s.j%4))}
	}},
	{"pow(@P, [1, 2, 3])", func(s sample) any { return widen(s.p[0], s.p[1]*s.p[1], s.p[2]*s.p[2]*s.p[2]) }},
	{"[exp(@x), exp2(@x), log(@f), log2(@f)]", func(s sample) any { return []float64{math.Exp(s.x), math.Exp2(s.x), math.Log(s.f), math.Log2(s.f)} }},
	{"[ldexp(@x, @j), radians(@x), degrees(@x)]", func(s sample) any {
		return []float64{math.Ldexp(s.x, int(s.j)), s.x * math.Pi / 180, s.x * 180 / math.Pi}
	}},
	{"[sin(@x), cos(@x), tan(@f), atan(@x)]", func(s sample) any { return []float64{math.Sin(s.x), math.Cos(s.x), math.Tan(s.f), math.Atan(s.x)} }},
	{"[asin(@N.x), acos(@N.x), atan2(@y, @x)]", func(s sample) any {
		return []float64{math.Asin(float64(s.n[0])), math.Acos(float64(s.n[0])), math.Atan2(s.y, s.x)}
	}},
	{"[sinh(@x), cosh(@x), tanh(@x)]", func(s sample) any { return []float64{math.Sinh(s.x), math.Cosh(s.x), math.Tanh(s.x)} }},
	{"[asinh(@x), acosh(@x + 5), atanh(@f / 2)]", func(s sample) any { return []float64{math.Asinh(s.x), math.Acosh(s.x + 5), math.Atanh(s.f / 2)} }},
	{"[length(@P), length(@x), distance(@P, @N), dot(@P, @N)]", func(s sample) any {
		return widen(s.p.Length(), float32(math.Abs(s.x)), s.p.Sub(s.n).Length(), s.p.Dot(s.n))
	}},
	{"normalize(@P)", func(s sample) any { return s.p.Unit() }},
	{"cross(@P, @N)", func(s sample) any { return s.p.Cross(s.n) }},
	{"reflect(@P, [0, 1, 0])", func(s sample) any { return vec.Vec3{s.p[0], -s.p[1], s.p[2]} }},
	{"refract([sin(@f), -cos(@f)], [0, 1], 0.5)", func(s sample) any { return []float64{math.Sin(s.f) / 2, -math.Cos(math.Asin(math.Sin(s.f) / 2))} }},
	{"faceForward(@N, @P, @N)", func(s sample) any { return pick(s.p.Dot(s.n) < 0, s.n, s.n.Scale(-1)) }},
	{"[countOneBits(@i), countLeadingZeros(@i), countTrailingZeros(@i)]", func(s sample) any {
		return widen(float32(bits.OnesCount32(uint32(s.i))), float32(bits.LeadingZeros32(uint32(s.i))), float32(bits.TrailingZeros32(uint32(s.i))))
	}},
	{"firstLeadingBit(@i)", func(s sample) any { return bits.Len32(uint32(pick(s.i < 0, ^s.i, s.i))) - 1 }},
	{"firstTrailingBit(@i)", func(s sample) any { return pick(s.i == 0, -1, bits.TrailingZeros32(uint32(s.i))) }},
	{"reverseBits(@i)", func(s sample) any { return int32(bits.Reverse32(uint32(s.i))) }},
	{"extractBits(@i, 4, 8)", func(s sample) any { return int32(int8(s.i >> 4)) }},
	{"insertBits(@i, @j, 4, 8)", func(s sample) any { return s.i&^0xff0 | s.j&0xff<<4 }},
	{"[rand(1), randNormal(1), randDisc(1)]", nil},
	{"randVector(@j) + randSphere(1, @i) + randBall(2)", nil},
	{"randCone(1, @N, @f) - randCone(1, @f, @N)", func(sample) any { return vec.Vec3{} }},
	{"randCone(2, @P, @f * 3)", nil},
	{"[perlin(@P), perlin(@P.xy, @j), perlin(@x)]", func(s sample) any {
		return widen(noise.Perlin3(s.p[0], s.p[1], s.p[2], 0), noise.Perlin2(s.p[0], s.p[1], uint32(s.j)), noise.Perlin2(float32(s.x), 0.5, 0))
	}},
	{"[opensimplex(@P, 3), opensimplex(@P.xy)]", func(s sample) any {
		return widen(noise.OpenSimplex3(s.p[0], s.p[1], s.p[2], 3), noise.OpenSimplex2(s.p[0], s.p[1], 0))
	}},
	{"[worley(@P, 3), worley(@P.xy)]", func(s sample) any {
		return widen(noise.Worley3(s.p[0], s.p[1], s.p[2], 3), noise.Worley2(s.p[0], s.p[1], 0))
	}},
	{"fbm(@P, @j % 5, 1.9, @f, 6)", func(s sample) any {
		return noise.Fbm3(s.p[0], s.p[1], s.p[2], noise.Fractal{Octaves: s.j % 5, Lacunarity: 1.9, Gain: float32(s.f)}, 6)
	}},
	{"[fbm(@P.xy), ridged(@P.xy)]", func(s sample) any {
		return widen(noise.Fbm2(s.p[0], s.p[1], usual, 0), noise.Ridged2(s.p[0], s.p[1], usual, 0))
	}},
	{"ridged(@P, 4)", func(s sample) any { return noise.Ridged3(s.p[0], s.p[1], s.p[2], usual, 0) }},
	{"perlinVector(@P, 2)", func(s sample) any { return triple(noise.Vector3(s.p[0], s.p[1], s.p[2], 2)) }},
	{"curl(@P)", func(s sample) any { return triple(noise.Curl3(s.p[0], s.p[1], s.p[2], 0)) }},
	{"[curl(@P.xy), perlinVector(@P.xy)]", func(s sample) any {
		return append(widen(noise.Curl2(s.p[0], s.p[1], 0)), widen(noise.Vector2(s.p[0], s.p[1], 0))...)
	}},
	{"sample(gradient, @f / 4)", func(s sample) any { return []float64{1 + 2*s.f, -1 - 2*s.f, 2 + 4*s.f, 1} }},
	{"[sample(linear, @x), sample(smooth, @f), sample(hermite, @f), sample(cycle, @x)]", nil},
	{"hsv(@f / 6, 1, 2)", func(s sample) any { return []float64{2, 2 * s.f, 0} }},
	{"hsv([@j + 2 / 3, @f, 1])", func(s sample) any { return []float64{1 - s.f, 1 - s.f, 1} }},
	{"[luminance(vec3(@x)), luminance(vec4(0, @x, 0, 9))]", func(s sample) any { return []float64{s.x, 0.7152 * s.x} }},
	{"quatAxisAngle(@P, @x)", func(s sample) any { return vec.AxisAngle(s.p, float32(s.x)) }},
	{"quatEuler(@P)", func(s sample) any { return vec.Euler(s.p) }},
	{"quatEuler(@x, 0, @y)", func(s sample) any { return vec.Euler(vec.Vec3{float32(s.x), 0, float32(s.y)}) }},
	{"quatMul(@q, @r)", func(s sample) any { return s.q.Mul(s.r) }},
	{"quatRotate(@q, @P)", func(s sample) any { return s.q.Rotate(s.p) }},
	{"quatMul(@q, quatInverse(@q))", func(sample) any { return vec.Quat{0, 0, 0, 1} }},
	{"quatRotate(quatFromTo(@N, @P), @N)", func(s sample) any { return s.p.Unit() }},
	{"quatRotate(quatFromTo(@N, -2 * @N), @N)", func(s sample) any { return s.n.Scale(-1) }},
	{"quatRotate(quatLook(@P), [0, 0, 1])", func(s sample) any { return s.p.Unit() }},
	{"quatRotate(quatLook(@P, @N), [1, 0, 0])", func(s sample) any { return s.n.Cross(s.p).Unit() }},
	{"quatSlerp(@q, -quatMul(@q, quatAxisAngle(@N, @x)), @f)", func(s sample) any { return s.q.Mul(vec.AxisAngle(s.n, float32(s.x*s.f))) }},
	{"at(corners, @mass + @index + @count, @j % 6)", func(s sample) any { return pick(s.j%6 >= 0 && s.j%6 < 4, 11*(s.j%6)+14, 0) }},
	{"at(corners, @P, nearest(corners, [1, @f * 3, 0]))", func(s sample) any { return pick(s.f > 0.5, vec.Vec3{1, 3, 0}, vec.Vec3{1, 0, 0}) }},
}

var edgeCases = []struct {
	text string
	want []float64
}{
	{"7 % @i0", []float64{0}},
	{"-2147483648 % -@i1", []float64{0}},
	{"[-7 * @i1 % 3, 7 * @i1 % -3, mod(5, @i0)]", []float64{-1, 1, 0}},
	{"2147483647 + @i1", []float64{math.MinInt32}},
	{"abs(-2147483648 * @i1)", []float64{math.MinInt32}},
	{"@i1 << 33", []float64{2}},
	{"[ldexp(@f0, 200), ldexp(0.5 * @f1, 128) / 1e37, ldexp(3e38, -999 * @i1), frexp(@f0).exp + frexp(@f0).fract]", []float64{0, 17.0141, 0, 0}},
	{"quantizeToF16([65519, -65520, 2049, 2051] * @f1)", []float64{65504, math.Inf(-1), 2048, 2052}},
	{"[pack2x16float([bitcast<f32>(0x7fc00000 * @i1), 0]), unpack2x16float(@i1).x * 16777216]", []float64{0x7e00, 1}},
	{"pack2x16float([1, -2] * @f1)", []float64{0xc0003c00 - 1<<32}},
	{"pack4x8unorm([0.5, -1, 2, 0.1] * @f1)", []float64{0x1aff0080}},
	{"pack4x8snorm([-0.5, -2, 2, 0.5] * @f1)", []float64{0x407f81c1}},
	{"@i1 / 2", []float64{0.5}},
	{"int(3e9 * @f1)", []float64{math.MaxInt32}},
	{"int(-3e9 * @f1)", []float64{math.MinInt32}},
	{"int(sqrt(-@f1))", []float64{0}},
	{"[@f1 / @f0, @f1 * (-1 / 0), log(@f0)]", []float64{math.Inf(1), math.Inf(-1), math.Inf(-1)}},
	{"[pow(-2, 3 * @f1), pow(-2, -2 * @f1), pow(@f0, @f0), pow(@f0, 2.5)]", []float64{-8, 0.25, 1, 0}},
	{"[pow(-@f1, 0.5), pow(@f0, -1)]", []float64{math.NaN(), math.Inf(1)}},
	{"round([0.5, 1.5, 2.5, -2.5] * @f1)", []float64{0, 2, 2, -2}},
	{"normalize(vec3(@f0))", []float64{0, 0, 0}},
	{"[atan2(@f0, @f0), atan2(-@f0, -1), atan2(-@f1, 0)]", []float64{0, math.Pi, -math.Pi / 2}},
	{"[acos(2 * @f1), asin(-2 * @f1), acos(-@f1), tanh(500 * @f1)]", []float64{0, -math.Pi / 2, math.Pi, 1}},
	{"[smoothstep(1, 1, @f0), smoothstep(1, 1, @f1), clamp(@f0, 2, 1), remap(@f1, 0, 0, 5, 6)]", []float64{0, 1, 1, 6}},
	{"refract([0.8, -0.6] * @f1, [0, 1], 2)", []float64{0, 0}},
	{"[size[@i1 + 2.0], size[-@f1], size[@f1 + 0.9]]", []float64{0, 0, 2}},
	{"[extractBits(-@i1, 0, 32), extractBits(-@i1, 40, 3), insertBits(@i0, -1, 0, 32), insertBits(@i1, -1, 3, 0)]", []float64{-1, 0, -1, 1}},
	{"quatAxisAngle(vec3(@f0), 2)", []float64{0, 0, 0, 1}},
	{"quatFromTo(vec3(@f0), [1, 0, 0]) + quatFromTo([1, 0, 0], vec3(@f0))", []float64{0, 0, 0, 2}},
	{"quatLook(vec3(@f0))", []float64{0, 0, 0, 1}},
	{"quatRotate(quatLook([0, @f1, 0]), [0, 0, 1])", []float64{0, 1, 0}},
	{"quatRotate(quatLook([0, 0, -@f1]), [0, 1, 0])", []float64{0, 1, 0}},
	{"quatSlerp([0, 0, 0, @f1], [0, 0, 0, 1], 0.3)", []float64{0, 0, 0, 1}},
	{"randCone(0, vec3(@f0), 0, 5)", []float64{0, 1, 0}},
	{"[sample(linear, -@f1), sample(linear, 9 * @f1), sample(linear, 0.5 * @f1), sample(linear, 0.375 * @f1)]", []float64{1, 4, 6, 2.5}},
	{"[sample(stepped, 0.2 * @f1), sample(stepped, 0.25 * @f1), sample(smooth, 0.0625 * @f1), sample(cycle, -0.875 * @f1)]", []float64{1, 3, 1.3125, 2}},
	{"sample(hermite, 0.125 * @f1)", []float64{0.5*1 + 0.125*0.25*4 + 0.5*3 - 0.125*0.25*-8}},
	{"sample(blank, @f1)", []float64{0, 0}},
	{"[count(corners) * @i1, count(empty), count(sim.hits)]", []float64{4, 0, 9}},
	{"[nearest(empty, vec3(@f1)), nearest(corners, [@f1, 0, 0]), nearest(corners, vec3(sqrt(-@f1)))]", []float64{-1, 1, -1}},
	{"at(empty, @color, @i0) + at(corners, @color, -@i1)", []float64{0, 0, 0, 0}},
	{"at(corners, [@u, @curve, @id, @width], @i1)", []float64{0.25, 0, 1, 1}},
	{"at(corners, @mass + at(corners, @mass, @index + 1), @i1)", []float64{50}},
}
