package main

const inputsHelp = `

An INPUT is one of:
  crds/widget.yaml, crds/, 'crds/**/*.yaml'   a file, a folder, a glob
  -                                           standard input
  https://host/crds.yaml                      a URL
  chart.tgz, bundle.zip//crds, provider.xpkg  an archive, or a folder in it
  'git+https://host/repo.git//crds?ref=v1.2'  a folder of a git repository
  charts/operator, config/crd                 a Helm chart, a kustomization
  go:example.com/operator@v1.2.0//config/crd  a folder of a Go module
  'helm+https://host/repo/chart?version=1.2'  a chart in a chart repository
  oci://registry/org/package:tag              a Crossplane package or a chart
  'oci://registry/org/chart?version=^1.2'     its newest version in a range
  cluster:, cluster:CONTEXT                   the CRDs of a live cluster
  cluster:CONTEXT//openapi                    its OpenAPI v3 documents, which have built-in kinds too`
