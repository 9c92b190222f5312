/* SPDX-License-Identifier: GPL-2.0 */
/* Each COMMAND(name) is defined as name_command. This is their order in --help. */
COMMAND(why)
COMMAND(watch)
COMMAND(top)
COMMAND(record)
COMMAND(report)
COMMAND(whatif)
COMMAND(flame)
COMMAND(export)
COMMAND(diff)
COMMAND(annotate)
COMMAND(hist)
COMMAND(stat)
COMMAND(scale)
COMMAND(doctor)

#undef COMMAND
