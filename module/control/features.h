/* SPDX-License-Identifier: GPL-2.0 */
/* Runs each feature while it has a user. Under kst_mutex. */
#ifndef KSTALL_CONTROL_FEATURES_H
#define KSTALL_CONTROL_FEATURES_H

unsigned long kst_features_with_needs(unsigned long set);
int kst_features_get(unsigned long features);
void kst_features_put(unsigned long features);

#endif
