// Package opticalflow estimates the motion between two images.
//
// The method is that of Brox, Bruhn, Papenberg and Weickert, "High Accuracy Optical Flow Estimation Based on a Theory for
// Warping" (2004): a robust data term and a smoothness term, minimised from coarse to fine. The smoothness term here is
// quadratic, which carries the motion on into empty regions and never tears an image that is warped by it.
package opticalflow

import "math"

// An Image has four channels for each pixel, row by row. Their values should run from about 0 to 1.
type Image struct {
	Width, Height int
	Pixels        [][4]float32
}

const (
	smoothness = 0.12 // against differences of colour
	noise      = 0.01 // differences of colour below this count by their squares
	warps      = 4    // at each level
	sweeps     = 12   // of over-relaxation, after each warp
	relaxation = 1.8
	coarsest   = 6   // pixels along the shorter side of the smallest level, at least
	finest     = 128 // an image whose sides are both longer than this is solved at half its size
)

// Between returns, for each pixel, how many pixels its content moves right and down from a to b, which have the same size.
// The pixel is where that content lies halfway between them. Between overwrites both images.
func Between(a, b Image) [][2]float32 {
	x, y := a.strength(), b.strength()
	if x == 0 || y == 0 { // Nothing can be followed into an empty image.
		return make([][2]float32, len(a.Pixels))
	}
	// Something that fades must not be taken to shrink, so both are brought to the same strength.
	const most = 3
	gain := float32(math.Sqrt(min(max(y/x, 1.0/most), most)))
	a.multiply(gain)
	b.multiply(1 / gain)
	if min(a.Width, a.Height) > finest {
		return enlarge(solve(a.halve(), b.halve()), a.Width, a.Height)
	}
	return solve(a, b)
}

// strength returns the mean of the values, each weighted by itself. It does not depend on the size of what is shown.
func (m *Image) strength() float64 {
	var sum, squares float64
	for _, p := range m.Pixels {
		x := float64(p[0] + p[1] + p[2] + p[3])
		sum, squares = sum+x, squares+x*x
	}
	return squares / max(sum, 1e-30)
}

func (m *Image) multiply(gain float32) {
	for i, p := range m.Pixels {
		m.Pixels[i] = [4]float32{p[0] * gain, p[1] * gain, p[2] * gain, p[3] * gain}
	}
}

func solve(a, b Image) (flow [][2]float32) {
	if min(a.Width, a.Height) >= 2*coarsest {
		flow = enlarge(solve(a.halve(), b.halve()), a.Width, a.Height)
	} else {
		flow = make([][2]float32, len(a.Pixels))
	}
	if len(flow) == 1 {
		return flow
	}
	terms, mean, change := make([]term, len(flow)), make([][4]float32, len(flow)), make([][4]float32, len(flow))
	for range warps {
		for i, w := range flow {
			x, y := float32(i%a.Width), float32(i/a.Width)
			before, after := a.sample(x-w[0]/2, y-w[1]/2), b.sample(x+w[0]/2, y+w[1]/2)
			for c := range before {
				mean[i][c], change[i][c] = (before[c]+after[c])/2, after[c]-before[c]
			}
		}
		linearize(terms, flow, mean, change, a.Width)
		for range sweeps {
			relax(flow, terms, a.Width)
		}
	}
	return flow
}

// A term is a pixel's data term near its present flow. Its gradient by the flow w is [xx xy; xy yy] w - [x y].
type term struct{ xx, xy, yy, x, y float32 }

func linearize(terms []term, flow [][2]float32, mean, change [][4]float32, width int) {
	height := len(terms) / width
	for i := range terms {
		x, y := i%width, i/width
		left, right := &mean[y*width+max(x-1, 0)], &mean[y*width+min(x+1, width-1)]
		above, below := &mean[max(y-1, 0)*width+x], &mean[min(y+1, height-1)*width+x]
		var t term
		var squared float32
		for c, dt := range change[i] {
			dx, dy := (right[c]-left[c])/2, (below[c]-above[c])/2
			t = term{t.xx + dx*dx, t.xy + dx*dy, t.yy + dy*dy, t.x - dx*dt, t.y - dy*dt}
			squared += dt * dt
		}
		weight := 1 / (smoothness * float32(math.Sqrt(float64(squared+noise*noise))))
		// A change that no slope explains is something that appears or fades. This damping keeps it from driving the flow.
		t.xx, t.yy = t.xx+squared/4, t.yy+squared/4
		w := flow[i]
		terms[i] = term{t.xx * weight, t.xy * weight, t.yy * weight, (t.x + t.xx*w[0] + t.xy*w[1]) * weight, (t.y + t.xy*w[0] + t.yy*w[1]) * weight}
	}
}

// relax is one sweep of successive over-relaxation. A neighbour beyond the edge is the pixel itself.
func relax(flow [][2]float32, terms []term, width int) {
	height := len(flow) / width
	for y := range height {
		row, above, below := flow[y*width:][:width], flow[max(y-1, 0)*width:][:width], flow[min(y+1, height-1)*width:][:width]
		for x, t := range terms[y*width:][:width] {
			left, right, w := row[max(x-1, 0)], row[min(x+1, width-1)], &row[x]
			u, v := t.x+left[0]+right[0]+above[x][0]+below[x][0], t.y+left[1]+right[1]+above[x][1]+below[x][1]
			xx, yy := t.xx+4, t.yy+4
			inverse := 1 / (xx*yy - t.xy*t.xy)
			w[0] += relaxation * ((yy*u-t.xy*v)*inverse - w[0])
			w[1] += relaxation * ((xx*v-t.xy*u)*inverse - w[1])
		}
	}
}

// split returns the two pixels around a coordinate, clamped to a side, and the weight of the second.
func split(x float32, side int) (first, second int, weight float32) {
	x = min(max(x, 0), float32(side-1))
	return int(x), min(int(x)+1, side-1), x - float32(int(x))
}

func (m *Image) sample(x, y float32) (texel [4]float32) {
	left, right, s := split(x, m.Width)
	top, bottom, t := split(y, m.Height)
	a, b, c, d := &m.Pixels[top*m.Width+left], &m.Pixels[top*m.Width+right], &m.Pixels[bottom*m.Width+left], &m.Pixels[bottom*m.Width+right]
	for k := range texel {
		texel[k] = (a[k]+(b[k]-a[k])*s)*(1-t) + (c[k]+(d[k]-c[k])*s)*t
	}
	return texel
}

// halve filters by the weights 1, 3, 3, 1 along each axis.
func (m *Image) halve() Image {
	half := Image{Width: (m.Width + 1) / 2, Height: (m.Height + 1) / 2}
	half.Pixels = make([][4]float32, half.Width*half.Height)
	for i := range half.Pixels {
		x, y := float32(2*(i%half.Width))+0.5, float32(2*(i/half.Width))+0.5
		for _, tap := range [4][2]float32{{-0.75, -0.75}, {0.75, -0.75}, {-0.75, 0.75}, {0.75, 0.75}} {
			for c, value := range m.sample(x+tap[0], y+tap[1]) {
				half.Pixels[i][c] += value / 4
			}
		}
	}
	return half
}

// enlarge returns the flow of an image from that of its half.
func enlarge(half [][2]float32, width, height int) [][2]float32 {
	flow, halfWidth := make([][2]float32, width*height), (width+1)/2
	for i := range flow {
		left, right, s := split(float32(i%width)/2-0.25, halfWidth)
		top, bottom, t := split(float32(i/width)/2-0.25, (height+1)/2)
		a, b, c, d := half[top*halfWidth+left], half[top*halfWidth+right], half[bottom*halfWidth+left], half[bottom*halfWidth+right]
		for k := range a {
			flow[i][k] = 2 * ((a[k]+(b[k]-a[k])*s)*(1-t) + (c[k]+(d[k]-c[k])*s)*t)
		}
	}
	return flow
}
