package main

import (
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"github.com/apidelta/apidelta/compare"
	"github.com/apidelta/apidelta/report"
	"github.com/apidelta/apidelta/schema"
	"github.com/apidelta/apidelta/validate"
)

func (a *app) validateCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "validate SOURCE [flags]",
		Short: "check that one version is well formed, and that its surfaces agree",
		Long: "Checks OpenAPI documents with kin-openapi, CRDs with the API server's code, protobuf with\n" +
			"protocompile's compiler, and the surfaces against each other. Exits 1 if it finds a problem.\n\n" + aboutSources,
		Example: examples("validate .", "validate v1.34.0 --format json"),
	}
	format := formatFlag(command, "the result's form", report.ValidationFormats...)
	a.sourceFlags(command.Flags())
	command.RunE = func(_ *cobra.Command, args []string) error {
		if len(args) != 1 {
			return errors.New("expected one source")
		}
		result, err := a.validate(args[0])
		if err != nil {
			return err
		}
		err = a.printEach(format, func(format string, color bool) (string, error) {
			return report.Validation(format, result, report.Options{Color: color})
		})
		if err != nil {
			return err
		}
		if len(result.Problems) > 0 {
			return errVerdict
		}
		return nil
	}
	return command
}

func (a *app) validate(name string) (*validate.Result, error) {
	if err := a.configure(false); err != nil {
		return nil, err
	}
	sides, err := a.open([]side{{name: name}})
	if err != nil {
		return nil, err
	}
	releases, err := a.load(sides)
	if fault, ok := errors.AsType[*schema.Error](err); ok && fault.Invalid {
		return validate.Refused(name, fault), nil
	} else if err != nil {
		return nil, err
	}
	result := validate.Release(sides[0].FS, releases[0], a.loader.Proto.Includes...)
	// Some checks share their name with a rule, and so its setting.
	result.Problems = slices.DeleteFunc(result.Problems, func(p validate.Problem) bool {
		severity, isSet := a.settings.Severities[p.Check]
		return isSet && severity < compare.Warning
	})
	return result, nil
}
