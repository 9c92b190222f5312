// SPDX-License-Identifier: GPL-2.0
/* Stands in for KVM, which no test guest has. */
#include <linux/jump_label.h>
#include <linux/module.h>

/*
 * Takes the address of virt_spin_lock_key. With nopvspin or the realtime hint, KVM's guest code
 * turns that key off; it is on again once 0 has been written.
 */
static int set_native_spinlocks(const char *text, const struct kernel_param *param)
{
	static unsigned long key;

	if (key)
		static_key_enable((struct static_key *)key);
	key = 0;
	if (kstrtoul(text, 16, &key))
		return -EINVAL;
	if (key)
		static_key_disable((struct static_key *)key);
	return 0;
}
module_param_call(native_spinlocks, set_native_spinlocks, NULL, NULL, 0200);
