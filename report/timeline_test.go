package report_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/apidelta/apidelta/history"
	"github.com/apidelta/apidelta/internal/fixture"
	"github.com/apidelta/apidelta/load"
	"github.com/apidelta/apidelta/report"
)

// timelinePage is the history of a kind that gains 80 fields and then bounds them, and whose version is then dropped.
func timelinePage(t *testing.T) string {
	version := func(count int, field string) string {
		var fields []string
		for i := range count {
			fields = append(fields, fmt.Sprintf("f%02d: %s", i, field))
		}
		spec := "{type: object, properties: {" + strings.Join(fields, ", ") + "}}"
		return fixture.Version("v1beta1", "storage: false", spec)
	}
	stable := fixture.Version("v1", "storage: true", "{type: object, x-kubernetes-preserve-unknown-fields: true}")
	var sources []load.Source
	for i, files := range []fixture.Files{
		fixture.CRDWith("", stable, version(0, "")),
		fixture.CRDWith("", stable, version(80, "{type: integer}")),
		fixture.CRDWith("", stable, version(80, "{type: integer, maximum: 9}")),
		fixture.CRDWith("", stable),
	} {
		source := files.Source()
		source.Label = fmt.Sprintf("release-1.%d.0", i)
		sources = append(sources, source)
	}
	traced, err := history.Trace(fixture.Load(t, sources...), nil)
	if err != nil {
		t.Fatal(err)
	}
	page, err := report.History("html", traced, report.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return page
}

func TestLinksToARowOfTheTimeline(t *testing.T) {
	got := browse(t, timelinePage(t), `
		await visit();
		const rows = shown(".life").map((row) => row.id);
		for (const width of [1200, 375]) {
			for (const id of [rows[0], rows[40], rows.at(-1)]) {
				await visit("#" + id, width);
				const row = find("#" + id);
				see(width, texts("summary code", row), row.open, isInView(row), isInView(find("#releases")));
			}
		}
		await visit("#q=f3");
		const row = shown(".life")[5];
		row.querySelector(".mark").click();
		see("details", texts("li", row).join("; ").replace(/\s+/g, " "));
		see("line", shown("i", row).map((cell) => cell.className.trim() || "none").join(", "));
		row.querySelector("a").click();
		await reload();
		see("reload", texts("#shown"), texts(".target summary code"), isInView(find(".target")));
	`)
	expectSeen(t, got, `
1200: Widget true true true
1200: Widget.spec.f39 true true true
1200: Widget.spec.f79 true true true
375: Widget true true true
375: Widget.spec.f39 true true true
375: Widget.spec.f79 true true true
details: release-1.1.0 added integer info · field-added; `+
		`release-1.2.0 changed maximum 9 added breaking · bound-tightened; release-1.3.0 removed with its parent
line: none, after, before after, before
reload: 10 of 81 timelines Widget.spec.f35 true`)
}

func TestOneEventMustPassEveryFilter(t *testing.T) {
	version := func(fields string) load.Source {
		source := fixture.CRD("{type: object, properties: {" + fields + "}}").Source()
		source.Label = fmt.Sprint("r", len(fields))
		return source
	}
	const trial = "trial: {type: string, description: This is an alpha field.}"
	traced, err := history.Trace(fixture.Load(t,
		version(""),
		version("size: {type: integer}, "+trial),
		version("size: {type: integer, maximum: 9}, "+trial),
	), nil)
	if err != nil {
		t.Fatal(err)
	}
	page, err := report.History("html", traced, report.Options{})
	if err != nil {
		t.Fatal(err)
	}
	got := browse(t, page, `
		for (const filter of ["severity=breaking&kind=added", "severity=breaking&kind=changed", "stability=alpha"]) {
			await visit("#" + filter);
			see(filter, texts(".life summary code"), texts(".life .mark:not(.faint)"));
		}
	`)
	expectSeen(t, got, `
severity=breaking&kind=added:
severity=breaking&kind=changed: Widget.spec.size ~
stability=alpha: Widget.spec.trial +`)
}
