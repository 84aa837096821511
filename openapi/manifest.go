package openapi

import (
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/apidelta/apidelta/internal/document"
	"github.com/apidelta/apidelta/schema"
)

// approvalAnnotation is the one annotation that a server reads: groups under k8s.io need it.
const approvalAnnotation = "api-approved.kubernetes.io"

// readDefinition keeps what a server would judge of a CRD.
func readDefinition(doc *document.Node, pos schema.Position) *schema.CRD {
	name := doc.Get("metadata", "name").String()
	stored := doc.Get("status", "storedVersions").Strings()
	for version := range doc.Get("spec", "versions").Each {
		if version.Get("storage").True() {
			stored = append(stored, version.Get("name").String())
		}
	}
	slices.Sort(stored)

	annotations := map[string]string{}
	for annotation := range doc.Get("metadata", "annotations").Each {
		annotations[annotation.Key] = annotation.Text
	}

	var w manifestWriter
	w.raw(`{"apiVersion":`)
	w.quote(doc.Get("apiVersion").String())
	w.raw(`,"metadata":{"name":`)
	w.quote(name)
	if approval := doc.Get("metadata", "annotations", approvalAnnotation); approval != nil {
		w.raw(`,"annotations":{"` + approvalAnnotation + `":`)
		w.quote(approval.Text)
		w.raw("}")
	}
	w.raw(`},"spec":`)
	w.write(doc.Get("spec"), false)
	w.raw("}")
	return &schema.CRD{
		Name:           name,
		Legacy:         strings.HasSuffix(doc.Get("apiVersion").String(), "/v1beta1"),
		Installed:      doc.Get("metadata", "uid") != nil && doc.Get("status", "storedVersions").Len() > 0,
		Annotations:    annotations,
		Size:           sizeAsJSON(doc),
		Conversion:     converterOf(doc),
		Manifest:       schema.Value(w.text),
		StoredVersions: slices.Compact(stored),
		Pos:            pos,
	}
}

func converterOf(doc *document.Node) schema.Converter {
	strategy := doc.Get("spec", "conversion", "strategy").String()
	switch {
	case strategy == "Webhook":
		return schema.WebhookConverter
	case strategy == "" && doc.Get("metadata", "annotations", "controller-gen.kubebuilder.io/version") != nil:
		return schema.UnstatedConverter
	}
	return schema.NoConverter
}

// manifestWriter writes a CRD as JSON. Descriptions are most of its bytes, and a server only asks where there is one.
type manifestWriter struct {
	text    []byte
	members []*document.Node // of the maps that are being written
}

func (w *manifestWriter) raw(text string) { w.text = append(w.text, text...) }

func (w *manifestWriter) quote(text string) {
	w.text, _ = jsontext.AppendQuote(w.text, text) // it replaces invalid UTF-8, its only error
}

// write appends a node. The keys of a map are the names of fields if named is set, and keywords otherwise.
func (w *manifestWriter) write(n *document.Node, named bool) {
	switch {
	case n.Is(document.Map):
		w.writeMap(n, named)
	case n.Is(document.List):
		w.raw("[")
		for i := range n.Items {
			if i > 0 {
				w.raw(",")
			}
			w.write(&n.Items[i], false)
		}
		w.raw("]")
	case n.Is(document.String):
		w.quote(n.Text)
	case n == nil:
		w.raw("null")
	default:
		w.raw(string(n.Value()))
	}
}

func (w *manifestWriter) writeMap(n *document.Node, named bool) {
	first := len(w.members)
	for member := range n.Each {
		w.members = append(w.members, member)
	}
	members := w.members[first:]
	slices.SortFunc(members, func(a, b *document.Node) int { return strings.Compare(a.Key, b.Key) })
	w.raw("{")
	for i, member := range members {
		if i > 0 {
			w.raw(",")
		}
		w.quote(member.Key)
		w.raw(":")
		switch key := member.Key; {
		case named:
			w.write(member, false)
		case key == "description" && member.Kind == document.String && member.Text != "":
			w.raw(`"."`)
		case key == "default" || key == "enum" || key == "example":
			w.raw(string(member.Value()))
		default:
			w.write(member, key == "properties")
		}
	}
	w.raw("}")
	w.members = w.members[:first]
}

// sizeAsJSON returns the length of what encoding/json would write for a node.
func sizeAsJSON(n *document.Node) int {
	switch n.Kind {
	case document.String:
		return sizeQuoted(n.Text)
	case document.List, document.Map:
		size := len("[]") + max(len(n.Items)-1, 0)
		for i := range n.Items {
			if size += sizeAsJSON(&n.Items[i]); n.Kind == document.Map {
				size += sizeQuoted(n.Items[i].Key) + len(":")
			}
		}
		return size
	case document.Null:
		return len("null")
	}
	return len(n.Text)
}

// escapeSizes has the bytes that escaping adds to each character.
var escapeSizes = [256]uint8{'"': 1, '\\': 1, '\n': 1, '\r': 1, '\t': 1, '<': 5, '>': 5, '&': 5}

func sizeQuoted(text string) int {
	size := len(text) + len(`""`)
	for i := range len(text) {
		size += int(escapeSizes[text[i]])
	}
	return size
}
