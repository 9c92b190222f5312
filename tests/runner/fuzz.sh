# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The parsers under libFuzzer, and the module's shared tables under TSan.

# fuzz FORMAT RUNS ENDING: start from the fixtures whose names have that ending.
fuzz() {
	local out=$BUILD/fuzz runs=$(($2 * ${FUZZ_TIMES:-1})) log=$SCRATCH/fuzz-$1 seeds

	locked "$out" make -s -C tests/fuzz O="$out"
	seeds=$(printf '%s,' tests/{tool,fuzz/seeds}/*."$3")
	# GLib's own allocator would hide faults from ASan.
	G_SLICE=always-malloc "$out/$1" -seed="${FUZZ_SEED:-1}" -runs="$runs" -max_len=8192 \
		-seed_inputs="${seeds%,}" -len_control=0 -mutate_depth=2 -timeout=60 -close_fd_mask=2 \
		-artifact_prefix="$LOGS/fuzz-$1-" | tee "$log"
	# Inputs that are all refused would test little.
	(($(sed -n 's/^accepted: //p' "$log") >= runs / 50))
}

# gcc's TSan can't start under wide ASLR.
under_tsan() {
	gcc -std=gnu11 -O1 -g -Wall -Werror -Wno-tsan -Iinclude -Imodule -pthread -fsanitize=thread \
		-o "$SCRATCH/tsan-$1" "tests/unit/$1.c" module/core/*.c
	TSAN_OPTIONS=halt_on_error=1 timeout "$HOST_TIMEOUT" setarch -R "$SCRATCH/tsan-$1"
}

queue_fuzz() {
	queue_test fuzz-snapshot fuzz snapshot 4000 kstall
	queue_test fuzz-folded fuzz folded 2000 folded
	queue_test fuzz-hist fuzz hist 8000 hist
	queue_test fuzz-table fuzz table 5000 csv
	queue_test tsan-races under_tsan races
	queue_test tsan-slots under_tsan slots
	queue_test tsan-churn under_tsan churn
	queue_test tsan-handover under_tsan handover
}
