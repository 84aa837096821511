package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

func (b bench) tables() []table {
	return []table{
		{"Against the peers", slices.Concat(b.releaseRows(), b.documentRows(), b.peerRows())},
		{"Large projects", slices.Concat(b.crdRows(), b.largeRows())},
		{"Growth and limits", slices.Concat(b.boundRows(), b.shapeRows(), b.bulkRows())},
		{"Commands, sources and formats", slices.Concat(b.commandRows(), b.cloneRows())},
		{"Impact", b.impactRows()},
	}
}

func (b bench) apidelta(args ...string) []string {
	return append([]string{b.path("apidelta")}, args...)
}

// on returns a command of apidelta for some sources.
func (b bench) on(sources []string, args ...string) []string {
	return slices.Concat(b.apidelta(args...), sources)
}

// pair returns the sides of a made-up input.
func (b bench) pair(dir string) []string { return []string{b.path(dir, "old"), b.path(dir, "new")} }

// releasePair returns a part of the usual releases.
func (b bench) releasePair(part string) []string {
	return []string{b.path(usualReleases["old"], part), b.path(usualReleases["new"], part)}
}

func (b bench) sharedPair(dir, old, new string) []string {
	return []string{filepath.Join(b.shared, dir, old), filepath.Join(b.shared, dir, new)}
}

func lacking(what string, given bool) string {
	if given {
		return ""
	}
	return what
}

func exists(name string) bool {
	_, err := os.Stat(name)
	return err == nil
}

func (b bench) lacksShared() string { return lacking("--shared", exists(b.shared)) }

// needing gives rows the inputs that all of them read.
func needing(inputs []string, lack string, rows []row) []row {
	for i, r := range rows {
		rows[i].inputs = slices.Concat(inputs, r.inputs)
		rows[i].lack = cmp.Or(lack, r.lack)
	}
	return rows
}

func (b bench) largeRows() []row {
	check := func(repository string, args ...string) []string {
		return b.on(args, "-C", b.path(repository), "check")
	}
	oneChanged := func(work, repository string, ours []string, target string) row {
		return row{
			work: work, ours: ours, inputs: []string{repository},
			against: "all changed", theirs: check(repository, "base", "all"), faster: true, target: target,
		}
	}
	graph := b.pair("subtypes/large")
	return []row{
		oneChanged("One of 2,000 CRDs changed, between tags", "crds", check("crds", "base", "one"), "15 ×, 200 MB"),
		oneChanged("One of 2,000 CRDs changed, with --base", "crds", check("crds", "--base", "base"), "15 ×, 200 MB"),
		oneChanged("One of 2,000 CRDs changed, with no checkout", "crds", check("crds/.git", "base", "one"), "15 ×, 200 MB"),
		{
			work: "All 2,000 CRDs changed", ours: check("crds", "base", "all"), inputs: []string{"crds"},
			against: "git diff", theirs: []string{"git", "-C", b.path("crds"), "diff", "base", "all"}, target: "600 MB",
		},
		oneChanged("One of 7,000 protobuf files changed", "protos", check("protos", "base", "one"), "5 ×"),
		{
			work: "72 MB of REST, with 1,500 subtypes", ours: b.on(graph, "check"), inputs: []string{"subtypes"},
			against: "a bare YAML parse", theirs: bareParseOf(graph), target: "2,000 MB",
		},
	}
}

func bareParseOf(dirs []string) []string {
	return []string{os.Args[0], "--parse", strings.Join(dirs, ",")}
}

func (b bench) tenfold(work, shape string, args ...string) row {
	large, small := b.pair(shape+"/large"), b.pair(shape+"/small")
	if args[0] == "validate" {
		large, small = large[1:], small[1:]
	}
	return row{
		work: work, ours: b.on(large, args...), inputs: []string{shape},
		against: "a tenth of it", theirs: b.on(small, args...), target: "15",
	}
}

func (b bench) shapeRows() []row {
	var rows []row
	for _, changed := range [][2]string{{"20,000 changed fields of a CRD", "wide"}, {"15,000 of a message", "message"}} {
		what, shape := changed[0], changed[1]
		rows = append(rows,
			b.tenfold("check of "+what, shape, "check"),
			b.tenfold("notes of "+what, shape, "notes"),
			b.tenfold("history of "+what, shape, "history"),
			b.tenfold("The page of "+what, shape, "diff", "--format", "html"))
	}
	return append(rows,
		b.tenfold("check of 10,000 changed, linked schemas", "linked", "check"),
		b.tenfold("check of 10,000 changed union members", "union", "check"),
		b.tenfold("validate of 10,000 linked schemas", "linked", "validate"),
		b.tenfold("validate of 10,000 union members", "union", "validate"),
		b.tenfold("check of a CRD 2,000 fields deep", "deep", "check"),
		b.tenfold("check of 5,000 types in diamonds and cycles", "diamonds", "check"))
}

func (b bench) bulkRows() []row {
	whole := b.on(b.releasePair(""), "diff")
	return needing(withReleases(), b.lacksShared(), []row{
		{
			work: "Ten releases in one", ours: b.on(b.pair("tenfold"), "diff"), inputs: []string{"tenfold"},
			against: "one release", theirs: whole, target: "15",
		},
		{
			work: "30,000 unrelated files", ours: b.on(b.pair("crowded"), "diff"), inputs: []string{"crowded"},
			against: "without them", theirs: whole,
		},
	})
}

func (b bench) againstOasdiff(work string, sides []string, target string) row {
	return row{
		work: work, ours: b.on(sides, "diff"), faster: true, target: target,
		against: "oasdiff", theirs: append([]string{"oasdiff", "changelog"}, sides...),
	}
}

func (b bench) againstBuf(work string, sides []string, target string) row {
	return row{
		work: work, ours: b.on(sides, "diff"), faster: true, target: target,
		against: "buf", theirs: []string{"buf", "breaking", sides[1], "--against", sides[0]},
	}
}

// releaseRows compares each release that is at hand with the next.
func (b bench) releaseRows() []row {
	var swaggers, protos, wholes []row
	for minor := range 100 {
		old, new := fmt.Sprint("v1.", minor), fmt.Sprint("v1.", minor+1)
		if !exists(filepath.Join(b.releases, old)) || !exists(filepath.Join(b.releases, new)) {
			continue
		}
		step := ", " + old + " to " + new
		sides := func(part string) []string { return []string{b.path(old, part), b.path(new, part)} }
		rows := needing([]string{old, new}, "", []row{
			b.againstOasdiff("swagger.json"+step, sides(swaggerFile), "160 ×"),
			b.againstBuf("Proto trees and Go"+step, sides("staging/src"), "5 ×"),
			{
				work: "Whole release" + step, ours: b.on(sides(""), "diff"), target: "1.1, 130 MB",
				against: "git diff", theirs: append([]string{"git", "diff", "--no-index"}, sides("")...),
			},
		})
		swaggers, protos, wholes = append(swaggers, rows[0]), append(protos, rows[1]), append(wholes, rows[2])
	}
	return slices.Concat(swaggers, protos, wholes)
}

func (b bench) operatorCRDs() []string {
	return b.sharedPair("crds/prometheus-operator", "v0.89.0", "v0.93.0")
}

func (b bench) peerRows() []row {
	v3 := b.sharedPair("kubernetes/v3", "v1.33", "v1.34")
	groups := b.againstOasdiff("OpenAPI 3 folders", v3, "40 ×")
	groups.theirs = []string{"oasdiff", "changelog", "-c", v3[0] + "/*.json", v3[1] + "/*.json"}
	smallDocuments := b.sharedPair("peer-cases/oasdiff", "webhook_base.yaml", "webhook_revision.yaml")
	return needing(nil, b.lacksShared(), []row{
		groups,
		{
			work: "prometheus-operator's CRDs", ours: b.on(b.operatorCRDs(), "diff"),
			against: "a bare YAML parse", theirs: bareParseOf(b.operatorCRDs()), target: "1.5",
		},
		b.againstOasdiff("A small OpenAPI document", smallDocuments, "faster"),
		b.againstBuf("A few small protobuf files", b.sharedPair("peer-cases/buf/breaking_message_int", "old", "new"), "faster"),
	})
}

func (b bench) commandRows() []row {
	whole := b.releasePair("")
	againstDiff := func(work string, ours []string, inputs ...string) row {
		return row{work: work, ours: ours, inputs: inputs, against: "diff", theirs: b.on(whole, "diff")}
	}
	archives := []string{b.path("archives/old.tar.gz"), b.path("archives/new.tar.gz")}
	rows := []row{
		againstDiff("check", b.on(whole, "check")),
		againstDiff("diff --new", b.on(whole, "diff", "--new")),
		againstDiff("check --released", b.on(whole, "check", "--released", whole[0])),
		againstDiff("notes", b.on(whole, "notes")),
		againstDiff("validate", b.on(whole[1:], "validate")),
		againstDiff("rules", b.apidelta("rules")),
		againstDiff("diff of .tar.gz", b.on(archives, "diff"), "archives"),
	}
	for _, format := range []string{"json", "markdown", "html", "github", "gitlab", "sarif", "junit"} {
		rows = append(rows, againstDiff("diff --format "+format, b.on(whole, "diff", "--format", format)))
	}
	return needing(withReleases(), b.lacksShared(), append(rows, row{
		work: "check of CRDs, with examples", ours: b.on(b.operatorCRDs(), "check"),
		against: "diff of them", theirs: b.on(b.operatorCRDs(), "diff"),
	}, row{
		work: "check of CRDs, with --kube-version", ours: b.on(b.operatorCRDs(), "check", "--kube-version", "1.28"),
		against: "diff of them", theirs: b.on(b.operatorCRDs(), "diff"),
	}))
}

func (b bench) cloneRows() []row {
	inClone := func(args ...string) []string { return b.on(args, "-C", b.clone) }
	tags := inClone("diff", "v0.33.0", "v0.34.0")
	return needing(nil, lacking("--clone", b.clone != ""), []row{
		{
			work: "diff of two tags", ours: tags, inputs: withReleases(), lack: b.lacksShared(),
			against: "diff of folders", theirs: b.on(b.releasePair("staging/src/k8s.io/api"), "diff"), target: "2",
		},
		{
			work: "notes with credit", ours: inClone("notes", "v0.33.0", "v0.34.0"),
			against: "diff of two tags", theirs: tags, target: "20",
		},
		{
			work: "history of every tag since v0.20", ours: inClone("history", "--tags", "v0.[23]?.0"),
			against: "diff of two tags", theirs: tags, target: "10",
		},
	})
}
