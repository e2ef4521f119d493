#!/usr/bin/env bash
# Writes the module of Helm's engine to a folder, as gen does before it builds the engine.
# Usage: scripts/helm-engine.sh FOLDER
set -euo pipefail
repo=$(cd "$(dirname "$0")/.." && pwd)

mkdir -p "$1"
rm -f "$1"/*.go
cp "$repo/templates/toolchain/go.mod.txt" "$1/go.mod"
cp "$repo/templates/toolchain/go.sum.txt" "$1/go.sum"
for source in "$repo"/internal/input/{helm/_driver/*.go,helm/protocol.go,engine/serve.go}; do
	sed 's/^package .*/package main/' "$source" >"$1/$(basename "$source")"
done
