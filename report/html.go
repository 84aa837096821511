package report

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"strings"

	"github.com/apidelta/apidelta/internal/plain"
)

var (
	//go:embed page/*.html
	pageTemplates embed.FS
	//go:embed page/page.css
	pageStyle string
	//go:embed page/page.js
	pageScript string
)

// frame is what the review page and the timeline have in common.
type frame struct {
	Title, Summary string
	Notices        []string
	Noun           string // what the page lists, in the plural
	filters
}

// Style returns the style sheet. A checkout on Windows may have CRLF, which a browser drops before it hashes.
func (frame) Style() template.CSS { return template.CSS(strings.ReplaceAll(pageStyle, "\r", "")) }

// Script returns the script, likewise.
func (frame) Script() template.JS { return template.JS(strings.ReplaceAll(pageScript, "\r", "")) }

// Policy lets the page run its own style and script, and nothing else.
func (f frame) Policy() string {
	return fmt.Sprintf("default-src 'none'; style-src %s; script-src %s",
		hashSource(string(f.Style())), hashSource(string(f.Script())))
}

func hashSource(text string) string {
	sum := sha256.Sum256([]byte(text))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}

// anchor returns an ID that stays the same from one run to the next.
func anchor(prefix string, parts ...string) string {
	return prefix + "-" + fingerprintOf(parts...)[:10]
}

// wrapPoints splits a long name before its dots and slashes, where a line may end.
func wrapPoints(name string) []string {
	var parts []string
	start := 0
	for i, r := range name {
		if i > 0 && (r == '.' || r == '/') {
			parts = append(parts, name[start:i])
			start = i
		}
	}
	return append(parts, name[start:])
}

// executePage fills in the frame, with the body that a file of page/ defines.
func executePage[T any](body string, data T) (string, error) {
	functions := template.FuncMap{"apiGroup": apiGroup, "wrapPoints": wrapPoints}
	files := []string{"page/frame.html", "page/" + body}
	templates, err := template.New("frame.html").Funcs(functions).ParseFS(pageTemplates, files...)
	if err != nil {
		return "", err
	}
	var page strings.Builder
	err = templates.Execute(&page, data)
	return plain.Lines(page.String()), err
}
