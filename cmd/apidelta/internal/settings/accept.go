package settings

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/apidelta/apidelta/compare"
	"github.com/apidelta/apidelta/internal/document"
	"github.com/apidelta/apidelta/internal/files"
	"github.com/apidelta/apidelta/internal/save"
	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/schema"
)

// entry is an accepted change as it is written.
type entry struct {
	Rule     string     `yaml:"rule"`
	Document string     `yaml:"document,omitempty"`
	Type     string     `yaml:"type"`
	Field    string     `yaml:"field,omitempty"`
	Keyword  string     `yaml:"keyword,omitempty"`
	Old      *yaml.Node `yaml:"old,omitempty"`
	New      *yaml.Node `yaml:"new,omitempty"`
	Digest   string     `yaml:"digest,omitempty"`
	Exact    bool       `yaml:"exact,omitempty"`
	Reason   string     `yaml:"reason"`
}

var entryKeys = []string{"rule", "document", "type", "field", "keyword", "old", "new", "digest", "exact", "reason"}

func (s *Settings) readAccepted(section *document.Node) error {
	if section.Kind != document.List && section.Kind != document.Null {
		return s.fault(section, "accepted must be a list")
	}
	ids := compare.RuleIDs()
	for entry := range section.Each {
		if err := s.checkKeys(entry, entryKeys...); err != nil {
			return err
		}
		a := compare.Acceptance{
			Rule:     entry.Get("rule").String(),
			Document: entry.Get("document").String(),
			Type:     entry.Get("type").String(),
			Field:    entry.Get("field").String(),
			Keyword:  schema.Keyword(entry.Get("keyword").String()),
			Old:      entry.Get("old").Value(),
			New:      entry.Get("new").Value(),
			Digest:   entry.Get("digest").String(),
			Exact:    entry.Get("exact").True(),
			Reason:   strings.TrimSpace(entry.Get("reason").String()),
		}
		switch {
		case a.Rule == "" || a.Type == "" || a.Reason == "":
			return s.fault(entry, "an accepted change needs a rule, a type and a reason")
		case !slices.ContainsFunc(slices.Concat(ids, retiredRules), func(id string) bool { return compare.Match(a.Rule, id) }):
			return s.fault(entry.Get("rule"), UnknownRule(a.Rule))
		}
		s.Accepted = append(s.Accepted, a)
	}
	return nil
}

// Accept adds changes, which must not be folded, to the file's accepted ones. It keeps the file's
// other entries and its comments, and returns the number of entries that it added.
func (s *Settings) Accept(changes []*compare.Change, reason string) (int, error) {
	var wanted []compare.Acceptance
	for _, change := range changes {
		wanted = append(wanted, change.Acceptances(strings.TrimSpace(reason))...)
	}
	if len(wanted) == 0 {
		return 0, nil
	}
	var entries []entry
	err := s.update(func(current *Settings) (string, error) {
		for _, a := range sets.Without(wanted, current.Accepted) {
			entries = append(entries, entry{
				Rule: a.Rule, Document: a.Document, Type: a.Type, Field: a.Field, Keyword: string(a.Keyword),
				Old: nodeOf(a.Old), New: nodeOf(a.New), Digest: a.Digest, Exact: a.Exact, Reason: a.Reason,
			})
		}
		return extend(current.file.Text, entries)
	})
	return len(entries), err
}

// nodeOf returns a value, which is JSON, as YAML that reads back the same. It returns nil for none.
func nodeOf(value schema.Value) *yaml.Node {
	docs, _ := document.Parse(files.File{Name: "value.json", Text: string(value)})
	if len(docs) == 0 {
		return nil
	}
	return yamlOf(&docs[0])
}

func yamlOf(n *document.Node) *yaml.Node {
	switch n.Kind {
	case document.String:
		return &yaml.Node{Kind: yaml.ScalarNode, Style: yaml.DoubleQuotedStyle, Value: n.Text}
	case document.List, document.Map:
	default:
		return &yaml.Node{Kind: yaml.ScalarNode, Value: string(n.Value())}
	}
	composite := &yaml.Node{Kind: yaml.SequenceNode, Style: yaml.FlowStyle}
	if n.Kind == document.Map {
		composite.Kind = yaml.MappingNode
	}
	for item := range n.Each {
		if n.Kind == document.Map {
			composite.Content = append(composite.Content, yamlOf(&document.Node{Kind: document.String, Text: item.Key}))
		}
		composite.Content = append(composite.Content, yamlOf(item))
	}
	return composite
}

// Prune takes some entries out of the file's accepted changes.
func (s *Settings) Prune(stale []compare.Acceptance) error {
	if len(stale) == 0 {
		return nil
	}
	return s.update(func(current *Settings) (string, error) {
		var doc yaml.Node
		if err := yaml.Unmarshal([]byte(current.file.Text), &doc); err != nil || len(current.Accepted) == 0 {
			return current.file.Text, err
		}
		list := acceptedIn(doc.Content[0])
		if len(list.Content) != len(current.Accepted) {
			return "", errors.New("accepted must be written out as a list to be pruned")
		}
		var kept []*yaml.Node
		for i, item := range list.Content {
			if !slices.Contains(stale, current.Accepted[i]) {
				kept = append(kept, item)
			}
		}
		list.Content = kept
		return encode(&doc)
	})
}

// update edits the file as it is now, which another run may have changed, and takes on its settings.
func (s *Settings) update(edit func(current *Settings) (string, error)) error {
	return save.Update(s.file.Name, func(data []byte) ([]byte, error) {
		current, err := decode(s.file.Name, data)
		if err != nil {
			return nil, err
		}
		file := current.file
		if file.Text, err = edit(current); err != nil {
			return nil, fmt.Errorf("%s: %w", file.Name, err)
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
	section := map[string][]entry{"accepted": entries}
	if err := cmp.Or(yaml.Unmarshal([]byte(text), &doc), added.Encode(section)); err != nil {
		return "", err
	}
	if len(doc.Content) > 0 && doc.Content[0].Kind == yaml.MappingNode {
		list := acceptedIn(doc.Content[0])
		list.Kind, list.Tag, list.Style, list.Value = yaml.SequenceNode, "!!seq", 0, ""
		list.Content = append(list.Content, added.Content[1].Content...)
		return encode(&doc)
	}
	// A file of comments alone has no node to hold them.
	if text != "" && !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	more, err := encode(&added)
	return text + more, err
}

// acceptedIn returns the value of the key accepted, which it adds if need be, ready to be written as a block.
func acceptedIn(root *yaml.Node) *yaml.Node {
	root.Style = 0
	for i := 0; i < len(root.Content); i += 2 {
		if key, list := root.Content[i], root.Content[i+1]; key.Value == "accepted" {
			key.LineComment, list.LineComment = cmp.Or(key.LineComment, list.LineComment), ""
			return list
		}
	}
	list := &yaml.Node{Kind: yaml.SequenceNode}
	root.Content = append(root.Content, &yaml.Node{Kind: yaml.ScalarNode, Value: "accepted"}, list)
	return list
}

func encode(doc *yaml.Node) (string, error) {
	var out bytes.Buffer
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	err := cmp.Or(encoder.Encode(doc), encoder.Close())
	return out.String(), err
}
