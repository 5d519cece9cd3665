package script

import (
	"fmt"
	"reflect"
	"runtime/metrics"
	"unsafe"

	lua "github.com/yuin/gopher-lua"
)

var (
	errMemory = fmt.Errorf("the script is over Lua's memory limit of %d MiB", maxMemory>>20)
	errString = fmt.Errorf("the script is over Lua's memory limit of %d MiB in one string", maxString>>20)
	errIndex  = fmt.Errorf("the script is over Lua's memory limit of %d places in one table", maxIndex)
)

// A meter decides when to count a script's memory. gopher-lua keeps no account of it, so every few instructions the meter
// looks at how much the whole process has allocated, and takes a census of the script once that could matter.
type meter struct {
	credit int    // instructions until the next look
	due    uint64 // the process's allocated bytes at which the next census is taken
	sample [1]metrics.Sample
}

const (
	lookEvery     = 4096    // instructions
	bytesPerTick  = 1 << 10 // so much allocation counts as an instruction
	censusAtLeast = 48 << 20
)

func (m *meter) allocated() uint64 {
	m.sample[0].Name = "/gc/heap/allocs:bytes"
	metrics.Read(m.sample[:])
	return m.sample[0].Value.Uint64()
}

func (m *meter) reset(held int) {
	m.credit, m.due = lookEvery, m.allocated()+uint64(max(censusAtLeast, maxMemory-held))
}

// spend counts instructions, and reports whether the script has been found to hold too much.
func (s *State) spend(instructions int) bool {
	if s.credit -= instructions; s.credit > 0 {
		return false
	}
	if s.credit = lookEvery; s.allocated() < s.due {
		return false
	}
	held := s.census()
	s.reset(held)
	return held > maxMemory
}

// allow is called before a string of so many bytes is made.
func (s *State) allow(bytes float64) {
	if bytes > maxString {
		s.Abort(errString)
	}
	s.work(int(bytes) / bytesPerTick)
}

// allowKey is called before a table stores under a key. The table is nil if it is not known.
func (s *State) allowKey(table, key lua.LValue) {
	index, _ := key.(lua.LNumber)
	if index > 1<<10 && index < lua.LNumber(lua.MaxArrayIndex) && index == lua.LNumber(int(index)) {
		if index > maxIndex {
			s.Abort(errIndex)
		}
		if t, known := table.(*lua.LTable); !known || t.RawGetInt(int(index)-1) == lua.LNil {
			s.work(int(index) >> 10)
		}
	}
}

func checkKey(l *lua.LState) int {
	stateOf(l).allowKey(l.Get(2), l.Get(1))
	l.SetTop(1)
	return 1
}

func concat(l *lua.LState) int {
	a, b := l.Get(1), l.Get(2)
	if lua.LVCanConvToString(a) && lua.LVCanConvToString(b) {
		left, right := a.String(), b.String()
		stateOf(l).allow(float64(len(left) + len(right)))
		return push(l, lua.LString(left+right))
	}
	for _, operand := range []lua.LValue{a, b} {
		if method := l.GetMetaField(operand, "__concat"); method != lua.LNil {
			return push(l, invoke(l, method, a, b))
		}
	}
	l.RaiseError("cannot join a %s and a %s", a.Type(), b.Type())
	return 0
}

// About what gopher-lua spends, in bytes.
const (
	tableBytes    = 112
	slotBytes     = 16
	numberBytes   = 40 // numbers are boxed in blocks, of which each keeps some dead neighbours alive
	keyBytes      = 128
	hashBytes     = 1024
	functionBytes = 128
)

// slots views an unexported slice of values. gopher-lua shows neither its stack nor the room that a table holds.
func slots(field reflect.Value) []lua.LValue {
	return unsafe.Slice((*lua.LValue)(field.UnsafePointer()), field.Cap())[:field.Len()]
}

// A tally is a census under way.
type tally struct {
	bytes   int
	seen    map[unsafe.Pointer]bool
	pending []lua.LValue
}

// census returns about how many bytes the script can reach. It stops counting at the limit.
func (s *State) census() int {
	t := tally{seen: map[unsafe.Pointer]bool{}}
	t.add(s.Globals, s.vectors, s.L.GetMetatable(lua.LString("")), s.L.G.Registry)
	t.add(slots(reflect.ValueOf(s.L).Elem().FieldByName("reg").Elem().FieldByName("array"))...)
	for shown := range s.serials {
		t.add(shown)
	}
	array, _ := reflect.TypeFor[lua.LTable]().FieldByName("array")
	keys, _ := reflect.TypeFor[lua.LTable]().FieldByName("keys")
	for len(t.pending) > 0 && t.bytes <= maxMemory {
		next := t.pending[len(t.pending)-1]
		t.pending = t.pending[:len(t.pending)-1]
		switch v := next.(type) {
		case *lua.LTable:
			fields := reflect.ValueOf(v).Elem()
			items, names := slots(fields.FieldByIndex(array.Index)), slots(fields.FieldByIndex(keys.Index))
			t.bytes += tableBytes + cap(items)*slotBytes + len(names)*keyBytes + min(len(names), 1)*hashBytes
			t.add(v.Metatable)
			t.add(items...)
			for _, name := range names {
				t.add(name, v.RawGetH(name))
			}
		case *lua.LFunction:
			t.bytes += functionBytes + len(v.Upvalues)*4*slotBytes
			for _, up := range v.Upvalues {
				if up != nil {
					t.add(up.Value())
				}
			}
		}
	}
	return t.bytes
}

func (t *tally) add(values ...lua.LValue) {
	for _, value := range values {
		switch v := value.(type) {
		case lua.LNumber:
			t.bytes += numberBytes
		case lua.LString:
			if len(v) < 64 || t.first(unsafe.Pointer(unsafe.StringData(string(v)))) {
				t.bytes += slotBytes + len(v)
			}
		case *lua.LTable, *lua.LFunction:
			if t.first(reflect.ValueOf(v).UnsafePointer()) {
				t.pending = append(t.pending, v)
			}
		}
	}
}

func (t *tally) first(p unsafe.Pointer) bool {
	before := len(t.seen)
	t.seen[p] = true
	return len(t.seen) > before
}
