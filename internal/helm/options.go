package helm

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"helm.sh/helm/v4/pkg/chart/common"
	"helm.sh/helm/v4/pkg/chart/v2/loader"

	"github.com/apidelta/apidelta/internal/files"
	"github.com/apidelta/apidelta/internal/sets"
)

// The release that a chart is rendered as, unless its options name another.
const (
	releaseName      = "release-name"
	releaseNamespace = "default"
)

// Options are those of `helm template`, which is how kustomize renders a chart. That is an install, with no cluster.
type Options struct {
	ReleaseName, Namespace string
	KubeVersion            string
	APIVersions            []string
	Values                 []files.File // the last counts most
}

// With returns the chart as it is rendered with some options. Without any, it is rendered as an upgrade.
func (c *Chart) With(options *Options) *Chart {
	configured := *c
	configured.options = options
	return &configured
}

// text stands for the options. It does not tell where their files lie.
func (o *Options) text() string {
	if o == nil {
		return ""
	}
	values := sets.Map(o.Values, func(file files.File) string { return file.Text })
	return fmt.Sprintf("%q", [][]string{{o.ReleaseName, o.Namespace, o.KubeVersion}, o.APIVersions, values})
}

func (o *Options) values() (map[string]any, error) {
	merged := map[string]any{}
	for _, file := range o.Values {
		more, err := loader.LoadValues(strings.NewReader(file.Text))
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path.Base(file.Name), err)
		}
		merged = loader.MergeMaps(merged, more)
	}
	return merged, nil
}

func (o *Options) capabilities() (*common.Capabilities, error) {
	capabilities := common.DefaultCapabilities.Copy()
	capabilities.APIVersions = slices.Concat(capabilities.APIVersions, o.APIVersions)
	if o.KubeVersion == "" {
		return capabilities, nil
	}
	version, err := common.ParseKubeVersion(o.KubeVersion)
	if err != nil {
		return nil, err
	}
	capabilities.KubeVersion = *version
	return capabilities, nil
}
