package main

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// provide writes the inputs that are not there yet. Another process does it, since a child's peak memory
// starts at its parent's.
func (b bench) provide(inputs []string) error {
	for _, name := range inputs {
		if exists(b.path(name)) {
			continue
		}
		err := shell(os.Args[0], "--write", name, "--keep", b.scratch,
			"--shared", b.shared, "--releases", b.releases, "--clone", b.clone)
		if err != nil {
			return cmp.Or(os.RemoveAll(b.path(name)), err)
		}
	}
	return nil
}

// writeInput writes the folder of one input. A name that is none of the made-up ones is a release's.
func (b bench) writeInput(name string) error {
	writers := map[string]func(dir string) error{
		"archives":    b.writeArchives,
		"tenfold":     b.writeTenfold,
		"crowded":     b.writeCrowded,
		"manifests":   writeManifests,
		"podmonitors": b.writePodMonitors,
		"installs":    writeInstalls,
		"crds":        manyCRDs.write,
		"protos":      manyProtos.write,
	}
	for _, s := range shapes {
		writers[s.name] = s.write
	}
	if writer := writers[name]; writer != nil {
		return writer(b.path(name))
	}
	return b.writeRelease(name)
}

func write(name, text string) error {
	return cmp.Or(os.MkdirAll(filepath.Dir(name), 0o777), os.WriteFile(name, []byte(text), 0o666))
}

// writeRelease copies a release, and adds its Go types where there is a clone.
func (b bench) writeRelease(release string) error {
	err := os.CopyFS(b.path(release), os.DirFS(filepath.Join(b.releases, release)))
	if err != nil || b.clone == "" {
		return err
	}
	sources := b.path(release + ".tar")
	tag := "v0." + strings.TrimPrefix(release, "v1.") + ".0"
	return cmp.Or(
		shell("git", "-C", b.clone, "archive", "-o", sources, tag, ":(glob)**/types*.go", ":(glob)**/OWNERS"),
		shell("tar", "-xf", sources, "-C", b.path(release, "staging/src/k8s.io/api")),
		os.Remove(sources))
}

// usualReleases are the sides of the rows that need only one pair.
var usualReleases = map[string]string{"old": "v1.33", "new": "v1.34"}

// withReleases returns the names of those releases, and then of the inputs that are made from them.
func withReleases(inputs ...string) []string {
	return append([]string{usualReleases["old"], usualReleases["new"]}, inputs...)
}

func (b bench) writeArchives(dir string) error {
	err := os.MkdirAll(dir, 0o777)
	for side, release := range usualReleases {
		err = cmp.Or(err, shell("tar", "-czf", filepath.Join(dir, side+".tar.gz"), "-C", b.scratch, release))
	}
	return err
}

// writeCrowded writes the releases among 30,000 files that hold no schema.
func (b bench) writeCrowded(dir string) error {
	for side, release := range usualReleases {
		err := os.CopyFS(filepath.Join(dir, side), os.DirFS(b.path(release)))
		for i := 0; i < 30_000 && err == nil; i++ {
			name := fmt.Sprintf("pkg/%d/%d/%d%s", i/200, i/10, i, []string{".go", ".yaml"}[i%2])
			err = write(filepath.Join(dir, side, name), "a: 1\n")
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (b bench) writeTenfold(dir string) error {
	var err error
	for side, release := range usualReleases {
		err = cmp.Or(err, tenfold(b.path(release), filepath.Join(dir, side)))
	}
	return err
}

const swaggerFile = "api/openapi-spec/swagger.json"

// tenfold writes ten copies of a release as one, each under other names.
func tenfold(release, to string) error {
	var all struct {
		Swagger     string                    `json:"swagger"`
		Definitions map[string]jsontext.Value `json:"definitions"`
		Parameters  map[string]jsontext.Value `json:"parameters"`
		Paths       map[string]jsontext.Value `json:"paths"`
	}
	for i := range 10 {
		own := fmt.Sprint("k", i, "s")
		rename := strings.NewReplacer(
			"+k8s", "+k8s", "k8s", own, `"/api`, `"/`+own+"/api", `"group": "`, `"group": "`+own)
		err := fs.WalkDir(os.DirFS(release), ".", func(name string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			data, err := os.ReadFile(filepath.Join(release, name))
			text := rename.Replace(string(data))
			if name == swaggerFile {
				return cmp.Or(err, json.Unmarshal([]byte(text), &all))
			}
			return cmp.Or(err, write(filepath.Join(to, rename.Replace(name)), text))
		})
		if err != nil {
			return err
		}
	}
	data, err := json.Marshal(all, jsontext.WithIndent("  "), json.Deterministic(true))
	return cmp.Or(err, write(filepath.Join(to, swaggerFile), string(data)))
}
