# SPDX-License-Identifier: GPL-2.0

# show COMMAND: print it as if typed, and run it.
show() {
	printf '\n# %s\n' "$1"
	eval "$1"
}
