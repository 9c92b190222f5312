#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The top-down formulas give the shares that topdown.c has worked out.

# shellcheck source=tests/tool/lib.sh
. "$(dirname "$0")/lib.sh"

read -ra glib < <(pkg-config --cflags --libs glib-2.0)
gcc -std=gnu11 -D_GNU_SOURCE -Wall -Werror -fsanitize=address,undefined -fno-sanitize-recover=all \
	-I"$HERE/../../tools" -I"$HERE/../../include" -I"$HERE/../../module" \
	-o topdown "$HERE/topdown.c" "$HERE/../../tools/stat/topdown.c" \
	"${glib[@]}" -lm
./topdown
