/* SPDX-License-Identifier: GPL-2.0 */
/* A hist trigger in the tool's own tracefs instance. */
#ifndef KSTALL_CAPTURE_TRIGGER_H
#define KSTALL_CAPTURE_TRIGGER_H

/* Sets "hist:@spec", with @filter unless that is NULL, or dies with the kernel's reason. */
void trigger_set(const char *system, const char *event, const char *spec, const char *filter);

/* The text of the event's histogram, to be freed. */
char *trigger_read(const char *system, const char *event);

#endif
