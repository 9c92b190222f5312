# SPDX-License-Identifier: GPL-2.0
# A function's instructions are sampled in full; at icount shift 0, each takes one cycle.
# machine: icount
# needs: tool
# kernels: *-arm64

plant instructions 1 >/dev/null
kstall record -e cycles,instructions -o run -- workload writer "$PLANTS/plant" "instructions 800"
kstall report run --view functions --json >all.json
jq '.functions[] | select(.name == "plant_instructions")' all.json >loop.json

assert_near "its instructions" "$(jq .events.instructions loop.json)" 800000000 1
# A first or last sample can weigh a few million of something else, and a ratio has two of each.
assert_near "its IPC" "$(jq '.ipc * 1000 | round' loop.json)" 1000 2
assert_near "the IPC of all" "$(jq '.ipc * 1000 | round' all.json)" 1000 2
kstall report run --view functions >view
assert_grep '^(0\.9[89]|1\.0[0-2]) +[0-9,]+ +[0-9,]+  plant_instructions$' view

# The probes of the causes would add their instructions to those of each interrupt.
kstall record --collect oncpu,user -e cycles,instructions,page-faults -o run -- workload counted 800000000 3000
kstall report run --view functions --json >all.json
jq '.functions[] | select(.name == "counted_loop")' all.json >loop.json
assert_near "a user function's instructions" "$(jq .events.instructions loop.json)" 800000000 1
assert_near "its IPC" "$(jq '.ipc * 1000 | round' loop.json)" 1000 2
assert_eq "a user function's faults" "$(kstall report run --view functions -e page-faults --json |
	jq -c '.functions[0] | [.name, .self_weight]')" '["touch_pages",3000]'
