#!/usr/bin/env bash
# Builds static archives of the command for Linux, macOS and Windows.
# Usage: scripts/release.sh [FOLDER], dist by default. Needs Go, git, tar and zip. Run it in a clone, so that Go records the commit.
set -euo pipefail
out=${1:-$(dirname "$0")/../dist}
mkdir -p "$out"
out=$(cd "$out" && pwd)
cd "$(dirname "$0")/.."
version=$(git describe --tags --always --dirty)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

go build -o "$work/" ./cmd/robots
mkdir "$work/completions"
for shell in bash:robots.bash zsh:_robots fish:robots.fish powershell:robots.ps1; do
	"$work/robots" completion "${shell%:*}" >"$work/completions/${shell#*:}"
done

# The binary holds its dependencies, and their licences ask to go with it.
notices() {
	printf '== Go\n\n' && cat "$(go env GOROOT)/LICENSE"
	go list -deps -f '{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}' ./cmd/robots | sort -u |
		while read -r module dir; do
			printf '\n== %s\n\n' "$module"
			find "$dir" -maxdepth 1 -type f \( -iname 'licen[sc]e*' -o -iname 'notice*' \) -exec cat {} +
		done
}

archives=()
for target in {linux,darwin,windows}/{amd64,arm64}; do
	export GOOS=${target%/*} GOARCH=${target#*/} CGO_ENABLED=0
	name=robots_${version}_${GOOS}_$GOARCH
	go build -buildvcs=true -trimpath -ldflags "-s -w" -o "$work/$name/" ./cmd/robots
	cp -R LICENSE README.md CHANGELOG.md docs examples "$work/completions" "$work/$name/"
	notices >"$work/$name/THIRD_PARTY_LICENSES"
	if [[ $GOOS == windows ]]; then
		archives+=("$name.zip")
		rm -f "$out/$name.zip"
		(cd "$work" && zip -qr "$out/$name.zip" "$name")
	else
		archives+=("$name.tar.gz")
		tar -C "$work" -czf "$out/$name.tar.gz" "$name"
	fi
done
cd "$out"
shasum -a 256 "${archives[@]}" | tee SHA256SUMS
