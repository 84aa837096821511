package schema

// Aside is a file that bears on an API and is not read into it. All that can be told is whether it changed.
type Aside struct {
	Kind    AsideKind
	Subject string // what it bears on: the name of a CRD, or for a template the plurals of its kinds
	Content string // the part that bears on it, in a form that is only good for testing equality
	Copied  string // for a TemplateCopy, the Content of the plain files that were read in its place
	Folder  string // the kustomization or chart that renders it
	Pos     Position

	AddsWebhook bool // it is a KustomizePatch that gives the CRD a conversion webhook
}

// AsideKind says why a file was not read into the API.
type AsideKind uint8

// The kinds.
const (
	KustomizePatch AsideKind = iota // it is applied to a CRD when that is installed
	TemplateCopy                    // it is a template of kinds that plain files define too
	TemplateOff                     // it is a template that its chart's defaults leave out
)
