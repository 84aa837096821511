package load

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"strings"

	"github.com/apidelta/apidelta/internal/files"
	"github.com/apidelta/apidelta/internal/kustomize"
	"github.com/apidelta/apidelta/schema"
)

// side is a source on its way to being a release.
type side struct {
	Source
	*Inventory
	tree           *files.Tree
	kustomizations *kustomize.Set
	own, fixtures  *reading
	release        *schema.Release
}

func (l *Loader) open(source Source) (*side, error) {
	if source.Live {
		source.Globs = &Globs{} // they are meant for the other side
	}
	s := &side{Source: source, tree: files.In(source.FS)}
	s.kustomizations = &kustomize.Set{Tree: s.tree}
	found, err := l.Find(source)
	if err != nil {
		return nil, s.explain(err)
	}
	s.Inventory = found
	s.release = &schema.Release{Label: s.Label, Dir: s.Dir, Root: s.Root, Minor: s.Minor, IsFile: s.isFile}
	return s, nil
}

// assemble makes the release's APIs of what was read.
func (s *side) assemble() {
	s.release.APIs = s.own.combine(s.filtered)
	markDerived(s.release.APIs)
	s.release.Fixtures = s.fixtures.combine(s.filtered)
	s.release.Installs = s.own.installs
	s.placeProtoFiles()
	if !s.isFile && s.Files == nil {
		gates, err := ReadGates(s.FS, s.Dir)
		if err != nil {
			s.own.faults = append(s.own.faults, s.faultOf(err))
		}
		s.release.Gates = gates
	}
}

func (s *side) notice(format string, args ...any) {
	s.release.Notices = append(s.release.Notices, fmt.Sprintf(format, args...))
}

// relative spells a file from the source's folder, which is how the sides' files are matched.
func (s *side) relative(name string) string { return schema.RelativeTo(s.Dir, name) }

// counterpart returns the name here of another side's file.
func (s *side) counterpart(other *side, name string) string {
	return path.Join(s.Dir, other.relative(name))
}

// explain puts the side and the source before an error, and spells its files as the user would.
func (s *side) explain(err error) error {
	if err == nil {
		return nil
	}
	role := ""
	if s.Side != "" {
		role = s.Side + " side: "
	}
	fault, ok := errors.AsType[*schema.Error](err)
	if !ok {
		return fmt.Errorf("%s%s: %w", role, cmp.Or(s.Label, s.Path, "."), err)
	}
	spelled := *fault
	spelled.Pos.File = s.spell(fault.Pos.File)
	if fault.Other.File != "" {
		spelled.Other.File = s.spell(fault.Other.File)
	}
	return fmt.Errorf("%s%w", role, &spelled)
}

func (s *side) spell(name string) string {
	if s.Label == "" {
		return name
	}
	if name == s.Path {
		return s.Label
	}
	if _, onDisk := s.FS.(interface{ OnDisk() }); !onDisk {
		label, _, _ := strings.Cut(s.Label, ":")
		return label + ":" + name
	}
	if s.Inventory != nil && s.isFile {
		return path.Join(path.Dir(s.Label), s.relative(name))
	}
	return path.Join(s.Label, schema.RelativeTo(s.Path, name))
}
