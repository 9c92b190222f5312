/* SPDX-License-Identifier: GPL-2.0 */
/* Lets probes call for the janitor, which does in a worker what they may not. */
#ifndef KSTALL_BASE_KICK_H
#define KSTALL_BASE_KICK_H

/* Process context. */
void kst_kick_init(void (*round)(void));
void kst_kick_exit(void);

/* Any context. */
void kst_kick_janitor(void);

#endif
