package validate

import (
	"github.com/apidelta/apidelta/schema"
)

// The checks of what installers take. Each has the name of the rule that tells when a change crosses its line.
const (
	CRDTooLarge   = "crd-too-large"
	ChartTooLarge = "chart-too-large"
	CRDNameTaken  = "crd-name-taken"
)

func (c *checker) sizes() {
	for _, api := range c.release.CRDs() {
		if crd := api.CRD(); api.Delivery == schema.Applied && !crd.Installed && !crd.TakesClientSideApply() {
			c.report(CRDTooLarge, crd.Pos, "%s needs kubectl apply --server-side: its annotations would take %d bytes of %d",
				crd.Name, crd.AppliedSize(), schema.MaxAnnotationsSize)
		}
	}
	for _, install := range c.release.Installs {
		if chart := install.Chart; chart != nil && !install.Superseded && chart.StoredSize() > schema.MaxSecretSize {
			c.report(ChartTooLarge, schema.Position{File: install.File, Line: 1},
				"Helm cannot store the release: it takes about %d bytes of %d", chart.StoredSize(), schema.MaxSecretSize)
		}
	}
}

func (c *checker) names() {
	for claim, rivals := range c.release.Claims() {
		for _, r := range rivals[1:] {
			c.report(CRDNameTaken, r.CRD.Pos, "%s and %s both ask for the name %s, so only the first to be installed is established",
				rivals[0].CRD.Name, r.CRD.Name, claim.Name)
		}
	}
}
