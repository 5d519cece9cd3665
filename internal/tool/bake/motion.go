package bake

import (
	"github.com/procgen/procgen/internal/base/opticalflow"
	"github.com/procgen/procgen/internal/base/parallel"
)

// motion returns each cell's motion vectors, in fractions of the frame's size for each frame, with y up.
// The fourth channel is how visible the texel is in that frame or a neighbour.
//
// They are the optical flow of the colour. That follows whatever is seen to move, such as a flame that a shader scrolls.
// A player uses a frame's vectors both toward the next frame and back to the last, so they are the mean of those two flows.
func (j *Job) motion() ([]layer, error) {
	book, count := &j.Book, len(j.cells)
	vectors := make([]layer, count)
	for n := range vectors {
		vectors[n] = make(layer, book.FrameWidth*book.FrameHeight)
	}
	pairs := count - 1
	if book.Loops {
		pairs++
	}
	const batch = 16 // pairs that are solved at once
	err := j.Repeat((pairs+batch-1)/batch, "motion vectors", func(b int) error {
		flows := make([][][2]float32, min(batch, pairs-b*batch))
		parallel.For(len(flows), 1, func(start, end int) {
			for k := start; k < end; k++ {
				flows[k] = opticalflow.Between(j.flowImage(b*batch+k), j.flowImage((b*batch+k+1)%count))
			}
		})
		for k, flow := range flows {
			pair := [2]int{b*batch + k, (b*batch + k + 1) % count}
			for _, n := range pair {
				share := float32(0.5)
				if !book.Loops && (n == 0 || n == count-1) {
					share = 1
				}
				for i, w := range flow {
					v := &vectors[n][i]
					v[0], v[1] = v[0]+share*w[0]/float32(book.FrameWidth), v[1]-share*w[1]/float32(book.FrameHeight)
					v[3] = max(v[3], float32(max(j.cells[pair[0]].color.Pix[4*i+3], j.cells[pair[1]].color.Pix[4*i+3]))/255)
				}
			}
		}
		return nil
	})
	return vectors, err
}

func (j *Job) flowImage(n int) opticalflow.Image {
	return opticalflow.Image{Width: j.Book.FrameWidth, Height: j.Book.FrameHeight, Pixels: j.cells[n].shown()}
}
