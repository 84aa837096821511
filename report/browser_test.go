package report_test

import (
	"context"
	_ "embed"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"
)

//go:embed testdata/driver.js
var driver string

// browse runs a scenario, which is JavaScript that uses testdata/driver.js, on a page. It returns what that saw.
func browse(t *testing.T, page, scenario string) string {
	t.Helper()
	seen := make(chan string, 1)
	mux := http.NewServeMux()
	serve := func(pattern, contentType, text string) {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", contentType+"; charset=utf-8")
			_, _ = io.WriteString(w, text)
		})
	}
	serve("/{$}", "text/html", `<!doctype html><iframe height="700"></iframe><script src="/script"></script>`)
	serve("/script", "text/javascript", driver+"run(async () => {"+scenario+"});")
	serve("/page", "text/html", page)
	mux.HandleFunc("/seen", func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body) // one that is cut short fails the comparison
		seen <- string(body)
	})
	server := httptest.NewServer(mux)
	defer server.Close()

	ctx, stop := context.WithTimeout(t.Context(), 2*time.Minute)
	defer stop()
	exited := startBrowser(ctx, t, server.URL)
	select {
	case text := <-seen:
		stop()
		<-exited
		return text
	case <-exited:
		t.Fatal("the browser ended before the scenario did")
		return ""
	}
}

func startBrowser(ctx context.Context, t *testing.T, url string) (exited <-chan struct{}) {
	path, err := exec.LookPath("chromium")
	if err != nil {
		t.Skip("chromium is not on PATH, so the page is not tried in a browser")
	}
	args := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
		"--disable-component-update", "--disable-sync", "--window-size=1400,1000", "--user-data-dir=" + t.TempDir(),
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox") // it does not start as root otherwise
	}
	browser := exec.CommandContext(ctx, path, append(args, url)...)
	browser.Cancel = func() error { return browser.Process.Signal(os.Interrupt) }
	browser.WaitDelay = 10 * time.Second
	// Its helper processes share this pipe, so Run returns once they too have let go of the profile.
	browser.Stderr = io.Discard
	done := make(chan struct{})
	go func() {
		defer close(done)
		t.Log("the browser ended:", browser.Run())
	}()
	return done
}

func expectSeen(t *testing.T, got, want string) {
	t.Helper()
	if want = strings.TrimSpace(want); got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}
