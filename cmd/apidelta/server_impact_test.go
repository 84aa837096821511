package main

import (
	stdjson "encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	kubejson "k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/yaml"

	"github.com/apidelta/apidelta/impact"
	"github.com/apidelta/apidelta/internal/fixture"
	"github.com/apidelta/apidelta/internal/kubetest"
)

// objectsAt reads manifests with Kubernetes' own decoder, so that the test shares no reader with the product.
func objectsAt(t *testing.T, root string) []*kubetest.Object {
	var objects []*kubetest.Object
	err := filepath.WalkDir(root, func(name string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(name) != ".yaml" {
			return err
		}
		for decoder := yaml.NewYAMLToJSONDecoder(strings.NewReader(read(t, name))); ; {
			var text stdjson.RawMessage
			var object kubetest.Object
			if err := decoder.Decode(&text); errors.Is(err, io.EOF) {
				return nil
			} else if err != nil {
				return err
			}
			if kubejson.Unmarshal(text, &object.Object) == nil && object.GetName() != "" {
				objects = append(objects, &object)
			}
		}
	})
	if err != nil {
		t.Fatal(err)
	}
	return objects
}

func install(t *testing.T, server *kubetest.Server, crds []*kubetest.Object) {
	for _, crd := range crds {
		if reply := server.Install(crd); !reply.OK() {
			t.Fatalf("%s: %s", crd.GetName(), reply)
		}
	}
	if !server.Await() {
		t.Fatal("the server does not take up its CRDs")
	}
}

func definitionsAt(t *testing.T, root string) []*kubetest.Object {
	return slices.DeleteFunc(objectsAt(t, root), func(o *kubetest.Object) bool {
		return o.GetKind() != "CustomResourceDefinition"
	})
}

// create writes an object through the CRD of its kind.
func create(server *kubetest.Server, crds []*kubetest.Object, object *kubetest.Object, query string) kubetest.Reply {
	for _, crd := range crds {
		if kind, _, _ := unstructured.NestedString(crd.Object, "spec", "names", "kind"); kind == object.GetKind() {
			return server.Do(http.MethodPost, kubetest.Collection(crd, object)+query, object)
		}
	}
	return kubetest.Reply{Code: http.StatusNotFound}
}

// repliesUnder tries each object under some CRDs, and removes those again.
func repliesUnder(t *testing.T, server *kubetest.Server, root string, objects []*kubetest.Object) []kubetest.Reply {
	crds := definitionsAt(t, root)
	install(t, server, crds)
	var replies []kubetest.Reply
	for _, object := range objects {
		replies = append(replies, create(server, crds, object, "?dryRun=All"))
	}
	for _, crd := range crds {
		if !server.Uninstall(crd) {
			t.Fatalf("%s is still there", crd.GetName())
		}
	}
	return replies
}

// observed is the worst that a server did to an object. It cannot tell of deprecated fields.
func observed(before, after kubetest.Reply) impact.Outcome {
	isNewlyUnknown := func(warning string) bool {
		return strings.Contains(warning, "unknown field") && !slices.Contains(before.Warnings, warning)
	}
	delete(before.Object.Object, "status") // no manifest sets it
	delete(after.Object.Object, "status")
	switch {
	case !before.OK():
		return ""
	case after.Code == http.StatusNotFound:
		return impact.Unserved
	case !after.OK():
		return impact.Rejected
	case slices.ContainsFunc(after.Warnings, isNewlyUnknown):
		return impact.Pruned
	case !reflect.DeepEqual(content(before), content(after)):
		return impact.Defaulted
	}
	return ""
}

func agree(t *testing.T, server *kubetest.Server, old, new, manifests string) {
	objects := objectsAt(t, manifests)
	before, after := repliesUnder(t, server, old, objects), repliesUnder(t, server, new, objects)

	// One object a line, so that a finding's line tells its object.
	var lines strings.Builder
	for _, object := range objects {
		text, _ := object.MarshalJSON()
		lines.Write(text)
	}
	input := filepath.Join(t.TempDir(), "objects.json")
	if err := os.WriteFile(input, []byte(lines.String()), 0o600); err != nil {
		t.Fatal(err)
	}
	worst := map[int]impact.Outcome{}
	found := impactOf(t, old, new, input)
	for _, f := range slices.Backward(found.Findings) {
		if f.Outcome != impact.Deprecated {
			worst[f.Line-1] = f.Outcome
		}
	}
	tally := map[impact.Outcome]int{}
	for i, object := range objects {
		want := observed(before[i], after[i])
		tally[want]++
		if worst[i] != want {
			t.Errorf("%s %s: impact says %q, and the server %q (%s, then %s)",
				object.GetKind(), object.GetName(), worst[i], want, before[i], after[i])
		}
	}
	t.Logf("%d objects, %d of unknown kinds; the server's outcomes: %v", len(objects), found.Summary.Unknown, tally)
	if asWritten := impactOf(t, old, new, manifests); asWritten.Summary.Broken != found.Summary.Broken {
		t.Errorf("as YAML: %+v, and as JSON: %+v", asWritten.Summary, found.Summary)
	}
}

func impactOf(t *testing.T, args ...string) impact.Report {
	var found impact.Report
	_, output := apidelta(append([]string{"impact", "--format", "json"}, args...)...)
	if err := json.Unmarshal([]byte(output), &found); err != nil {
		t.Fatalf("%v in:\n%s", err, output)
	}
	return found
}

func demoOperator(name string) string { return fixture.Path("testdata", "demo", "operator", name) }

func TestImpactPageShowsTheDemoAsItRuns(t *testing.T) {
	_, output := apidelta("impact", demoOperator("old.yaml"), demoOperator("new.yaml"), demoOperator("objects.yaml"))
	output = regexp.MustCompile(`\S*/(\w+\.yaml)`).ReplaceAllString(output, "$1")
	page := strings.ReplaceAll(read(t, fixture.Path("docs", "impact.md")), "testdata/demo/operator/", "")
	if !strings.Contains(page, output) {
		t.Errorf("docs/impact.md lacks:\n%s", output)
	}
}

func TestServerAgreesWithImpact(t *testing.T) {
	server := kubetest.Start(t)
	t.Run("demo", func(t *testing.T) {
		agree(t, server, demoOperator("old.yaml"), demoOperator("new.yaml"), demoOperator("objects.yaml"))
	})
	for _, tags := range [][2]string{{"v0.5.0", "v1.0.0"}, {"v1.0.0", "v1.2.0"}, {"v1.2.0", "v1.4.0"}} {
		t.Run("Gateway API "+tags[0], func(t *testing.T) {
			const crds = "config/crd/experimental"
			old, new := gatewayAPI(t, tags[0]), gatewayAPI(t, tags[1])
			agree(t, server, filepath.Join(old, crds), filepath.Join(new, crds), filepath.Join(old, "examples"))
		})
	}
}

// gatewayAPI unpacks a release from the clone that GATEWAY_API_CLONE names.
func gatewayAPI(t *testing.T, tag string) string {
	clone, dir := os.Getenv("GATEWAY_API_CLONE"), t.TempDir()
	if clone == "" {
		t.Skip("GATEWAY_API_CLONE names no clone of kubernetes-sigs/gateway-api")
	}
	archive := filepath.Join(dir, "release.tar")
	for _, command := range [][]string{
		{"git", "-C", clone, "archive", "--output", archive, tag, "config/crd", "examples"},
		{"tar", "-xf", archive, "-C", dir},
	} {
		if output, err := exec.Command(command[0], command[1:]...).CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, output)
		}
	}
	return dir
}

func TestServerAsASource(t *testing.T) {
	server := kubetest.Start(t)
	kubetest.Need(t, "kubectl")
	old, new := demoOperator("old.yaml"), demoOperator("new.yaml")
	crds := definitionsAt(t, old)
	install(t, server, crds)
	objects := objectsAt(t, demoOperator("objects.yaml"))
	for _, object := range objects {
		create(server, crds, object, "") // one is invalid, and one of another project
	}
	// More than a page of them.
	for i := range 520 {
		objects[0].SetName(fmt.Sprint("copy-", i))
		if reply := create(server, crds, objects[0], ""); !reply.OK() {
			t.Fatal(reply)
		}
	}
	expect := func(wantCode int, want string, args ...string) {
		t.Helper()
		if code, output := apidelta(args...); code != wantCode || !strings.Contains(output, want) {
			t.Errorf("%s: exit %d, and not %d with %q:\n%.3000s", args, code, wantCode, want, output)
		}
	}
	expect(exitOK, "No changes", "check", "k8s://", old)
	expect(exitOK, "Compared only kiln.example.io,", "check", "k8s://admin", old)
	expect(exitOK, "0 objects", "impact", "k8s://", old)
	expect(exitVerdict, "525 objects: 1 unserved, 522 rejected, 1 pruned", "impact", "k8s://", new)
	expect(exitVerdict, "525 objects", "impact", old, new, "k8s://")
	expect(exitFailure, `firings.kiln.example.io is forbidden: User "viewer"`, "impact", old, new, "k8s://viewer")
	expect(exitFailure, "nowhere", "impact", "k8s://nowhere", new)
}
