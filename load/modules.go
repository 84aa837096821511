package load

import (
	"maps"
	"path"
	"slices"

	"github.com/apidelta/apidelta/internal/bufyaml"
	"github.com/apidelta/apidelta/internal/files"
	"github.com/apidelta/apidelta/internal/plain"
	"github.com/apidelta/apidelta/proto"
	"github.com/apidelta/apidelta/schema"
)

// modules is what the buf.yaml files of a source say of its .proto files.
type modules struct {
	tree    *files.Tree
	configs map[string]*bufyaml.Config // the nearest one, by folder; nil where there is none
	of      map[string]*bufyaml.Module // by .proto file
	outside []string                   // the files that lie in the folder of no module
	faults  []error

	workspaces map[string][]string // by folder, the folders of the nearest buf.work.yaml
}

func modulesOf(tree *files.Tree) *modules {
	return &modules{tree: tree, configs: map[string]*bufyaml.Config{}, of: map[string]*bufyaml.Module{}, workspaces: map[string][]string{}}
}

// lists reports whether a workspace names a folder as one of its modules.
func (m *modules) lists(dir string) bool {
	config := m.configFor(path.Dir(dir))
	return slices.Contains(m.workspaceFor(path.Dir(dir)), dir) ||
		config != nil && slices.ContainsFunc(config.Modules, func(module bufyaml.Module) bool { return module.Dir == dir })
}

// sortIntoModules leaves out the .proto files that their buf.yaml does. They can still be imported.
// Where that would leave none, the user has pointed at them on purpose.
func (found *Inventory) sortIntoModules() {
	m := found.modules
	own := slices.DeleteFunc(slices.Clone(found.Own.Protos), m.leavesOut)
	fixtures := slices.DeleteFunc(slices.Clone(found.Fixtures.Protos), m.leavesOut)
	if len(own)+len(fixtures) == 0 {
		m.outside = nil
		return
	}
	found.Own.Protos, found.Fixtures.Protos = own, fixtures
}

// leavesOut notes the module of a file, and reports whether its buf.yaml gives it none.
func (m *modules) leavesOut(name string) bool {
	// Buf cannot build Kubernetes' generated files, so its settings are not about them.
	if path.Base(name) == proto.GeneratedName {
		return false
	}
	if workspace := m.workspaceFor(path.Dir(name)); workspace != nil && !schema.LiesIn(name, workspace) {
		m.outside = append(m.outside, name)
		return true
	}
	config := m.configFor(path.Dir(name))
	if config == nil {
		return false
	}
	isExcluded := false
	for i, module := range config.Modules {
		if module.Holds(name) {
			m.of[name] = &config.Modules[i]
			return false
		}
		isExcluded = isExcluded || schema.LiesIn(name, []string{module.Dir})
	}
	if !isExcluded {
		m.outside = append(m.outside, name)
	}
	return true
}

// workspaceFor returns the folders that the nearest buf.work.yaml lists, or nil.
func (m *modules) workspaceFor(dir string) []string {
	folders, known := m.workspaces[dir]
	if known {
		return folders
	}
	if name := path.Join(dir, bufyaml.WorkspaceName); m.tree.Exists(name) {
		file, err := m.tree.Read(name)
		if err == nil {
			folders, err = bufyaml.ParseWorkspace(file)
		}
		if err != nil {
			m.faults = append(m.faults, err)
		}
	} else if dir != "." {
		folders = m.workspaceFor(path.Dir(dir))
	}
	m.workspaces[dir] = folders
	return folders
}

func (m *modules) configFor(dir string) *bufyaml.Config {
	config, known := m.configs[dir]
	if known {
		return config
	}
	if name := path.Join(dir, bufyaml.Name); m.tree.Exists(name) {
		config = m.read(name)
	} else if dir != "." {
		config = m.configFor(path.Dir(dir))
	}
	m.configs[dir] = config
	return config
}

func (m *modules) read(name string) *bufyaml.Config {
	var config *bufyaml.Config
	file, err := m.tree.Read(name)
	if err == nil {
		config, err = bufyaml.Parse(file)
	}
	if err != nil {
		m.faults = append(m.faults, err)
	}
	return config
}

// placeProtoFiles gives each .proto file its module, and its path as imports spell it.
func (s *side) placeProtoFiles() {
	placed := map[*bufyaml.Module]*schema.Module{}
	for _, api := range slices.Concat(s.release.APIs, s.release.Fixtures) {
		for name, file := range api.ProtoFiles {
			module := s.modules.of[name]
			switch {
			case module != nil:
				if placed[module] == nil {
					placed[module] = &schema.Module{Dir: s.relative(module.Dir), Policy: module.Policy}
				}
				file.Module, file.Path = placed[module], schema.RelativeTo(module.Dir, name)
			case !s.isFile:
				file.Path = s.relative(name)
			}
		}
	}
	for _, err := range s.modules.faults {
		s.own.faults = append(s.own.faults, s.faultOf(err))
	}
	s.noteModules()
}

func (s *side) noteModules() {
	var outside, unknown []string
	for _, name := range s.modules.outside {
		outside = append(outside, s.relative(name))
	}
	if len(outside) > 0 {
		s.notice("Not read, being in no module of %s: %s.", bufyaml.Name, plain.Some(outside, 2))
	}
	for config := range maps.Values(s.modules.configs) {
		if config != nil {
			unknown = append(unknown, config.Unknown...)
		}
	}
	if slices.Sort(unknown); len(unknown) > 0 {
		s.notice("Not checked, though %s uses it: %s.", bufyaml.Name, plain.Some(slices.Compact(unknown), 3))
	}
}
