package impact

import (
	"strconv"
	"sync"

	"github.com/apidelta/apidelta/internal/document"
	"github.com/apidelta/apidelta/schema"
)

// deprecations finds the newly deprecated fields that an object sets.
// It is one place in both versions, and works out the places below it when an object first gets there.
type deprecations struct {
	notice  string // what the new description says
	isNew   bool   // the field that leads here is deprecated, and was not
	descend func() below
}

type below struct {
	fields  map[string]*deprecations
	element *deprecations // of a list or a map
}

func newDeprecations(oldAPI *schema.API, old *schema.Type, newAPI *schema.API, new *schema.Type) *deprecations {
	if old == nil || new == nil {
		return nil
	}
	d := &deprecations{}
	d.descend = sync.OnceValue(func() below {
		old, new := oldAPI.Resolve(old), newAPI.Resolve(new)
		b := below{fields: map[string]*deprecations{}, element: newDeprecations(oldAPI, old.Items, newAPI, new.Items)}
		if b.element == nil {
			b.element = newDeprecations(oldAPI, old.Values, newAPI, new.Values)
		}
		for _, f := range old.Fields {
			if kept := new.Field(f.Name); kept != nil {
				field := newDeprecations(oldAPI, f.Type, newAPI, kept.Type)
				field.notice, field.isNew = newlyDeprecated(f.Type, kept.Type)
				b.fields[f.Name] = field
			}
		}
		return b
	})
	return d
}

func newlyDeprecated(old, new *schema.Type) (notice string, isNew bool) {
	sameKeyword := old.Keywords.Has(schema.Deprecated) == new.Keywords.Has(schema.Deprecated)
	if sameKeyword && old.Description == new.Description {
		return "", false
	}
	_, was := old.Deprecation()
	notice, is := new.Deprecation()
	return notice, is && !was
}

func newlyDeprecatedKind(old, new *kind) (notice string, isNew bool) {
	_, was := old.deprecation()
	notice, is := new.deprecation()
	return notice, is && !was
}

// use is a deprecated field in an object.
type use struct {
	path   string // from the node that was searched, with a dot before each name
	notice string
}

func (d *deprecations) usedBy(n *document.Node) []use {
	if d == nil || len(n.Items) == 0 {
		return nil
	}
	var uses []use
	b := d.descend()
	for i := range n.Items {
		item := &n.Items[i]
		place, declared := b.fields[item.Key]
		if !declared {
			place = b.element
		}
		found := place.usedBy(item)
		if declared && place.isNew && item.Kind != document.Null {
			found = []use{{notice: place.notice}}
		}
		for _, u := range found {
			step := "." + item.Key
			if n.Kind == document.List {
				step = "[" + strconv.Itoa(i) + "]"
			}
			uses = append(uses, use{step + u.path, u.notice})
		}
	}
	return uses
}
