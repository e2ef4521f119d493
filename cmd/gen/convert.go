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
generated Terraform provider. A MANIFEST is any INPUT. Built-in kinds need Kubernetes' OpenAPI
documents among the CRDs, and use k8s.io/api in Go.

What has no schema, and the files of a chart or a kustomization, are listed on standard error,
and the exit code is then 1. --include, --exclude and --exclude-path pick the manifests.

Names and import paths are those of gen types and gen terraform with the same flags. What
no flag gives, the CRDs too, comes from crdloom.yaml if the current folder has one.` + inputsHelp,
		Example: `  gen convert queue.yaml --crds crds/ --to go -o api
  gen convert manifests/ --to hcl --exclude Namespace,Kustomization > queues.tf
  gen convert deploy/ --crds crds/ --crds cluster://openapi --to go -o api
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
