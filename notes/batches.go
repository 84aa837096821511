package notes

import (
	"slices"

	"github.com/apidelta/apidelta/compare"
	"github.com/apidelta/apidelta/internal/plain"
	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/schema"
)

// editsIn puts together the changes that one edit made to many fields. Any other change stands alone.
func editsIn(changes []*compare.Change) [][]*compare.Change {
	type key struct {
		batch                   compare.Batch
		apiVersion, description string
	}
	return sets.GroupMany(changes, compare.Many, func(c *compare.Change) (key, bool) {
		k := key{batch: c.Context.Batch, apiVersion: c.APIVersion}
		if !isRenaming(c) && c.Context.After != nil {
			k.description = c.Context.After.Description // which the note quotes for all of them
		}
		// Users need the whole path of a field in a kind, and of one that breaks.
		isInKind := slices.ContainsFunc(c.Paths, func(p compare.Path) bool { return p.Kind != "" })
		return k, isRenaming(c) || k.batch != (compare.Batch{}) && c.Severity == compare.Info && !isInKind && !c.Context.Operation
	})
}

func isRenaming(c *compare.Change) bool { return c.Context.Batch.Prefix != compare.Prefix{} }

// batchSubject names the fields of an edit to many.
func batchSubject(batch []*compare.Change) subject {
	names := sets.Map(batch, func(c *compare.Change) string {
		if isRenaming(c) {
			return c.Name()
		}
		return schema.JoinPath(schema.ShortName(c.Type), c.Context.Path.Holder().String())
	})
	if isRenaming(batch[0]) {
		return subject{name: sayNames(names)}
	}
	return subject{plain.Code(batch[0].Context.Path.Last()), "in " + sayNames(names)}
}

func sayRenaming(prefix compare.Prefix) plain.Phrase {
	switch {
	case prefix.Old == "":
		return plain.NewPhrase("Added the prefix "+plain.Code(prefix.New)+" to ", "")
	case prefix.New == "":
		return plain.NewPhrase("Dropped the prefix "+plain.Code(prefix.Old)+" from ", "")
	}
	return plain.NewPhrase("Changed the prefix of ", " from "+plain.Code(prefix.Old)+" to "+plain.Code(prefix.New))
}
