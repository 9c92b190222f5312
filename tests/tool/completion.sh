#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Completion offers the commands, options and values that the tool takes.

# shellcheck source=tests/tool/lib.sh
. "$(dirname "$0")/lib.sh"

# offers WORD...: for the last of them, sorted.
offers() {
	PATH=${KSTALL%/*}:$PATH bash -c '
		. /usr/share/bash-completion/bash_completion
		. "$0"
		COMP_WORDS=(kstall "$@") COMP_CWORD=$# COMP_LINE="kstall $*"
		COMP_LINE=${COMP_LINE/ = /=}
		COMP_POINT=${#COMP_LINE}
		read -r _ _ function _ < <(complete -p kstall)
		"$function" kstall
		printf "%s\n" "${COMPREPLY[@]}"' "$HERE/../../tools/completion.sh" "$@" | sorted
}

sorted() {
	tr -s ' ' '\n' | sed '/^$/d' | LC_ALL=C sort -u | paste -sd ' '
}

# choices COMMAND...: what the tool lists when it refuses a value.
choices() {
	{ "$@" 2>&1 || true; } | sed -E 's/.*; (choose|give) //; s/,| or |SYSTEM:EVENT/ /g' | sorted
}

commands=$(sed -n 's/^COMMAND(\(.*\))$/\1/p' "$HERE"/../../tools/commands/list.h)
assert_eq commands "$(offers '')" "$(sorted <<<"--help --version $commands")"
assert_eq "commands with re" "$(offers re)" "record report"
for command in $commands; do
	assert_eq "$command's options" "$(offers "$command" -)" \
		"$(kstall "$command" --help | sed -n '/^Options/,/^$/p' | cut -c 7- | cut -d ' ' -f 1 |
			grep '^--' | sorted)"
done

assert_eq views "$(offers report --view '')" "$(choices kstall report "$PLANTED" --view x)"
assert_eq kinds "$(offers flame --kind '')" "$(choices kstall flame "$PLANTED" --kind x)"
assert_eq presets "$(offers hist '')" "$(choices kstall hist x --print)"
assert_eq orders "$(offers hist --sort '')" "$(choices kstall hist --from "$HERE/saved.hist" --sort x)"
kstall why --help | sed -E 's/,| or |\(default\)/ /g' >help
assert_eq unwinders "$(offers why --unwind '')" "$(sed -n 's/.*--unwind.* by //p' help | sorted)"
assert_eq collections "$(offers why --collect '')" "$(sed -n 's/.*--collect LIST//p' help | sorted)"
assert_eq reasons "$(offers flame --hide '')" "$(kstall report "$PLANTED" --view threads --json |
	jq -r '.threads[0] | keys[] | select(endswith("_ns")) | rtrimstr("_ns")' |
	grep -vE '^(cpu|total|stalled)' | sorted)"
assert_eq "a list's next word" "$(offers why --collect threads,l)" threads,locks
assert_eq "a value after =" "$(offers report --view = th)" threads
offers why -p "1,$$" | tr ' ' '\n' >pids
assert_grep "^1,$$\$" pids

mkdir runs
touch run.kstall
assert_eq recordings "$(offers report ru)" "run.kstall runs"
assert_eq "recordings after a flag" "$(offers diff --json ru)" "run.kstall runs"
assert_eq "outputs" "$(offers record -o ru)" "run.kstall runs"
assert_eq directories "$(offers report --sysroot ru)" runs
assert_eq "titles" "$(offers flame --title ru)" ""
assert_eq "operands of doctor" "$(offers doctor ru)" ""
assert_eq "programs" "$(offers why -- sha256s)" sha256sum
assert_eq "options of an unknown command" "$(offers wy -)" ""
