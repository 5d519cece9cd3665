package nodes

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/procgen/procgen/field"
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/graph"
	"github.com/procgen/procgen/internal/geom/points"
	"github.com/procgen/procgen/internal/geom/spatial"
	"github.com/procgen/procgen/internal/geom/table"
	"github.com/procgen/procgen/internal/render/shading"
	"github.com/procgen/procgen/vec"
)

type attributeTransferIn struct {
	Geometry    geometry.Geometry `port:"geometry,required" doc:"Takes the points to write to."`
	From        geometry.Geometry `port:"from,required" doc:"Takes the source points."`
	Attributes  []string          `port:"attributes" default:"[\"color\"]" doc:"Lists the attributes to copy."`
	MaxDistance float32           `port:"maxDistance" default:"1e18" range:"0.." slider:"0..10" doc:"Limits the search, in metres. A point with no source point this close keeps its old value, or gets zero if it had none."`
}

var _ = add(graph.Define("attribute.transfer", "Copies attributes to each point from the nearest point of another geometry.",
	func(c *graph.Context, in attributeTransferIn) (geometryOut, error) {
		from, err := chosen(c, in.From, in.Attributes)
		if err = cmp.Or(err, c.Reserve(float64(in.Geometry.Count)*float64(table.PointBytes(from.Attributes)+8)+spatial.TreeBytes*float64(from.Count))); err != nil {
			return geometryOut{}, err
		}
		if from.Count == 0 {
			return allMissed(in.Geometry, from), nil
		}
		tree, err := graph.Derived(c, "from", func() (pointIndex, error) { return pointIndex{spatial.NewTree(in.From.Positions())}, nil })
		if err != nil {
			return geometryOut{}, err
		}
		rows, hits := points.Nearest(in.Geometry.Positions(), tree.Tree, in.MaxDistance)
		return overlay(c, in.Geometry, table.Gather(from, rows), hits)
	}), "attribute transfer", "sample nearest", "data transfer", "proximity", "attribute copy")

type pointIndex struct{ *spatial.Tree }

type attributeRemoveIn struct {
	Geometry   geometry.Geometry `port:"geometry,required" doc:"Takes the points to remove attributes from."`
	Attributes []string          `port:"attributes" doc:"Lists the attributes to remove. A standard attribute goes back to its default value."`
}

var _ = add(graph.Define("attribute.remove", "Deletes attributes from points and faces, so that later nodes do not carry them and exports leave them out.",
	func(c *graph.Context, in attributeRemoveIn) (geometryOut, error) {
		g := in.Geometry
		for _, name := range in.Attributes {
			_, onFaces := table.FaceTable(in.Geometry).Stored(name)
			if _, ok := in.Geometry.Lookup(name); (ok || onFaces) && !strings.HasPrefix(name, "#") {
				g = g.Without(name)
				g.FaceAttributes = table.FaceTable(g).Without(name).Attributes
			} else if g.Count > 0 {
				c.Warnf("attributes", "there is no attribute %q to remove", name)
			}
		}
		return geometryOut{g}, nil
	}), "attribute delete", "remove named attribute", "clean")

type attributeStatisticsIn struct {
	Geometry geometry.Geometry `port:"geometry,required" doc:"Takes the points to measure."`
	Value    field.Float       `port:"value" default:"\"@P.y\"" doc:"Gives the value to measure at each point."`
	Select   field.Bool        `port:"select" default:"true" doc:"Chooses the points to include. A point whose value is NaN is always left out."`
	Over     string            `port:"over" default:"points" choices:"points faces edges" doc:"Chooses the elements to measure. Each face or edge counts as one point at its centre."`
}

type attributeStatisticsOut struct {
	Mean      float32  `port:"mean" doc:"Holds the average value."`
	Min       float32  `port:"min" doc:"Holds the smallest value."`
	Max       float32  `port:"max" doc:"Holds the largest value."`
	Sum       float32  `port:"sum" doc:"Holds the sum of the values."`
	Median    float32  `port:"median" doc:"Holds the median value."`
	Deviation float32  `port:"deviation" doc:"Holds the standard deviation."`
	Count     int      `port:"count" doc:"Holds the number of points that were included."`
	Low       vec.Vec3 `port:"low" doc:"Holds the minimum corner of those points' bounding box."`
	High      vec.Vec3 `port:"high" doc:"Holds the maximum corner of those points' bounding box."`
}

var _ = add(graph.Define("attribute.statistics", "Computes the mean, range and other statistics of a field, as values that any port can use. With no points, they are all zero.",
	func(c *graph.Context, in attributeStatisticsIn) (attributeStatisticsOut, error) {
		if in.Over != "points" {
			m, err := topologyAt(c, in.Geometry)
			if err != nil || m.Len() == 0 {
				return attributeStatisticsOut{}, err
			}
			if in.Over == "faces" {
				in.Geometry = m.FacePoints()
			} else {
				in.Geometry = m.EdgePoints()
			}
		}
		columns, err := evalAll(c, in.Geometry, in.Value, in.Select)
		if err != nil {
			return attributeStatisticsOut{}, err
		}
		values, box, sum, squares := make([]float32, 0, in.Geometry.Count), vec.EmptyBox(), 0.0, 0.0
		for i, p := range in.Geometry.Positions() {
			if x := columns[0].Floats[i]; columns[1].Ints[i] != 0 && !math.IsNaN(float64(x)) {
				values, box, sum = append(values, x), box.With(p), sum+float64(x)
			}
		}
		n := len(values)
		if n == 0 {
			return attributeStatisticsOut{}, nil
		}
		slices.Sort(values)
		mean := sum / float64(n)
		for _, x := range values {
			squares += (float64(x) - mean) * (float64(x) - mean)
		}
		return attributeStatisticsOut{
			Mean: float32(mean), Min: values[0], Max: values[n-1], Sum: float32(sum), Median: values[(n-1)/2]/2 + values[n/2]/2,
			Deviation: float32(math.Sqrt(squares / float64(n))), Count: n, Low: box.Min, High: box.Max,
		}, nil
	}), "attribute statistic", "measure", "average", "minimum", "maximum", "sum", "count", "bounding box", "bounds")

type attributeImageIn struct {
	Geometry geometry.Geometry `port:"geometry,required" doc:"Takes the points to write to."`
	Image    graph.File        `port:"image,required" extensions:".png .jpg .jpeg" doc:"Names a JPEG file, or a PNG file of 8 or 16 bits."`
	Name     string            `port:"name" default:"height" doc:"Names the attribute to write."`
	Channel  string            `port:"channel" default:"r" choices:"r g b a color" doc:"Chooses what to read. A single channel is read as stored, from 0 to 1, which suits heights and masks. color reads all four and converts sRGB to linear."`
	UV       field.Vec2        `port:"uv" default:"\"@uv\"" doc:"Gives the texture coordinates to sample. [0, 0] is the image's top left and [1, 1] is its bottom right, as in a material's texture."`
	Repeat   bool              `port:"repeat" default:"false" doc:"Tiles the image. Otherwise coordinates outside it are clamped to its edge."`
}

var _ = add(graph.Define("attribute.image", "Samples an image into an attribute, with bilinear filtering.",
	func(c *graph.Context, in attributeImageIn) (geometryOut, error) {
		if in.Name == "" || strings.ContainsAny(in.Name[:1], "#@") {
			return geometryOut{}, c.Errorf("name", "an attribute's name cannot be empty or start with # or @")
		}
		data, err := c.Read(in.Image)
		if err != nil {
			return geometryOut{}, err
		}
		texture, err := shading.DecodePicture(data, c.Reserve)
		if err != nil {
			return geometryOut{}, c.Errorf("image", "cannot read %s as a PNG or JPEG image: %v", in.Image.Name, err)
		}
		uv, err := c.Eval(in.Geometry, in.UV)
		if err = cmp.Or(err, c.Reserve(16*float64(in.Geometry.Count))); err != nil {
			return geometryOut{}, err
		}
		// The samples pass through a hidden attribute, so that the usual rules of assignment hold.
		const hidden = "#sample"
		sample := field.Attr(hidden)
		if in.Channel != "color" {
			sample = field.Call("."+in.Channel, sample)
		}
		g, err := c.Set(in.Geometry.With(hidden, geometry.ColumnOf(points.Sample(texture, uv.Vec2s(), in.Repeat, in.Channel == "color"))), in.Name, sample)
		return geometryOut{g.Without(hidden)}, err
	}), "texture", "image texture", "attribute from map", "heightmap", "mask", "picture")
