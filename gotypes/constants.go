package gotypes

import (
	"go/ast"
	"go/token"
	"path"
	"slices"
	"strings"

	"github.com/apidelta/apidelta/schema"
)

// constant is a named string.
type constant struct {
	name, typeName string
	terms          []term // which are joined
	comment        Comment

	value schema.Value // set by Package.values
}

// term is a string literal, or the name of another constant.
type term struct {
	text string
	name *expr
}

// readConstants takes variables too, since a group's name may be one. They are no values of their type.
func (p *fileParser) readConstants(spec *ast.ValueSpec, isConst bool) {
	if len(spec.Names) != len(spec.Values) {
		return
	}
	for i, value := range spec.Values {
		c := constant{name: spec.Names[i].Name, terms: p.readTerms(value)}
		if c.terms == nil {
			continue
		}
		typ := spec.Type
		if conversion, ok := value.(*ast.CallExpr); ok && typ == nil {
			typ = conversion.Fun
		}
		if typeName, ok := typ.(*ast.Ident); ok && isConst {
			c.typeName = typeName.Name
			c.comment = p.text.Above(p.line(spec.Pos()), false)
		}
		if isConst || c.terms[0].name == nil {
			p.constants = append(p.constants, c)
		}
	}
}

// readTerms returns nil for an expression that is no string.
func (p *fileParser) readTerms(node ast.Expr) []term {
	switch n := ast.Unparen(node).(type) {
	case *ast.BasicLit:
		if n.Kind == token.STRING {
			return []term{{text: unquoted(n.Value)}}
		}
	case *ast.Ident, *ast.SelectorExpr:
		return []term{{name: p.readExpr(n)}}
	case *ast.CallExpr:
		if len(n.Args) == 1 {
			return p.readTerms(n.Args[0])
		}
	case *ast.BinaryExpr:
		if left, right := p.readTerms(n.X), p.readTerms(n.Y); n.Op == token.ADD && left != nil && right != nil {
			return append(left, right...)
		}
	}
	return nil
}

// constant returns the value of a string constant, or the empty Value.
func (p *Package) constant(name string) schema.Value {
	return p.evaluate([]term{{name: &expr{name: name}}}, false)
}

// maxTerms bounds the work on one constant, since it may be made of itself.
const maxTerms = 64

// evaluate returns the empty Value for what is no string. With guess, a constant whose package
// is not at hand stands for its own name.
func (p *Package) evaluate(terms []term, guess bool) schema.Value {
	var text strings.Builder
	left := maxTerms
	var write func(in *Package, terms []term) bool
	write = func(in *Package, terms []term) bool {
		for _, t := range terms {
			switch left--; {
			case left < 0:
				return false
			case t.name == nil:
				text.WriteString(t.text)
			case t.name.importPath == "":
				if !write(in, in.termsOf(t.name.name)) {
					return false
				}
			default:
				other := in.tree.imported(in, t.name.importPath)
				if known := other.termsOf(t.name.name); known == nil && guess {
					text.WriteString(path.Base(t.name.importPath) + "." + t.name.name)
				} else if !write(other, known) {
					return false
				}
			}
		}
		return terms != nil
	}
	if !write(p, terms) {
		return ""
	}
	return schema.Quote(text.String())
}

func (p *Package) termsOf(name string) []term {
	if p == nil {
		return nil
	}
	for _, f := range p.files {
		if i := slices.IndexFunc(f.constants, func(c constant) bool { return c.name == name }); i >= 0 {
			return f.constants[i].terms
		}
	}
	return nil
}

// values is the constants of one type.
type values struct {
	schema.GoValues
	typed []constant // those that are declared with the type
}

// values returns a type's constants. Where none is declared with the type, they start with its name.
func (d definition) values() *values {
	if known := d.in.values[d.Name]; known != nil {
		return known
	}
	found := &values{GoValues: schema.GoValues{Type: d.fullName(), Names: map[string]schema.Value{}}}
	d.in.values[d.Name] = found
	found.typed = d.in.constantsWhere(func(c *constant) bool { return c.typeName == d.Name })
	all := found.typed
	if all == nil {
		all = d.in.constantsWhere(func(c *constant) bool { return c.typeName == "" && strings.HasPrefix(c.name, d.Name) })
	}
	inUse := map[schema.Value]bool{} // a value lives on while any of its names does
	for _, c := range all {
		if _, seen := inUse[c.value]; !seen {
			found.All = append(found.All, c.value)
		}
		if token.IsExported(c.name) {
			found.Names[c.name] = c.value
		}
		inUse[c.value] = inUse[c.value] || !c.comment.deprecates()
	}
	found.Deprecated = slices.DeleteFunc(slices.Clone(found.All), func(v schema.Value) bool { return inUse[v] })
	return found
}

func (p *Package) constantsWhere(test func(*constant) bool) []constant {
	var found []constant
	for _, f := range p.files {
		for i := range f.constants {
			if !test(&f.constants[i]) {
				continue
			}
			c := f.constants[i]
			if c.value = p.evaluate(c.terms, true); c.value != "" {
				found = append(found, c)
			}
		}
	}
	return found
}

func (c Comment) deprecates() bool {
	_, deprecated := (&schema.Type{Description: c.Description()}).Deprecation()
	return deprecated
}
