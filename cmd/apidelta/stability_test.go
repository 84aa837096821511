package main

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// A large document is not read where it did not change, so its paths are not known.
func TestStabilityKeyMayNameAPathOfAnUnchangedDocument(t *testing.T) {
	t.Chdir(t.TempDir())
	document := `{"openapi": "3.0.3", "info": {"title": "t", "version": "1", "description": "` + strings.Repeat("long ", 50_000) +
		`"}, "paths": {"/labs/looms": {"get": {"responses": {"200": {"description": "ok"}}}}}}`
	for name, text := range map[string]string{
		"old/api.json": document, "new/api.json": document, ".apidelta.yaml": `stability: {"/labs/*": alpha, drafts: alpha}`,
	} {
		if err := cmp.Or(os.MkdirAll(filepath.Dir(name), 0o700), os.WriteFile(name, []byte(text), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	_, report := apidelta("check", "old", "new")
	if strings.Contains(report, "/labs/*") || !strings.Contains(report, `"drafts" matches no`) {
		t.Errorf("only the folder should get a notice:\n%s", report)
	}
}
