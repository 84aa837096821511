package helm

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"encoding/json"
	"strings"

	chart "helm.sh/helm/v4/pkg/chart/v2"

	"github.com/apidelta/apidelta/schema"
)

// StoredSize returns about how many bytes Helm puts in the Secret of a release: the chart without its
// subcharts, and the rendered templates, as JSON that is compressed and then written in base64.
// For a release that fits, it may be too high. It is 0 for a chart that cannot be rendered.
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
	text, _ := json.Marshal(stored) // values that came from YAML can be written as JSON
	// Helm's own level takes many times as long, and can only make it smaller.
	if size := packedSize(text, gzip.BestSpeed); size <= schema.MaxSecretSize {
		return size
	}
	return packedSize(text, gzip.BestCompression)
}

func packedSize(text []byte, level int) int {
	var packed bytes.Buffer
	packer, _ := gzip.NewWriterLevel(&packed, level) // the level is valid, and a buffer takes every write
	_, _ = packer.Write(text)
	_ = packer.Close()
	return base64.StdEncoding.EncodedLen(packed.Len())
}
