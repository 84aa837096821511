package openapi_test

import (
	"fmt"
	"log"
	"os"

	"github.com/apidelta/apidelta/openapi"
	"github.com/apidelta/apidelta/schema"
)

func ExampleReader_Read() {
	var reader openapi.Reader
	apis, err := reader.Read(os.DirFS("../testdata/demo/old"), "api/openapi-spec/swagger.json")
	if err != nil {
		log.Fatal(err)
	}
	// The list declares only a patch strategy. The model has how it behaves.
	ports := apis[0].Types["io.example.api.fleet.v1.ShipSpec"].Field("ports").Type
	fmt.Println(ports, ports.Keywords.Get(schema.ListType), ports.Keywords.Get(schema.ListMapKeys))
	// Output: []Port "map" ["name"]
}
