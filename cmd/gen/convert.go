package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/crdloom/crdloom"
)

func (a *app) convertCommand() *cobra.Command {
	var convert crdloom.ConvertOptions
	var types crdloom.TypesOptions
	command := &cobra.Command{
		Use:   "convert MANIFEST... --crds INPUT --to go|hcl",
		Short: "Turn manifests into Go or HCL",
		Long: `Print manifests as Go functions that build the generated types, or as data sources of the
generated Terraform provider. A MANIFEST is any INPUT.

Names and import paths are those of gen types and gen terraform with the same flags. What
no flag gives, the CRDs too, comes from crdloom.yaml if the current folder has one.` + inputsHelp,
		Example: `  gen convert queue.yaml --crds crds/ --to go -o api
  gen convert manifests/ --to hcl > queues.tf
  kubectl get queues -o yaml | gen convert - --crds cluster: --to hcl`,
		Args: func(_ *cobra.Command, manifests []string) error {
			convert.Manifests, convert.Types = manifests, &types
			a.useConfigHere()
			return a.needsManifestsAndCRDs(len(manifests) > 0)
		},
		RunE: a.report(func(ctx context.Context) (*crdloom.Report, error) { return crdloom.Convert(ctx, a.options, convert) }),
	}
	a.crdsFlag(command)
	addFlags(command, &convert)
	outputFlag(command, &types.Dir, describedDirHelp)
	addFlags(command, &types)
	a.readingFlags(command)
	return command
}
