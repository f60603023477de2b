// SPDX-License-Identifier: GPL-2.0-only
/* Run a shell command that Landlock lets use one directory, and run what is in /bin. */
#include <err.h>
#include <fcntl.h>
#include <linux/landlock.h>
#include <sys/syscall.h>
#include <unistd.h>

/* All that the first version of Landlock knows. */
#define EVERYTHING (2 * LANDLOCK_ACCESS_FS_MAKE_SYM - 1)

static void allow(int ruleset, const char *path, __u64 access)
{
	struct landlock_path_beneath_attr rule = { access, open(path, O_PATH | O_CLOEXEC) };

	if (syscall(SYS_landlock_add_rule, ruleset, LANDLOCK_RULE_PATH_BENEATH, &rule, 0))
		err(1, "%s", path);
}

int main(int argc, char **argv)
{
	struct landlock_ruleset_attr attr = { .handled_access_fs = EVERYTHING };
	int ruleset = syscall(SYS_landlock_create_ruleset, &attr, sizeof(attr), 0);

	if (argc != 3)
		errx(2, "usage: landlocked DIRECTORY COMMAND");
	allow(ruleset, "/bin", LANDLOCK_ACCESS_FS_EXECUTE | LANDLOCK_ACCESS_FS_READ_FILE);
	allow(ruleset, argv[1], EVERYTHING);
	if (syscall(SYS_landlock_restrict_self, ruleset, 0))
		err(1, "landlock");
	execl("/bin/sh", "sh", "-c", argv[2], NULL);
	err(1, "sh");
}
