package vdb

import (
	"bytes"
	"encoding/json"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/vec"
)

// A judge runs OpenVDB's own tools in a folder.
type judge struct {
	*testing.T
	dir string
}

func (j judge) run(input []byte, program string, args ...string) []byte {
	j.Helper()
	var log bytes.Buffer
	c := exec.CommandContext(j.Context(), program, args...)
	c.Dir, c.Stdin, c.Stderr = j.dir, bytes.NewReader(input), &log
	out, err := c.Output()
	if err != nil || strings.Contains(log.String(), "WARN") {
		j.Fatalf("%s (which scripts/setup.sh openvdb installs): %v\n%s", program, err, &log)
	}
	return out
}

func (j judge) python(input []byte, command string) []byte {
	j.Helper()
	script, err := filepath.Abs("testdata/judge.py")
	must(j, err)
	return j.run(input, "/usr/bin/python3", script, command) // Debian's module is for Debian's Python.
}

func (j judge) file(name string) []byte {
	j.Helper()
	data, err := os.ReadFile(filepath.Join(j.dir, name))
	must(j, err)
	return data
}

func (j judge) save(name string, data []byte) {
	must(j, os.WriteFile(filepath.Join(j.dir, name), data, 0o600))
}

type verdict struct {
	Values         []float32
	Class          string
	Active, Leaves int
	Corners        []vec.Vec3
	StatsAgree     bool
}

// agree checks that OpenVDB finds each volume's values in the file of that name, and no active voxel outside its box.
// A file whose name starts with z_ has Z up.
func (j judge) agree(volumes map[string]geometry.Volume, tolerance float32) (verdicts map[string]map[string]verdict) {
	j.Helper()
	random := rand.New(rand.NewPCG(1, 2))
	points, cells := map[string][]vector{}, map[string][]int{}
	for _, name := range slices.Sorted(maps.Keys(volumes)) {
		v := volumes[name]
		points[name] = []vector{}
		for range min(400, v.Count()) {
			i := random.IntN(v.Count())
			var p vector
			for axis, n := range (coord{i % v.Cells[0], i / v.Cells[0] % v.Cells[1], i / v.Cells[0] / v.Cells[1]}) {
				p[axis] = float64(v.Origin[axis]) + (float64(n)+0.5)*float64(v.Cell)
			}
			if strings.HasPrefix(name, "z_") {
				p = vector{p[0], -p[2], p[1]}
			}
			points[name], cells[name] = append(points[name], p), append(cells[name], i)
		}
	}
	question, err := json.Marshal(points)
	must(j, err)
	must(j, json.Unmarshal(j.python(question, "sample"), &verdicts))
	for name, v := range volumes {
		zUp := strings.HasPrefix(name, "z_")
		if len(verdicts[name]) != len(ownGrids(v)) {
			j.Errorf("%s: OpenVDB has %d grids, and procgen %d", name, len(verdicts[name]), len(ownGrids(v)))
		}
		for grid, theirs := range verdicts[name] {
			column, ok := v.Grid(grid)
			if !ok {
				j.Errorf("%s: procgen lacks grid %q", name, grid)
				continue
			}
			width := column.Type.Width()
			for n, i := range cells[name] {
				ours, want := column.Floats[i*width:][:width], theirs.Values[n*width:][:width]
				if zUp && width == 3 && isDirection(grid) {
					want = []float32{want[0], want[2], -want[1]}
				}
				if !slices.EqualFunc(ours, want, func(a, b float32) bool { return max(a-b, b-a) <= tolerance }) {
					j.Errorf("%s: %s at %v is %v, and OpenVDB has %v", name, grid, points[name][n], ours, want)
					break
				}
			}
			for _, p := range theirs.Corners {
				if zUp {
					p = vec.Vec3{p[0], p[2], -p[1]}
				}
				for axis, x := range p {
					if b := v.Bounds(); x < b.Min[axis] || x > b.Max[axis] {
						j.Errorf("%s: %s has a voxel at %v, outside %v", name, grid, p, b)
					}
				}
			}
		}
	}
	return verdicts
}

func total(v geometry.Volume, grid string) (sum float64) {
	column, _ := v.Grid(grid)
	for _, x := range column.Floats {
		sum += float64(x)
	}
	return sum * math.Pow(float64(v.Cell), 3)
}

func TestReadsWhatOpenVDBWrites(t *testing.T) {
	dir := t.TempDir()
	j := judge{t, dir}
	j.python(nil, "make")

	t.Run("values and positions agree", func(t *testing.T) {
		j := judge{t, dir}
		names := []string{"fog.vdb", "level_set.vdb", "inactive.vdb", "tiles.vdb", "transforms.vdb", "staggered.vdb"}
		for _, source := range names[:3] {
			args := []string{"-quiet", "-read", source}
			for _, way := range [][2]string{{"zip", "32"}, {"none", "32"}, {"active", "32"}, {"blosc", "16"}, {"zip", "16"}} {
				name := way[0] + way[1] + source
				names, args = append(names, name), append(args, "-write", "keep=true", "codec="+way[0], "bits="+way[1], name)
			}
			j.run(nil, "vdb_tool", args...)
		}
		for _, name := range []string{"fog.vdb", "transforms.vdb", "staggered.vdb"} {
			j.save("z_"+name, j.file(name))
			names = append(names, "z_"+name)
		}
		volumes := map[string]geometry.Volume{}
		for _, name := range names {
			volumes[name] = mustRead(t, j.file(name), Options{ZUp: strings.HasPrefix(name, "z_")})
		}
		j.agree(volumes, 2e-4)
		if stream := j.run(nil, "vdb_tool", "-quiet", "-read", "transforms.vdb", "-write", "stdout.vdb"); stream[20] != 0 {
			t.Error("the stream has offsets")
		} else {
			same(t, mustRead(t, stream, Options{}), volumes["transforms.vdb"])
		}
	})

	t.Run("a lower resolution keeps the mass", func(t *testing.T) {
		fails(t, j.file("huge.vdb"), Options{}, "9098 × 9013 × 4098 cells", `"resolution": 256`)
		v := mustRead(t, j.file("huge.vdb"), Options{Resolution: 50})
		if got, want := total(v, "density"), 2*4096*4096*4096+5*128*256*128+70000*1331.0; math.Abs(got/want-1) > 1e-6 || slices.Max(v.Cells[:]) > 50 || v.Cells[0] < 45 {
			t.Errorf("%v cells hold %v, want %v", v.Cells, got, want)
		}
		for _, zUp := range []bool{false, true} {
			whole, coarse := mustRead(t, j.file("transforms.vdb"), Options{ZUp: zUp}), mustRead(t, j.file("transforms.vdb"), Options{ZUp: zUp, Downsample: 3})
			for grid, tolerance := range map[string]float64{"uniform": 1e-5, "mirrored": 1e-5, "rotated": 0.02, "stretched": 0.02} {
				if got, want := total(coarse, grid), total(whole, grid); math.Abs(got/want-1) > tolerance || math.Abs(float64(coarse.Cell)-0.3) > 1e-6 {
					t.Errorf("%s holds %v in cells of %v, want %v", grid, got, coarse.Cell, want)
				}
			}
		}
		sphere := mustRead(t, j.file("level_set.vdb"), Options{Downsample: 2})
		surface, _ := sphere.Grid("surface")
		for i, got := range surface.Floats {
			n := sphere.Cells
			want := sphere.Center(i%n[0], i/n[0]%n[1], i/n[0]/n[1]).Sub(vec.Vec3{1, 2, 3}).Length() - 2
			if want = min(max(want, -0.3), 0.3); max(got-want, want-got) > 0.03 {
				t.Fatalf("cell %d has the distance %v, want %v", i, got, want)
			}
		}
	})

	t.Run("grids get usable names", func(t *testing.T) {
		for _, c := range []struct {
			file  string
			grids []string
			want  string
		}{
			{"names.vdb", nil, "_P density heat heat_1"},
			{"fog.vdb", nil, "density solid v velocity"},
			{"fog.vdb", []string{"v"}, "v velocity"},
			{"empty.vdb", nil, "density"},
			{"frustum.vdb", []string{"uniform"}, "uniform"},
		} {
			if got := gridNames(mustRead(t, j.file(c.file), Options{Grids: c.grids})); got != c.want {
				t.Errorf("%s has %q, want %q", c.file, got, c.want)
			}
		}
		fails(t, j.file("fog.vdb"), Options{Grids: []string{"densty"}}, `no grid "densty"`, "density")
	})

	t.Run("what cannot be read is named", func(t *testing.T) {
		fails(t, j.file("frustum.vdb"), Options{}, `grid "cone"`, "NonlinearFrustumMap")
		judge{t, dir}.run(nil, "vdb_tool", "-quiet", "-sphere", "dim=16", "-ls2mesh", "-points2vdb", "-write", "points.vdb")
		fails(t, j.file("points.vdb"), Options{}, "Tree_ptdataidx32_5_4_3, a point grid")
	})
}

func TestOpenVDBReadsWhatIsWritten(t *testing.T) {
	j := judge{t, t.TempDir()}
	volumes := map[string]geometry.Volume{"a.vdb": sample(coord{140, 45, 37}), "z_a.vdb": sample(coord{33, 20, 29}), "long.vdb": sample(coord{4200, 3, 2}), "empty.vdb": sample(coord{})}
	for name, v := range volumes {
		j.save(name, written(t, v, strings.HasPrefix(name, "z_")))
	}
	grids := j.agree(volumes, 1e-6)["a.vdb"]
	for name, g := range grids {
		if !g.StatsAgree {
			t.Errorf("the metadata of %s has the wrong box or voxel count", name)
		}
	}
	if grids["density"].Class != "fog volume" || grids["distance"].Class != "level set" || grids["nothing"].Leaves != 0 {
		t.Errorf("the classes are %q and %q, and a grid of zeros has %d leaves", grids["density"].Class, grids["distance"].Class, grids["nothing"].Leaves)
	}
	if ones := grids["ones"]; ones.Active != 140*45*37 || ones.Leaves != 18*6*5-17*5*4 {
		t.Errorf("a grid of ones has %d active voxels and %d leaves", ones.Active, ones.Leaves)
	}
	if listing := string(j.run(nil, "vdb_print", "-l", "a.vdb")); !strings.Contains(listing, "blosc + active values") || !strings.Contains(listing, "contravariant relative") {
		t.Errorf("vdb_print says:\n%s", listing)
	}
}
