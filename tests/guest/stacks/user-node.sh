# SPDX-License-Identifier: GPL-2.0
# The option that kstall names for Node.js puts a script's functions in its stacks.
# machine: icount
# needs: tool slow
# kernels: 6.12-amd64

. /tests/lib/user.sh

cat >nap.js <<'EOT'
function inner(ms) { Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms); }
function crunch() { let sum = 0; for (let i = 0; i < 1e8; i++) sum = (sum * 31 + i) | 0; return sum; }
inner(crunch() ? 50 : 0);
EOT
node -e ''

kstall why -- node nap.js | tee why
option=$(tr '\n' ' ' <why | sed -n 's/.*start node with \([a-z-]*\).*/\1/p')
assert_eq "the option" "$option" --perf-basic-prof

kstall why -o run -- node "$option" --interpreted-frames-native-stack nap.js | tee why
assert_grep 'crunch [^ ]*nap.js:2' why
kstall report run --view path >steps
assert_grep ' 50\.. ms .*: waiting for a condition.s timeout$' steps
fold offcpu
assert_near "the wait in inner" \
	"$(folded_sum folded '^[^;]*;_start;.*;[^;]*inner [^;]*nap.js:1[^;]*;.*\[futex\]')" 50000 2
