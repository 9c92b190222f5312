# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Paths and helpers that every host script shares.

set -euo pipefail
shopt -s nullglob inherit_errexit

TOP=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
export BUILD=$TOP/build
export CACHE=${KSTALL_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/kstall}
export PATH=$PATH:/usr/sbin:/sbin
# The builds started from here are not part of a calling make's job.
unset MAKEFLAGS MAKELEVEL MFLAGS

say() {
	echo "$*" >&2
}

die() {
	say "${0##*/}: $*"
	exit 1
}

# locked PATH COMMAND...: run COMMAND while no other process works on PATH.
locked() {
	mkdir -p "$(dirname "$1")"
	{
		flock 9
		"${@:2}"
	} 9>"$1.lock"
}

# cached DIR COMMAND...: have COMMAND fill DIR, its last argument, unless the
# same command has done so before.
cached() {
	locked "$1" fill_cache "$@"
}

# fingerprint WORD...: keeps apart the cached directories of checkouts whose lists differ.
fingerprint() {
	cksum <<<"$*" | cut -d' ' -f1
}

fill_cache() {
	local dir=$1 recipe=${*:2}

	[[ -f $dir/.recipe && $(<"$dir/.recipe") == "$recipe" ]] && return
	rm -rf "$dir"
	mkdir -p "$dir"
	"${@:2}" "$dir"
	echo "$recipe" >"$dir/.recipe"
}

# quietly COMMAND...: show COMMAND's output only if it fails.
quietly() {
	local output

	output=$("$@" 2>&1) && return
	say "$output"
	return 1
}

# Set SCRATCH to a directory that lasts as long as this script.
make_scratch() {
	SCRATCH=$(mktemp -d -t kstall.XXXXXX)
	trap 'rm -rf "$SCRATCH"' EXIT
}

# file_header FILE KEY [DEFAULT]: from a line "# KEY: value" in its first comment.
file_header() {
	local value

	value=$(sed -n "/^[^#]/q; s/^# $2: //p" "$1")
	echo "${value:-${3:-}}"
}

# matches NAME PATTERNS
matches() {
	local patterns pattern

	read -ra patterns <<<"${2//,/ }"
	for pattern in "${patterns[@]}"; do
		# shellcheck disable=SC2053 # it is meant as a pattern
		[[ $1 == $pattern ]] && return
	done
	return 1
}

is_selected() {
	matches "$1" "${T:-*}"
}
