/* SPDX-License-Identifier: GPL-2.0 */
/* Catches up with the causes of waits that began before the probes, or have yet to end. Walker. */
#ifndef KSTALL_CONTROL_CAUSES_H
#define KSTALL_CONTROL_CAUSES_H

void kst_causes_settle(void);
void kst_causes_find_owners(void);
void kst_causes_search_later(void);
void kst_causes_stop_limits(void);
void kst_causes_stop_reasons(void);

#endif
