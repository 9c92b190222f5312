# SPDX-License-Identifier: GPL-2.0
# The verdict names the root of each planted chain, and its time.
# needs: tool
# kernels: 6.* latest-* !debug-amd64
# timeout: 900

. /tests/lib/verdict.sh

chains_league
