// Package apiserver says what a Kubernetes server does with a CRD and its objects, by the server's own code.
//
// Objects and their parts are JSON as the server decodes it: map[string]any, []any, string, int64, float64,
// bool and nil. No function changes the values that it is given, and all are safe for concurrent use.
package apiserver

import (
	"fmt"
	"math"
	"strconv"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	v1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1beta1"
	"k8s.io/apimachinery/pkg/util/json"

	"github.com/apidelta/apidelta/internal/memo"
	"github.com/apidelta/apidelta/schema"
)

// Server holds CRDs, and prepares each part of one the first time that it is asked about.
// The zero value is ready for use.
type Server struct {
	definitions memo.Map[*schema.CRD, *apiextensions.CustomResourceDefinition]
	versions    memo.Map[versionKey, *Version]
	outlines    memo.Map[*schema.CRD, *outline]
}

type versionKey struct {
	crd  *schema.CRD
	name string
}

// Version returns one version of a CRD. It fails if no server could serve it, as when its schema has a $ref.
func (s *Server) Version(crd *schema.CRD, name string) (*Version, error) {
	return s.versions.Do(versionKey{crd, name}, func() (*Version, error) {
		definition, err := s.definition(crd)
		if err != nil {
			return nil, err
		}
		return newVersion(definition, name)
	})
}

func (s *Server) definition(crd *schema.CRD) (*apiextensions.CustomResourceDefinition, error) {
	return s.definitions.Do(crd, func() (*apiextensions.CustomResourceDefinition, error) {
		return decodeDefinition(crd)
	})
}

// decodeDefinition gives a CRD its defaults and the server's internal form.
func decodeDefinition(crd *schema.CRD) (*apiextensions.CustomResourceDefinition, error) {
	manifest := []byte(crd.Manifest)
	internal := &apiextensions.CustomResourceDefinition{}
	if crd.Legacy {
		var legacy v1beta1.CustomResourceDefinition
		if err := json.Unmarshal(manifest, &legacy); err != nil {
			return nil, err
		}
		v1beta1.SetObjectDefaults_CustomResourceDefinition(&legacy)
		err := v1beta1.Convert_v1beta1_CustomResourceDefinition_To_apiextensions_CustomResourceDefinition(
			&legacy, internal, nil)
		return internal, err
	}
	var current v1.CustomResourceDefinition
	if err := json.Unmarshal(manifest, &current); err != nil {
		return nil, err
	}
	v1.SetObjectDefaults_CustomResourceDefinition(&current)
	err := v1.Convert_v1_CustomResourceDefinition_To_apiextensions_CustomResourceDefinition(&current, internal, nil)
	return internal, err
}

// decodeSchema gives a schema the server's internal form.
func decodeSchema(text []byte) (*apiextensions.JSONSchemaProps, error) {
	var external v1.JSONSchemaProps
	if err := json.Unmarshal(text, &external); err != nil {
		return nil, err
	}
	internal := &apiextensions.JSONSchemaProps{}
	return internal, v1.Convert_v1_JSONSchemaProps_To_apiextensions_JSONSchemaProps(&external, internal, nil)
}

// Decode returns a value of the model as the server would hold it.
func Decode(value schema.Value) (any, error) {
	var decoded any
	if err := json.Unmarshal([]byte(value), &decoded); err != nil {
		return nil, fmt.Errorf("decoding %.40s: %w", value, err)
	}
	return decoded, nil
}

// Encode is Decode the other way round.
func Encode(value any) schema.Value {
	switch value := value.(type) {
	case map[string]any:
		members := make(map[string]schema.Value, len(value))
		for key, member := range value {
			members[key] = Encode(member)
		}
		return schema.ObjectOf(members)
	case []any:
		items := make([]schema.Value, len(value))
		for i, item := range value {
			items[i] = Encode(item)
		}
		return schema.ListOf(items)
	case string:
		return schema.Quote(value)
	case float64:
		if value == math.Trunc(value) {
			return schema.Value(strconv.FormatFloat(value, 'f', 0, 64)) // the shortest digits of a large one are another integer
		}
		return schema.Value(strconv.FormatFloat(value, 'f', -1, 64))
	case nil:
		return schema.Null
	}
	return schema.Value(fmt.Sprint(value))
}
