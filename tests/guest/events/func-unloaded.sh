# SPDX-License-Identifier: GPL-2.0
# The module of a probed function can be unloaded, and status says what that means.

. /tests/lib/hist.sh

modprobe kstall_test
setting functions plant_outer
trigger func keys=name
plant outer 20
rmmod kstall_test
status missing_function >missing
assert_grep 'the module of plant_outer was unloaded' missing

modprobe kstall_test
setting functions plant_outer
assert_no_grep missing_function "$KSTALL/status"
plant outer 20
assert_eq calls "$(counted func hitcount 'name: plant_outer')" 2
