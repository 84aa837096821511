package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// These rows are of real CRDs and documents, and of the ways in which CRDs are installed.

// writePodMonitors writes 2,000 copies of a real CRD. The new side renames a field that each has at 19 places.
func (b bench) writePodMonitors(dir string) error {
	data, err := os.ReadFile(filepath.Join(b.operatorCRDs()[1], "monitoring.coreos.com_podmonitors.yaml"))
	for i := 0; i < 2000 && err == nil; i++ {
		text := strings.NewReplacer("PodMonitor", fmt.Sprint("PodMonitor", i), "podmonitor", fmt.Sprint("podmonitor", i),
			"- pmon", fmt.Sprint("- pmon", i)).Replace(string(data))
		name := fmt.Sprint(i, ".yaml")
		err = cmp.Or(
			write(filepath.Join(dir, "old", name), text),
			write(filepath.Join(dir, "new", name), strings.ReplaceAll(text, " optional:", " isOptional:")))
	}
	return err
}

// writeInstalls writes 20 CRDs as plain files, in a kustomization that patches each, and as a chart's templates. One of them changes.
func writeInstalls(dir string) (err error) {
	for _, side := range []string{"old", "new"} {
		add := func(install, name, text string) {
			err = cmp.Or(err, write(filepath.Join(dir, install, side, name), text))
		}
		kustomization := "commonAnnotations: {team: things}\nresources:\n"
		for i := range 20 {
			name, text := providerCRD(i, side == "new" && i == 10)
			add("plain", name, text)
			add("kustomization", name, text)
			add("chart", "templates/"+name, "{{- if .Values.crds }}\n"+text+"{{- end }}\n")
			kustomization += "- " + name + "\n"
		}
		add("kustomization", "kustomization.yaml", kustomization)
		add("chart", "Chart.yaml", "apiVersion: v2\nname: things\nversion: 1.0.0\n")
		add("chart", "values.yaml", "crds: true\n")
	}
	return err
}

func (b bench) crdRows() []row {
	monitors := b.pair("podmonitors")
	rows := []row{
		{
			work: "2,000 changed PodMonitors", ours: b.on(monitors, "check"), inputs: []string{"podmonitors"}, lack: b.lacksShared(),
			against: "git diff", theirs: append([]string{"git", "diff", "--no-index"}, monitors...), target: "600 MB",
		},
		b.againstCrdify("Gateway API's CRDs", b.sharedPair("crds/gateway-api", "v1.2.0/standard", "v1.3.0/standard")),
	}
	for _, install := range []string{"chart", "kustomization"} {
		rows = append(rows, row{
			work: "One of 20 CRDs changed, in a " + install, ours: b.on(b.pair("installs/"+install), "check"), inputs: []string{"installs"},
			against: "plain files", theirs: b.on(b.pair("installs/plain"), "check"),
		})
	}
	return rows
}

// againstCrdify runs that once for each file, since it takes one CRD a side.
func (b bench) againstCrdify(work string, sides []string) row {
	const forEachFile = `for f in "$1"/*.yaml; do crdify "file://$f" "file://$2/${f##*/}"; done; exit 0`
	return row{
		work: work, ours: b.on(sides, "check"), faster: true, target: "4 ×", lack: cmp.Or(b.lacksShared(), lacksProgram("crdify")),
		against: "crdify", theirs: append([]string{"sh", "-c", forEachFile, "sh"}, sides...),
	}
}

// documentRows has one for each --rest, and one for --documents.
func (b bench) documentRows() []row {
	var rows []row
	for _, given := range b.rest {
		sides := strings.SplitN(given, ",", 2)
		rows = append(rows, row{
			work: "REST: " + filepath.Base(sides[len(sides)-1]), ours: b.on(sides, "check"), faster: true, target: "8 ×; 4 × across months",
			against: "oasdiff breaking", theirs: append([]string{"oasdiff", "breaking"}, sides...),
		})
	}
	if len(b.documents) != 3 {
		return rows
	}
	folders, changed := b.documents[:2], b.documents[2]
	return append(rows, row{
		work: "One changed document among others", ours: b.on(folders, "check"), target: "2",
		against: "that one alone", theirs: b.apidelta("check", filepath.Join(folders[0], changed), filepath.Join(folders[1], changed)),
	})
}
