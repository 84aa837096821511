package gotypes

import "slices"

// This file finds the types whose JSON is up to a method.

// encoding is a set of the methods that encoding/json calls.
type encoding uint8

const (
	marshalJSON encoding = 1 << iota
	unmarshalJSON
	asText // MarshalText or UnmarshalText

	ownJSON = marshalJSON | unmarshalJSON
)

var encodingMethods = map[string]encoding{
	"MarshalJSON": marshalJSON, "UnmarshalJSON": unmarshalJSON, "MarshalText": asText, "UnmarshalText": asText,
}

// foreignMarshalers are the structs with a MarshalJSON that APIs embed, and whose packages are seldom at hand.
var foreignMarshalers = []string{
	"time.Time",
	"k8s.io/apimachinery/pkg/api/resource.Quantity",
	"k8s.io/apimachinery/pkg/apis/meta/v1.Duration",
	"k8s.io/apimachinery/pkg/apis/meta/v1.MicroTime",
	"k8s.io/apimachinery/pkg/apis/meta/v1.Time",
	"k8s.io/apimachinery/pkg/util/intstr.IntOrString",
}

// marshaler is how a type encodes itself.
type marshaler struct {
	methods  encoding
	promoted holder // the embedded type that they come from, if they are not its own
}

func (d definition) encoding() marshaler { return d.encodingWithin(map[*Decl]bool{}) }

func (d definition) encodingWithin(seen map[*Decl]bool) marshaler {
	body := d.body()
	if own := d.in.methods[d.Name]; own != 0 || body.Decl == nil || seen[d.Decl] {
		return marshaler{methods: own}
	}
	seen[d.Decl] = true
	var found []marshaler
	for _, f := range body.Fields() {
		if !f.embedded {
			continue
		}
		e := f.expr.element()
		m := marshaler{promoted: holder{e, body.in}}
		if inner := body.in.lookup(e); inner.Decl != nil {
			m.methods = inner.encodingWithin(seen).methods
		} else if slices.Contains(foreignMarshalers, e.importPath+"."+e.name) {
			m.methods = ownJSON
		}
		if m.methods != 0 {
			found = append(found, m)
		}
	}
	if len(found) != 1 {
		return marshaler{} // two methods of one name hide each other
	}
	return found[0]
}

// isOpaque reports whether a type's JSON is up to a method of its own, so that its declaration proves nothing.
func (d definition) isOpaque() bool { return d.in.methods[d.Name]&marshalJSON != 0 && !d.hasTags() }

// isText reports whether a method makes a string of a type.
func (d definition) isText() bool { return d.in.methods[d.Name] == asText }

// encodesItself reports whether a type's JSON is not that of the type that it is declared as.
func (d definition) encodesItself() bool {
	return d.isOpaque() || d.isText() && d.expr.name != "string"
}
