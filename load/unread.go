package load

import (
	"errors"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/apidelta/apidelta/internal/plain"
	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/openapi"
	"github.com/apidelta/apidelta/schema"
)

// UnreadError lists every file that cannot be read and may hide a change.
type UnreadError struct {
	Faults []error      // each with its side, file, line and cause
	Globs  []string     // what Exclude would need, to leave them out
	Files  []UnreadFile // one for each fault
}

// UnreadFile says where a fault lies. Its paths are those of the source's FS.
type UnreadFile struct {
	Source int // its index among those that were loaded
	Name   string
	Needs  []string // the files and folders that the cause may lie in, itself included
}

func (e *UnreadError) add(source int, s *side, f fault) {
	e.Faults = append(e.Faults, s.explain(f.err))
	e.Files = append(e.Files, UnreadFile{source, f.file, sets.Unique(append([]string{f.file}, f.needs...))})
}

func (e *UnreadError) Error() string { return errors.Join(e.Faults...).Error() }

// Unwrap returns the faults.
func (e *UnreadError) Unwrap() []error { return e.Faults }

// fault is a file that could not be read.
type fault struct {
	file     string
	err      error
	identity string   // equal where the file and all that it depends on are the same; empty if there is no telling
	needs    []string // the files or folders that the cause may lie in; none for the file alone
}

// faultOf returns the fault of the file that an error lies in.
func (s *side) faultOf(err error) fault {
	located, ok := errors.AsType[*schema.Error](err)
	if !ok {
		return fault{file: s.Dir, err: err}
	}
	return fault{file: located.Pos.File, err: err, identity: s.identity(located.Pos.File)}
}

// faultIn is faultOf for an error whose cause may lie in any of some files.
func (s *side) faultIn(err error, needs ...string) fault {
	f := s.faultOf(err)
	f.identity, f.needs = s.identity(needs...), needs
	return f
}

// identity stands for what some files hold. It goes by their base names, so that it outlives a move.
func (s *side) identity(names ...string) string {
	var all strings.Builder
	for _, name := range names {
		identity, ok := s.tree.Identity(name)
		if !ok {
			return ""
		}
		all.WriteString(path.Base(name) + "\x00" + identity + "\x00")
	}
	return all.String()
}

// checkFaults returns an error for the faults that differ between the sides, and notes the others.
func checkFaults(all []*side) error {
	for i, s := range all {
		s.own.faults = append(s.own.faults, s.lostSchemas(all[max(i-1, 0):min(i+2, len(all))])...)
	}
	compared := slices.DeleteFunc(slices.Clone(all), func(s *side) bool { return s.Consulted })
	checkDangling(compared)
	shared := sharedFaults(compared)
	unread := &UnreadError{}
	for i, s := range all {
		var same []fault
		told := map[string]bool{} // several kustomizations can meet one fault
		for _, f := range s.own.faults {
			if told[f.err.Error()] && !shared[f.identity] {
				continue
			}
			switch told[f.err.Error()] = !shared[f.identity]; {
			case s.isFile:
				unread.add(i, s, f)
			case shared[f.identity]:
				same = append(same, f)
			case !s.isExcused(f, compared):
				unread.add(i, s, f)
				unread.Globs = append(unread.Globs, globFor(s.relative(f.file)))
			}
		}
		if s == compared[len(compared)-1] {
			s.noteSame(same)
		}
		s.noteMinorFaults(shared)
	}
	if len(unread.Faults) == 0 {
		return nil
	}
	slices.Sort(unread.Globs)
	unread.Globs = slices.Compact(unread.Globs)
	return unread
}

// sharedFaults returns the identities of the faults that every side has. One side alone shares none.
func sharedFaults(compared []*side) map[string]bool {
	holders := map[string]map[*side]bool{}
	for _, s := range compared {
		for _, f := range slices.Concat(s.own.faults, s.fixtures.faults) {
			if holders[f.identity] == nil {
				holders[f.identity] = map[*side]bool{}
			}
			holders[f.identity][s] = true
		}
	}
	shared := map[string]bool{}
	for identity, sides := range holders {
		shared[identity] = identity != "" && len(sides) == len(compared) && !compared[0].standsAlone(compared)
	}
	return shared
}

// standsAlone reports whether the side is compared with nothing, so that every fault in it counts.
func (s *side) standsAlone(compared []*side) bool { return len(compared) == 1 && !s.BothSides }

// isExcused reports whether a fault that is not shared still hides nothing: the newest side's
// globs leave the file out, or it is only consulted about a file that is not compared.
func (s *side) isExcused(f fault, compared []*side) bool {
	newest := compared[len(compared)-1]
	if s.Consulted {
		name := newest.counterpart(s, f.file)
		return slices.ContainsFunc(newest.own.faults, func(other fault) bool { return other.file == name })
	}
	return s != newest && s.globs.admits(s.relative(f.file)) && !newest.globs.admits(s.relative(f.file))
}

func (s *side) noteSame(same []fault) {
	if len(same) == 0 {
		return
	}
	var names []string
	for _, f := range same {
		names = append(names, s.relative(f.file))
	}
	slices.Sort(names)
	s.release.Unread = slices.Compact(names)
	s.notice("Not read, and the same on both sides: %s. apidelta validate says why.", plain.Some(s.release.Unread, 3))
}

// noteMinorFaults tells of what never stops a run: fixtures that differ, and links that no schema lay behind.
func (s *side) noteMinorFaults(shared map[string]bool) {
	if s.Consulted {
		return
	}
	var fixtures []string
	for _, f := range s.fixtures.faults {
		if !shared[f.identity] {
			fixtures = append(fixtures, s.relative(f.file))
		}
	}
	if fixtures != nil {
		s.notice("Not read, among tests and examples: %s.", plain.Some(fixtures, 3))
	}
	for _, link := range slices.Sorted(maps.Keys(s.broken)) {
		s.notice("Not read: %s.", strings.Replace(s.broken[link].Error(), link, s.relative(link), 1))
	}
}

// lostSchemas returns the faults of what was passed over here and should hold a schema,
// by its name or because it does on a neighbouring side.
func (s *side) lostSchemas(neighbours []*side) []fault {
	if s.Files != nil || len(s.own.others)+len(s.broken) == 0 {
		return nil
	}
	expected := map[string]bool{}
	for _, other := range neighbours {
		for _, api := range other.release.APIs {
			names := api.Files
			if api.Standalone {
				names = names[:1] // the files that it refers to need not be used here
			}
			for _, name := range names {
				expected[s.counterpart(other, name)] = true
			}
		}
	}
	for _, api := range s.release.APIs {
		for _, name := range api.Files {
			delete(expected, name)
		}
	}
	var faults []fault
	for _, name := range s.own.others {
		if !expected[name] {
			continue
		}
		if err := openapi.Diagnose(s.FS, name); err != nil {
			faults = append(faults, s.faultOf(err))
		}
	}
	for _, link := range slices.Sorted(maps.Keys(s.broken)) {
		if s.hidesSchema(link, expected) {
			faults = append(faults, s.faultOf(s.broken[link]))
			delete(s.broken, link)
		}
	}
	return faults
}

func (s *side) hidesSchema(link string, expected map[string]bool) bool {
	for name := range expected {
		if name == link || strings.HasPrefix(name, link+"/") {
			return true
		}
	}
	isNamedAsOne := hasExtension(link, ".proto") || strings.HasPrefix(link, path.Join(s.Dir, specDir))
	return isNamedAsOne && !s.isFixture(s.tree, link) || s.own.isEmpty()
}
