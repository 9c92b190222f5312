# SPDX-License-Identifier: GPL-2.0
# The verdict is right for make, a pipeline, redis, nginx and PostgreSQL, on four CPUs.
# machine: icount4
# needs: tool slow
# kernels: 6.12-amd64 !debug-amd64
# timeout: 2400

. /tests/lib/programs-league.sh

programs_league
