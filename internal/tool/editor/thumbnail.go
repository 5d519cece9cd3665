package editor

import (
	"bytes"
	"context"
	"encoding/base64"
	"fmt"
	"slices"
	"strings"

	"github.com/procgen/procgen/internal/base/digest"
	"github.com/procgen/procgen/internal/engine/program"
	"github.com/procgen/procgen/internal/expr"
	"github.com/procgen/procgen/internal/formats/picture"
	"github.com/procgen/procgen/material"
)

const thumbnailSide = 1024 // pixels, at the most

// sendThumbnail sends the image that the selected node or output makes, if it has changed.
func (v *preview) sendThumbnail(ctx context.Context, w previewRequest) {
	if g := v.canvas(w); g == nil || !makesImage(g, w.Selected) {
		if v.monitor.thumbnail != (digest.Key{}) {
			v.monitor.thumbnail = digest.Key{}
			v.page.send("thumbnail", thumbnail{})
		}
		return
	}
	t := thumbnail{Node: w.Selected}
	key := digest.Builder{}.Text(t.Node)
	_, e, err := v.monitor.valueOf(ctx, v, w, t.Node)
	if err != nil {
		t.Summary = summaryOfError(err)
	} else {
		key = key.Key(e.Key)
	}
	sum := key.Text(t.Summary).Sum()
	if ctx.Err() != nil || sum == v.monitor.thumbnail {
		return
	}
	if v.monitor.thumbnail = sum; err == nil {
		var data bytes.Buffer
		image, _ := e.Object.(*material.Image)
		if t.Summary = summaryOfImage(image); !isEmpty(image) && picture.WriteImage(&data, picture.PNG, reduced(image)) == nil {
			t.URL = "data:image/png;base64," + base64.StdEncoding.EncodeToString(data.Bytes())
		}
	}
	v.page.send("thumbnail", t)
}

func makesImage(g *program.Graph, id string) bool {
	nodes := g.Nodes
	name, isOutput := strings.CutPrefix(id, "outputs.")
	if isOutput {
		nodes = g.Outputs
	}
	return slices.ContainsFunc(nodes, func(n *program.Node) bool {
		return n.Name == name && len(n.Outputs) > 0 && n.Outputs[0].Type == expr.Image
	})
}

// isEmpty is true of what a bypassed node gives.
func isEmpty(image *material.Image) bool { return image == nil || len(image.Pixels) == 0 }

func summaryOfImage(image *material.Image) string {
	if isEmpty(image) {
		return "There is no image."
	}
	channels := []string{"grey", "two channels", "RGB", "RGBA"}[image.Channels-1]
	return fmt.Sprintf("%d × %d, %s, from %.3g to %.3g", image.Width, image.Height, channels, slices.Min(image.Pixels), slices.Max(image.Pixels))
}

// reduced returns an 8-bit copy of an image that fits in a thumbnail, with the texels of each block averaged.
func reduced(image *material.Image) *material.Image {
	block, small := (max(image.Width, image.Height)+thumbnailSide-1)/thumbnailSide, *image
	small.Width, small.Height, small.Bits = (image.Width+block-1)/block, (image.Height+block-1)/block, 8
	small.Pixels = make([]float32, small.Width*small.Height*small.Channels)
	for y := range image.Height {
		for x := range image.Width {
			texels := min(block, image.Width-x/block*block) * min(block, image.Height-y/block*block)
			for k := range image.Channels {
				small.Pixels[(y/block*small.Width+x/block)*small.Channels+k] += image.Pixels[(y*image.Width+x)*image.Channels+k] / float32(texels)
			}
		}
	}
	return &small
}
