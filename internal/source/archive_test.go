package source

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"strings"
	"testing"
)

func TestArchivesAreBounded(t *testing.T) {
	for want, headers := range map[string][]tar.Header{
		"../a.yaml leads out of the archive": {{Name: "../a.yaml"}},
		"/a.yaml leads out of the archive":   {{Name: "/a.yaml"}},
		"a.yaml is there twice":              {{Name: "a.yaml"}, {Name: "./a.yaml"}},
		"a.yaml is larger than the limit":    {{Name: "a.yaml", Size: 1 << 30}},
		"expands past the limit":             {{Name: "a.bin", Size: 1 << 32}},
		"cut short":                          {{Name: "a.yaml", Size: 100}},
	} {
		// Only the headers are written: the refusal must not wait for the content.
		var packed bytes.Buffer
		zipper := gzip.NewWriter(&packed)
		writer := tar.NewWriter(zipper)
		for _, header := range headers {
			if err := writer.WriteHeader(&header); err != nil {
				t.Fatal(err)
			}
		}
		if err := zipper.Close(); err != nil {
			t.Fatal(err)
		}
		if _, err := (&Opener{Stdin: &packed}).Open("-"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
