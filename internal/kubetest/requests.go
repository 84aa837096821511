package kubetest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	kubejson "k8s.io/apimachinery/pkg/util/json"

	"github.com/apidelta/apidelta/schema"
)

// Object is any Kubernetes object.
type Object = unstructured.Unstructured

// Reply is a server's answer. Its Code is 0 if none came.
type Reply struct {
	Code     int
	Object   Object
	Warnings []string
}

// OK reports whether the request succeeded.
func (r Reply) OK() bool { return r.Code/100 == 2 }

func (r Reply) String() string { return fmt.Sprint(r.Code, " ", r.Object.Object["message"]) }

// Do sends a request as the administrator. The body may be nil.
func (s *Server) Do(method, path string, body *Object) Reply {
	var sent bytes.Buffer
	if body != nil && json.NewEncoder(&sent).Encode(body.Object) != nil {
		return Reply{}
	}
	request, err := http.NewRequest(method, s.url+path, &sent)
	if err != nil {
		return Reply{}
	}
	request.Header.Set("Authorization", "Bearer "+s.token)
	request.Header.Set("Content-Type", "application/json")
	response, err := s.client.Do(request)
	if err != nil {
		return Reply{}
	}
	defer func() { _ = response.Body.Close() }() // it was only read
	reply := Reply{Code: response.StatusCode, Warnings: response.Header.Values("Warning")}
	var text json.RawMessage
	if json.NewDecoder(response.Body).Decode(&text) == nil {
		_ = kubejson.Unmarshal(text, &reply.Object.Object) // not every reply is an object
	}
	return reply
}

const definitions = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions"

// Definition returns the CRD of a name.
func (s *Server) Definition(name string) Reply {
	return s.Do(http.MethodGet, definitions+"/"+name, nil)
}

// Minor returns NN of the server's release, 1.NN.
func (s *Server) Minor() int {
	return schema.ParseMinor(fmt.Sprint(s.Do(http.MethodGet, "/version", nil).Object.Object["gitVersion"]))
}

// Install creates a CRD, or replaces the one of its name.
func (s *Server) Install(crd *Object) Reply {
	for {
		current := s.Definition(crd.GetName())
		if !current.OK() {
			return s.Do(http.MethodPost, definitions, crd)
		}
		next := crd.DeepCopy()
		next.SetResourceVersion(current.Object.GetResourceVersion())
		// The server's own controllers also write to it.
		if reply := s.Do(http.MethodPut, definitions+"/"+crd.GetName(), next); reply.Code != http.StatusConflict {
			return reply
		}
	}
}

// Uninstall deletes a CRD, and reports whether it went.
func (s *Server) Uninstall(crd *Object) bool {
	return Eventually(func() bool {
		return s.Do(http.MethodDelete, definitions+"/"+crd.GetName(), nil).Code == http.StatusNotFound
	})
}

// Await reports whether the server comes to serve every CRD in the form in which it was last installed.
// It installs one more, and waits for that: the server takes them in order.
func (s *Server) Await() bool {
	s.markers++
	group := fmt.Sprintf("marker%d.example.com", s.markers)
	var marker Object
	if marker.UnmarshalJSON([]byte(strings.ReplaceAll(markerCRD, "GROUP", group))) != nil || !s.Install(&marker).OK() {
		return false
	}
	return Eventually(func() bool { return s.Do(http.MethodGet, "/apis/"+group+"/v1/markers", nil).OK() })
}

const markerCRD = `{"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition",
 "metadata": {"name": "markers.GROUP"},
 "spec": {"group": "GROUP", "scope": "Cluster", "names": {"kind": "Marker", "plural": "markers"},
  "versions": [{"name": "v1", "served": true, "storage": true, "schema": {"openAPIV3Schema": {"type": "object"}}}]}}`

// Collection returns the path at which an object of a CRD is created.
func Collection(crd, object *Object) string {
	plural, _, _ := unstructured.NestedString(crd.Object, "spec", "names", "plural")
	steps := []string{"/apis", object.GetAPIVersion(), plural}
	if scope, _, _ := unstructured.NestedString(crd.Object, "spec", "scope"); scope == "Namespaced" {
		namespace := object.GetNamespace()
		if namespace == "" {
			namespace = "default"
		}
		steps = slices.Insert(steps, 2, "namespaces", namespace)
	}
	return strings.Join(steps, "/")
}
