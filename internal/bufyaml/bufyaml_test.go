package bufyaml

import (
	"slices"
	"testing"

	"github.com/apidelta/apidelta/internal/files"
	"github.com/apidelta/apidelta/schema"
)

func parse(t *testing.T, text string) *Config {
	config, err := Parse(files.File{Name: "top/buf.yaml", Text: text})
	if err != nil {
		t.Fatal(err)
	}
	return config
}

func TestModulesHaveTheirOwnFilesAndPolicy(t *testing.T) {
	config := parse(t, `
version: v2
modules:
  - {path: public, excludes: [public/old]}
  - {path: private, breaking: {use: [WIRE, OWN_PLUGIN], ignore: [private]}}
breaking:
  use: [FILE]
  except: [FIELD_SAME_JSON_NAME]
  ignore: [public/draft, private/x]
  ignore_only: {FIELD_NO_DELETE: [public/a/b.proto]}
`)
	public, private := config.Modules[0], config.Modules[1]
	for claim, holds := range map[string]bool{
		"a module holds its files":        public.Holds("top/public/a/b.proto"),
		"but not those that it excludes":  !public.Holds("top/public/old/b.proto"),
		"nor a folder named alike":        !public.Holds("top/publicity/b.proto"),
		"the top's level is inherited":    public.Policy.Forbids("FILE_NO_DELETE", "a/b.proto"),
		"except takes a check away":       !public.Policy.Forbids("FIELD_SAME_JSON_NAME", "a/b.proto"),
		"ignore_only does so in one file": !public.Policy.Forbids("FIELD_NO_DELETE", "a/b.proto"),
		"and not in another":              public.Policy.Forbids("FIELD_NO_DELETE", "a/c.proto"),
		"ignore is spelled from a module": slices.Equal(public.Policy.Ignore, []string{"draft"}),
		"a module's own level replaces":   !private.Policy.Forbids("FILE_NO_DELETE", "b.proto"),
		"a whole module can be ignored":   private.Policy.Ignores(&schema.ProtoFile{Path: "b.proto"}),
		"an unknown name is told":         slices.Equal(config.Unknown, []string{"OWN_PLUGIN"}),
	} {
		if !holds {
			t.Errorf("not so: %s", claim)
		}
	}
}

func TestVersionOneIsOneModuleWithFewerChecks(t *testing.T) {
	module := parse(t, "version: v1\nbuild: {excludes: [google]}\nbreaking: {use: [WIRE_JSON]}").Modules[0]
	if !module.Holds("top/a.proto") || module.Holds("top/google/api/http.proto") {
		t.Errorf("the wrong files are in %+v", module)
	}
	if !module.Policy.Forbids("FIELD_SAME_NAME", "a.proto") || module.Policy.Forbids("FIELD_SAME_DEFAULT", "a.proto") {
		t.Errorf("the wrong checks are in %v", module.Policy.Checks)
	}
}
