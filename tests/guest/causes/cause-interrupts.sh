# SPDX-License-Identifier: GPL-2.0
# Interrupts and steal are taken out of work, by handler, and nested time counts once.

. /tests/lib/causes.sh
. /tests/lib/hist.sh

case $KERNEL in
*-amd64) work=irq_work timer=local_timer line=LOC: ;;
*) work=IPI timer=arch_timer line=arch_timer ;;
esac

# interrupts PATTERN: the first CPU's count.
interrupts() {
	awk -v pattern="$1" '$0 ~ pattern { print $2 }' /proc/interrupts
}

own=5000
! has_checkers || own=30000
allow_for_checkers 20

modprobe kstall_test
record causes plant timed-hardirq 40
assert_cause writer hardirq 40000 2 object $work
assert_eq "their count" "$(total causes count comm writer object $work)" 40
assert_le "its work" "$(cause_us writer work)" $own

trigger irq keys=comm,kind,name:vals=ns
record causes plant timed-softirq 40
assert_cause writer softirq 40000 3 object TASKLET
assert_cause writer hardirq 40000 2 object $work
assert_le "its work" "$(cause_us writer work)" $own
assert_near "the event's softirq" "$(counted irq ns 'writer .*kind: softirq .*name: TASKLET ')" 40000000 3
assert_near "and its hardirq" "$(counted irq ns "writer .*kind: hardirq .*name: $work ")" 40000000 2
assert_consistent

# The kernel's own count is read on both sides of the trigger's start, and of the histogram.
earliest=$(interrupts $line)
trigger irq keys=name
before=$(interrupts $line)
workload spinner 400 >truth
after=$(interrupts $line)
count=$(counted irq hitcount "name: $timer ")
assert_between "timer interrupts" "$count" $((after - before)) $(($(interrupts $line) - earliest))
: >"$EVENTS/irq/trigger"

record causes plant steal 100
assert_cause writer steal 100000 5
assert_cause writer work 100000 10

# Of the spinner's timer interrupts, by their time.
routine_percent() {
	awk -v timer=$timer '$NF == "spinner" { row = $1 }
		$1 == row && $4 == "hardirq" && $5 == timer { all += $7; routine += $9 }
		END { print int(100 * routine / all) }' "$KSTALL/snapshot"
}

setting sample_event cpu-clock
record causes,oncpu workload spinner 200
assert_ge "routine interrupts, of the tick and the sampler" "$(routine_percent)" 90
workload sleeper 100000 50 >/dev/null &
record causes workload spinner 100
assert_le "and of a neighbour's timers" "$(routine_percent)" 20
