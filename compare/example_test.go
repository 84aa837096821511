package compare_test

import (
	"fmt"
	"log"
	"os"

	"github.com/apidelta/apidelta/compare"
	"github.com/apidelta/apidelta/load"
)

func ExampleReleases() {
	var loader load.Loader
	releases, err := loader.Load(
		load.Source{FS: os.DirFS("../testdata/demo/old")},
		load.Source{FS: os.DirFS("../testdata/demo/new")},
	)
	if err != nil {
		log.Fatal(err)
	}
	report, err := compare.Releases(releases[0], releases[1], compare.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, change := range report.Failures(compare.Warning) {
		fmt.Println(change.Severity, change.Kind, change.Subject())
	}
	// Output:
	// breaking retyped Ship.spec.draft
	// breaking removed Ship.spec.flag
	// warning tombstoned Ship.status.eta
}
