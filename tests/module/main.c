// SPDX-License-Identifier: GPL-2.0
/* For test guests only: lets a process plant waits that user space cannot cause at will. */
#include <linux/debugfs.h>
#include <linux/module.h>
#include <linux/uaccess.h>

#include "plant.h"

static const struct plant *const tables[] = { burn_plants,	 counted_plants, call_plants,
					      lock_plants,	 meter_plants,	 percpu_plants,
					      unreported_plants, wait_plants,	 work_plants,
					      interrupt_plants,	 longest_plants, nmi_plants };
static struct dentry *directory;

static const struct plant *find_plant(const char *name)
{
	const struct plant *plant;
	size_t i;

	for (i = 0; i < ARRAY_SIZE(tables); i++)
		for (plant = tables[i]; plant->name; plant++)
			if (!strcmp(plant->name, name))
				return plant;
	return NULL;
}

int plant_run(char *name, unsigned int argument)
{
	const struct plant *plant = find_plant(name);

	if (!plant)
		return plant_lock(name, argument);
	plant->run(argument);
	return 0;
}

static ssize_t plant_write(struct file *file, const char __user *text, size_t size, loff_t *pos)
{
	char line[64] = "", name[32];
	unsigned int argument;

	if (copy_from_user(line, text, min(size, sizeof(line) - 1)))
		return -EFAULT;
	if (sscanf(line, "%31s %u", name, &argument) != 2)
		return -EINVAL;
	return plant_run(name, argument) ?: size;
}

static const struct file_operations plant_operations = {
	.owner = THIS_MODULE,
	.write = plant_write,
};

static int __init kstall_test_init(void)
{
	directory = debugfs_create_dir(KBUILD_MODNAME, NULL);
	debugfs_create_file("plant", 0200, directory, NULL, &plant_operations);
	lock_plants_init(directory);
	meter_init(directory);
	longest_init(directory);
	return 0;
}
module_init(kstall_test_init);

static void __exit kstall_test_exit(void)
{
	debugfs_remove(directory);
	meter_exit();
	longest_exit();
	nmi_plants_exit();
	percpu_plants_exit();
}
module_exit(kstall_test_exit);

MODULE_DESCRIPTION("Planted waits for kstall's tests");
MODULE_LICENSE("GPL");
