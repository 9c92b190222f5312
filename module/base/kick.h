/* SPDX-License-Identifier: GPL-2.0 */
/* Lets probes call for the janitor, which does in a worker what they may not. */
#ifndef KSTALL_BASE_KICK_H
#define KSTALL_BASE_KICK_H

/* Process context. */
void kst_kick_init(void (*round)(void), void (*later)(void));
void kst_kick_exit(void);

#define KST_LATER_MS 100

/* Any context. The second asks for its other job, in KST_LATER_MS at the latest. */
void kst_kick_janitor(void);
void kst_kick_janitor_later(void);

#endif
