package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/crdloom/crdloom"
)

func (a *app) validateCommand() *cobra.Command {
	var validate crdloom.ValidateOptions
	command := &cobra.Command{
		Use:   "validate MANIFEST... --crds INPUT",
		Short: "Check manifests as an API server would, with no cluster",
		Long: `List all that an API server would refuse in some manifests, CEL rules and unknown fields
included, by file and line. Exit 1 on a finding. A MANIFEST is any INPUT: charts and
kustomizations are built, and a cluster stands for its stored objects.

What no argument gives, the CRDs too, comes from crdloom.yaml if the current folder has one.` + inputsHelp,
		Example: `  gen validate manifests/ --crds crds/
  gen validate overlays/prod --crds cluster: --format github
  gen validate manifests/ --crds crds/ --crds cluster://openapi
  gen validate charts/app --helm-values prod.yaml --crds crds/`,
		Args: func(_ *cobra.Command, manifests []string) error {
			validate.Manifests = manifests
			a.useConfigHere()
			return a.needsManifestsAndCRDs(len(manifests) > 0 || a.options.Config != "")
		},
		RunE: a.report(func(ctx context.Context) (*crdloom.Report, error) { return crdloom.Validate(ctx, a.options, validate) }),
	}
	a.crdsFlag(command)
	addFlags(command, &validate)
	a.readingFlags(command)
	return command
}
