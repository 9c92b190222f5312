# SPDX-License-Identifier: GPL-2.0
# One stall in 20 s of busy time.
# needs: tool
# timeout: 150
# kernels: 6.12-amd64 !debug-amd64

. /tests/lib/watch.sh

one_in 20
