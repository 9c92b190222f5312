# SPDX-License-Identifier: GPL-2.0
# The verdict blames nobody where nothing is wrong.
# needs: tool
# kernels: 6.* latest-* !debug-amd64
# timeout: 900

. /tests/lib/verdict.sh

healthy_league
