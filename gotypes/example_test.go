package gotypes_test

import (
	"fmt"
	"testing/fstest"

	"github.com/apidelta/apidelta/gotypes"
	"github.com/apidelta/apidelta/schema"
)

func ExampleReader_Read() {
	fsys := fstest.MapFS{
		"go.mod": {Data: []byte("module example.io/agent")},
		"config/v1/types.go": {Data: []byte("package v1\n" +
			"type Limits struct {\n" +
			"	// +k8s:maxItems=8\n" +
			"	Hosts []string `json:\"hosts\"`\n" +
			"}\n")},
	}
	var reader gotypes.Reader
	api, err := reader.Read(fsys, "config/v1/types.go")
	if err != nil {
		fmt.Println(err)
		return
	}
	hosts := api.Types["io.example.agent.config.v1.Limits"].Field("hosts")
	fmt.Println(hosts.Type, hosts.Presence == schema.Required, hosts.Type.Keywords.Get(schema.MaxItems))
	// Output: []string true 8
}
