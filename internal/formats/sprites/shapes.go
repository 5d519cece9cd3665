package sprites

import (
	"math"

	"github.com/procgen/procgen/internal/base/noise"
	"github.com/procgen/procgen/internal/base/number"
)

// The values of the shader's property "shape".
const (
	square = iota
	soft
	glow
	spark
	smoke
	flame
	ring
	star
	disc
)

// A texel is a procedural shape at one point.
type texel struct {
	cover float64
	shade float64 // multiplies the colour
	cool  float64 // 0 leaves the colour, and higher values saturate it
}

// shapeAt evaluates a shape. x and y run from -1 to 1 with y up, pixel is in those units, and life and seed run from 0 to 1.
func shapeAt(shape int32, x, y, pixel, life, seed float64) texel {
	squared := x*x + y*y
	hot := func(cover, cooling float64) texel { return texel{cover, 1, cooling * (1 - cover)} }
	switch shape {
	case soft:
		return hot(window(x, y)*number.Exp(-2.5*squared), 0)
	case glow:
		return hot(window(x, y)*0.02/(0.02+squared), 0.6)
	case spark:
		x, y = x/(0.8+0.2*y), (y-0.5)/choose(y > 0.5, 0.5, 1.5)
		return hot(window(x, y)*number.Exp(-5*x*x-1.5*y*y), 0.9)
	case smoke:
		return smokeAt(x, y, life, seed)
	case flame:
		return flameAt(x, y, life, seed)
	case ring:
		beyond := math.Sqrt(squared) - 0.86
		rim := number.Exp(-beyond * beyond / (0.0009 + pixel*pixel))
		wake := number.Exp(choose(beyond > 0, -45, 9)*beyond) * smoothstep(-0.86, -0.3, beyond)
		return hot((0.7*rim+0.3*wake)*saturate(14*(0.14-beyond)), 0.7)
	case star:
		ray := func(along, across float64) float64 {
			left := saturate(1 - math.Abs(along))
			return left * left * number.Exp(-math.Abs(across)/(0.045*left+0.5*pixel+0.002))
		}
		u, v, halo := 1.4*(x+y), 1.4*(x-y), window(x, y)*0.006/(0.006+squared)
		return hot(1-(1-halo)*(1-max(ray(x, y), ray(y, x)))*(1-0.5*max(ray(u, v), ray(v, u))), 0.5)
	case disc:
		return hot(saturate((1-math.Sqrt(squared))/pixel), 0)
	}
	return hot(1, 0)
}

func smokeAt(x, y, life, seed float64) texel {
	u, v, z := x*(1-0.2*life)+37*seed, y*(1-0.2*life)+37*seed, 61*seed+0.5*life
	broad := perlin(1.3*u, 1.3*v, z)
	medium := perlin(2.7*u+0.5*broad, 2.7*v+0.5*broad, z+11.3)
	fine := perlin(6.1*u+0.7*medium, 6.1*v+0.7*medium, 1.5*z+23.7)
	lumps, inside := 0.55*broad+0.5*math.Sqrt(medium*medium+0.01)+0.14*fine-0.12, 1-x*x-y*y
	density := inside - 0.28 + lumps*(0.8+0.6*life) - 0.15*life
	return texel{smoothstep(0, 0.85+0.5*life, density) * smoothstep(0, 0.35, inside), 0.88 + 0.35*lumps, 0}
}

func flameAt(x, y, life, seed float64) texel {
	rise, u, v := 0.5+0.5*y, x+37*seed, 0.6*y-1.3*life
	sway := perlin(1.6*u, 1.6*v, 61*seed)
	lick := perlin(3.8*(u+0.4*sway), 2.8*v, 61*seed+7.7+life)
	fine := perlin(9*(u+0.4*sway+0.15*lick), 5*v, 61*seed+19.1)
	across, along := (x+0.55*sway*rise)/(0.78-0.45*rise), (y+0.4)/choose(y < -0.4, 0.6, 1.25)
	body := 1 - math.Sqrt(across*across+along*along) + (lick+0.3*fine)*0.6*rise - 0.25*life*rise
	heat, border := saturate(1.15*body), smoothstep(0, 0.25, 1-math.Abs(x))*smoothstep(0, 0.25, 1-math.Abs(y))
	return texel{smoothstep(0, 0.5-0.38*rise, body) * (0.12 + 0.88*heat*heat) * border, 1, 1.1 * (1 - heat)}
}

func perlin(x, y, z float64) float64 {
	return float64(noise.Perlin3(float32(x), float32(y), float32(z), 0))
}

// window is 1 at the middle, and meets 0 smoothly at the unit circle.
func window(x, y float64) float64 {
	inside := saturate(1 - x*x - y*y)
	return inside * inside
}

func saturate(x float64) float64 { return min(max(x, 0), 1) }

func smoothstep(low, high, x float64) float64 {
	t := saturate((x - low) / (high - low))
	return t * t * (3 - 2*t)
}

func choose(condition bool, yes, no float64) float64 {
	if condition {
		return yes
	}
	return no
}
