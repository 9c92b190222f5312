# SPDX-License-Identifier: GPL-2.0
# The verdict blames nobody where nothing is wrong, on four CPUs.
# Under -icount, one CPU's timer interrupts would seem to last for the turns of the others.
# machine: smp
# needs: tool slow
# kernels: 6.12-amd64 !debug-amd64
# timeout: 1800

. /tests/lib/verdict.sh

healthy_league
