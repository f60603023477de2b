// SPDX-License-Identifier: GPL-2.0-only
#include "learn.h"
#include "nspawn.h"

static enum inside claim(const struct step *step, struct identity *identity)
{
	char *name = name_between(step->name, "systemd-nspawn@", ".service") ?:
		     name_between(step->name, "machine-", ".scope");

	if (!name)
		return 0;
	unit_unescape(name);
	return claim_guest(identity, "container", name, name);
}

static unsigned int look_up(const struct host *host, struct identity *identity)
{
	char *record __free(malloc) = host_read(host, 0, "/run/systemd/machines/%s", identity->id);
	char *class __free(malloc) = setting_in(record, "CLASS");

	if (class && !strcmp(class, "vm"))
		identity_learn(identity, ATTR_KIND, "vm");
	learn_size(host, identity);
	return LOOK_UP_REPEAT | LOOK_UP_COMPLETE;
}

const struct runtime nspawn_machine = { "nspawn", IN_SLICE, claim, look_up };
