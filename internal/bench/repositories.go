package main

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"
)

// repository is a made-up project of many files. Its tags are base, then one with a single file changed,
// then all with every file changed. The work tree is at one.
type repository struct {
	files int
	file  func(number int, changed bool) (name, text string)
}

var (
	manyCRDs   = repository{files: 2000, file: providerCRD}
	manyProtos = repository{files: 7000, file: serviceProto}
)

func (r repository) write(dir string) error {
	git := func(args ...string) error {
		settings := []string{"git", "-C", dir, "-c", "user.name=bench", "-c", "user.email=bench@example.com",
			"-c", "gc.auto=0", "-c", "commit.gpgSign=false"}
		return shell(append(settings, args...)...)
	}
	commit := func(tag string, first, end int) error {
		for number := first; number < end; number++ {
			name, text := r.file(number, tag != "base")
			if err := write(filepath.Join(dir, name), text); err != nil {
				return err
			}
		}
		return cmp.Or(git("add", "."), git("commit", "-m", tag), git("tag", tag))
	}
	return cmp.Or(
		shell("git", "init", dir),
		commit("base", 0, r.files), commit("one", r.files/2, r.files/2+1), commit("all", 0, r.files),
		git("checkout", "one"), git("repack", "-ad", "--window=2"))
}

// sentence returns made-up prose that differs for each seed.
func sentence(seed, words int) string {
	vocabulary := strings.Fields(`the of a to is resource name that when value must be set for this instance which
		default region identifier specifies policy an in are not can used with configuration whether each valid`)
	picked := make([]string, words)
	state := uint32(seed)*2654435761 + 1
	for i := range picked {
		state = state*1664525 + 1013904223
		picked[i] = vocabulary[int(state>>16)%len(vocabulary)]
	}
	return strings.Join(picked, " ")
}

const providerCRDHead = `---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.19.0
  name: thing%[1]ds.service%[2]d.example.com
spec:
  group: service%[2]d.example.com
  names:
    categories:
    - managed
    kind: Thing%[1]d
    listKind: Thing%[1]dList
    plural: thing%[1]ds
    singular: thing%[1]d
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=='Ready')].status
      name: READY
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: AGE
      type: date
    name: v1
    schema:
      openAPIV3Schema:
        properties:
          spec:
            properties:
              replicas:
                maximum: %[3]d
                type: integer
`

const providerCRDTail = `            type: object
            x-kubernetes-validations:
            - message: block0 is a required parameter
              rule: has(self.block0)
        type: object
    served: true
    storage: true
    subresources:
      status: {}
`

// providerCRD is 72 KiB and 300 fields, as a cloud provider's CRD is. Its change lowers a maximum.
func providerCRD(number int, changed bool) (name, text string) {
	maximum := 100
	if changed {
		maximum = 50
	}
	var b strings.Builder
	fmt.Fprintf(&b, providerCRDHead, number, number/10, maximum)
	line := func(depth int, text string) { b.WriteString(strings.Repeat("  ", depth) + text + "\n") }
	for block := range 25 {
		line(7, fmt.Sprintf("block%d:", block))
		line(8, "items:")
		line(9, "properties:")
		for field := range 11 {
			seed := (number*25+block)*11 + field
			line(10, fmt.Sprintf("setting%d:", field))
			line(11, "description: |-")
			line(12, sentence(seed, 12))
			line(12, sentence(-seed, 9))
			line(11, "type: "+[]string{"string", "number", "string", "boolean"}[field%4])
		}
		line(9, "type: object")
		line(8, "type: array")
	}
	return fmt.Sprintf("crds/service%d.example.com_thing%ds.yaml", number/10, number), b.String() + providerCRDTail
}

// serviceProto is one of a package's ten files, each of which uses the one before it and a file that all share.
// Its change retypes a field.
func serviceProto(number int, changed bool) (name, text string) {
	nameOf := func(number int) string { return fmt.Sprintf("cloud/service%d/v1/part%d.proto", number/10, number%10) }
	var b strings.Builder
	fmt.Fprintf(&b, "syntax = \"proto3\";\n\npackage cloud.service%d.v1;\n\n", number/10)
	used := "string"
	if number%10 > 0 {
		fmt.Fprintf(&b, "import %q;\n", nameOf(number-1))
		used = fmt.Sprintf("Part%dItem0", number%10-1)
	} else if number > 0 {
		fmt.Fprintf(&b, "import %q;\n", nameOf(0))
		used = "cloud.service0.v1.Part0Item0"
	}
	fmt.Fprintf(&b, "\noption go_package = \"example.com/cloud/service%d\";\n", number/10)
	for message := range 7 {
		first := "int64"
		if changed && message == 0 {
			first = "string"
		}
		fmt.Fprintf(&b, "\n// %s\nmessage Part%dItem%d {\n", sentence(number+message, 12), number%10, message)
		for i, kind := range []string{first, used, "repeated string", "bool", "map<string, string>", "string"} {
			seed := (number*7+message)*6 + i
			fmt.Fprintf(&b, "  // %s\n  // %s\n", sentence(seed, 14), sentence(-seed, 10))
			fmt.Fprintf(&b, "  %s setting_%d = %d [(google.api.field_behavior) = OPTIONAL];\n\n", kind, i, i+1)
		}
		b.WriteString("}\n")
	}
	fmt.Fprintf(&b, "\nservice Part%d {\n  rpc Get(Part%[1]dItem1) returns (Part%[1]dItem0);\n}\n", number%10)
	return nameOf(number), b.String()
}
