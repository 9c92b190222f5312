# SPDX-License-Identifier: GPL-2.0
# A Go program's stacks lead from its runtime and from C back to the goroutine.
# machine: icount
# needs: tool
# kernels: *-amd64

. /tests/lib/user.sh

GOROUTINE='runtime.goexit[^;]*;runtime.main;main.main(;main.recurse){3}'

kstall record -o run -- sh -c '/programs/gopher allocate; /programs/cgopher allocate; /programs/cgopher sleep'
fold offcpu
assert_nap cgopher "$GOROUTINE;main.sleep;([^;]+;)+runtime.asmcgocall[^;]*;(_cgo_[^;]+;)?nap"

fold oncpu
for comm in gopher cgopher; do
	assert_ge "$comm's samples below main.allocate on the system stack" \
		"$(folded_sum folded "^$comm;$GOROUTINE;main.allocate;.*;runtime.systemstack[^;]*;")" 1
	assert_whole $comm 90
done
assert_no_grep 'runtime.newproc[^;]*;runtime.systemstack[^;]*;runtime.\(\*mheap' folded
assert_no_grep 'runtime.mcall.*main\.allocate|main\.allocate.*runtime.mcall' folded

# The module and the tool agree on Go's own build id, so a recording made with cat gets names.
record offcpu,user /programs/gopher sleep
cat "$KSTALL/snapshot" >run
assert_grep '^[0-9]+ [0-9a-f]{40} /programs/gopher$' run
fold offcpu
assert_grep '^gopher;.*runtime.futex' folded
