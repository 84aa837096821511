package main

import (
	"fmt"
	"strings"
)

// These shapes are what a pull request could stall the gate with. The old leaf has seven letters and the new one six,
// so its length is a bound that is tightened.

func taggedUnion(count int, leaf string) string {
	return documentOf(`"Root":{"oneOf":[` + each(count, ",\n", func(i int) string {
		return fmt.Sprintf(`{"type":"object","required":["kind"],"properties":{`+
			`"kind":{"type":"string","enum":["t%d"]},"value":{"type":"string","maxLength":%d}}}`, i, len(leaf))
	}) + "]}")
}

// specOf returns a CRD whose spec has some integers, and one more keyword.
func specOf(count int, keyword string) string {
	fields := each(count, ",\n", func(i int) string { return fmt.Sprintf(`"f%d":{"type":"integer"}`, i) })
	return crdOf(`{"type":"object","properties":{"spec":{"type":"object","properties":{` + fields + "}," + keyword + "}}}")
}

func manyRules(count int, leaf string) string {
	return specOf(count, `"x-kubernetes-validations":[`+each(count, ",\n", func(i int) string {
		return fmt.Sprintf(`{"rule":"!has(self.f%d) || self.f%[1]d < %d"}`, i, len(leaf))
	})+"]")
}

func newlyRequired(count int, leaf string) string {
	return specOf(count, `"required":[`+each(onlyIfNew(count, leaf), ",", func(i int) string { return fmt.Sprintf(`"f%d"`, i) })+"]")
}

func onlyIfNew(count int, leaf string) int {
	if leaf == newLeaf {
		return count
	}
	return 0
}

func nestedArrays(depth int, leaf string) string {
	return documentOf(`"Root":` + strings.Repeat(`{"type":"array","items":`, depth) + `{"type":"` + leaf + `"}` + strings.Repeat("}", depth))
}

func manyValues(count int, leaf string) string {
	return documentOf(`"Root":{"x-values":[` + strings.Repeat("1,", onlyIfNew(count, leaf)) + "1]}")
}

// allOfChain has types that each inherit the fields of all that follow.
func allOfChain(count int, leaf string) string {
	count = onlyIfNew(count, leaf)
	return documentOf(`"Root":` + reference(0) + "," + each(count, "", func(i int) string {
		return fmt.Sprintf(`"T%d":{"allOf":[%s,{"type":"object","properties":{"f%[1]d":{"type":"string"}}}]},`+"\n", i, reference(i+1))
	}) + fmt.Sprintf(`"T%d":{"type":"object"}`, count))
}

func (b bench) boundRows() []row {
	alone := func(work, shape, target string) row {
		large := b.pair(shape + "/large")
		return row{
			work: work, ours: b.on(large, "check"), inputs: []string{shape}, target: target,
			against: "git diff", theirs: append([]string{"git", "diff", "--no-index"}, large...),
		}
	}
	values := alone("A file past the limit on values", "values", "2 s, 1,000 MB")
	allOf := alone("A file past the limit on allOf", "allof", "2 s, 1,000 MB")
	values.isRefused, allOf.isRefused = true, true
	return []row{
		b.tenfold("400 tightened alternatives of a union", "tagged", "check"),
		b.tenfold("300 tightened CEL rules of an object", "rules", "check"),
		b.tenfold("2,400 newly required fields", "required", "check"),
		alone("Arrays nested 4,980 deep", "arrays", "500 MB"),
		values, allOf,
	}
}
