# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Tests that need no guest.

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

queue_host_tests() {
	local file

	for file in tests/unit/*.c; do
		queue_test "unit-$(basename "$file" .c)" unit_test "$file"
	done
	for file in tests/tool/*.sh; do
		[[ ! -x $file ]] || queue_test "host-$(basename "$file" .sh)" tool_test "$file"
	done
}
