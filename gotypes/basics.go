package gotypes

import (
	"strings"

	"github.com/apidelta/apidelta/schema"
)

// basic is how one of Go's built-in types is written in OpenAPI and in protobuf.
type basic struct {
	kinds  schema.Kinds
	format string
	scalar string
}

var basics = map[string]basic{
	"any":     {schema.Any, "", ""},
	"bool":    {schema.Boolean, "", "bool"},
	"string":  {schema.String, "", "string"},
	"bytes":   {schema.String, "byte", "bytes"}, // stands for []byte
	"int":     {schema.Integer, "int64", "int64"},
	"int8":    {schema.Integer, "int8", "int32"},
	"int16":   {schema.Integer, "int16", "int32"},
	"int32":   {schema.Integer, "int32", "int32"},
	"rune":    {schema.Integer, "int32", "int32"},
	"int64":   {schema.Integer, "int64", "int64"},
	"uint":    {schema.Integer, "uint64", "uint64"},
	"uint8":   {schema.Integer, "uint8", "uint32"},
	"byte":    {schema.Integer, "uint8", "uint32"},
	"uint16":  {schema.Integer, "uint16", "uint32"},
	"uint32":  {schema.Integer, "uint32", "uint32"},
	"uint64":  {schema.Integer, "uint64", "uint64"},
	"float32": {schema.Number, "float", "float"},
	"float64": {schema.Number, "double", "double"},
}

// foreignBasics are the named scalars that APIs commonly use, whose packages are seldom at hand.
var foreignBasics = map[string]string{
	"time.Duration":                                        "int64",
	"encoding/json.RawMessage":                             "any",
	"k8s.io/api/core/v1.ConditionStatus":                   "string",
	"k8s.io/api/core/v1.DNSPolicy":                         "string",
	"k8s.io/api/core/v1.IPFamily":                          "string",
	"k8s.io/api/core/v1.IPFamilyPolicy":                    "string",
	"k8s.io/api/core/v1.PersistentVolumeAccessMode":        "string",
	"k8s.io/api/core/v1.PersistentVolumeMode":              "string",
	"k8s.io/api/core/v1.PersistentVolumeReclaimPolicy":     "string",
	"k8s.io/api/core/v1.Protocol":                          "string",
	"k8s.io/api/core/v1.PullPolicy":                        "string",
	"k8s.io/api/core/v1.ResourceName":                      "string",
	"k8s.io/api/core/v1.RestartPolicy":                     "string",
	"k8s.io/api/core/v1.SecretType":                        "string",
	"k8s.io/api/core/v1.ServiceExternalTrafficPolicy":      "string",
	"k8s.io/api/core/v1.ServiceType":                       "string",
	"k8s.io/api/core/v1.StorageMedium":                     "string",
	"k8s.io/api/core/v1.TaintEffect":                       "string",
	"k8s.io/api/core/v1.URIScheme":                         "string",
	"k8s.io/apimachinery/pkg/apis/meta/v1.ConditionStatus": "string",
	"k8s.io/apimachinery/pkg/types.NodeName":               "string",
	"k8s.io/apimachinery/pkg/types.UID":                    "string",
}

// encodedScalar returns the type of one of apimachinery's structs that JSON has as one value, or nil.
func encodedScalar(name string) *schema.Type {
	t := &schema.Type{Name: name, Kinds: schema.String, Role: schema.Fragment, Go: &schema.GoStruct{Described: true}}
	switch strings.TrimPrefix(name, "io.k8s.apimachinery.pkg.") {
	case "apis.meta.v1.Duration":
		t.Keywords.Set(schema.Pattern, schema.Quote(`^[-+]?(0|([0-9]*\.?[0-9]+(ns|us|ms|s|m|h))+)$`))
	case "apis.meta.v1.Time", "apis.meta.v1.MicroTime":
		t.Keywords.Set(schema.Format, schema.Quote("date-time"))
	case "util.intstr.IntOrString":
		t.Kinds |= schema.Integer
	default:
		return nil
	}
	return t
}
