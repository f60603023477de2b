// SPDX-License-Identifier: GPL-2.0-only
#include "lxc.h"

static enum inside claim(const struct step *step, struct identity *identity)
{
	char *name = name_between(step->name, "lxc.payload.", "");

	identity->is_helper = !name;
	name = name ?: name_between(step->name, "lxc.monitor.", "");
	if (!name)
		return 0;
	workload_set(&identity->workload, ATTR_CGROUP, "%.*slxc.payload.%s",
		     (int)(step->name - step->path), step->path, name);
	identity_learn(identity, ATTR_GUEST, name);
	return claim_tenant(identity, "container", name, name);
}

const struct runtime lxc_container = { "lxc", IN_HOST, claim, NULL };
