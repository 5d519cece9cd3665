// Package weakmap finds a shared value for as long as something else keeps it alive.
package weakmap

import (
	"runtime"
	"sync"
	"weak"
)

// A Map is safe for concurrent use. The zero Map is empty.
type Map[K comparable, V any] struct{ entries sync.Map }

// Get returns the value under a key, or nil.
func (m *Map[K, V]) Get(key K) *V {
	if entry, ok := m.entries.Load(key); ok {
		return entry.(weak.Pointer[V]).Value()
	}
	return nil
}

// Put replaces the value under a key.
func (m *Map[K, V]) Put(key K, value *V) {
	entry := weak.Make(value)
	m.entries.Store(key, entry)
	runtime.AddCleanup(value, func(key K) { m.entries.CompareAndDelete(key, entry) }, key)
}
