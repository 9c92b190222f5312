# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Completion for kstall.  Commands, options and presets come from its own --help.

_kstall_offer() {
	mapfile -t COMPREPLY < <(compgen -W "$1" -- "$cur")
}

# For the last word of a list with commas.
_kstall_offer_list() {
	local last=${cur##*,}

	mapfile -t COMPREPLY < <(compgen -P "${cur%"$last"}" -W "$1" -- "$last")
}

# _kstall_value NAME: a value that --help calls NAME.
_kstall_value() {
	case $prev:$1 in
	--view:*) _kstall_offer 'why path threads causes locks worst functions' ;;
	--kind:*) _kstall_offer 'offcpu offwake oncpu wall' ;;
	--unwind:*) _kstall_offer 'auto fp dwarf none' ;;
	--job:*) _kstall_offer 'divided multiplied' ;;
	--by:thread*) _kstall_offer 'thread process cgroup' ;;
	--format:*) _kstall_offer 'perfetto pprof' ;;
	--sort:*) _kstall_offer 'count key' ;;
	--collect:*) _kstall_offer_list 'threads causes offcpu offwake locks faults oncpu user timeline all' ;;
	--hide:*) _kstall_offer_list 'runq preempted lock reclaim fault futex io blocked sleep' ;;
	*:PID*) _kstall_offer_list "$(cd /proc && echo [0-9]*)" ;;
	--cgroup:*) cur=${cur:-/sys/fs/cgroup/} _filedir -d ;;
	*:DIR) _filedir -d ;;
	*:FILE) _filedir ;;
	esac
}

# The presets are the table above the options.
_kstall_presets() {
	sed -nE '/^Options:/q; s/^  ([a-z]+(, [a-z]+)*) .*/\1/p' <<<"$1" | tr -d ,
}

_kstall() {
	# shellcheck disable=SC2034 # _init_completion sets them all
	local cur prev words cword split help value i

	_init_completion -s || return
	if ((cword == 1)); then
		_kstall_offer "--help --version $("$1" --help 2>/dev/null |
			sed -nE '/^Example:/q; s/^  ([a-z]+) .*/\1/p')"
		return
	fi
	help=$("$1" "${words[1]}" --help 2>/dev/null) || return

	for ((i = 2; i < COMP_CWORD; i++)); do
		if [[ ${COMP_WORDS[i]} == -- && $help == *"-- COMMAND"* ]]; then
			_command_offset $((i + 1))
			return
		fi
	done

	value=$(awk -v option="$prev" '/^  (-.,|   ) --/ {
		split(substr($0, 7), form, / /)
		if (option == form[1] || option "," == $1)
			print form[2]
	}' <<<"$help")
	if [[ $value ]]; then
		_kstall_value "$value"
	elif [[ $cur == -* ]]; then
		_kstall_offer "$(sed -nE 's/^  (-.,|   ) (--[a-z-]+) .*/\2/p' <<<"$help")"
	elif [[ $prev == hist ]]; then
		_kstall_offer "$(_kstall_presets "$help")"
	elif [[ $help =~ ^Usage:\ kstall\ [a-z]+\ (FILE|BEFORE) ]]; then
		_filedir
	fi
}

complete -F _kstall kstall
