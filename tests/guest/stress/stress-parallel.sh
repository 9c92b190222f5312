# SPDX-License-Identifier: GPL-2.0
# The races of stress-races, on CPUs that really run at once.
# machine: parallel
# kernels: nmi-arm64

. /tests/lib/races.sh

race "$(amount 3 30)"
