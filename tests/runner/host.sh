# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Tests that run on this machine.  Those of installing start guests of their own.

HOST_TIMEOUT=600

unit_test() {
	local program

	program=$SCRATCH/$(basename "$1" .c)
	gcc -std=gnu11 -O1 -g -Wall -Wextra -Wno-unused-parameter -Werror -Iinclude -Imodule \
		-pthread -fsanitize=address,undefined -fno-sanitize-recover=all \
		-o "$program" "$1" module/core/*.c
	timeout "$HOST_TIMEOUT" "$program"
}

tool_test() {
	local arch

	arch=$(dpkg --print-architecture)
	build_tool "$arch"
	KSTALL=$BUILD/$arch/tools/kstall timeout "$HOST_TIMEOUT" "$TOP/$1"
}

install_test() {
	timeout "$(file_header "$1" timeout "$HOST_TIMEOUT")" "$TOP/$1"
}

# queue_script PREFIX FUNCTION FILE: a slow one runs only in a full run, or when T picks it.
queue_script() {
	[[ -x $3 ]] || return 0
	[[ $(file_header "$3" needs) != *slow* || ${T:-} ]] || $FULL || return 0
	queue_test "$1-$(basename "$3" .sh)" "$2" "$3"
}

queue_host_tests() {
	local file

	for file in tests/unit/*.c; do
		queue_test "unit-$(basename "$file" .c)" unit_test "$file"
	done
	for file in tests/tool/*.sh; do
		queue_script host tool_test "$file"
	done
	for file in tests/install/*.sh; do
		queue_script install install_test "$file"
	done
}
