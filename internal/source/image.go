package source

import (
	"fmt"
	"path"
	"slices"

	"github.com/apidelta/apidelta/internal/files"
	"github.com/apidelta/apidelta/internal/image"
)

// Unpacked returns a source that is a descriptor set or a buf image as the folder of its .proto
// files. It returns any other source as it is.
func (s Source) Unpacked() (Source, error) {
	if slices.Contains([]string{".proto", ".yaml", ".yml"}, path.Ext(s.Path)) {
		return s, nil
	}
	// What cannot be read as a file is a folder, or a fault that loading will name.
	tree := files.In(s.FS)
	if !image.Is(tree.Head(s.Path, image.HeadSize)) {
		return s, nil
	}
	file, err := tree.Read(s.Path)
	if err != nil {
		return s, nil
	}
	unpacked, err := image.Unpack(file.Bytes())
	if err != nil {
		return s, fmt.Errorf("%s: %w", s.Label, err)
	}
	s.FS, s.Path, s.Root = unpacked, ".", ""
	return s, nil
}
