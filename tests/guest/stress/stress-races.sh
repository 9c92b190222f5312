# SPDX-License-Identifier: GPL-2.0
# Triggers, instances, perf, settings, readers and rmmod race, amid hotplug, forks and OOM kills.
# machine: icount2
# kernels: debug-amd64 nmi-arm64

. /tests/lib/races.sh

race "$(amount 2 20)"
