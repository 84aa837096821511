package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

func (in inputs) apidelta(args ...string) []string {
	return append([]string{in.path("apidelta")}, args...)
}

// pair returns a part of two releases.
func (in inputs) pair(old, new, part string) []string {
	return []string{in.path(old, part), in.path(new, part)}
}

func (in inputs) diff(sides []string, flags ...string) []string {
	return slices.Concat(in.apidelta("diff"), sides, flags)
}

func lacking(what string, given bool) string {
	if given {
		return ""
	}
	return what
}

func (in inputs) tables() []table {
	return []table{
		{"Beside the peers", in.peerRows()},
		{"Commands, sources and formats", in.commandRows()},
		{"Impact", in.impactRows()},
		{"Growth", in.growthRows()},
	}
}

func (in inputs) peerRows() []row {
	oasdiff := func(work string, sides []string, target string) row {
		return row{work: work, ours: in.diff(sides), beside: "oasdiff", theirs: append([]string{"oasdiff", "changelog"}, sides...), faster: true, target: target}
	}
	buf := func(work string, sides []string, target string) row {
		return row{work: work, ours: in.diff(sides), beside: "buf", theirs: []string{"buf", "breaking", sides[1], "--against", sides[0]}, faster: true, target: target}
	}
	shared := func(dir, old, new string) []string {
		return []string{filepath.Join(in.shared, dir, old), filepath.Join(in.shared, dir, new)}
	}
	var rows []row
	for _, step := range [][2]string{{"v1.27", "v1.28"}, {"v1.29", "v1.30"}, {"v1.33", "v1.34"}} {
		name, whole := ", "+step[0]+" to "+step[1], in.pair(step[0], step[1], "")
		rows = append(rows,
			oasdiff("swagger.json"+name, in.pair(step[0], step[1], "api/openapi-spec/swagger.json"), "150 ×"),
			buf("Proto trees and Go"+name, in.pair(step[0], step[1], "staging/src"), "6 ×"),
			row{work: "Whole release" + name, ours: in.diff(whole), beside: "git diff", theirs: append([]string{"git", "diff", "--no-index"}, whole...), target: "1.5, 100 MB"})
	}
	v3, crds := shared("kubernetes/v3", "v1.33", "v1.34"), shared("crds/prometheus-operator", "v0.89.0", "v0.93.0")
	groups, rest := oasdiff("OpenAPI 3 folders", v3, "40 ×"), oasdiff("3 MB of REST in YAML", in.rest, "4 ×")
	groups.theirs, rest.lack = []string{"oasdiff", "changelog", "-c", v3[0] + "/*.json", v3[1] + "/*.json"}, lacking("--rest", len(in.rest) == 2)
	self, _ := os.Executable() // without it, the row says that it cannot run
	return append(rows, groups, rest,
		row{work: "prometheus-operator's CRDs", ours: in.diff(crds), beside: "a bare YAML parse", theirs: []string{self},
			env: bareParseVariable + "=" + strings.Join(crds, string(filepath.ListSeparator)), target: "1.5"},
		oasdiff("1 KB of OpenAPI", shared("cases/oas-readonly-required-added", "old/api.yaml", "new/api.yaml"), "faster"),
		buf("1 KB of protobuf", shared("cases/proto-required-field-added", "old", "new"), "faster"))
}

func (in inputs) commandRows() []row {
	whole := in.pair("v1.33", "v1.34", "")
	besideDiff := func(work string, ours []string) row {
		return row{work: work, ours: ours, beside: "diff", theirs: in.diff(whole)}
	}
	rows := []row{
		besideDiff("check", slices.Concat(in.apidelta("check"), whole)),
		besideDiff("notes", slices.Concat(in.apidelta("notes"), whole)),
		besideDiff("validate", in.apidelta("validate", whole[1])),
		besideDiff("rules", in.apidelta("rules")),
		besideDiff("diff of .tar.gz", in.diff([]string{whole[0] + ".tar.gz", whole[1] + ".tar.gz"})),
	}
	for _, format := range []string{"json", "markdown", "html", "github", "sarif", "junit"} {
		rows = append(rows, besideDiff("diff --format "+format, in.diff(whole, "--format", format)))
	}
	crds := []string{filepath.Join(in.shared, "crds/prometheus-operator/v0.89.0"), filepath.Join(in.shared, "crds/prometheus-operator/v0.93.0")}
	rows = append(rows, row{work: "check of CRDs, with examples", ours: slices.Concat(in.apidelta("check"), crds), beside: "diff of them", theirs: in.diff(crds)})
	tags, lack := in.apidelta("-C", in.clone, "diff", "v0.33.0", "v0.34.0"), lacking("--clone", in.clone != "")
	return append(rows,
		row{work: "diff of two tags", ours: tags, beside: "diff of folders", theirs: in.diff(in.pair("v1.33", "v1.34", "staging/src/k8s.io/api")), target: "2", lack: lack},
		row{work: "notes with credit", ours: in.apidelta("-C", in.clone, "notes", "v0.33.0", "v0.34.0"), beside: "diff of two tags", theirs: tags, target: "20", lack: lack},
		row{work: "history of 17 tags", ours: in.apidelta("-C", in.clone, "history", "--tags", "v0.[23]?.0"), beside: "diff of two tags", theirs: tags, target: "10", lack: lack})
}

func (in inputs) growthRows() []row {
	whole := in.diff(in.pair("v1.33", "v1.34", ""))
	rows := []row{
		{work: "Ten releases in one", ours: in.diff(in.pair("tenfold/old", "tenfold/new", "")), beside: "one release", theirs: whole, target: "10"},
		{work: "30,000 unrelated files", ours: in.diff(in.pair("crowded/old", "crowded/new", "")), beside: "without them", theirs: whole},
	}
	for _, shape := range shapes {
		rows = append(rows, row{
			work: shape.work, ours: in.diff(in.pair(shape.name+"/large/old", shape.name+"/large/new", "")),
			beside: "a tenth of it", theirs: in.diff(in.pair(shape.name+"/small/old", shape.name+"/small/new", "")), target: "10",
		})
	}
	return rows
}
