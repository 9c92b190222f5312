/* SPDX-License-Identifier: GPL-2.0 */
/* Folds a recording's waits and samples into a profile, by thread name and stack. */
#ifndef KSTALL_RECORDING_FOLD_H
#define KSTALL_RECORDING_FOLD_H

#include "recording/profile.h"

/* The off-CPU time, by name, frames and reason. */
struct profile *profile_from_waits(const struct recording *recording, GError **error);

/* The same, with the waker's frames and name on top of the time that has one. */
struct profile *profile_from_wakes(const struct recording *recording, GError **error);

/* The weights of @event, or of the first event for NULL. */
struct profile *profile_from_samples(const struct recording *recording, const char *event,
				     bool with_idle, GError **error);

/* Waits and samples in microseconds, each name's samples scaled to its CPU time. */
struct profile *profile_from_wall(const struct recording *recording, GError **error);

#endif
