package main

import (
	"flag"
	"fmt"
	"net/http"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/apidelta/apidelta/compare"
	"github.com/apidelta/apidelta/internal/apiserver"
	"github.com/apidelta/apidelta/internal/kubetest"
	"github.com/apidelta/apidelta/internal/parallel"
	"github.com/apidelta/apidelta/load"
	"github.com/apidelta/apidelta/schema"
)

var moreReleases = flag.String("releases", "", "more folders of CRDs for the server, as OLD,NEW,OLD,NEW")

// claim is an example, which says that a write works under one CRD and not under the next.
// Each has a group of its own, so that one server can hold them all.
type claim struct {
	name           string
	old, new       *kubetest.Object
	object, stored *kubetest.Object // stored is nil for a new object
	current        *kubetest.Object // what the server holds
	before         []kubetest.Reply
}

func TestServerConfirmsEveryExample(t *testing.T) {
	server := kubetest.Start(t)
	minor := server.Minor()
	var claims []*claim
	for _, c := range verdictCases(t) {
		if schema.ParseMinor(c.header["server"]) > minor {
			continue
		}
		c.unpack(t)
		claims = append(claims, claimsOf(t, c.name, "old", "new")...)
	}
	for dirs := strings.Split(*moreReleases, ","); len(dirs) >= 2; dirs = dirs[2:] {
		claims = append(claims, claimsOf(t, dirs[1], dirs[0], dirs[1])...)
	}
	// Each step keeps the claims that are still open.
	step := func(keep func(*claim) bool) {
		kept, _ := parallel.Map(claims, func(c *claim) (bool, error) { return keep(c), nil })
		var open []*claim
		for i, c := range claims {
			if kept[i] {
				open = append(open, c)
			}
		}
		claims = open
		if !server.Await() {
			t.Fatal("the server does not take up its CRDs")
		}
	}
	install := func(c *claim, crd *kubetest.Object) bool {
		reply := server.Install(crd)
		if !reply.OK() {
			t.Logf("%s is not tried, since the server refuses a CRD: %.200s", c.name, reply)
		}
		return reply.OK()
	}
	total := len(claims)
	step(func(c *claim) bool { return install(c, c.old) })
	step(func(c *claim) bool { return c.worksBefore(t, server) })
	step(func(c *claim) bool { return install(c, c.new) })
	step(func(c *claim) bool { return c.failsAfter(t, server) })
	t.Logf("the server confirmed %d of %d examples", len(claims), total)
	if len(claims) < total/2 || total == 0 {
		t.Error("too few examples were tried")
	}
}

var claimCount int

func claimsOf(t *testing.T, name, oldDir, newDir string) []*claim {
	var found struct {
		Changes []struct {
			Rule      string             `json:"rule"`
			Type      string             `json:"type"`
			Field     string             `json:"field"`
			Example   schema.Value       `json:"example"`
			Stored    schema.Value       `json:"exampleStored"`
			Locations []compare.Location `json:"locations"`
		} `json:"changes"`
	}
	code, output := apidelta("check", oldDir, newDir, "--format", "json")
	releases, err := new(load.Loader).Load(load.Source{FS: os.DirFS(oldDir)}, load.Source{FS: os.DirFS(newDir)})
	if code == exitFailure || err != nil {
		return nil
	}
	if err := json.Unmarshal([]byte(output), &found); err != nil {
		t.Fatal(err)
	}
	var claims []*claim
	for _, change := range found.Changes {
		old := customResource(releases[0], "old", change.Type, change.Locations)
		new := customResource(releases[1], "new", change.Type, change.Locations)
		if change.Example == "" || old == nil || new == nil {
			continue
		}
		claimCount++
		group := fmt.Sprintf("case%d.%s", claimCount, old.Group)
		c := &claim{
			name:   fmt.Sprintf("%s: %s at %s", name, change.Rule, change.Field),
			old:    definitionIn(t, group, old.CRD),
			new:    definitionIn(t, group, new.CRD),
			object: objectIn(t, group, old, change.Example),
		}
		if change.Stored != "" {
			c.stored = objectIn(t, group, old, change.Stored)
		}
		claims = append(claims, c)
	}
	return claims
}

// customResource returns a kind from the copy of its CRD that a change points at, or nil if it has no CRD.
func customResource(release *schema.Release, side, name string, locations []compare.Location) *schema.Resource {
	var nearest *schema.Resource // one file may hold several copies
	for _, api := range slices.Concat(release.APIs, release.Fixtures) {
		first := api.Resources[name]
		if first == nil || first.CRD == nil || first.CRD.Legacy {
			continue
		}
		for _, crd := range append([]*schema.API{api}, api.Copies[first.GroupKind()]...) {
			resource := crd.Resources[name]
			isMeant := func(l compare.Location) bool {
				return l.Side == side && l.File == release.Relative(resource.Pos.File) && l.Line >= resource.Pos.Line
			}
			if resource == nil || !slices.ContainsFunc(locations, isMeant) {
				continue
			}
			if nearest == nil || resource.Pos.Line > nearest.Pos.Line {
				nearest = resource
			}
		}
	}
	return nearest
}

func decodeObject(t *testing.T, text schema.Value) *kubetest.Object {
	value, err := apiserver.Decode(text)
	object, ok := value.(map[string]any)
	if !ok {
		t.Fatalf("%s is no object (%v)", text, err)
	}
	return &kubetest.Object{Object: object}
}

// definitionIn moves a CRD to another group. It gets the scope that cases leave out, and loses its webhook.
func definitionIn(t *testing.T, group string, crd *schema.CRD) *kubetest.Object {
	moved := decodeObject(t, crd.Manifest)
	spec := moved.Object["spec"].(map[string]any)
	plural, _, _ := unstructured.NestedString(spec, "names", "plural")
	moved.SetKind("CustomResourceDefinition")
	moved.SetName(plural + "." + group)
	spec["group"] = group
	if spec["scope"] == nil {
		spec["scope"] = "Namespaced"
	}
	delete(spec, "conversion")
	return moved
}

func objectIn(t *testing.T, group string, resource *schema.Resource, text schema.Value) *kubetest.Object {
	object := decodeObject(t, text)
	object.SetAPIVersion(group + "/" + resource.Version)
	object.SetKind(resource.Kind)
	if object.GetName() == "" {
		object.SetName("example")
	}
	return object
}

// worksBefore stores what the example starts from, and tries the example.
func (c *claim) worksBefore(t *testing.T, server *kubetest.Server) bool {
	if c.stored != nil || c.object.Object["status"] != nil {
		if reply := c.store(server); !reply.OK() {
			t.Errorf("%s: the old CRD refuses the object to start from: %s", c.name, reply)
			return false
		}
	}
	c.before = c.try(server)
	for i, reply := range c.before {
		// A new object has only to be created. A rule such as self > oldSelf may refuse to take it again.
		if !reply.OK() && (c.stored != nil || i == 0) {
			t.Errorf("%s: the old CRD refuses %v: %s", c.name, c.object.Object, reply)
			return false
		}
	}
	return true
}

func (c *claim) store(server *kubetest.Server) kubetest.Reply {
	start := c.stored
	if start == nil {
		start = c.object
	}
	collection := kubetest.Collection(c.old, start)
	reply := server.Do(http.MethodPost, collection, start)
	if reply.OK() && c.stored != nil && start.Object["status"] != nil {
		withStatus := reply.Object.DeepCopy()
		withStatus.Object["status"] = start.Object["status"]
		// Without the subresource, the status is stored already.
		update := server.Do(http.MethodPut, collection+"/"+start.GetName()+"/status", withStatus)
		if update.Code != http.StatusNotFound {
			reply = update
		}
	}
	c.current = &reply.Object
	return reply
}

// try makes each write that the example stands for, as a dry run.
func (c *claim) try(server *kubetest.Server) []kubetest.Reply {
	const dry = "?dryRun=All"
	collection := kubetest.Collection(c.old, c.object)
	var replies []kubetest.Reply
	if c.stored == nil {
		reply := server.Do(http.MethodPost, collection+dry, c.object)
		if reply.Code == http.StatusConflict {
			reply = kubetest.Reply{Code: http.StatusOK} // valid, but stored for the sake of its status
		}
		replies = append(replies, reply)
	}
	if c.current == nil {
		return replies
	}
	update, path := c.object.DeepCopy(), collection+"/"+c.object.GetName()
	update.SetResourceVersion(c.current.GetResourceVersion())
	replies = append(replies, server.Do(http.MethodPut, path+dry, update))
	if reply := server.Do(http.MethodPut, path+"/status"+dry, update); reply.Code != http.StatusNotFound {
		replies = append(replies, reply)
	}
	return replies
}

// failsAfter reports whether one of the writes is now refused, or stores something else.
func (c *claim) failsAfter(t *testing.T, server *kubetest.Server) bool {
	after := c.try(server)
	for i, reply := range after {
		if i < len(c.before) && !c.before[i].OK() {
			continue
		}
		if !reply.OK() || i >= len(c.before) || !reflect.DeepEqual(content(reply), content(c.before[i])) {
			return true
		}
	}
	t.Errorf("%s: the new CRD still takes %v", c.name, c.object.Object)
	return false
}

// content is a stored object without what the server adds to each.
func content(reply kubetest.Reply) map[string]any {
	object := reply.Object.DeepCopy().Object
	delete(object, "metadata")
	return object
}
