package manifest

import (
	"fmt"
	"strings"
	"testing"
)

func TestLongStreamsComeInSmallPartsWithTheirLines(t *testing.T) {
	const count = 3000
	for name, layout := range map[string]struct{ head, item, between, tail string }{
		"documents": {"", "apiVersion: v1\nkind: Pod\nmetadata:\n  name: p%d\n", "---\n", ""},
		"Windows":   {"\ufeff", "apiVersion: v1\r\nkind: Pod\r\nmetadata:\r\n  name: p%d\r\n", "---\r\n", ""},
		"YAML list": {
			"apiVersion: v1\nitems:\n", "- apiVersion: v1\n  kind: Pod\n  metadata:\n    name: p%d\n", "",
			"kind: List\nmetadata:\n  resourceVersion: \"\"\n",
		},
		"JSON list": {
			"{\n    \"apiVersion\": \"v1\",\n    \"items\": [\n",
			"        {\n            \"apiVersion\": \"v1\", \"kind\": \"Pod\", \"metadata\": {\"name\": \"p%d\"}\n        }",
			",\n", "\n    ],\n    \"kind\": \"List\"\n}\n",
		},
	} {
		var items []string
		for i := range count {
			items = append(items, fmt.Sprintf(layout.item, i))
		}
		text := layout.head + strings.Join(items, layout.between) + layout.tail
		lines, seen := strings.Split(text, "\n"), 0
		err := new(Splitter).Split("in", strings.NewReader(text), func(part Part) {
			objects, err := part.Objects()
			if err != nil || len(part.file.Text) > 2*partSize {
				t.Fatalf("%s: a part of %d bytes (%v)", name, len(part.file.Text), err)
			}
			for _, object := range objects {
				if line := lines[object.LineOf("metadata.name")-1]; !strings.Contains(line, fmt.Sprint("p", seen)) {
					t.Fatalf("%s: object %d is placed at %q", name, seen, line)
				}
				seen++
			}
		})
		if err != nil || seen != count {
			t.Errorf("%s: %d objects (%v)", name, seen, err)
		}
	}
}
