# SPDX-License-Identifier: GPL-2.0
# The verdict names the root of each planted chain, and its time, on four CPUs.
# machine: icount4
# needs: tool slow
# kernels: 6.12-amd64 !debug-amd64
# timeout: 1800

. /tests/lib/verdict.sh

chains_league
