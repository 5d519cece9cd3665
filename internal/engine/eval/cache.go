package eval

import (
	"container/list"
	"sync"

	"github.com/procgen/procgen/diag"
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/base/digest"
	"github.com/procgen/procgen/internal/expr"
	"github.com/procgen/procgen/internal/geom/table"
	"github.com/procgen/procgen/internal/operator"
	"github.com/procgen/procgen/internal/source/assets"
)

// A Cache holds node results by content for all of an engine's generators, and drops the least recently used
// when it is full. It is safe for concurrent use.
type Cache struct {
	mu      sync.Mutex
	room    int64 // bytes left
	entries map[digest.Key]*list.Element
	loaded  map[uint64]map[digest.Key]bool // the entries of each load
	recent  list.List                      // of *entry, newest first
}

type entry struct {
	key      digest.Key
	outputs  []*expr.Expr
	files    []*assets.File // those that it was made from
	warnings diag.List      // only of a node that reads files, whose key includes its place in the graph
	reserved int64          // what the node reserved, which a generator that takes the result counts as its own
	size     int64
	load     uint64 // the only program.Graph.Load that can use it, or 0
}

// entryOverhead is charged for every entry, so that small ones are bounded too.
const entryOverhead = 1024

// NewCache returns a cache that holds about size bytes.
func NewCache(size int64) *Cache {
	return &Cache{room: size, entries: map[digest.Key]*list.Element{}, loaded: map[uint64]map[digest.Key]bool{}}
}

func (c *Cache) get(key digest.Key) *entry {
	c.mu.Lock()
	defer c.mu.Unlock()
	element := c.entries[key]
	if element == nil {
		return nil
	}
	c.recent.MoveToFront(element)
	return element.Value.(*entry)
}

func (c *Cache) put(e *entry) {
	key, load := e.key, e.load
	e.size = entryOverhead
	for _, output := range e.outputs {
		if g, ok := output.Object.(geometry.Geometry); ok {
			e.size += sizeOf(g)
		}
	}
	e.size = max(e.size, e.reserved)
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.entries[key] != nil {
		return
	}
	c.entries[key] = c.recent.PushFront(e)
	if load != 0 {
		if c.loaded[load] == nil {
			c.loaded[load] = map[digest.Key]bool{}
		}
		c.loaded[load][key] = true
	}
	for c.room -= e.size; c.room < 0; {
		c.remove(c.recent.Back())
	}
}

// largeEntry is the size from which a replaced result is dropped. A smaller one stays cached, in case the edit is undone.
const largeEntry = 8 << 20

// supersede notes that a generator has moved on from a result. A large one is dropped, so that dragging a slider
// reuses its memory and does not fill the cache.
func (c *Cache) supersede(key digest.Key) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if element := c.entries[key]; element != nil && element.Value.(*entry).size >= largeEntry {
		c.remove(element)
	}
}

// Forget drops the results that one load of a package made from files. Those results keep the files and their textures alive,
// and their size does not count that memory.
func (c *Cache) Forget(load uint64) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for key := range c.loaded[load] {
		c.remove(c.entries[key])
	}
}

func (c *Cache) remove(element *list.Element) {
	e := c.recent.Remove(element).(*entry)
	delete(c.entries, e.key)
	if delete(c.loaded[e.load], e.key); len(c.loaded[e.load]) == 0 {
		delete(c.loaded, e.load)
	}
	c.room += e.size
}

// sizeOf counts shared columns in full, since an entry may be the last to hold them.
// Prototypes are left to the entries of the nodes that made them.
func sizeOf(g geometry.Geometry) int64 {
	if stream := operator.StreamIn(g); stream != nil {
		return stream.Info().Bytes
	}
	return table.Bytes(g)
}
