package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/apidelta/apidelta/internal/fixture"
	"github.com/apidelta/apidelta/internal/kubetest"
)

// upgradeCase is an upgrade, and the rule that must tell of its failure. A harmless twin has none.
// The group of its CRDs is written GROUP.
type upgradeCase struct {
	name     string
	old, new fixture.Files
	rule     string
}

// millCRD declares a kind. Names and metadata are further members in flow style, and field is the schema of its one field.
func millCRD(kind, names, metadata, field string) string {
	return fmt.Sprintf(`apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: %[2]ss.GROUP, %[4]s}
spec:
  group: GROUP
  scope: Cluster
  names: {kind: %[1]s, plural: %[2]ss, %[3]s}
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          warp: {%[5]s}
`, kind, strings.ToLower(kind), names, metadata, field)
}

func millChart(files fixture.Files) fixture.Files {
	return fixture.Files{"Chart.yaml": "apiVersion: v2\nname: mill\nversion: 1.0.0\n"}.With(files)
}

// noise is text that compresses badly.
func noise(size int) string {
	const letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
	random, text := rand.New(rand.NewPCG(1, 2)), make([]byte, size)
	for i := range text {
		text[i] = letters[random.IntN(len(letters))]
	}
	return string(text)
}

func upgradeCases() []upgradeCase {
	described := func(text string) string { return millCRD("Loom", "", "", `type: string, description: "`+text+`"`) }
	named := func(kind, short string) string { return millCRD(kind, "shortNames: ["+short+"]", "", "type: string") }
	ruled := func(rule string) fixture.Files {
		list := "type: array, maxItems: 3, items: {type: integer}, x-kubernetes-validations: [{rule: '" + rule + "'}]"
		return fixture.Files{"a.yaml": millCRD("Loom", "", "", "type: string"), "b.yaml": millCRD("Reed", "", "", list)}
	}
	loom, reed := millCRD("Loom", "", "", "type: string"), millCRD("Reed", "", "", "type: string")
	kept := millCRD("Loom", "", "annotations: {helm.sh/resource-policy: keep}", "type: string")
	plain, templated := fixture.Files{"a.yaml": loom}, millChart(fixture.Files{"templates/a.yaml": loom})
	inFolder := func(crd string) fixture.Files { return millChart(fixture.Files{"crds/a.yaml": crd}) }
	switched := func(crd, value string) fixture.Files {
		return millChart(fixture.Files{"values.yaml": "crds: " + value, "templates/a.yaml": "{{- if .Values.crds }}\n" + crd + "{{- end }}\n"})
	}
	two := millChart(fixture.Files{"templates/a.yaml": loom, "templates/b.yaml": reed, "README.md": "Mill"})
	// With this many of <, which JSON escapes in six bytes, and a little more, the annotation is exactly full.
	full := strings.Repeat("<", 43_000) + strings.Repeat("a", 3_702)
	return []upgradeCase{
		{"to-crds", templated, inFolder(loom), "crd-left-release"},
		{"to-crds-kept", millChart(fixture.Files{"templates/a.yaml": kept}), inFolder(kept), ""},
		{"kept-too-late", templated, inFolder(kept), "crd-left-release"},
		{"switched-off", switched(loom, "true"), switched(loom, "false"), "crd-left-release"},
		{"switched-off-kept", switched(kept, "true"), switched(kept, "false"), ""},
		{"behind-switch-on", templated, switched(loom, "true"), ""},
		{"ignored", two, two.With(fixture.Files{".helmignore": "templates/a.yaml"}), "crd-left-release"},
		{"readme-ignored", two, two.With(fixture.Files{".helmignore": "README.md"}), ""},
		{"to-templates", inFolder(loom), templated, "crd-joined-release"},
		{"new-in-templates", inFolder(loom), inFolder(loom).With(fixture.Files{"templates/b.yaml": reed}), ""},
		{"apply-over", plain, fixture.Files{"a.yaml": described(full + "a")}, "crd-too-large"},
		{"apply-full", plain, fixture.Files{"a.yaml": described(full)}, ""},
		{"large-in-chart", templated, millChart(fixture.Files{"templates/a.yaml": described(full + "a")}), ""},
		{"secret-over", templated, millChart(fixture.Files{"templates/a.yaml": described(noise(470_000))}), "chart-too-large"},
		{"secret-under", templated, millChart(fixture.Files{"templates/a.yaml": described(noise(460_000))}), ""},
		{"name-taken", fixture.Files{"a.yaml": named("Loom", "lm")},
			fixture.Files{"a.yaml": named("Loom", "lm"), "b.yaml": named("Reed", "lm")}, "crd-name-taken"},
		{"plural-taken", fixture.Files{"a.yaml": named("Loom", "reeds")},
			fixture.Files{"a.yaml": named("Loom", "reeds"), "b.yaml": reed}, "crd-name-taken"},
		{"name-free", fixture.Files{"a.yaml": named("Loom", "lm")},
			fixture.Files{"a.yaml": named("Loom", "lm"), "b.yaml": named("Reed", "rd")}, ""},
		{"newer-function", plain, ruled("self.distinct() == self"), "crd-needs-newer-server"},
		{"known-function", plain, ruled("self.all(i, v, v > i)"), ""},
	}
}

// write puts the sides in folders of their own. Each case has its own group, and all groups are equally long.
func (c upgradeCase) write(t *testing.T, number int) (old, new, group string) {
	dir, group := t.TempDir(), fmt.Sprintf("mill%02d.example.io", number)
	for side, files := range map[string]fixture.Files{"old": c.old, "new": c.new} {
		for name, text := range files {
			name = filepath.Join(dir, side, name)
			if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
				t.Fatal(err)
			}
			if err := os.WriteFile(name, []byte(strings.ReplaceAll(text, "GROUP", group)), 0o600); err != nil {
				t.Fatal(err)
			}
		}
	}
	return filepath.Join(dir, "old"), filepath.Join(dir, "new"), group
}

func (c upgradeCase) expect(t *testing.T, args ...string) {
	t.Helper()
	code, output := apidelta(args...)
	if c.rule == "" && code != exitOK || c.rule != "" && (code == exitFailure || !strings.Contains(output, c.rule)) {
		t.Errorf("%s: exit %d, where the rule to tell is %q:\n%.2000s", args[0], code, c.rule, output)
	}
}

func TestUpgradesArePredicted(t *testing.T) {
	for i, c := range upgradeCases() {
		t.Run(c.name, func(t *testing.T) {
			old, new, _ := c.write(t, i)
			c.expect(t, "check", old, new, "--kube-version", "1.34", "--fail-on", "warning")
			if code, output := apidelta("check", new, new, "--kube-version", "1.34", "--fail-on", "warning"); code != exitOK {
				t.Errorf("the line is crossed only once:\n%.2000s", output)
			}
			if isOfOneVersion := strings.HasSuffix(c.rule, "large") || c.rule == "crd-name-taken"; isOfOneVersion || c.rule == "" {
				c.expect(t, "validate", new)
			}
		})
	}
}

// install uses Helm for a chart, and kubectl for anything else.
func (c upgradeCase) install(dir string) (string, error) {
	command := exec.Command("kubectl", "apply", "-f", dir)
	if c.old["Chart.yaml"] != "" {
		command = exec.Command("helm", "upgrade", "--install", c.name, dir)
	}
	output, err := command.CombinedOutput()
	return string(output), err
}

// isServed waits for the server's word on a CRD. One that is being deleted is not served.
func isServed(server *kubetest.Server, name string) (served bool) {
	kubetest.Eventually(func() bool {
		reply := server.Definition(name)
		status := fmt.Sprint(reply.Object.Object["status"])
		served = strings.Contains(status, "InitialNamesAccepted") && reply.Object.GetDeletionTimestamp() == nil
		return served || !reply.OK() || reply.Object.GetDeletionTimestamp() != nil || strings.Contains(status, "NotAccepted")
	})
	return served
}

func TestServerAgreesWithUpgrades(t *testing.T) {
	server := kubetest.Start(t)
	kubetest.Need(t, "kubectl")
	kubetest.Need(t, "helm")
	for _, variable := range []string{"HELM_CACHE_HOME", "HELM_CONFIG_HOME", "HELM_DATA_HOME", "KUBECACHEDIR"} {
		t.Setenv(variable, t.TempDir())
	}
	for i, c := range upgradeCases() {
		t.Run(c.name, func(t *testing.T) {
			if c.name == "newer-function" && server.Minor() > 34 {
				t.Skip("this server has the function")
			}
			old, new, group := c.write(t, i)
			if output, err := c.install(old); err != nil || !isServed(server, "looms."+group) {
				t.Fatalf("installing the old side: %v\n%s", err, output)
			}
			c.expect(t, "impact", "k8s://", new)

			output, err := c.install(new)
			goesThrough := err == nil && isServed(server, "looms."+group)
			if strings.Contains(fmt.Sprint(c.new), "kind: Reed") {
				goesThrough = goesThrough && isServed(server, "reeds."+group)
			}
			if goesThrough != (c.rule == "") {
				t.Errorf("the upgrade goes through: %t (%v)\n%.2000s", goesThrough, err, output)
			}
			t.Logf("%.300s", output)
		})
	}
}
