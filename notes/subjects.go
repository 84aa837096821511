package notes

import (
	"slices"
	"strings"

	"github.com/apidelta/apidelta/compare"
	"github.com/apidelta/apidelta/internal/plain"
	"github.com/apidelta/apidelta/internal/sets"
)

// handful is how many kinds or operations a note names before it counts the rest.
const handful = 5

// subject is what a sentence is about.
type subject struct {
	name   string // Markdown
	remark string // where it is met, as in "in `v1beta1`"; may be empty
}

func named(name string) subject { return subject{name: plain.Code(name)} }

func (w writer) subject(f *fact) subject {
	if f.Context.Resource != nil {
		return named(f.Context.Resource.Kind)
	}
	if f.Context.Operation {
		return w.operationSubject(f)
	}
	return fieldSubject(f, w.versions(f))
}

func fieldSubject(f *fact, versions string) subject {
	if f.batch != nil {
		return batchSubject(f.batch)
	}
	var remarks []string
	if versions != "" {
		remarks = append(remarks, "in "+versions)
	}
	if f.Context.NotInJSON {
		remarks = append(remarks, "a protobuf field")
	} else if kinds := otherKinds(f.Change); len(kinds) > 0 && !f.pathsDiffer {
		remarks = append(remarks, "also in "+sayNames(kinds))
	}
	if where := slices.Concat(f.Variants, f.Documents); len(where) > 0 {
		remarks = append(remarks, "for "+sayNames(where))
	}
	name := f.Subject()
	if f.pathsDiffer {
		name = f.Name()
	}
	return subject{plain.Code(name), strings.Join(remarks, "; ")}
}

// spell puts each remark after its subject. One that all of them share stands only after the last.
func spell(subjects []subject) []string {
	shared := !slices.ContainsFunc(subjects, func(s subject) bool { return s.remark != subjects[0].remark })
	names := make([]string, len(subjects))
	for i, s := range subjects {
		names[i] = s.name
		switch {
		case s.remark == "" || shared && i < len(subjects)-1:
		case shared && i > 0:
			names[i] += " (each " + s.remark + ")"
		default:
			names[i] += " (" + s.remark + ")"
		}
	}
	return names
}

// otherKinds returns the kinds that share a change with the one that it is named by.
func otherKinds(c *compare.Change) []string {
	own := ownerOf(c)
	var all, unembedded []string
	for _, p := range c.Paths {
		if p.Kind == "" || p.Kind == own || slices.Contains(all, p.Kind) {
			continue
		}
		all = append(all, p.Kind)
		if !strings.HasSuffix(p.Path, "."+c.Paths[0].Path) {
			unembedded = append(unembedded, p.Kind)
		}
	}
	// The many kinds that only hold a pod's template go without saying.
	if len(all) > handful {
		return unembedded
	}
	return all
}

// sayNames lists a handful of names, and counts the rest.
func sayNames(names []string) string {
	return plain.Some(sets.Map(names, plain.Code), handful)
}

func (w writer) operationSubject(f *fact) subject {
	operations := sayNames(f.Roots())
	switch {
	case f.Field == "" && f.Kind != compare.Changed && f.APIVersion != "":
		return subject{operations, "in " + sayVersions(f.apiVersions)}
	case f.Field == "" && f.Kind == compare.Changed && w.belowOperation:
		if len(f.Roots()) > 1 {
			return subject{name: "each operation"}
		}
		return subject{name: "the operation"}
	case f.Field == "":
		return subject{name: operations}
	case w.belowOperation:
		return subject{name: sayMember(f.Field)}
	}
	return subject{sayMember(f.Field), "in " + operations}
}

// sayMember spells a path below an operation as people speak of it.
func sayMember(path string) string {
	part, rest, _ := strings.Cut(path, ".")
	part, isList := strings.CutSuffix(part, "[]")
	switch part {
	case "query", "path", "cookie":
		return "the " + part + " parameter " + plain.Code(rest)
	case "header":
		return "the header " + plain.Code(rest)
	case "requestBody":
		return sayPart("request", rest, isList)
	case "responses":
		status, field, _ := strings.Cut(rest, ".")
		status, isList = strings.CutSuffix(status, "[]")
		return sayPart(plain.Markdown(status)+" response", field, isList)
	}
	return plain.Code(path)
}

func sayPart(message, field string, inList bool) string {
	switch {
	case field == "" && message == "request":
		return "the request body"
	case field == "":
		return "the " + message
	case inList:
		field = "[]." + field
	}
	return "the " + message + "'s " + plain.Code(field)
}
