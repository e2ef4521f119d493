#!/usr/bin/env bash
# Builds gen and Helm's engine for each platform, and puts the archives and their checksums in a folder.
# Usage: scripts/dist.sh FOLDER [OS/ARCH...]
set -euo pipefail

mkdir -p "$1"
dist=$(cd "$1" && pwd)
shift
[ $# -gt 0 ] || set -- {linux,darwin,windows}/{amd64,arm64}
cd "$(dirname "$0")/.."

version=$(git describe --tags --always --dirty)
commit=$(git rev-parse HEAD)
built=$(mktemp -d)
trap 'rm -rf "$built"' EXIT
rm -f "$dist"/crdloom_*.tar.gz "$dist"/crdloom_*.zip "$dist/checksums.txt"
scripts/helm-engine.sh "$built/helm"

for platform; do
	os=${platform%/*} arch=${platform#*/}
	suffix='' format=tar.gz
	if [ "$os" = windows ]; then
		suffix=.exe format=zip
	fi
	# The engine's name has the version, so that gen never runs that of another release.
	gen=$built/gen$suffix engine=$built/crdloom-helm-$version$suffix
	export CGO_ENABLED=0 GOOS=$os GOARCH=$arch
	go build -trimpath -ldflags="-s -w -X main.distCommit=$commit -X $(go list -m)/internal/input/engine.release=$version" -o "$gen" ./cmd/gen
	GOWORK=off go -C "$built/helm" build -trimpath -buildvcs=false -ldflags="-s -w" -o "$engine" .
	# git archive dates each file by the commit, so one commit always gives the same bytes.
	git archive --format="$format" --add-file="$gen" --add-file="$engine" --output="$dist/crdloom_${version}_${os}_$arch.$format" HEAD LICENSE README.md
done

cd "$dist"
shasum -a 256 crdloom_* | tee checksums.txt
