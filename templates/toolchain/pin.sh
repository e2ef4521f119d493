#!/usr/bin/env bash
# Rewrites go.mod.txt and go.sum.txt with the versions of test/go.mod.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
cp "$here"/../../test/go.{mod,sum} "$scratch"
cp "$here/pins.go.txt" "$scratch/pins.go"
cd "$scratch"
# Upjet would ask users for a newer Go than anything here needs.
go mod edit -module=crdloom.invalid/scratch -go=1.26.0 \
	-droprequire=github.com/crdloom/crdloom -dropreplace=github.com/crdloom/crdloom \
	-droprequire=github.com/crdloom/crdloom/generated -dropreplace=github.com/crdloom/crdloom/generated \
	-droprequire=github.com/crossplane/upjet/v2 -droprequire=github.com/upbound/uptest \
	-require=github.com/crossplane/crossplane-runtime@v1.20.0 -require=helm.sh/helm/v4@v4.3.2
go mod tidy
cp go.mod "$here/go.mod.txt"
cp go.sum "$here/go.sum.txt"
