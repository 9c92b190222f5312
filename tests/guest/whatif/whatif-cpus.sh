# SPDX-License-Identifier: GPL-2.0
# The same on four CPUs.
# machine: icount4
# needs: tool slow
# kernels: 6.12-amd64 !debug-amd64
# timeout: 900

. /tests/lib/whatif.sh

planted_predictions
