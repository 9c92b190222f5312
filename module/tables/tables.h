/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Each KST_TABLE(name) is a file in debugfs, defined as kst_name_table. Each KST_SECTION(name) is
 * kst_name_section, a section of the snapshot, which has them in this order. This is read several
 * times, with other meanings for the two macros.
 */
KST_TABLE(status)
KST_TABLE(threads)
KST_TABLE(causes)
KST_TABLE(owners)
KST_TABLE(dirtiers)
KST_TABLE(stacks)
KST_TABLE(offcpu)
KST_TABLE(offwake)
KST_TABLE(preemptors)
KST_TABLE(locks)
KST_TABLE(holders)
KST_TABLE(futexes)
KST_TABLE(worst)
KST_TABLE(outliers)
KST_TABLE(path)
KST_TABLE(totals)
KST_TABLE(oncpu)
KST_TABLE(wall)

KST_SECTION(status)
KST_SECTION(threads)
KST_SECTION(cgroups)
KST_SECTION(stacks)
KST_SECTION(waits)
KST_SECTION(wakes)
KST_SECTION(preemptors)
KST_SECTION(locks)
KST_SECTION(holders)
KST_SECTION(futexes)
KST_SECTION(worst)
KST_SECTION(causes)
KST_SECTION(owners)
KST_SECTION(dirtiers)
KST_SECTION(samples)
KST_SECTION(objects)
KST_SECTION(user_files)
KST_SECTION(user_stacks)
KST_SECTION(outliers)
KST_SECTION(alarms)
KST_SECTION(names)
KST_SECTION(timeline)

#undef KST_TABLE
#undef KST_SECTION
