package report

import (
	"path"
	"slices"
	"strings"

	"github.com/apidelta/apidelta/compare"
	"github.com/apidelta/apidelta/internal/plain"
)

// sayExtent says which part of a release a change is in. Its first document is its heading.
func sayExtent(e compare.Extent) []string {
	var remarks []string
	if e.Fixture {
		remarks = append(remarks, "in a test or example")
	}
	if e.Internal {
		remarks = append(remarks, "internal")
	}
	if e.Derived {
		remarks = append(remarks, "generated from the protobuf")
	}
	if len(e.Variants) > 0 {
		remarks = append(remarks, plain.Plural(len(e.Variants), "variant")+" "+plain.Some(e.Variants, 3))
	}
	if others := otherDocuments(e.Documents); len(others) > 0 {
		remarks = append(remarks, "also in "+plain.Some(others, 1))
	}
	return remarks
}

// otherDocuments returns those after the first. A document that comes in JSON and in YAML counts once.
func otherDocuments(documents []string) []string {
	var distinct []string
	for _, document := range documents {
		if !slices.ContainsFunc(distinct, func(known string) bool { return areTwins(known, document) }) {
			distinct = append(distinct, document)
		}
	}
	return distinct[min(1, len(distinct)):]
}

func areTwins(a, b string) bool {
	stem := func(name string) string { return strings.TrimSuffix(path.Base(name), path.Ext(name)) }
	return stem(a) == stem(b) && path.Ext(a) != path.Ext(b)
}
