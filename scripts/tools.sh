#!/usr/bin/env bash
# Installs the programs that tests and lint need, once, and prints their folder.
# What cannot be had is named; the tests that need it then skip, except in CI.
set -euo pipefail

prefix=${CRDLOOM_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/crdloom-tools}
bin=$prefix/bin

has() { [ -x "$bin/$1" ] || command -v "$1" >/dev/null; }

from_conda_forge() {
	local installer provider action=create
	installer=$(command -v micromamba || command -v mamba || command -v conda) || return 1
	[ -d "$prefix/conda-meta" ] && action=install
	[ "$action" = create ] && [ -e "$prefix" ] && return 1
	"$installer" "$action" --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge \
		'kubernetes-server=1.34' 'kubernetes-client=1.34' etcd opentofu terraform 'kubernetes-helm=4' actionlint 'golangci-lint=2.12' \
		'terraform-provider-google=7.33' 'terraform-provider-kubernetes=3.1.0' || return 1
	for provider in google kubernetes; do
		ln -sf "$prefix"/plugins/*/hashicorp/"$provider"/*/*/terraform-provider-* "$bin/terraform-provider-$provider"
	done
}

from_go() {
	mkdir -p "$bin"
	if ! has kube-apiserver || ! has etcd || ! has kubectl; then
		local assets
		assets=$(go run sigs.k8s.io/controller-runtime/tools/setup-envtest@v0.25.2 use 1.34.x -p path --bin-dir "$prefix/envtest") &&
			ln -sf "$assets/kube-apiserver" "$assets/etcd" "$assets/kubectl" "$bin/"
	fi
	if [ "${1:-}" = lint ] && ! has golangci-lint; then
		GOBIN=$bin go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.12.2
	fi
}

# Version 2 of the language server needs Node.js 22.
from_npm() {
	npm install --silent --ignore-scripts --no-audit --no-fund --prefix "$prefix/npm" yaml-language-server@1.25.0 &&
		mkdir -p "$bin" && ln -sf "$prefix/npm/node_modules/.bin/yaml-language-server" "$bin/"
}

missing() {
	for program in kube-apiserver etcd kubectl tofu terraform terraform-provider-{google,kubernetes} helm actionlint golangci-lint; do
		has "$program" || printf '%s ' "$program"
	done
}

if [ -n "$(missing)" ]; then
	from_conda_forge >&2 || from_go "$@" >&2 || true
fi
if ! has yaml-language-server && ! from_npm >&2; then
	echo "tools.sh: not installed: yaml-language-server (put it on PATH, or install npm and run this again)" >&2
fi
if [ -n "$(missing)" ]; then
	echo "tools.sh: not installed: $(missing)(put them on PATH, or install micromamba and run this again)" >&2
fi
echo "$bin"
