package gotypes

import (
	"cmp"
	"slices"
	"strings"
)

// A generic type may ask for ever larger instances of itself. Beyond these limits, one is known by its name.
const (
	maxInstances    = 1000
	maxInstanceName = 400
)

// instantiate returns a generic type with arguments in the place of its parameters, or nil. By is the package that names them.
func (d definition) instantiate(args []*expr, by *Package) *Decl {
	name := d.Name + by.spellArguments(args, d.in)
	if known := d.in.instances[name]; known != nil {
		return known
	}
	if len(args) != len(d.params) || len(name) > maxInstanceName || len(d.in.instances) == maxInstances {
		return nil
	}
	instance := *d.Decl
	instance.Name, instance.params = name, nil
	instance.expr = d.expr.withNames(func(e *expr) *expr {
		i := slices.Index(d.params, e.name)
		if i < 0 || e.importPath != "" {
			return e
		}
		return args[i].withNames(func(arg *expr) *expr {
			arg.scope = cmp.Or(arg.scope, by)
			return arg
		})
	})
	d.in.instances[name], d.in.methods[name] = &instance, d.in.methods[d.Name]
	return &instance
}

// withNames returns a copy of a type in which a function has replaced the copy of each name.
func (e *expr) withNames(replace func(*expr) *expr) *expr {
	if e == nil {
		return nil
	}
	c := *e
	c.key, c.held, c.args, c.fields = e.key.withNames(replace), e.held.withNames(replace), nil, nil
	for _, arg := range e.args {
		c.args = append(c.args, arg.withNames(replace))
	}
	for _, original := range e.fields {
		f := *original
		f.expr = f.expr.withNames(replace)
		c.fields = append(c.fields, &f)
	}
	if c.form == named {
		return replace(&c)
	}
	return &c
}

// spellArguments spells them for the name of an instance in a package. That has no dot, which would end the package's name.
func (p *Package) spellArguments(args []*expr, in *Package) string {
	if args == nil {
		return ""
	}
	spelled := make([]string, len(args))
	for i, arg := range args {
		spelled[i] = p.spell(arg, in)
	}
	return "[" + strings.Join(spelled, ",") + "]"
}

func (p *Package) spell(e *expr, in *Package) string {
	switch e.form {
	case pointer:
		return "*" + p.spell(e.held, in)
	case list:
		return "[" + e.length + "]" + p.spell(e.held, in)
	case mapping:
		return "map[" + p.spell(e.key, in) + "]" + p.spell(e.held, in)
	case structure:
		var fields []string
		for _, f := range e.fields {
			fields = append(fields, f.Name+" "+p.spell(f.expr, in))
		}
		return "struct{" + strings.Join(fields, ";") + "}"
	}
	if _, isBasic := basics[e.name]; isBasic {
		return e.name
	}
	return strings.ReplaceAll(strings.TrimPrefix(p.reference(e), in.Name+"."), ".", "/")
}
