# SPDX-License-Identifier: GPL-2.0
# A planted call chain has its names and reaches main, however its program was built and run.
# machine: icount
# needs: tool

. /tests/lib/user.sh

builds="pie fp static stripped lld"
[ "$(uname -m)" = x86_64 ] || builds="$builds pac"
for mode in deep signal mangled jit plugin woken spin split hollow clock; do
	cp /programs/pie $mode
done
cp /programs/fp jit
cp /programs/pie deleted
cp /programs/lld other
cp /programs/static contained
mkdir /mnt/private
cp /programs/pie sleeper
./sleeper plain 900000000 &
wait_until is_asleep $! sleeper

cat >script <<EOT
for build in $builds; do /programs/\$build plain; done
for mode in deep signal mangled jit woken spin split hollow clock; do ./\$mode \$mode; done
./plugin plugin /programs/plugin
./deleted plain & usleep 30000; mv other deleted; wait
unshare -m sh -c 'mount -t tmpfs none /mnt/private; mv contained /mnt/private; /mnt/private/contained plain'
EOT
kstall record -o run -- sh script
fold offcpu
for comm in $builds deleted contained; do
	assert_nap "$comm" "$ROOT;main;outer;inner;nap"
done
assert_nap deep "$ROOT;main;deep(;recurse){100};outer;inner;nap"
assert_nap signal "$ROOT;main;signalled;([^;]+;){2,4}handler;outer;inner;nap"
[ "$(uname -m)" != x86_64 ] || assert_grep '^signal;.*;__restore_rt;handler;' folded
assert_nap mangled "$ROOT;main;store::Table::lookup;mycrate::disk::flush;outer;inner;nap"
assert_nap jit "$ROOT;main;jit;compiled method;outer;inner;nap"
# A copy passes over only a few holes on PREEMPT_RT.
is_realtime || assert_nap hollow "$ROOT;main;hollow;untouched;outer;inner;nap"
assert_nap plugin "$ROOT;main;plugin;plugin_entry;outer;inner;nap"
assert_grep 'split among user stacks is an estimate' caveats

often=$(folded_sum folded '^split;.*;main;split;often;nap;.*\[sleep\]')
seldom=$(folded_sum folded '^split;.*;main;split;seldom;nap;.*\[sleep\]')
assert_between "the share of three calls in four" $((100 * often / (often + seldom))) 70 80
assert_near "their sum" $((often + seldom)) \
	"$(kstall report run --view threads --json | jq '.threads[] | select(.comm == "split").sleep_ns / 1000 | floor')" 1

# A foreign root has no libc6-dbg, and so no name for start_thread.
fold offwake
assert_near "the wait with both sides' callers" "$(folded_sum folded \
	'^woken;.*;main;woken;[^;]*read;.*;--;.*;wake_up;(start_thread|libc[^;]+);[^;[]+;woken ')" 50000 5
fold oncpu
allow_for_checkers 40
assert_ge "the share of samples in burn" \
	$((100 * $(folded_sum folded "^spin;$ROOT;main;spin;burn[ ;]") / $(folded_sum folded '^spin;'))) 80
assert_ge "the share of samples in the vDSO" $((100 * $(folded_sum folded \
	"^clock;$ROOT;main;tell_time;[^;]*clock_get[a-z]*;([^;]*clock_get|\[vdso)") / $(folded_sum folded '^clock;'))) 30
assert_grep '^clock;.*;tell_time;[^;]*clock_getres;(__vdso_|__kernel_)?clock_getres[ ;]' folded
# On arm64 neither the vDSO nor the PLT has an unwind table.
[ "$(uname -m)" = x86_64 ] || assert_near "the loop's samples with all their callers" \
	"$(folded_sum folded "^clock;$ROOT;main;tell_time[ ;]")" \
	"$(folded_sum folded '^clock;.*;(tell_time|clock\+0x)')" 10

cp /programs/pie orphaned
./orphaned orphaned 900000000 &
wait_until grep -q '^State:.Z' /proc/$!/status
kstall record -o run -p $! -d 0.05
fold offcpu
assert_near "a thread that has outlived the main one" \
	"$(folded_sum folded '^orphaned;[^;[]+;[^;]+;survive;outer;inner;nap;')" "$(value window_us run)" 1

# It sleeps through the whole window.
kstall record -o run -p "$(pidof sleeper)" -d 0.05
fold offcpu
assert_near "the whole window" "$(folded_sum folded "^sleeper;$ROOT;main;outer;inner;nap;")" \
	"$(value window_us run)" 1
