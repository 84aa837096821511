package helm

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"encoding/json"
	"strings"

	chart "helm.sh/helm/v4/pkg/chart/v2"
)

// StoredSize returns about how many bytes Helm puts in the Secret of a release: the chart without its
// subcharts, and the rendered templates, as JSON that is compressed and then written in base64.
// It is 0 for a chart that cannot be rendered.
func (c *Chart) StoredSize() int {
	r, err := c.render(false, true)
	if err != nil {
		return 0
	}
	var manifest strings.Builder
	for _, output := range r.Templates {
		manifest.WriteString(output.Text)
	}
	stored := struct {
		Chart    *chart.Chart `json:"chart"`
		Manifest string       `json:"manifest"`
	}{r.chart, manifest.String()}
	// Values that came from YAML can be written as JSON, and a buffer takes every write.
	var packed bytes.Buffer
	packer, _ := gzip.NewWriterLevel(&packed, gzip.BestCompression)
	_ = json.NewEncoder(packer).Encode(stored)
	_ = packer.Close()
	return base64.StdEncoding.EncodedLen(packed.Len())
}
