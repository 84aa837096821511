package report_test

import (
	"encoding/json"
	"fmt"
	"html"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/apidelta/apidelta/compare"
	"github.com/apidelta/apidelta/internal/fixture"
)

func reviewOf(t *testing.T, old, new fixture.Files) (page string, found *compare.Report) {
	t.Helper()
	found = fixture.Compare(t, old.Source(), new.Source(), compare.Options{Examples: true})
	return render(t, "html", found), found
}

// twoGroups returns the kind Widget in the group kit.io, and the kind Gadget in gear.io.
func twoGroups(widget, gadget string) fixture.Files {
	crd := func(properties string) string {
		return fixture.CRD("{type: object, properties: {" + properties + "}}")["crd.yaml"]
	}
	toGadget := strings.NewReplacer("kit.io", "gear.io", "Widget", "Gadget", "widget", "gadget")
	return fixture.Files{"widget.yaml": crd(widget), "gadget.yaml": toGadget.Replace(crd(gadget))}
}

func TestFilterOutlivesReloadAndBack(t *testing.T) {
	page, _ := reviewOf(t,
		twoGroups("gone: {type: string}", "size: {type: integer}"),
		twoGroups("fresh: {type: string}", "size: {type: integer, maximum: 9}, color: {type: string}"))
	got := browse(t, page, `
		const look = (step) => see(step,
			texts(".card > summary code"), "|", shown(":checked:not(option)").map((box) => box.value),
			find("#group").value, find("#search").value, "|", texts("#shown"), "|", texts("[name=severity] small"), "|",
			texts("nav small"), "|", texts("#breaks h2 small"));
		await visit();
		look("start");
		find("[value=breaking]").click();
		look("breaking");
		enter("#group", "kit.io");
		look("group");
		await reload();
		look("reload");
		await travel(-1);
		look("back");
		find("#breaks a").click();
		see("link", find(".target summary code").textContent, isInView(find(".target")));
		await reload();
		look("link and reload");
		await travel(-2);
		look("back to the start");
		await travel(1);
		look("forward");
		find("#clear").click();
		for (const typed of ["f", "fr", "fresh"]) enter("#search", typed);
		await reload();
		look("search and reload");
		await travel(-1);
		look("back from the search");
		await visit("#severity=info&at=" + find("[data-severity=breaking]").id);
		look("a link that its filter hides");
		see("notice", texts(".notice"), texts(".target summary code"));
		await visit("#severity=info&at=change-0000000000");
		look("a link to what is gone");
		see("notice", texts(".notice"));
	`)
	expectSeen(t, got, `
start: size color gone fresh |   | 4 changes | 2 2 | 2 2 2 2 | 2 changes, in 2 kinds
breaking: size gone | breaking   | 2 of 4 changes | 2 2 | 1 1 1 1 | 2 changes, in 2 kinds
group: gone | breaking kit.io  | 1 of 4 changes | 1 1 | 1 1 | 1 change, in 1 kind
reload: gone | breaking kit.io  | 1 of 4 changes | 1 1 | 1 1 | 1 change, in 1 kind
back: size gone | breaking   | 2 of 4 changes | 2 2 | 1 1 1 1 | 2 changes, in 2 kinds
link: size true
link and reload: size gone | breaking   | 2 of 4 changes | 2 2 | 1 1 1 1 | 2 changes, in 2 kinds
back to the start: size color gone fresh |   | 4 changes | 2 2 | 2 2 2 2 | 2 changes, in 2 kinds
forward: size gone | breaking   | 2 of 4 changes | 2 2 | 1 1 1 1 | 2 changes, in 2 kinds
search and reload: fresh |  fresh | 1 of 4 changes | 0 1 | 1 1 |
back from the search: size color gone fresh |   | 4 changes | 2 2 | 2 2 2 2 | 2 changes, in 2 kinds
a link that its filter hides: size color fresh | info   | 2 of 4 changes | 2 2 | 1 1 1 1 |
notice: What this link leads to is shown, though the search or filters leave it out. size
a link to what is gone: color fresh | info   | 2 of 4 changes | 2 2 | 1 1 1 1 |
notice: What this link leads to is not in this report. It may have been changed or undone.`)
}

func TestSearchAndMarkup(t *testing.T) {
	got := browse(t, render(t, "html", markupReport(t)), `
		await visit();
		page().body.dispatchEvent(new KeyboardEvent("keydown", { key: "/", bubbles: true }));
		see("focus", page().activeElement.id);
		const queries = [
			"WidgetSpec.fresh", "io.k8s.api.kit.v1.WidgetSpec.fresh", "widget.SPEC.fresh", "field-added",
			"was plain", "this change",
		];
		for (const query of queries) {
			enter("#search", query);
			see(query, shown(".card").map((card) => card.dataset.kind), texts("#none"));
		}
		see("markup", page().images.length, page().scripts.length, page().body.textContent.includes("<img src=x"));
		see("loaded", frame.contentWindow.performance.getEntriesByType("resource").length);
	`)
	expectSeen(t, got, `
focus: search
WidgetSpec.fresh: added
io.k8s.api.kit.v1.WidgetSpec.fresh: added
widget.SPEC.fresh: added
field-added: added
was plain: changed changed
this change: Nothing matches the search and filters.
markup: 0 1 true
loaded: 0`)
}

// shop returns a REST API whose operations share schemas, and a parameter that each writes out.
func shop(order, item, limit string) fixture.Files {
	body := func(name string) string { return "{content: {application/json: {schema: {$ref: '@" + name + "'}}}}" }
	var lines []string
	for i := range 20 {
		answer := body([]string{"Order", "Item"}[i%2])
		lines = append(lines, fmt.Sprintf("  /shelf%02d: {get: {parameters: [%s], responses: {200: %s}}}", i, limit, answer))
	}
	lines = append(lines, "components:", "  schemas:",
		"    Order: {type: object, properties: {items: {type: array, items: {$ref: '@Item'}}, "+order+"}}",
		"    Item: {type: object, properties: {"+item+"}}")
	return fixture.REST("{requestBody: "+body("Order")+"}", lines...)
}

func TestEachOperationHasItsChanges(t *testing.T) {
	page, found := reviewOf(t,
		shop("state: {enum: [open]}", "id: {type: string}", ""),
		shop("state: {enum: [open, paid]}", "id: {type: string}, name: {type: string}", "{name: limit, in: query}"))
	var stored compare.Report
	if err := json.Unmarshal([]byte(render(t, "json", found)), &stored); err != nil {
		t.Fatal(err)
	}
	rules, broken := map[string][]string{}, map[string]bool{}
	for _, c := range stored.Changes {
		for _, operation := range c.Roots() {
			rules[operation] = append(rules[operation], c.Rule)
			broken[operation] = broken[operation] || c.Severity == compare.Breaking && slices.Contains(c.WorstRoots(), operation)
		}
	}
	var want strings.Builder
	for _, operation := range slices.Sorted(maps.Keys(rules)) {
		slices.Sort(rules[operation])
		fmt.Fprintf(&want, "%s: %s broken=%v\n", operation, strings.Join(rules[operation], " "), broken[operation])
	}
	if len(rules) != 21 {
		t.Fatalf("the JSON has %d operations", len(rules))
	}

	got := browse(t, page, `
		await visit();
		const names = texts("[data-sort=operation] h3").sort();
		find("[value=breaking]").click();
		const broken = texts("h3");
		find("#clear").click();
		for (const name of names) {
			enter("#search", name);
			const rules = [];
			for (const line of shown("[data-sort=operation] .card")) {
				if (!line.open) {
					line.open = true;
					await next(line, "toggle");
				}
				rules.push(texts(".why code", line));
			}
			see(texts("h3").join(), rules.flat().sort(), "broken=" + broken.includes(name));
		}
		enter("#search", "POST /things state");
		see("remark", texts(".card > summary > .badge"), texts(".card > summary small"));
		find("#clear").click();
		see("count", texts("#breaks h2 small"));
		const lines = shown("[data-sort=operation] .card");
		see("example", lines.filter((line) => line.querySelector("figure")).map((line) => texts("h3", line.closest("article"))).flat());
		see("caption", texts("article[data-sort=type] figcaption"), texts("article[data-sort=type] mark"));
	`)
	expectSeen(t, got, want.String()+`remark: info in Order, breaking only as a response
count: 1 change, in 10 operations
example: GET /shelf00
caption: Valid now, and not before, as the 200 response of GET /shelf00: Copy "state": "paid"`)
}

func TestLinksAndKeysLeadToTheirLine(t *testing.T) {
	page, _ := reviewOf(t,
		shop("state: {enum: [open]}", "id: {type: string}", ""),
		shop("state: {enum: [open, paid]}", "id: {type: string}, name: {type: string}", "{name: limit, in: query}"))
	got := browse(t, page, `
		const article = (element) => texts("h3", element.closest("article"));
		await visit();
		const target = shown(".card[id]").at(-1);
		for (const line of shown(".card")) line.open = true;
		await next(target, "toggle");
		target.querySelector(".why a").click();
		await reload();
		await new Promise((resolve) => setTimeout(resolve, 300)); // the browser restores its position after the load
		see("reload", find(".target").id === target.id, isInView(find(".target")));

		await visit("#group=/shelf02");
		find("#breaks a").click();
		see("group", find("#group").value, article(find(".target")), find(".target").open, isInView(find(".target")));
		find(".target .why a").click();
		await reload();
		see("its own link", find("#group").value, article(find(".target")), texts(".target .why code"), texts(".notice"));

		await visit();
		find("#search").focus();
		enter("#search", "shelf07 limit");
		find("#search").dispatchEvent(new KeyboardEvent("keydown", { key: "Enter", bubbles: true }));
		see("enter", page().activeElement.tagName, article(page().activeElement));
	`)
	expectSeen(t, got, `
reload: true true
group: /shelf02 GET /shelf02 true true
its own link: /shelf02 GET /shelf02 enum-value-added
enter: SUMMARY GET /shelf07`)
}

func TestLongDescriptionShowsTheWordsThatChanged(t *testing.T) {
	var middle string
	for i := range 3000 {
		middle += fmt.Sprintf(" w%d,", i%700)
	}
	version := func(description string) fixture.Files {
		return fixture.Request("{type: string, description: '" + description + "'}")
	}
	old, new := version("First"+middle+" then"+middle+" last"), version("Early"+middle+middle+" at the end")
	page := render(t, "html", fixture.Compare(t, old.Source(), new.Source(), compare.Options{Descriptions: true}))
	got := browse(t, page, `
		await visit();
		find(".card").open = true;
		see("old", texts("del").join("|"));
		see("new", texts("ins").join("|"));
	`)
	expectSeen(t, got, "old: First|then|last\nnew: Early|at the end")
}

// textOf returns the text of each match of a pattern's group in a page.
func textOf(page, pattern string) []string {
	tag := regexp.MustCompile(`<[^>]*>`)
	var texts []string
	for _, match := range regexp.MustCompile("(?s)"+pattern).FindAllStringSubmatch(page, -1) {
		text := strings.NewReplacer("</th>", ": ", `<td class="new">`, " → ").Replace(match[1])
		texts = append(texts, strings.Join(strings.Fields(html.UnescapeString(tag.ReplaceAllString(text, ""))), " "))
	}
	return texts
}

func TestUnchangedFieldsAreUnchanged(t *testing.T) {
	version := func(more, inner string) fixture.Files {
		return fixture.Swagger("v1",
			`"properties": {"same": {"$ref": "#Same"}, "loop": {"$ref": "#Loop"},
				"list": {"items": {"$ref": "#Inner"}}`+more+`}`,
			`"@Same": {"properties": {"next": {"$ref": "#Same"}}}`,
			`"@Loop": {"properties": {"next": {"$ref": "#Loop"}, "inner": {"$ref": "#Inner"}}}`,
			`"@Inner": {"properties": {`+inner+`}}`)
	}
	old, new := version(`, "gone": {}`, `"a": {}`), version(`, "fresh": {}`, `"a": {}, "b": {}`)
	// What a narrowed report leaves out has changed all the same.
	for _, least := range []compare.Severity{compare.Info, compare.Breaking} {
		page := render(t, "html", fixture.Compare(t, old.Source(), new.Source(), compare.Options{Least: least}))
		lists := textOf(page, `class="unchanged">.*?</summary>(.*?)</details>`)
		if len(lists) == 0 || lists[len(lists)-1] != "same" {
			t.Errorf("from %s on, the unchanged fields are %q", least, lists)
		}
	}
}

func TestOldAndNewShowEachChange(t *testing.T) {
	for _, c := range []struct{ old, new, want string }{
		{`{type: string}`, `{type: [string, "null"]}`, `nullable: false → true`},
		{`{default: [a b]}`, `{default: [a, b]}`, `default: ["a b"] → ["a","b"]`},
		{`{type: string}`, `{type: string, default: ""}`, `default: → ""`},
		{`{default: []}`, `{}`, `default: [] →`},
		{`{default: 1}`, `{default: "1"}`, `default: 1 → "1"`},
		{`{enum: [a b]}`, `{enum: [a b, ""]}`, `enum: "a b" → "a b"""`},
		{`{type: string}`, `{type: string, not: {enum: [a]}}`, `subschemas: → not`},
		{`{type: string}`, `{type: integer}`, `type: string → integer`},
		{`{$ref: '@Short'}`, `{type: string, maxLength: 3}`, `maxLength: 5 → 3`},
	} {
		version := func(field string) fixture.Files {
			return fixture.Request("{type: object, properties: {f: "+field+"}}", "Short: {type: string, maxLength: 5}")
		}
		page, _ := reviewOf(t, version(c.old), version(c.new))
		if rows := textOf(page, `<tr class="\w+">(.*?)</tr>`); !slices.Contains(rows, c.want) {
			t.Errorf("%s to %s gives %q", c.old, c.new, rows)
		}
	}
}

func TestLongEnumShowsWhatChanged(t *testing.T) {
	var values []string
	for i := range 500 {
		values = append(values, fmt.Sprintf("v%03d", i))
	}
	version := func(values []string) fixture.Files {
		return fixture.Request("{enum: [" + strings.Join(values, ", ") + "]}")
	}
	page, _ := reviewOf(t, version(values), version(values[:499]))
	if lost := textOf(page, `<del>(.*?)</del>`); !slices.Equal(lost, []string{`"v499"`}) {
		t.Errorf("got %q", lost)
	}
}

func TestExampleIsWholeAndCanBeCopied(t *testing.T) {
	page, _ := reviewOf(t,
		twoGroups("note: {type: string}", "mode: {type: string, enum: [a]}"),
		twoGroups("note: {type: string, maxLength: 900}", "mode: {type: string, enum: [a], maxLength: 5}"))
	got := browse(t, page, `
		await visit("#proof=harmless");
		find(".card:not([hidden])").open = true;
		see("harmless", texts(".card > summary code"), texts(".proof"));
		await visit("#proof=example");
		see("example", texts(".card > summary code"), texts(".proof"));
		// A click by a script may not reach the clipboard, so this looks at what would.
		let copied;
		page().execCommand = (command) => (copied = command + " " + page().getSelection());
		find("[data-copy]").click();
		see("button", texts("[data-copy]"));
		see("copied", copied.startsWith("copy apiVersion: kit.io/v1"), copied.match(/note: (.*)/)[1].length);
	`)
	expectSeen(t, got, `
harmless: mode harmless
example: note example example
button: Copied
copied: true 901`)
}

func TestOperationStandsUnderItsOwnDocument(t *testing.T) {
	version := func(parameters string) fixture.Files {
		document := fixture.REST("{parameters: [" + parameters + "]}")["api.yaml"]
		other := strings.NewReplacer("things", "users", "Things", "Users").Replace(document)
		return fixture.Files{"things.yaml": document, "users.yaml": other}
	}
	page, _ := reviewOf(t, version(""), version("{name: limit, in: query}"))
	got := textOf(page, `<h[23]>(.*?)</h[23]>`)
	if want := []string{"things.yaml", "POST /things", "users.yaml", "POST /users"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
