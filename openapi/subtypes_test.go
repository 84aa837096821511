package openapi_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/apidelta/apidelta/openapi"
)

func TestAMappingIsNotCountedForEachSubtype(t *testing.T) {
	const subtypes = 2500 // half its square is past the limit on merging
	var text strings.Builder
	text.WriteString(`{"openapi": "3.0.3", "components": {"schemas": {"Base": {"discriminator": {"propertyName": "k"}}`)
	for i := range subtypes {
		fmt.Fprintf(&text, `, "T%d": {"allOf": [{"$ref": "#/components/schemas/Base"}, {"required": ["a"]}]}`, i)
	}
	text.WriteString("}}}")
	var reader openapi.Reader
	apis, err := reader.Read(fstest.MapFS{"api.json": {Data: []byte(text.String())}}, "api.json")
	if err != nil {
		t.Fatal(err)
	}
	if got := len(apis[0].Types["Base"].Parts); got != subtypes {
		t.Errorf("the base leads to %d subtypes", got)
	}
}

func TestALongChainOfAllOfIsRefused(t *testing.T) {
	var text strings.Builder
	text.WriteString(`{"openapi": "3.0.3", "components": {"schemas": {"T0": {}`)
	for i := range 2100 {
		fmt.Fprintf(&text, `, "T%d": {"allOf": [{"$ref": "#/components/schemas/T%d"}, {"properties": {"f%[2]d": {}}}]}`, i+1, i)
	}
	text.WriteString("}}}")
	var reader openapi.Reader
	_, err := reader.Read(fstest.MapFS{"api.json": {Data: []byte(text.String())}}, "api.json")
	if err == nil || !strings.Contains(err.Error(), "allOf expands past the limit") {
		t.Errorf("got %v", err)
	}
}
