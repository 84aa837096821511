package helm

import (
	"fmt"

	chartutil "helm.sh/helm/v4/pkg/chart/v2/util"
)

// OldestKubernetes returns NN of the first release, 1.NN, of which a chart's kubeVersion takes some patch.
// It returns 0 if that sets no lower limit.
func OldestKubernetes(kubeVersion string) int {
	const beyondAny = 100 // minor release or patch
	for minor := 0; minor < beyondAny && kubeVersion != ""; minor++ {
		for _, patch := range []int{0, beyondAny} {
			if chartutil.IsCompatibleRange(kubeVersion, fmt.Sprintf("1.%d.%d", minor, patch)) {
				return minor
			}
		}
	}
	return 0
}
