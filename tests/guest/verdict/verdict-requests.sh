# SPDX-License-Identifier: GPL-2.0
# The verdict finds a slow request, Nagle's delay and a deadlock.
# needs: tool
# kernels: 6.* latest-* !debug-amd64
# timeout: 900

. /tests/lib/verdict.sh

requests_league
