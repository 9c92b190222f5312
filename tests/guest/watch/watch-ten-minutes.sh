# SPDX-License-Identifier: GPL-2.0
# One stall in ten minutes of busy time.
# needs: tool slow
# kernels: 6.12-amd64 !debug-amd64
# timeout: 1800

. /tests/lib/watch.sh

one_in 600
