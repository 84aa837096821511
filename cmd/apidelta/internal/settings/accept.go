package settings

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/apidelta/apidelta/compare"
	"github.com/apidelta/apidelta/internal/files"
	"github.com/apidelta/apidelta/internal/save"
)

type entry struct {
	Rule   string `yaml:"rule"`
	Type   string `yaml:"type"`
	Field  string `yaml:"field,omitempty"`
	Reason string `yaml:"reason"`
}

// Accept adds changes to the file's accepted ones, keeping its other entries and its comments.
// It returns the number of entries that it added.
func (s *Settings) Accept(changes []*compare.Change, reason string) (int, error) {
	var entries []entry
	for _, change := range changes {
		for _, site := range change.Sites() {
			if e := (entry{change.Rule, site.Type, site.Field, reason}); !slices.Contains(entries, e) {
				entries = append(entries, e)
			}
		}
	}
	if len(entries) == 0 {
		return 0, nil
	}
	return len(entries), s.update(func(text string) (string, error) { return extend(text, entries) })
}

// update edits the file as it is now, which another run may have changed, and takes on its settings.
func (s *Settings) update(edit func(text string) (string, error)) error {
	return save.Update(s.file.Name, func(data []byte) ([]byte, error) {
		file, err := files.Decode(s.file.Name, data)
		if err == nil {
			file.Text, err = edit(file.Text)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", s.file.Name, err)
		}
		updated, err := parse(file)
		if err != nil {
			return nil, err
		}
		*s = *updated
		return []byte(file.Text), nil
	})
}

func extend(text string, entries []entry) (string, error) {
	var doc, added yaml.Node
	if err := cmp.Or(yaml.Unmarshal([]byte(text), &doc), added.Encode(map[string][]entry{"accepted": entries})); err != nil {
		return "", err
	}
	head := ""
	if len(doc.Content) == 0 || doc.Content[0].Kind != yaml.MappingNode {
		// A file of comments alone has no node to hold them.
		if doc, head = added, text; head != "" && !strings.HasSuffix(head, "\n") {
			head += "\n"
		}
	} else {
		addTo(doc.Content[0], &added)
	}
	var out bytes.Buffer
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	err := cmp.Or(encoder.Encode(&doc), encoder.Close())
	return head + out.String(), err
}

func addTo(root, added *yaml.Node) {
	root.Style = 0
	for i := 0; i < len(root.Content); i += 2 {
		if key, list := root.Content[i], root.Content[i+1]; key.Value == "accepted" {
			list.Kind, list.Tag, list.Style, list.Value = yaml.SequenceNode, "!!seq", 0, ""
			key.LineComment, list.LineComment = cmp.Or(key.LineComment, list.LineComment), ""
			list.Content = append(list.Content, added.Content[1].Content...)
			return
		}
	}
	root.Content = append(root.Content, added.Content...)
}
