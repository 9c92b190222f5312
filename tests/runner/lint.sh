# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The linters, each a test named lint-*.

# These run in busybox's shell, to which dash is the nearest that shellcheck knows.
GUEST_SCRIPTS='^tests/\(guest\|demo\|bench\)/.*\.sh$'

# project_files FIND-TEST...: the sources, tracked or not.
project_files() {
	find . \( -path ./.git -o -path ./build -o -path ./out \) -prune -o \
		-type f \( "$@" \) ! -name '*.mod.c' -printf '%P\n' | sort
}

c_files() {
	project_files -name '*.[ch]'
}

shell_files() {
	project_files -name '*.sh'
	project_files -perm -u+x ! -name '*.sh' | xargs grep -IlE '^#!/.*sh$'
}

# Debian ships checkpatch only with the kernel's source.
unpack_checkpatch() {
	local source=linux-source-6.12 dir=$1

	apt_open bookworm "$(dpkg --print-architecture)"
	apt_unpack "$dir/package" "$source"
	apt_close
	tar -xf "$dir/package/usr/src/$source.tar.xz" -C "$dir" --strip-components=2 --occurrence \
		"$source"/scripts/{checkpatch.pl,const_structs.checkpatch,spelling.txt}
	rm -r "$dir/package"
}

# The options are in .checkpatch.conf.  Advice on the kernel's own interfaces
# does not apply in user space.
lint_checkpatch() {
	local checkpatch=("$CACHE/checkpatch/checkpatch.pl" --file) status=0
	local user_space='^(tools|tests/(fuzz|programs|qemu|unit|workloads))/|/userspace\.h$'
	local advice=AVOID_EXTERNS,MEMORY_BARRIER,NEW_TYPEDEFS,PREFER_DEFINED_ATTRIBUTE_MACRO
	# These have macros that turn each line of a list into a declaration.
	local lists='(tables/view\.h|settings/status\.c|cli/command\.h|/gaps\.c|kstall/causes\.h|recording/causes\.c|tools/main\.c)$'
	local macros=MACRO_ARG_UNUSED,MULTISTATEMENT_MACRO_USE_DO_WHILE,TRAILING_SEMICOLON
	# checkpatch takes the types in a _Generic for labels.
	local generic=tools/util/json.h

	cached "$CACHE/checkpatch" unpack_checkpatch
	c_files | grep -vE "$user_space|$lists" | xargs "${checkpatch[@]}" || status=1
	c_files | grep -E "$user_space" | grep -vE "$lists|$generic" |
		xargs "${checkpatch[@]}" --ignore "$advice" || status=1
	c_files | grep -E "$lists" | xargs "${checkpatch[@]}" --ignore "$macros" || status=1
	"${checkpatch[@]}" --ignore SPACING,INDENTED_LABEL "$generic" || status=1
	return "$status"
}

lint_clang_format() {
	c_files | xargs clang-format --dry-run --Werror
}

lint_shellcheck() {
	local status=0

	shell_files | grep -v "$GUEST_SCRIPTS" | xargs shellcheck -f gcc || status=1
	shell_files | grep "$GUEST_SCRIPTS" | xargs shellcheck -f gcc --shell=dash || status=1
	return "$status"
}

lint_eslint() {
	project_files -name '*.js' | NODE_PATH=/usr/share/nodejs xargs -r eslint --format unix
}

# W=1 and -Werror are part of every build.  Sparse only warns, and about the
# kernel's headers as well.
lint_sparse() {
	local log=$SCRATCH/sparse

	build_module "$DEFAULT_KERNEL" module
	build_module "$DEFAULT_KERNEL" module C=2 2>&1 | tee "$log"
	! grep -qE "^$TOP/.*(warning|error):" "$log"
}

# tidy CHECKS FLAG... <FILES: clang-tidy takes minutes, so a file that has passed is left out
# until it, a header of its, the flags, the configuration or clang-tidy changes.
tidy() {
	local file stamp status=0 version

	version=$(clang-tidy --version)
	mkdir -p "$BUILD/tidy"
	while read -r file; do
		stamp=$BUILD/tidy/$({
			echo "$version $file $*"
			clang-tidy --dump-config "$file" --
			clang -M -MT '' "${@:2}" "$file" | tr -d '\\:' | xargs cat
		} | sha256sum | cut -d' ' -f1)
		[[ -e $stamp ]] ||
			{ clang-tidy --quiet --checks="$1" "$file" -- "${@:2}" && touch "$stamp"; } || status=1
	done
	return "$status"
}

lint_tidy_tool() {
	local flags

	read -ra flags < <(make -s -C tools print-cppflags)
	cd tools || return
	find . -name '*.c' | tidy '' "${flags[@]}"
}

# Kbuild records each object's command; clang needs only its preprocessor options.
lint_tidy_module() {
	local tree=$BUILD/$DEFAULT_KERNEL/module flags
	# The kernel's paravirtual calls assign variables to themselves.
	local checks=-clang-analyzer-core.uninitialized.Assign

	build_module "$DEFAULT_KERNEL" module
	mapfile -t flags < <(sed -n 1p "$tree/.main.o.cmd" |
		grep -oE -- ' (-I|-D|-include |-std=)[^ ]+' | xargs printf '%s\n')
	cd "$(kernel_dir "$DEFAULT_KERNEL")/headers" || return
	find "$TOP/module" -name '*.c' ! -name '*.mod.c' -printf '%P\n' | while read -r file; do
		[[ ! -e $tree/${file%.c}.o ]] || echo "$TOP/module/$file"
	done | tidy "$checks" -nostdinc -fshort-wchar -w "${flags[@]}"
}

# A folder calls only those before it; see Documentation/design.md.
lint_layers() {
	tests/runner/layers module compat core base kstack threads ustack events causes account \
		probes control settings tables
	tests/runner/layers tools util elf format symbols recording ustack analysis render cli capture \
		hist+scale+stat+annotate+export live commands static
}

lint_links() {
	project_files -name '*.md' | xargs tests/runner/links
}

queue_lint() {
	queue_test lint-links lint_links
	queue_test lint-layers lint_layers
	queue_test lint-checkpatch lint_checkpatch
	queue_test lint-tidy-module lint_tidy_module
	queue_test lint-tidy-tool lint_tidy_tool
	queue_test lint-sparse lint_sparse
	queue_test lint-clang-format lint_clang_format
	queue_test lint-shellcheck lint_shellcheck
	queue_test lint-eslint lint_eslint
}
