package openapi

import (
	"strings"

	"github.com/apidelta/apidelta/schema"
)

// enumSwitch tells the switch of Kubernetes' generator from an edit: it adds enums everywhere,
// and lists their values in descriptions.
func enumSwitch(api *schema.API) schema.EnumSwitch {
	enums, listed := 0, 0
	for _, t := range api.Types {
		for _, f := range t.Fields {
			if len(f.Type.Element().Enum) == 0 {
				continue
			}
			enums++
			if strings.Contains(f.Type.Description, schema.EnumPreamble) {
				listed++
			}
		}
	}
	switch {
	case enums == 0:
		return schema.EnumsOff
	case listed >= 2 || enums >= 10:
		return schema.EnumsOn
	}
	return schema.EnumsAsWritten
}
