package source

import (
	"fmt"

	"github.com/apidelta/apidelta/internal/cluster"
	"github.com/apidelta/apidelta/internal/lazyfs"
)

func openCluster(live *cluster.Cluster) (Source, error) {
	schemas, server, err := live.Schemas()
	if err != nil {
		return Source{}, fmt.Errorf("%s: %w", live, err)
	}
	entries := map[string]*lazyfs.Entry{}
	for name, text := range schemas {
		entries[name] = &lazyfs.Entry{Read: lazyfs.Bytes(text)}
	}
	root, err := lazyfs.Of(entries)
	return Source{Label: live.String(), FS: root, Path: ".", Live: true, Server: server}, err
}
