package document

import (
	"slices"
	"sync"
)

// block is memory for nodes. Touching fresh memory costs more than parsing into it, so blocks are reused.
type block [256]Node

var spareBlocks = sync.Pool{New: func() any { return new(block) }}

// Arena holds the nodes of some files. The zero value is ready for use.
type Arena struct {
	// Pieces, if set, is shared with the arenas of other files, which then need not parse what these have too.
	Pieces *Pieces

	blocks []*block
	free   []Node
}

func (a *Arena) keep(items []Node) []Node {
	if len(items) > len(block{})/4 {
		return slices.Clone(items)
	}
	if len(items) > len(a.free) {
		b := spareBlocks.Get().(*block)
		a.blocks, a.free = append(a.blocks, b), b[:]
	}
	n := copy(a.free, items)
	kept := a.free[:n:n]
	a.free = a.free[n:]
	return kept
}

// Release hands the nodes' memory to later files. Their text stays valid.
func (a *Arena) Release() {
	for _, b := range a.blocks {
		spareBlocks.Put(b)
	}
	a.blocks, a.free = nil, nil
}
