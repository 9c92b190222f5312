# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# Run the commands that the manual shows.

# follow PAGE [HEADING]: run the lines after a "# " prompt in its console blocks, those
# below that heading if one is given.  Leaves them with their output in ./transcript.
follow() {
	local command

	awk -v heading="## ${2:-}" -v all="${2:-all}" '
		/^```/ { console = $0 == "```console"; next }
		/^## / && !console { chosen = $0 == heading }
		console && (chosen || all == "all") && sub(/^# /, "")' "/pages/$1" >/tmp/commands
	assert_ge "commands in $*" "$(wc -l </tmp/commands)" 2
	while read -r command <&8; do
		echo "# $command"
		eval "$command"
	done 8</tmp/commands >/tmp/transcript
	cd /tmp || return
	cat transcript
}
