package validate

import (
	"slices"
	"strings"

	"github.com/apidelta/apidelta/schema"
)

// copies reports each chart or bundle whose CRD agrees with none of the plain ones for the same installations.
func (c *checker) copies(api *schema.API) {
	for groupKind, copies := range api.Copies {
		kind, _, _ := strings.Cut(groupKind, ".")
		for i, packaged := range copies {
			originals := slices.DeleteFunc(slices.Clone(copies[:i]), func(other *schema.API) bool {
				return other.Delivery != schema.Applied || other.Variant.IsPreview() != packaged.Variant.IsPreview() ||
					len(other.Variant) > 1 || other.CRD().Legacy != packaged.CRD().Legacy
			})
			agrees := func(other *schema.API) bool { return schema.Agree(other, packaged) }
			if packaged.IsPackaged() && !packaged.IsRelease() && len(originals) > 0 && !slices.ContainsFunc(originals, agrees) {
				c.report(StaleFile, packaged.CRD().Pos, "this %s's %s differs from the one in %s",
					packaged.Install.Sort, kind, c.release.Relative(originals[0].Files[0]))
			}
		}
	}
}
