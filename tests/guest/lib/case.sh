# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# What every case can use.

export KSTALL=/sys/kernel/debug/kstall
export TRACING=/sys/kernel/tracing
export EVENTS=$TRACING/events/kstall

. /tests/lib/assert.sh
. /tests/lib/tables.sh
. /tests/lib/machine.sh
. /tests/lib/ledger.sh
. /tests/lib/samples.sh
