package report_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"testing"
)

// driver uses the review page in a frame as a person would, and writes down what it sees.
const driver = `<!doctype html><pre id="log"></pre><iframe src="/page" width="1200" height="800"></iframe><script>
const frame = document.querySelector("iframe");
frame.onload = () => {
  const page = frame.contentDocument, seen = [];
  const shown = (selector) => [...page.querySelectorAll(selector)].filter((e) => e.checkVisibility());
  const look = (step) => seen.push(step + ": " + shown(".card").map((card) => card.dataset.kind).sort().join(" "));
  const type = (text) => {
    page.activeElement.value = text;
    page.activeElement.dispatchEvent(new Event("input", { bubbles: true }));
  };
  look("start");
  page.body.dispatchEvent(new KeyboardEvent("keydown", { key: "/", bubbles: true }));
  type("SPEC.fresh");
  look("search");
  type("no such thing");
  seen.push("nothing: " + shown("#none, article, nav a").length);
  type("");
  page.querySelector("input[value=info]").click();
  look("without info");
  page.querySelector("input[value=removed]").click();
  look("without removed");
  page.querySelector("input[value=stable]").click();
  look("without stable");
  seen.push("markup: " + page.images.length + " " + page.scripts.length + " " + (page.title === "ran") + " " + page.body.textContent.includes("<img src=x"));
  seen.push("words: " + page.querySelector("ins").textContent.startsWith("<\/script>"));
  seen.push("loaded: " + frame.contentWindow.performance.getEntriesByType("resource").length);
  document.getElementById("log").textContent = seen.join("\n");
};
</script>`

func TestPageInABrowser(t *testing.T) {
	browser, err := exec.LookPath("chromium")
	if err != nil {
		t.Skip("chromium is not on PATH, so the review page is not tried in a browser")
	}
	pages := map[string]string{"/": driver, "/page": render(t, "html", markupReport(t))}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		_, _ = io.WriteString(w, pages[r.URL.Path])
	}))
	defer server.Close()
	args := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
		"--disable-component-update", "--disable-sync", "--user-data-dir=" + t.TempDir(), "--dump-dom",
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox") // it does not start as root otherwise
	}
	out, err := exec.CommandContext(t.Context(), browser, append(args, server.URL)...).Output()
	if err != nil {
		t.Fatal(err)
	}
	_, got, _ := strings.Cut(string(out), `<pre id="log">`)
	got, _, _ = strings.Cut(got, "</pre>")
	const want = `start: added changed changed removed
search: added
nothing: 1
without info: changed removed
without removed: changed
without stable: 
markup: 0 1 false true
words: true
loaded: 0`
	if got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}
