package main

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"
)

// shape is a made-up schema whose cost could grow faster than its size.
type shape struct {
	name, file string
	size       int
	text       func(size int, leaf string) string // the sides differ in the type of some leaves
}

var shapes = []shape{
	{"deep", "crd.json", 2000, deepCRD},
	{"wide", "crd.json", 20_000, wideCRD},
	{"message", "wide.proto", 15_000, wideMessage},
	{"diamonds", "openapi.json", 5000, diamonds},
	{"linked", "openapi.json", 10_000, linkedSchemas},
	{"union", "openapi.json", 10_000, union},
	{"subtypes", "openapi.yaml", 1500, subtypes},
	{"tagged", "openapi.json", 400, taggedUnion},
	{"rules", "crd.json", 300, manyRules},
	{"required", "crd.json", 2400, newlyRequired},
	{"arrays", "openapi.json", 4980, nestedArrays},
	{"values", "openapi.json", 17_000_000, manyValues},
	{"allof", "openapi.json", 3000, allOfChain},
}

const oldLeaf, newLeaf = "integer", "string"

// write writes both sides at full size below large, and at a tenth of it below small.
func (s shape) write(dir string) error {
	var err error
	for folder, size := range map[string]int{"large": s.size, "small": s.size / 10} {
		for side, leaf := range map[string]string{"old": oldLeaf, "new": newLeaf} {
			err = cmp.Or(err, write(filepath.Join(dir, folder, side, s.file), s.text(size, leaf)))
		}
	}
	return err
}

// each joins the texts for the numbers below a count.
func each(count int, separator string, text func(i int) string) string {
	texts := make([]string, count)
	for i := range texts {
		texts[i] = text(i)
	}
	return strings.Join(texts, separator)
}

func crdOf(schema string) string {
	return `{"apiVersion":"apiextensions.k8s.io/v1","kind":"CustomResourceDefinition",
"metadata":{"name":"things.example.com"},
"spec":{"group":"example.com","scope":"Cluster","names":{"kind":"Thing","plural":"things"},
"versions":[{"name":"v1","served":true,"storage":true,"schema":{"openAPIV3Schema":` + schema + "}}]}}"
}

func deepCRD(depth int, leaf string) string {
	level := `{"type":"object","properties":{"size":{"type":"integer"},"next":`
	return crdOf(strings.Repeat(level, depth) + `{"type":"` + leaf + `"}` + strings.Repeat("}}", depth))
}

// wideCRD has one object, each of whose fields is retyped, replaced by another, or bounded more tightly.
func wideCRD(count int, leaf string) string {
	fields := each(count, ",\n", func(i int) string {
		switch i % 3 {
		case 0:
			return fmt.Sprintf(`"field%d":{"type":%q}`, i, leaf)
		case 1:
			return fmt.Sprintf(`"%s%d":{"type":"boolean"}`, leaf, i)
		}
		return fmt.Sprintf(`"field%d":{"type":"integer","maximum":%d}`, i, i+len(leaf))
	})
	return crdOf(`{"type":"object","properties":{"spec":{"type":"object","properties":{` + fields + "}}}}")
}

// wideMessage has fields that are each retyped, renamed, or replaced by one with another number.
func wideMessage(count int, leaf string) string {
	scalar := strings.Replace(leaf, "integer", "int64", 1)
	fields := each(count, "\n", func(i int) string {
		switch i % 3 {
		case 0:
			return fmt.Sprintf("  %s field%d = %d;", scalar, i, i+1)
		case 1:
			return fmt.Sprintf("  bool %s%d = %d;", leaf, i, i+1)
		}
		return fmt.Sprintf("  bool %s%d = %d;", leaf, i, i+len(leaf)*100_000)
	})
	return "syntax = \"proto3\";\npackage wide.v1;\nmessage Wide {\n" + fields + "\n}\n"
}

func diamonds(count int, leaf string) string {
	types := each(count, ",\n", func(i int) string {
		value := "integer"
		if i%10 == 0 {
			value = leaf
		}
		return fmt.Sprintf(`"T%d":{"properties":{"value":{"type":%q},"left":{"$ref":"#/definitions/T%d"},`+
			`"right":{"$ref":"#/definitions/T%[3]d"},"far":{"$ref":"#/definitions/T%d"},`+
			`"back":{"$ref":"#/definitions/T%d"}}}`, i, value, (i+1)%count, (i*7+3)%count, i/2)
	})
	return `{"swagger":"2.0","paths":{},"definitions":{"Root":{
"x-kubernetes-group-version-kind":[{"group":"g","version":"v1","kind":"Root"}],
"properties":{"spec":{"$ref":"#/definitions/T0"}}},` + types + "}}"
}

// documentOf returns a REST document whose one operation takes the schema Root.
func documentOf(schemas string) string {
	return `{"openapi":"3.0.3","info":{"title":"Things","version":"1"},"paths":{"/things":{"post":{
"requestBody":{"content":{"application/json":{"schema":{"$ref":"#/components/schemas/Root"}}}},
"responses":{"204":{"description":"Done"}}}}},"components":{"schemas":{` + schemas + "}}}"
}

func reference(number int) string { return fmt.Sprintf(`{"$ref":"#/components/schemas/T%d"}`, number) }

// linkedSchemas are a ring, so that each reaches all others.
func linkedSchemas(count int, leaf string) string {
	return documentOf(`"Root":` + reference(0) + "," + each(count, ",\n", func(i int) string {
		return fmt.Sprintf(`"T%d":{"type":"object","properties":{"value":{"type":%q},"next":%s,"far":%s}}`,
			i, leaf, reference((i+1)%count), reference((i*7+3)%count))
	}))
}

// union has members that each hold the union again.
func union(count int, leaf string) string {
	members := each(count, ",\n", func(i int) string {
		return fmt.Sprintf(`"T%d":{"type":"object","required":["kind"],"properties":{`+
			`"kind":{"type":"string","enum":["t%[1]d"]},"value":{"type":%[2]q},`+
			`"child":{"$ref":"#/components/schemas/Root"}}}`, i, leaf)
	})
	return documentOf(`"Root":{"oneOf":[` + each(count, ",", reference) + "]}," + members)
}

const subtypeOperation = `    %[1]s:
      tags:
        - things%[2]d.part%[3]d
      summary: %[4]s
      operationId: things%[2]d.%[1]sPart%[3]d
      parameters:
        - name: id
          in: path
          required: true
          schema:
            type: string
        - name: $select
          in: query
          description: Select properties to be returned
          explode: false
          schema:
            uniqueItems: true
            type: array
            items:
              type: string
      responses:
        2XX:
          description: Retrieved navigation property
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/graph.thing%[5]d'
        4XX:
          $ref: '#/components/responses/error'
      x-ms-docs-operation-type: operation
`

const subtypeSchema = `    graph.thing%[1]d:
      allOf:
        - $ref: '#/components/schemas/graph.entity'
        - title: thing%[1]d
          type: object
          properties:
            size:
              type: %[2]s
            related:
              $ref: '#/components/schemas/graph.thing%[3]d'
            owner:
              $ref: '#/components/schemas/graph.entity'
`

// subtypes is a document like Microsoft Graph's: 48 KB of operations for each subtype of one discriminated base.
// Every hundredth subtype changes.
func subtypes(count int, leaf string) string {
	var b strings.Builder
	b.WriteString("openapi: 3.0.4\ninfo:\n  title: Things\n  version: beta\npaths:\n")
	for i := range count {
		for part := range 18 {
			fmt.Fprintf(&b, "  '/things%d/{id}/part%d':\n", i, part)
			for _, method := range []string{"get", "patch", "delete"} {
				fmt.Fprintf(&b, subtypeOperation, method, i, part, sentence(i*18+part, 14), (i+part)%count)
			}
		}
	}
	b.WriteString("components:\n  responses:\n    error:\n      description: error\n  schemas:\n    graph.entity:\n" +
		"      type: object\n      properties:\n        id:\n          type: string\n" +
		"        '@odata.type':\n          type: string\n" +
		"      discriminator:\n        propertyName: '@odata.type'\n        mapping:\n")
	for i := range count {
		fmt.Fprintf(&b, "          '#graph.thing%d': '#/components/schemas/graph.thing%[1]d'\n", i)
	}
	for i := range count {
		size := "integer"
		if i%100 == 0 {
			size = leaf
		}
		fmt.Fprintf(&b, subtypeSchema, i, size, (i*7+3)%count)
		for field := range 12 {
			fmt.Fprintf(&b, "            setting%d:\n              type: string\n              description: %s\n",
				field, sentence(i*12+field, 16))
		}
	}
	return b.String()
}
