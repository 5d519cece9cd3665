package sim

import (
	"cmp"
	"errors"
	"fmt"
	"hash/maphash"
	"math"
	"slices"
	"strings"
	"testing/fstest"

	"github.com/procgen/procgen/diag"
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/base/parallel"
	"github.com/procgen/procgen/internal/dynamics/arrays"
	"github.com/procgen/procgen/internal/dynamics/grid"
	"github.com/procgen/procgen/internal/gpu"
	"github.com/procgen/procgen/internal/source/assets"
	"github.com/procgen/procgen/internal/wgsl"
	"github.com/procgen/procgen/internal/wgsl/ast"
)

// A Kernel is one pass on the GPU: a WGSL function that runs once for each number below a count.
type Kernel struct {
	store    *store
	function string
	unit     *unit
	params   params
	usesGrid bool
	grouped  bool

	layout uint64 // of the store, when the kernel was linked
	owner  gpu.Owner
	kernel *gpu.Kernel
	group  *gpu.Group
	loops  *gpu.LoopCheck
}

// Kernel returns the kernel of one function in WGSL source, which has the form fn NAME(i: u32). Call it in every Update;
// the source is compiled only once. Several kernels may share one source, and all of them see all the state's
// GPUPoints and Buffers, which the source does not declare. It may #include the "@builtin::" modules.
//
// The source also sees a uniform struct, params. Its members are count (the i32 given to Run), dt, time (within the loop),
// and the exported numbers and vectors of the struct that uniforms points to, under their Go names. A bool is an i32.
// The struct is read at each Run, so it may change between passes. uniforms may be nil.
func (c *Context) Kernel(source, function string, uniforms any) *Kernel {
	return c.store.kernel(source, function, uniforms, false)
}

// GroupSize is the number of threads in each workgroup of a GroupKernel.
const GroupSize = 256

// GroupKernel is Kernel for a function of the form fn NAME(group: u32, thread: u32). Run then counts workgroups of GroupSize threads.
// The function may use barriers and var<workgroup> memory, which it must write before it reads.
func (c *Context) GroupKernel(source, function string, uniforms any) *Kernel {
	return c.store.kernel(source, function, uniforms, true)
}

func (s *store) kernel(source, function string, uniforms any, grouped bool) *Kernel {
	if !s.declare("a kernel", function, 0) {
		return &Kernel{store: s}
	}
	s.open()
	key := fmt.Sprintf("%s %t %T %p %x", function, grouped, uniforms, uniforms, maphash.String(sourceSeed, source))
	k := s.kernels.ask(key, func() *Kernel { return &Kernel{store: s, function: function, grouped: grouped} })
	if k.unit == nil {
		var err error
		if k.params, err = newParams(uniforms); err == nil {
			k.unit, err = s.unitFor(source, function)
		}
		s.fail(err)
	}
	return k
}

var sourceSeed = maphash.MakeSeed()

// A unit is a source with its includes. The kernels of one source share it.
type unit struct {
	*wgsl.Unit
	source string
	tree   *ast.Module // nil if it has a mistake, which the compiler will report
}

func (s *store) unitFor(source, function string) (u *unit, err error) {
	for _, other := range s.kernels.all {
		if other.unit != nil && other.unit.source == source {
			u = other.unit
		}
	}
	if u == nil {
		if u, err = preprocess(source, function); err != nil {
			return nil, err
		}
	}
	if u.tree != nil && u.tree.Function(function) == nil {
		return nil, fmt.Errorf("the source of kernel %q has no function of that name", function)
	}
	return u, nil
}

func preprocess(source, function string) (*unit, error) {
	const name = "kernel" + string(wgsl.Module)
	file, err := assets.New(assets.Root{FS: fstest.MapFS{name: {Data: []byte(source)}}}).Open(name)
	if err != nil {
		return nil, err
	}
	u := &unit{source: source}
	u.Unit, err = wgsl.Process(file, wgsl.Module)
	if err != nil {
		return nil, fmt.Errorf("the source of kernel %q is not valid: %v", function, err) //nolint:errorlint // The error belongs at the node.
	}
	if tree, err := ast.Parse(u.Text); err == nil {
		u.tree = tree
	}
	return u, nil
}

// Run records one pass, for each i from 0 to count − 1. Passes run in order, and each sees all that the ones before it wrote.
// Within a pass the threads run in any order, so no thread may read what another writes, except through atomics.
func (k *Kernel) Run(count int) {
	s := k.store
	if s.fail(s.missing); count < 0 || k.threads(count) > math.MaxInt32 {
		s.fail(fmt.Errorf("kernel %q cannot run %d times", k.function, count))
	}
	s.feed()
	if s.link(k); s.err != nil {
		return
	}
	var cells []byte
	if k.usesGrid {
		cells = s.grid.sort.Config()
	}
	k.kernel.Dispatch(k.threads(count), k.group.With(k.params.pack(count, s.moment.Clock(), cells)))
	k.loops.Arm()
}

func (k *Kernel) threads(count int) int {
	if k.grouped {
		return count * GroupSize
	}
	return count
}

// link binds kernels to the state's memory as it is now laid out. The device compiles each distinct shader once.
func (s *store) link(kernels ...*Kernel) {
	if s.err != nil || s.device == nil || len(kernels) == 0 {
		return
	}
	if s.place(); s.err != nil || !slices.ContainsFunc(kernels, (*Kernel).stale) {
		return
	}
	stale := slices.DeleteFunc(slices.Clone(kernels), func(k *Kernel) bool { return !k.stale() })
	errs := make([]error, len(stale))
	parallel.For(len(stale), 1, func(i, _ int) { errs[i] = stale[i].compile() })
	s.fail(cmp.Or(errs...))
}

func (k *Kernel) stale() bool { return k.kernel == nil || k.layout != k.store.layout }

// compile only reads the store, so that many may run at once.
func (k *Kernel) compile() error {
	s := k.store
	k.release()
	k.owner, k.layout = gpu.Owner{Device: s.device}, s.layout
	desc, err := k.describe()
	if err == nil {
		k.loops = desc.CheckLoops(s.device, s.loopWords, diag.Span{})
		k.kernel, k.group = arrays.Kernel(&k.owner, desc)
		err = k.owner.Err
	}
	if mistake, ok := errors.AsType[*arrays.CompileError](err); ok {
		where := ""
		if at := mistake.At; at.Source != nil {
			where = fmt.Sprintf(" at line %d", 1+strings.Count(at.Source.Text[:at.Start], "\n"))
		}
		err = fmt.Errorf("kernel %q does not compile%s: %s", k.function, where, mistake.Message)
	}
	if err != nil {
		k.release()
	}
	return err
}

const entryWGSL = `@group(0) @binding(0) var<uniform> params: ZeroParams;

@compute @workgroup_size(64)
fn zero_main(@builtin(global_invocation_id) zero_id: vec3u, @builtin(num_workgroups) zero_groups: vec3u) {
    let zero_i = zero_id.x + zero_id.y * zero_groups.x * 64u;
    if zero_i < u32(params.count) {
        %s(zero_i);
        zero_check_loops();
    }
}
`

const groupEntryWGSL = `@group(0) @binding(0) var<uniform> params: ZeroParams;

@compute @workgroup_size(256)
fn zero_main(@builtin(workgroup_id) zero_id: vec3u, @builtin(num_workgroups) zero_groups: vec3u, @builtin(local_invocation_index) zero_thread: u32) {
    let zero_i = zero_id.x + zero_id.y * zero_groups.x;
    if zero_i < u32(params.count) {
        %s(zero_i, zero_thread);
        zero_check_loops();
    }
}
`

// describe adds the declarations of the state's memory to the kernel's source.
func (k *Kernel) describe() (arrays.Desc, error) {
	s := k.store
	desc := arrays.Desc{Label: "kernel " + k.function, Entry: "zero_main"}
	var code strings.Builder
	var counts []int // They are uniforms, so that another size needs no other shader.
	count := func(name string, n int) string {
		fmt.Fprintf(&code, "fn %s_count() -> u32 { return u32(params.%s); }\n", name, countMember(len(counts)))
		counts = append(counts, n)
		return name + "_count()"
	}
	for _, a := range s.arrays.sorted() {
		desc.Arrays = append(desc.Arrays, arrays.Array{Name: a.name, Element: a.element, Range: a.at, Writable: true, Length: count(a.name, a.length)})
	}
	for _, p := range s.points.sorted() {
		if p.onGPU {
			desc.Arrays = append(desc.Arrays, p.accessors(&code, count(p.name, p.Count()))...)
		}
	}
	for _, v := range s.volumes.sorted() {
		count(v.name, v.Count())
		v.accessors(&code)
	}
	layout := k.params.layOut(counts)
	desc.Entries = []gpu.Entry{{Kind: gpu.Uniforms, Size: layout.Size}}
	if k.usesGrid = k.unit.Includes(grid.Module); k.usesGrid {
		if s.grid == nil || s.grid.sort == nil {
			return desc, fmt.Errorf("kernel %q includes the neighbour grid, but Update has not asked for a Grid", k.function)
		}
		desc.Entries, desc.Resources = append(desc.Entries, grid.Entries...), []gpu.Resource{s.grid.sort.Starts, s.grid.order}
	}
	entry := entryWGSL
	if k.grouped {
		entry, desc.Workgroup = groupEntryWGSL, GroupSize
	}
	fmt.Fprintf(&code, "%s"+entry, layout.Struct("ZeroParams"), k.function)
	desc.Code = wgsl.Join(k.unit.Code, wgsl.Generated(code.String(), diag.Span{}))
	prune(&desc, len(k.unit.Text))
	return desc, nil
}

// prune drops the functions and arrays that a kernel does not use, since each binding adds to the cost of every dispatch.
// The user's lines, which are the first written bytes, keep their numbers. The others close up, so that states which differ only
// in unused attributes share their shaders. It leaves code with a mistake for the compiler to report.
func prune(desc *arrays.Desc, written int) {
	m, err := ast.Parse(desc.Code.Text)
	if err != nil {
		return
	}
	used := m.Reach(desc.Entry)
	desc.Arrays = slices.DeleteFunc(desc.Arrays, func(a arrays.Array) bool { return !used[a.Name] })
	for _, a := range desc.Arrays {
		used[strings.TrimSuffix(strings.TrimPrefix(a.Length, "3u * "), "()")] = true
	}
	edits := m.Removals(func(d *ast.Decl) bool { return d.Body != nil && !used[d.Name] })
	for i, e := range edits {
		if e.Start < written {
			edits[i].Text = strings.Repeat("\n", strings.Count(m.Source[e.Start:e.End], "\n"))
		} else if strings.HasPrefix(m.Source[e.End:], "\n") {
			edits[i].End++
		}
	}
	desc.Code.Text = m.Apply(edits)
}

// accessForms gives, for each type of attribute, its WGSL type, the element of its array, and how element i is loaded and stored.
var accessForms = map[geometry.Type]struct{ value, element, load, store string }{
	geometry.Float: {"f32", "f32", "@[i]", "@[i] = value;"},
	geometry.Vec2:  {"vec2f", "vec2f", "@[i]", "@[i] = value;"},
	geometry.Vec3:  {"vec3f", "f32", "vec3f(@[3u * i], @[3u * i + 1u], @[3u * i + 2u])", "@[3u * i] = value.x; @[3u * i + 1u] = value.y; @[3u * i + 2u] = value.z;"},
	geometry.Vec4:  {"vec4f", "vec4f", "@[i]", "@[i] = value;"},
	geometry.Int:   {"i32", "i32", "@[i]", "@[i] = value;"},
	geometry.Bool:  {"bool", "i32", "@[i] != 0", "@[i] = i32(value);"},
}

// accessors writes the WGSL functions for the points' attributes, and returns the arrays that those use.
func (p *Points) accessors(code *strings.Builder, count string) (used []arrays.Array) {
	for i, a := range p.input.Attributes {
		if !identifier.MatchString(a.Name) {
			continue
		}
		form, name := accessForms[a.Type], p.name+"_"+a.Name
		array := arrays.Array{Name: "zero_" + name, Element: form.element, Range: p.ranges[i], Writable: true, Length: count}
		if a.Type == geometry.Vec3 {
			array.Length = "3u * " + count
		}
		fmt.Fprintf(code, "fn %s(i: u32) -> %s { return %s; }\n", name, form.value, strings.ReplaceAll(form.load, "@", array.Name))
		if p.simulates(a.Name) {
			fmt.Fprintf(code, "fn set_%s(i: u32, value: %s) { %s }\n", name, form.value, strings.ReplaceAll(form.store, "@", array.Name))
		}
		used = append(used, array)
	}
	return used
}

func (k *Kernel) release() {
	k.loops.Release()
	k.owner.Release()
	k.kernel, k.group, k.loops = nil, nil, nil
}
