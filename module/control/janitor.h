/* SPDX-License-Identifier: GPL-2.0 */
/* Does in a worker what probes can't. Walker. */
#ifndef KSTALL_CONTROL_JANITOR_H
#define KSTALL_CONTROL_JANITOR_H

void kst_janitor_round(void);

#endif
