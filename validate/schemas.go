package validate

import (
	"context"
	"fmt"
	"sort"

	"github.com/getkin/kin-openapi/openapi3"
)

// validateOnce is doc.Validate, except that each schema is looked at once. Left to itself, kin-openapi starts afresh
// at every component and operation, and goes through all that it leads to. The document is of no use afterwards.
func validateOnce(doc *openapi3.T, options []openapi3.ValidationOption) error {
	if doc.IsOpenAPI31OrLater() {
		options = append(options, openapi3.IsOpenAPI31OrLater())
	}
	if doc.IsOpenAPI32OrLater() {
		options = append(options, openapi3.IsOpenAPI32OrLater())
	}
	var pointers []string
	var tops openapi3.SchemaRefs
	_ = doc.WalkSchemas(func(pointer string, top *openapi3.SchemaRef) error { // this returns no error
		pointers = append(pointers, pointer)
		tops = append(tops, &openapi3.SchemaRef{Value: top.Value})
		return openapi3.SkipSubtree
	})
	ctx := openapi3.WithValidationOptions(context.Background(), options...)
	fails := func(schemas openapi3.SchemaRefs) bool { return (&openapi3.Schema{AllOf: schemas}).Validate(ctx) != nil }
	if fails(tops) {
		first := sort.Search(len(tops), func(last int) bool { return fails(tops[:last+1]) })
		return fmt.Errorf("invalid schema at #%s: %w", pointers[first], tops[first].Validate(ctx))
	}
	for _, top := range tops {
		*top.Value = openapi3.Schema{}
	}
	return doc.Validate(ctx)
}
