// SPDX-License-Identifier: GPL-2.0
#include <kstall/snapshot.h>
#include <stdatomic.h>
#include <tracefs.h>

#include "capture/capture.h"

#define MISMATCH "the loaded module is release %s, but this tool is " KST_VERSION "; " MISMATCH_FIX

/* While this file is open, the settings that we write are leased to us. */
static atomic_int lease_fd = -1;

bool module_is_loaded(void)
{
	return !access(MODULE_DIR, F_OK);
}

bool module_is_in_use(void)
{
	g_autofree char *users = file_text(MODULE_DIR "/refcnt");

	return users && *users != '0';
}

void require_root(void)
{
	if (geteuid())
		die("tracing needs root; run it again with sudo");
}

/* The lease and the copies of user stacks have no stable format, so the releases must be equal. */
static const char *loaded_release(void)
{
	return intern_take(g_strstrip(input_read(MODULE_DIR "/version")));
}

static void load_module(void)
{
	int error;

	if (!loader_finds())
		die("the kstall module is neither loaded nor installed; run 'insmod kstall.ko'");
	error = loader_load();
	if (error == EPERM || error == EKEYREJECTED || error == ENOKEY)
		die("cannot load the kstall module: %s; %s", strerror(error),
		    "under Secure Boot or lockdown, sign it with a key that the kernel trusts");
	if (error)
		die("cannot load the kstall module: %s; dmesg has the kernel's reason",
		    strerror(error));
	note("loaded the kstall module; 'rmmod kstall' removes it");
}

void module_require(void)
{
	require_root();
	if (!module_is_loaded())
		load_module();
	if (strcmp(loaded_release(), KST_VERSION) != 0)
		die(MISMATCH, loaded_release());
}

bool module_is_usable(const char *missed)
{
	if (geteuid() || !module_is_loaded())
		note("no ledger; load the kstall module and run as root to see %s", missed);
	else if (strcmp(loaded_release(), KST_VERSION) != 0)
		note("no ledger: " MISMATCH, loaded_release());
	else
		return true;
	return false;
}

static char *table_path(const char *table)
{
	/* This mounts debugfs if need be. */
	const char *debugfs = tracefs_debug_dir();

	if (!debugfs)
		die("debugfs is not mounted; run 'mount -t debugfs none /sys/kernel/debug'");
	return g_build_filename(debugfs, MODULE_NAME, table, NULL);
}

char *module_read(const char *table)
{
	g_autofree char *path = table_path(table);

	return input_read(path);
}

struct status *module_status(void)
{
	g_autofree char *text = module_read("status");

	return status_parse(text);
}

int module_open(const char *table)
{
	const char *path = intern_take(table_path(table));
	int fd = open(path, O_RDONLY | O_CLOEXEC);

	if (fd < 0)
		die("cannot open %s: %s; load the module of kstall " KST_VERSION, path,
		    strerror(errno));
	return fd;
}

static void write_parameter(const char *setting, const char *value, const char *fix)
{
	const char *path = text_of(MODULE_DIR "/parameters/%s", setting);
	const char *line = text_of("%s\n", value);
	ssize_t written;
	int fd;

	if (strlen(line) >= (size_t)getpagesize())
		die("the value for %s is longer than the kernel takes; shorten it", setting);
	fd = open(path, O_WRONLY | O_CLOEXEC);
	if (fd < 0)
		die("cannot open %s: %s; check that /sys is writable", path, strerror(errno));
	/* The module makes its tables in the caller, who may have to free memory first. */
	hurry(true);
	written = write(fd, line, strlen(line));
	hurry(false);
	if (written < 0) {
		int error = errno;
		const char *cause = status_get(module_status(), "last_error") ?: strerror(error);

		if (strchr(cause, ';'))
			die("%s", cause);
		die("%s; %s", cause, error == EBUSY ? "try again once it is free" : fix);
	}
	close(fd);
}

void module_set(const char *setting, const char *value, const char *fix)
{
	if (lease_fd < 0)
		lease_fd = module_open("session");
	write_parameter(setting, value, fix);
}

void module_ask(const char *request, const char *fix)
{
	write_parameter("listen", request, fix);
}

size_t module_read_copies(void *buffer, size_t size)
{
	ssize_t got = read(lease_fd, buffer, size);

	/* A run that fails to start gives up its lease under the reader. */
	if (got < 0 && lease_fd >= 0)
		die("the module gives no copies of user stacks: %s; record with --unwind fp",
		    strerror(errno));
	return MAX(got, 0);
}

bool module_is_leased(void)
{
	return lease_fd >= 0;
}

void module_release(void)
{
	int fd = atomic_exchange(&lease_fd, -1);

	if (fd >= 0)
		close(fd);
}
