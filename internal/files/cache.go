package files

import (
	"hash/maphash"

	"github.com/apidelta/apidelta/internal/memo"
)

// Cache remembers what was made of a file, for the next source that has the same name and
// text. It does not keep the text. The zero value is ready for use, also from several goroutines.
type Cache[V any] struct {
	results memo.Map[version, V]
}

// version stands for a file. The seed is new in each run, so no text can be made to pass for another.
type version struct {
	name string
	size int
	hash uint64
}

var seed = maphash.MakeSeed()

func versionOf(file File) version {
	return version{file.Name, len(file.Text), maphash.String(seed, file.Text)}
}

// Forget drops the result for a file.
func (c *Cache[V]) Forget(file File) { c.results.Forget(versionOf(file)) }

// Clear drops every result.
func (c *Cache[V]) Clear() { c.results.Clear() }

// Do returns the result for a file, calling work unless an equal file came before.
func (c *Cache[V]) Do(file File, work func() (V, error)) (V, error) {
	return c.results.Do(versionOf(file), work)
}

// Start is Do that does not wait for work that another goroutine has begun. The function that it returns does.
func (c *Cache[V]) Start(file File, work func() (V, error)) (result func() (V, error)) {
	return c.results.Start(versionOf(file), work)
}

// Hash returns a short stand-in for some texts. It is good for one run.
func Hash(texts ...string) uint64 {
	var sum uint64
	for _, text := range texts {
		sum = maphash.Comparable(seed, [2]uint64{sum, maphash.String(seed, text)})
	}
	return sum
}
