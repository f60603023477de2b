// SPDX-License-Identifier: GPL-2.0-only
#include "files.h"
#include "libvirt.h"
#include "processes.h"

static enum inside claim(const struct step *step, struct identity *identity)
{
	char *id = name_between(step->name, "machine-qemu\\x2d", ".scope");

	return id ? claim_tenant(identity, "vm", step->name, id) : 0;
}

/* The cgroup has the guest's name cut short, and its PID file has all of it. */
static unsigned int look_up(const struct host *host, struct identity *identity)
{
	struct tids threads __free(tids) = threads_of(host, identity);
	glob_t found __free(glob) = host_glob(host, "/run/libvirt/qemu/*.pid");

	for (size_t i = 0; i < found.gl_pathc; i++) {
		char *pid __free(malloc) = read_file("%s", found.gl_pathv[i]);
		char *name __free(malloc) = name_between(basename(found.gl_pathv[i]), "", ".pid");

		if (pid && tids_have(&threads, atoi(pid))) {
			identity_learn(identity, ATTR_NAME, name);
			identity_learn(identity, ATTR_GUEST, name);
			return LOOK_UP_COMPLETE;
		}
	}
	return 0;
}

const struct runtime libvirt_guest = { "libvirt", IN_HOST, claim, look_up };
