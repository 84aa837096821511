package pair

import (
	"cmp"
	"slices"
	"strings"

	"github.com/apidelta/apidelta/internal/sets"
	"github.com/apidelta/apidelta/schema"
)

// protoFiles is the .proto files of both releases.
type protoFiles struct {
	olds, news map[string]*schema.ProtoFile // by their names in positions
	byPath     map[string][]*schema.ProtoFile
	modules    []*schema.Module // of the new side
	checks     []schema.Check   // of Terms.Compat
}

func protoFilesOf(r *schema.Release) map[string]*schema.ProtoFile {
	for _, api := range r.APIs {
		if api.ProtoFiles != nil {
			return api.ProtoFiles
		}
	}
	return nil
}

func (w *walker) indexProtoFiles() {
	files := &w.protoFiles
	files.olds, files.news = protoFilesOf(w.OldRelease), protoFilesOf(w.NewRelease)
	files.byPath = make(map[string][]*schema.ProtoFile, len(files.news))
	files.checks = w.Compat.Checks()
	for _, name := range sets.Keys(files.news, nil) {
		file := files.news[name]
		files.byPath[file.Path] = append(files.byPath[file.Path], file)
		if file.Module != nil && !slices.Contains(files.modules, file.Module) {
			files.modules = append(files.modules, file.Module)
		}
	}
}

func inSameModule(a, b *schema.ProtoFile) bool {
	return a.Module != nil && b.Module != nil && a.Module.Dir == b.Module.Dir
}

// heirOf returns the new file that is imported as an old one was, or nil.
func (f *protoFiles) heirOf(old *schema.ProtoFile) *schema.ProtoFile {
	heirs := f.byPath[old.Path]
	if len(heirs) == 0 {
		return nil
	}
	return heirs[max(slices.IndexFunc(heirs, func(new *schema.ProtoFile) bool { return inSameModule(old, new) }), 0)]
}

// moduleOf returns the new module that an old file falls under. As in buf, the new side's settings count.
func (f *protoFiles) moduleOf(old *schema.ProtoFile) *schema.Module {
	if heir := f.heirOf(old); heir != nil {
		return heir.Module
	}
	if old.Module == nil && len(f.modules) == 1 {
		return f.modules[0] // the old side is an image, or had no buf.yaml yet
	}
	inSameFolder := func(m *schema.Module) bool { return old.Module != nil && m.Dir == old.Module.Dir }
	return cmp.Or(sets.Find(f.modules, inSameFolder), old.Module)
}

// Policy returns what is forbidden in the .proto file that a place lies in, and that file. The file is
// nil for a place in none, as in an import.
func (p *Place) Policy() (schema.Policy, *schema.ProtoFile) {
	files := &p.Graph.protoFiles
	for ; p != nil; p = p.Parent {
		if p.Old != nil && files.olds[p.Old.Pos.File] != nil {
			old := files.olds[p.Old.Pos.File]
			return files.policyOf(files.moduleOf(old)), old
		}
		if p.New != nil && files.news[p.New.Pos.File] != nil {
			new := files.news[p.New.Pos.File]
			return files.policyOf(new.Module), new
		}
	}
	return schema.Policy{}, nil
}

func (f *protoFiles) policyOf(module *schema.Module) schema.Policy {
	var policy schema.Policy
	if module != nil {
		policy = module.Policy
	}
	if f.checks != nil {
		policy.Checks, policy.IgnoreOnly = f.checks, nil
	}
	return policy
}

// LostProtoFile is a .proto file that has no heir.
type LostProtoFile struct {
	*Place
	EndsPackage bool // no new file has its package
}

// FileSetting is a file's package, its syntax or one of its options.
type FileSetting struct {
	*Place
	Name               schema.Keyword
	OldValue, NewValue schema.Value
}

// The settings of a file that are no options.
const (
	FilePackage schema.Keyword = "package"
	FileSyntax  schema.Keyword = "syntax"
)

// Departure is a declaration that left a file which is still there.
type Departure struct {
	*Place
	Declaration schema.Declaration
	From, To    *schema.ProtoFile // To is nil for a service that is gone, and had no RPC whose removal tells of it
}

// matchProtoFiles notes what only generated code sees, where some policy may forbid it.
func (w *walker) matchProtoFiles() {
	files := &w.protoFiles
	hasChecks := func(m *schema.Module) bool { return len(m.Policy.Checks) > 0 }
	isWhole := w.NewAPI.ProtoFiles != nil && w.Copy == "" && len(w.Variants) == 0 && !w.Preview && !w.Fixture
	if !isWhole || files.checks == nil && !slices.ContainsFunc(files.modules, hasChecks) {
		return
	}
	homes, packages := map[string]home{}, map[string]bool{}
	for _, name := range sets.Keys(files.news, nil) {
		file := files.news[name]
		packages[file.Package] = true
		for _, declared := range file.Declares {
			homes[declared.Name] = home{file, declared.Line}
		}
	}
	for _, name := range sets.Keys(files.olds, nil) {
		old := files.olds[name]
		new := files.heirOf(old)
		if new == nil {
			w.note(LostProtoFile{Place: w.filePlace(old, nil), EndsPackage: !packages[old.Package]})
			continue
		}
		w.fileSettings(old, new)
		w.departures(old, new, homes)
	}
}

// home is where the new side declares something.
type home struct {
	file *schema.ProtoFile
	line int
}

func (w *walker) filePlace(old, new *schema.ProtoFile) *Place {
	p := w.top("file "+cmp.Or(old.Path, w.OldRelease.Relative(old.Pos.File)), settingsOf(old), nil)
	if new != nil {
		p.New = settingsOf(new)
	}
	return p
}

func settingsOf(file *schema.ProtoFile) *schema.Type {
	t := &schema.Type{Role: schema.Settings, Package: file.Package, Keywords: slices.Clone(file.Options), Pos: file.Pos}
	t.Keywords.Set(FilePackage, schema.Quote(file.Package))
	t.Keywords.Set(FileSyntax, schema.Quote(file.Syntax))
	return t
}

func (w *walker) fileSettings(old, new *schema.ProtoFile) {
	if old.Package == new.Package && old.Syntax == new.Syntax && slices.Equal(old.Options, new.Options) {
		return
	}
	p := w.filePlace(old, new)
	for _, setting := range p.New.Keywords.Over(p.Old.Keywords) {
		name := setting.Keyword
		if was, now := p.Old.Keywords.Get(name), p.New.Keywords.Get(name); was != now {
			w.note(FileSetting{p, name, was, now})
		}
	}
}

func (w *walker) departures(old, new *schema.ProtoFile, homes map[string]home) {
	stays := make(map[string]bool, len(new.Declares))
	for _, declared := range new.Declares {
		stays[declared.Name] = true
	}
	var last string // what is nested in it goes with it
	for _, declared := range old.Declares {
		to, exists := homes[declared.Name]
		if stays[declared.Name] || strings.HasPrefix(declared.Name, last+".") || !exists && !declared.IsEmptyService {
			continue
		}
		last = declared.Name
		at := func(file *schema.ProtoFile, line int) *schema.Type {
			return &schema.Type{Package: file.Package, Pos: schema.Position{File: file.Pos.File, Line: line}}
		}
		p := w.top(declared.Name, at(old, declared.Line), nil)
		if exists {
			p.New = at(to.file, to.line)
		}
		w.note(Departure{p, declared, old, to.file})
	}
}
