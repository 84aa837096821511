// Package memo does a piece of work once, however many goroutines ask for it.
package memo

import (
	"regexp"
	"sync"
)

// Map remembers results by key. The zero value is ready for use.
type Map[K comparable, V any] struct {
	mu      sync.Mutex
	results map[K]func() (V, error)
}

// Clear forgets every result.
func (m *Map[K, V]) Clear() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.results = nil
}

// Forget drops one result. Those who are waiting for it still get it.
func (m *Map[K, V]) Forget(key K) {
	m.mu.Lock()
	defer m.mu.Unlock()
	delete(m.results, key)
}

// Do returns the result for key, calling work if this is the first request for it.
func (m *Map[K, V]) Do(key K, work func() (V, error)) (V, error) {
	return m.Start(key, work)()
}

// Start is Do that does not wait for work that another goroutine has begun. The function that it returns does.
func (m *Map[K, V]) Start(key K, work func() (V, error)) (result func() (V, error)) {
	m.mu.Lock()
	result, begun := m.results[key]
	if !begun {
		if m.results == nil {
			m.results = map[K]func() (V, error){}
		}
		result = sync.OnceValues(work)
		m.results[key] = result
	}
	m.mu.Unlock()
	if !begun {
		_, _ = result() // it remembers them
	}
	return result
}

// Regexp compiles a pattern when it is first used, which keeps start-up cheap.
func Regexp(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// Cache is Map for one goroutine, and for work that cannot fail. The zero value is ready for use.
type Cache[K comparable, V any] map[K]V

// Get returns the result for key, calling work if this is the first request for it.
func (c *Cache[K, V]) Get(key K, work func() V) V {
	result, known := (*c)[key]
	if known {
		return result
	}
	if *c == nil {
		*c = Cache[K, V]{}
	}
	result = work()
	(*c)[key] = result
	return result
}
