package files

import "github.com/apidelta/apidelta/internal/memo"

// Cache remembers what was made of a file, for the next source that has the same name and
// text. The zero value is ready for use, also from several goroutines.
type Cache[V any] struct {
	firsts  memo.Map[version, string]
	results memo.Map[version, V]
}

// version spares hashing megabytes of text: most versions of a file differ in size.
type version struct {
	name string
	size int
	text string // set only where another text came first with this name and size
}

// Do returns the result for a file, calling work unless an equal file came before.
func (c *Cache[V]) Do(file File, work func() (V, error)) (V, error) {
	key := version{name: file.Name, size: len(file.Text)}
	if first, _ := c.firsts.Do(key, func() (string, error) { return file.Text, nil }); first != file.Text {
		key.text = file.Text
	}
	return c.results.Do(key, work)
}
