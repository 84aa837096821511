package main

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// shapes are made-up schemas whose cost could grow faster than their size.
var shapes = []struct {
	name, work string
	size       int
	write      func(size int, leaf string) string
}{
	{"deep", "A CRD 2,000 fields deep", 2000, deepCRD},
	{"diamonds", "5,000 types in diamonds and cycles, every tenth changed", 5000, diamonds},
}

func deepCRD(depth int, leaf string) string {
	level := `{"type":"object","properties":{"size":{"type":"integer"},"next":`
	return `{"kind":"CustomResourceDefinition","spec":{"group":"example.com","names":{"kind":"Deep"},"versions":[{"name":"v1","served":true,` +
		`"schema":{"openAPIV3Schema":` + strings.Repeat(level, depth) + `{"type":"` + leaf + `"}` + strings.Repeat("}}", depth) + "}}]}}"
}

func diamonds(count int, leaf string) string {
	var b strings.Builder
	b.WriteString(`{"swagger":"2.0","paths":{},"definitions":{"Root":{"x-kubernetes-group-version-kind":[{"group":"g","version":"v1","kind":"Root"}],` +
		`"properties":{"spec":{"$ref":"#/definitions/T0"}}}`)
	for i := range count {
		value := "integer"
		if i%10 == 0 {
			value = leaf
		}
		fmt.Fprintf(&b, `,"T%d":{"properties":{"value":{"type":%q},"left":{"$ref":"#/definitions/T%d"},"right":{"$ref":"#/definitions/T%[3]d"},`+
			`"far":{"$ref":"#/definitions/T%d"},"back":{"$ref":"#/definitions/T%d"}}}`, i, value, (i+1)%count, (i*7+3)%count, i/2)
	}
	return b.String() + "}}"
}

func write(name, text string) error {
	return cmp.Or(os.MkdirAll(filepath.Dir(name), 0o777), os.WriteFile(name, []byte(text), 0o666))
}

func (in inputs) generate() error {
	for side, from := range map[string][2]string{"old": {"v1.33", "integer"}, "new": {"v1.34", "string"}} {
		err := cmp.Or(tenfold(in.path(from[0]), in.path("tenfold", side)), os.CopyFS(in.path("crowded", side), os.DirFS(in.path(from[0]))))
		for i := 0; i < 30_000 && err == nil; i++ {
			err = write(in.path("crowded", side, "pkg", fmt.Sprint(i/200), fmt.Sprint(i/10), fmt.Sprint(i, []string{".go", ".yaml"}[i%2])), "a: 1\n")
		}
		for _, shape := range shapes {
			err = cmp.Or(err, write(in.path(shape.name, "small", side, "openapi.json"), shape.write(shape.size/10, from[1])),
				write(in.path(shape.name, "large", side, "openapi.json"), shape.write(shape.size, from[1])))
		}
		if err != nil {
			return err
		}
	}
	return in.generateManifests()
}

// tenfold writes ten copies of a release as one, each under other names.
func tenfold(release, to string) error {
	const spec = "api/openapi-spec/swagger.json"
	type swagger struct {
		Swagger     string                    `json:"swagger"`
		Definitions map[string]jsontext.Value `json:"definitions"`
		Parameters  map[string]jsontext.Value `json:"parameters"`
		Paths       map[string]jsontext.Value `json:"paths"`
	}
	var all swagger
	for i := range 10 {
		own := fmt.Sprint("k", i, "s")
		rename := strings.NewReplacer("k8s", own, `"/api`, `"/`+own+"/api", `"group": "`, `"group": "`+own)
		err := fs.WalkDir(os.DirFS(release), ".", func(name string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			data, err := os.ReadFile(filepath.Join(release, name))
			if text := strings.ReplaceAll(rename.Replace(string(data)), "+"+own, "+k8s"); name != spec {
				return cmp.Or(err, write(filepath.Join(to, rename.Replace(name)), text))
			}
			return cmp.Or(err, json.Unmarshal([]byte(rename.Replace(string(data))), &all))
		})
		if err != nil {
			return err
		}
	}
	data, err := json.Marshal(all, jsontext.WithIndent("  "), json.Deterministic(true))
	return cmp.Or(err, write(filepath.Join(to, spec), string(data)))
}
