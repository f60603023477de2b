// SPDX-License-Identifier: GPL-2.0-only
#include "learn.h"
#include "systemd.h"

static enum inside claim_user(const struct step *step, struct identity *identity)
{
	char *number __free(malloc) = name_between(step->path, "/user.slice/user-", ".slice");
	__u64 uid;

	if (!number || !parse_u64(number, &uid) || uid >= (uid_t)-1)
		return 0;
	claim_as(identity, "user", number);
	identity_learn(identity, ATTR_USER, number);
	identity_learn(identity, ATTR_SLICE, step->name);
	identity->uid = uid;
	identity_set(&identity->tenant, "user:%u", identity->uid);
	return IN_USER;
}

static unsigned int look_up_user(const struct host *host, struct identity *identity)
{
	bool found = learn_user(identity, identity->uid);

	identity_learn(identity, ATTR_NAME, workload_get(&identity->workload, ATTR_USER));
	learn_size(host, identity);
	return found ? LOOK_UP_COMPLETE : 0;
}

const struct runtime systemd_user = { "systemd", IN_SLICE, claim_user, look_up_user };

/*
 * A socket's instance is its number and then both ends, as in 7-10.0.0.1:22-10.0.0.2:4000, or
 * the peer's PID and UID. postgresql@15-main is none.
 */
static bool is_connection(const char *instance)
{
	return (!instance[strspn(instance, HEX_DIGITS ".:_-")] &&
		name_matches(instance, "[0-9]*-*-*[0-9]")) ||
	       name_matches(instance, "[0-9]*-unknown");
}

/* What systemd-run makes up: run-p12-i34, run-u56, or run-r and 32 digits. */
static bool is_made_up(const char *stem)
{
	return name_matches(stem, "run-p[0-9]*-i[0-9]*") ||
	       (starts_with(stem, "run-u") && is_number(stem + strlen("run-u"))) ||
	       (starts_with(stem, "run-r") && strspn(stem + strlen("run-r"), HEX_DIGITS) == 32);
}

/* Units whose names are new each time, and say nothing, are one workload in each slice. */
static void name_unit(const struct step *step, struct identity *identity, const char *type)
{
	char *stem __free(malloc) = xstrdup(step->name);
	char *instance = strchr(stem, '@');

	*strrchr(stem, '.') = '\0';
	if (instance && is_connection(instance + 1))
		instance[1] = '\0';
	else if (is_made_up(stem))
		strcpy(stem, "run-*");
	identity_set(&identity->key, "%.*s%s.%s", (int)(step->name - step->path), step->path, stem,
		     type);
	identity->has_look_up = !strcmp(identity->key, step->path);
	identity_learn(identity, ATTR_CGROUP, identity->key);
	claim_as(identity, type, basename(identity->key));
}

static enum inside claim_unit(const struct step *step, struct identity *identity)
{
	if (name_matches(step->name, "*.service")) {
		name_unit(step, identity, "service");
		return IN_SERVICE;
	}
	if (name_matches(step->name, "*.scope")) {
		name_unit(step, identity, "scope");
		return IN_SCOPE;
	}
	if (!name_matches(step->name, "*.slice"))
		return 0;
	/* Its size is that of the workloads in it, over again. */
	identity->has_look_up = false;
	claim_as(identity, "slice", step->name);
	identity_learn(identity, ATTR_SLICE, step->name);
	return IN_SLICE;
}

static unsigned int look_up_unit(const struct host *host, struct identity *identity)
{
	learn_size(host, identity);
	return LOOK_UP_COMPLETE;
}

const struct runtime systemd_unit = { "systemd", IN_SLICE, claim_unit, look_up_unit };

static enum inside claim_cgroup(const struct step *step, struct identity *identity)
{
	/* The host's units are all in slices, so these are of a guest of some unknown kind. */
	if (name_matches(step->name, "*.slice") || name_matches(step->name, "*.service") ||
	    name_matches(step->name, "*.scope"))
		return 0;
	claim_as(identity, "cgroup", step->path);
	return IN_CGROUP;
}

const struct runtime plain_cgroup = { NULL, IN_HOST, claim_cgroup, NULL };
