# SPDX-License-Identifier: GPL-2.0
# The verdict blames nobody where nothing is wrong, on four CPUs.
# machine: icount4
# needs: tool slow
# kernels: 6.12-amd64 !debug-amd64
# timeout: 1800

. /tests/lib/verdict.sh

healthy_league
