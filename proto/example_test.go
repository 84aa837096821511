package proto_test

import (
	"fmt"
	"log"
	"os"

	"github.com/apidelta/apidelta/proto"
)

func ExampleReader_Read() {
	var reader proto.Reader
	api, err := reader.Read(os.DirFS("../testdata/demo/new/staging/src/example.io/api/fleet/v1"), "generated.proto", "types.go")
	if err != nil {
		log.Fatal(err)
	}
	for _, stone := range api.Types["io.example.api.fleet.v1.ShipStatus"].Tombstones() {
		fmt.Println(stone.Name, stone.Numbers(), stone.Comment)
	}
	// Output: eta 2 Eta is tombstoned, and was replaced by arrivalTime.
}
