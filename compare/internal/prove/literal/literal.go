// Package literal holds the schemas of a REST document as they are written, for the prover and the
// validators. Nothing is merged, and a schema is read only when something asks for it.
package literal

import (
	"slices"

	"github.com/apidelta/apidelta/compare/internal/prove/format"
	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/schema"
)

// Reader reads schemas for the values that go in one direction. It is not safe for concurrent use.
type Reader struct {
	// Withheld marks the fields that a value never has: readOnly in a request, writeOnly in a response.
	Withheld schema.Keyword

	// ForVerdict leaves out what docs/proofs.md assumes that nobody enforces: the formats that OpenAPI does not
	// define, and that only one alternative matches where a discriminator or a response picks a named object.
	// Without it, schemas are read to confirm the example of a rule, to which nullable counts wherever it stands.
	ForVerdict bool

	// Lenient reads them as a lax server does: each oneOf as an anyOf, and each object as open.
	Lenient bool

	// Without has further keywords to leave out.
	Without []schema.Keyword

	tolerated   map[schema.Written][]string
	overlapping map[schema.Written]bool
	unions      map[schema.Written]union
	literals    map[schema.Written]schema.Literal
	schemas     map[key]*Schema
}

// key has the fields that the schemas around one withhold, since those are not required in it either.
type key struct {
	written  schema.Written
	withheld schema.Value
	asBase   bool // one of a union's alternatives extends it
}

// Schema is one schema. Where a withheld field is declared, it allows no value.
type Schema struct {
	key
	reader *Reader

	isRead   bool
	keywords schema.Keywords
	parts    []Part
	byName   map[Part]*Schema // the keys have no schema
	asType   *schema.Type
	orNull   *Schema
}

// Withheld is the keyword that tells a withheld field from one whose schema is false.
const Withheld schema.Keyword = "withheld"

// Part is a schema under a keyword of another.
type Part struct {
	Keyword schema.Keyword
	Name    string
	*Schema
}

// IsInPlace reports whether the part judges the same value as the schema that has it.
func (p Part) IsInPlace() bool {
	return p.IsAlternative() || p.Keyword == schema.Reference || schema.Step{Keyword: p.Keyword}.IsInPlace()
}

// IsAlternative reports whether the part is one of an anyOf or a oneOf.
func (p Part) IsAlternative() bool { return p.Keyword == schema.AnyOf || p.Keyword == schema.OneOf }

// AlwaysApplies reports whether the part is one of an allOf, or the target of a $ref.
func (p Part) AlwaysApplies() bool { return p.Keyword == schema.Also || p.Keyword == schema.Reference }

// Read returns a schema.
func (r *Reader) Read(written schema.Written) *Schema { return r.schema(key{written: written}) }

// Tolerate makes an object take a field that it does not declare, even if it is closed. It must not have been read yet.
func (r *Reader) Tolerate(object schema.Written, name string) {
	if r.tolerated == nil {
		r.tolerated = map[schema.Written][]string{}
	}
	for _, w := range r.conjuncts(object) {
		if slices.ContainsFunc(r.literal(w).Subschemas, r.closes) && !slices.Contains(r.tolerated[w], name) {
			r.tolerated[w] = append(r.tolerated[w], name)
		}
	}
}

// LetOverlap makes a union take a value that matches several alternatives. It must not have been read yet.
func (r *Reader) LetOverlap(union schema.Written) {
	if r.overlapping == nil {
		r.overlapping = map[schema.Written]bool{}
	}
	for _, w := range r.conjuncts(union) {
		r.overlapping[w] = true
	}
}

func (r *Reader) closes(sub schema.LiteralSchema) bool {
	return (sub.Keyword == schema.AdditionalProperties || sub.Keyword == schema.UnevaluatedProperties) &&
		r.literal(sub.Written).Keywords.Has(schema.Never)
}

func (r *Reader) schema(k key) *Schema {
	if r.schemas == nil {
		r.schemas = map[key]*Schema{}
	}
	if r.schemas[k] == nil {
		r.schemas[k] = &Schema{key: k, reader: r}
	}
	return r.schemas[k]
}

func (r *Reader) literal(written schema.Written) schema.Literal {
	l, known := r.literals[written]
	if r.literals == nil {
		r.literals = map[schema.Written]schema.Literal{}
	}
	if !known {
		l = written.Literal()
		r.literals[written] = l
	}
	return l
}

// New returns a schema that no document has.
func New(keywords schema.Keywords, parts ...Part) *Schema {
	return &Schema{isRead: true, keywords: keywords, parts: parts}
}

// Source returns where the schema is written, or nil.
func (s *Schema) Source() schema.Written { return s.written }

// Keywords returns the keywords that hold no schema.
func (s *Schema) Keywords() schema.Keywords { return s.read().keywords }

// Parts returns the schemas under its other keywords.
func (s *Schema) Parts() []Part { return s.read().parts }

// Under returns the parts under some keywords.
func (s *Schema) Under(keywords ...schema.Keyword) []Part {
	return slices.DeleteFunc(slices.Clone(s.Parts()), func(p Part) bool { return !slices.Contains(keywords, p.Keyword) })
}

// Part returns the schema under a keyword and a name, or nil.
func (s *Schema) Part(keyword schema.Keyword, name string) *Schema {
	if s.byName == nil {
		s.byName = make(map[Part]*Schema, len(s.Parts()))
		for _, p := range s.parts {
			s.byName[Part{Keyword: p.Keyword, Name: p.Name}] = p.Schema
		}
	}
	return s.byName[Part{Keyword: keyword, Name: name}]
}

// Ref returns the text of the schema's $ref, if it has one.
func (s *Schema) Ref() string {
	if refs := s.Under(schema.Reference); len(refs) > 0 {
		return refs[0].Name
	}
	return ""
}

// HasDiscriminator reports whether a tag picks one of the schema's alternatives.
func (s *Schema) HasDiscriminator() bool {
	return s.written != nil && s.reader.literal(s.written).Keywords.Has(schema.Discriminator)
}

// IsWithheld reports whether the schema is that of a withheld field.
func (s *Schema) IsWithheld() bool { return s.Keywords().Has(Withheld) }

// WithholdsAs reports whether the schemas around two others withhold the same fields, which these need not require.
func (s *Schema) WithholdsAs(other *Schema) bool { return s.withheld == other.withheld }

// Aliases returns the schema, and those that it only stands for. The last one says something itself.
func (s *Schema) Aliases() []*Schema {
	chain := []*Schema{s}
	for len(s.Keywords()) == 0 && len(s.parts) == 1 && s.parts[0].AlwaysApplies() && !slices.Contains(chain, s.parts[0].Schema) {
		s = s.parts[0].Schema
		chain = append(chain, s)
	}
	return chain
}

// Target returns the last of its Aliases.
func (s *Schema) Target() *Schema {
	chain := s.Aliases()
	return chain[len(chain)-1]
}

// Closure returns some schemas, and all that can be reached from them by the parts that pass a test.
func Closure(schemas []*Schema, follows func(Part) bool) []*Schema {
	return closure(schemas, func(s *Schema) (next []*Schema) {
		for _, p := range s.Parts() {
			if follows(p) {
				next = append(next, p.Schema)
			}
		}
		return next
	})
}

func closure[T comparable](start []T, next func(T) []T) []T {
	all, seen := slices.Clone(start), map[T]bool{}
	for _, item := range all {
		seen[item] = true
	}
	for i := 0; i < len(all); i++ {
		for _, item := range next(all[i]) {
			if !seen[item] {
				all, seen[item] = append(all, item), true
			}
		}
	}
	return all
}

func (s *Schema) read() *Schema {
	if s.isRead {
		return s
	}
	r, l := s.reader, s.reader.literal(s.written)
	own := r.withheldBy(s.written)
	withheld := schema.SetOf(slices.Concat(own, texts(s.withheld)))
	s.isRead, s.keywords = true, slices.Clone(l.Keywords)
	s.keywords.Set(schema.RequiredSet, schema.SetOf(sets.Without(texts(l.Keywords.Get(schema.RequiredSet)), texts(withheld))))
	if !r.ForVerdict && s.keywords.Has(schema.MeantNull) {
		s.keywords.Flag(schema.Nullable, true)
	}
	for _, keyword := range []schema.Keyword{schema.ReadOnly, schema.WriteOnly, schema.Discriminator, schema.MeantNull, schema.NullUnenforced} {
		s.keywords.Set(keyword, "")
	}
	for _, keyword := range r.Without {
		s.keywords.Set(keyword, "")
	}
	if r.ForVerdict && !IsEnforced(s.keywords.Get(schema.Format).Text()) {
		s.keywords.Set(schema.Format, "")
	}
	if r.ForVerdict {
		keepListedTexts(&s.keywords)
	}
	if r.ForVerdict && s.keywords.Has(schema.Unknown) {
		s.keywords.Set(schema.Unknown, schema.True)
	}
	mayOverlap := r.ForVerdict && r.mayOverlap(s.written)
	extendsUnion := s.asBase || r.extendsOwnUnion(s.written)
	for _, sub := range l.Subschemas {
		p := Part{Keyword: sub.Keyword, Name: sub.Name}
		switch {
		case r.Lenient && r.closes(sub), s.asBase && p.IsAlternative() && r.unionAt(s.written).isExtended:
			continue
		case p.Keyword == schema.Properties && slices.Contains(own, p.Name):
			p.Schema = New(schema.Keywords{{Keyword: schema.Never, Value: schema.True}, {Keyword: Withheld, Value: schema.True}})
		case p.IsInPlace() && p.Keyword != schema.Not && p.Keyword != schema.If:
			p.Schema = r.schema(key{sub.Written, withheld, extendsUnion && p.AlwaysApplies()})
		default:
			p.Schema = r.Read(sub.Written)
		}
		if p.Keyword == schema.OneOf && mayOverlap {
			p.Keyword = schema.AnyOf
		}
		s.parts = append(s.parts, p)
	}
	for _, name := range r.tolerated[s.written] {
		if !slices.ContainsFunc(s.parts, func(p Part) bool { return p.Keyword == schema.Properties && p.Name == name }) {
			s.parts = append(s.parts, Part{schema.Properties, name, New(nil)})
		}
	}
	return s
}

// keepListedTexts counts a listed string as valid where validators disagree on whether it has its format.
// Its author means it to be sent. The format then gives way to a list of the values that pass.
func keepListedTexts(keywords *schema.Keywords) {
	name, listed := keywords.Get(schema.Format).Text(), keywords.Get(schema.EnumKeyword).Items()
	if only := keywords.Get(schema.Const); only != "" && len(listed) == 0 {
		listed = []schema.Value{only}
	}
	if name == "" || len(listed) == 0 {
		return
	}
	strict := format.Of(name, schema.REST.Traits()).Check
	if strict == nil {
		return
	}
	passing := slices.DeleteFunc(slices.Clone(listed), func(v schema.Value) bool { return v.Kinds() == schema.String && !format.PassesLibrary(name, v.Text()) })
	if slices.ContainsFunc(passing, func(v schema.Value) bool { return v.Kinds() == schema.String && !strict(v.Text()) }) {
		keywords.Set(schema.Format, "")
		keywords.Set(schema.EnumKeyword, schema.ListOf(passing))
	}
}

// OrNull returns a schema that also takes null. It is the same one each time.
func (s *Schema) OrNull() *Schema {
	if s.orNull == nil {
		keywords := slices.Clone(s.Keywords())
		keywords.Flag(schema.Nullable, true)
		s.orNull = New(keywords, s.parts...)
	}
	return s.orNull
}

// MeansNull reports whether a schema says nullable in a way that validators ignore.
func (s *Schema) MeansNull() bool {
	return s.HasNullWithRef() || s.written != nil && slices.ContainsFunc(s.reader.conjuncts(s.written), func(w schema.Written) bool {
		said := s.reader.literal(w).Keywords
		return said.Has(schema.MeantNull) || w != s.written && said.Has(schema.Nullable) && !said.Has(schema.TypeKeyword)
	})
}

// HasNullWithRef reports whether it says so next to a $ref, before OpenAPI 3.1.
func (s *Schema) HasNullWithRef() bool {
	return slices.ContainsFunc(s.Aliases(), func(alias *Schema) bool {
		return alias.written != nil && alias.reader.literal(alias.written).Keywords.Has(schema.NullUnenforced)
	})
}

func texts(list schema.Value) []string {
	var all []string
	for _, item := range list.Items() {
		all = append(all, item.Text())
	}
	return all
}

// Required returns the fields that an object must have.
func (s *Schema) Required() []string { return texts(s.Keywords().Get(schema.RequiredSet)) }

// Constants returns the values of its enum and its const.
func (s *Schema) Constants() []schema.Value {
	values := s.Keywords().Get(schema.EnumKeyword).Items()
	if only := s.Keywords().Get(schema.Const); only != "" {
		values = append(values, only)
	}
	return values
}

// IsEnforced reports whether ForVerdict keeps a format. Int64, float and double say no more than their types are taken to.
func IsEnforced(format string) bool {
	return format == "int32" || slices.Contains(schema.StringFormats, format)
}

// conjuncts returns a schema, with the targets of its references and the parts of its allOf.
func (r *Reader) conjuncts(written schema.Written) []schema.Written {
	return closure([]schema.Written{written}, func(w schema.Written) (next []schema.Written) {
		for _, sub := range r.literal(w).Subschemas {
			if (Part{Keyword: sub.Keyword}).AlwaysApplies() {
				next = append(next, sub.Written)
			}
		}
		return next
	})
}

// withheldBy returns the fields that a schema or one of its conjuncts withholds.
func (r *Reader) withheldBy(written schema.Written) []string {
	if r.Withheld == "" {
		return nil
	}
	var names []string
	isMarked := func(w schema.Written) bool { return r.literal(w).Keywords.Has(r.Withheld) }
	for _, object := range r.conjuncts(written) {
		for _, sub := range r.literal(object).Subschemas {
			if sub.Keyword == schema.Properties && slices.ContainsFunc(r.conjuncts(sub.Written), isMarked) {
				names = append(names, sub.Name)
			}
		}
	}
	return names
}

// mayOverlap reports whether a schema's oneOf is as good as an anyOf.
func (r *Reader) mayOverlap(union schema.Written) bool {
	l := r.literal(union)
	isUnder := func(keyword schema.Keyword) func(schema.LiteralSchema) bool {
		return func(sub schema.LiteralSchema) bool { return sub.Keyword == keyword }
	}
	isObject := func(w schema.Written) bool {
		return r.literal(w).Keywords.Get(schema.TypeKeyword) == `["object"]` ||
			slices.ContainsFunc(r.literal(w).Subschemas, isUnder(schema.Properties))
	}
	offersOther := func(sub schema.LiteralSchema) bool {
		if sub.Keyword != schema.OneOf {
			return false
		}
		isNamed := slices.ContainsFunc(r.literal(sub.Written).Subschemas, isUnder(schema.Reference))
		return !isNamed || !slices.ContainsFunc(r.conjuncts(sub.Written), isObject)
	}
	isResponse := r.Withheld == schema.WriteOnly
	return slices.ContainsFunc(l.Subschemas, isUnder(schema.OneOf)) && !slices.ContainsFunc(l.Subschemas, isUnder(schema.AnyOf)) &&
		(r.Lenient || r.overlapping[union] || l.Keywords.Has(schema.Discriminator) || isResponse && !slices.ContainsFunc(l.Subschemas, offersOther))
}
