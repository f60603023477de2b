// SPDX-License-Identifier: GPL-2.0-only
#include <fnmatch.h>

#include "claim.h"

bool name_matches(const char *name, const char *pattern)
{
	return !fnmatch(pattern, name, FNM_NOESCAPE | FNM_PATHNAME);
}

char *name_between(const char *name, const char *prefix, const char *suffix)
{
	size_t length = strlen(name), around = strlen(prefix) + strlen(suffix);

	if (length <= around || !starts_with(name, prefix) ||
	    strcmp(name + length - strlen(suffix), suffix))
		return NULL;
	return allocated(strndup(name + strlen(prefix), length - around));
}

char *container_id_between(const char *name, const char *prefix, const char *suffix)
{
	char *id = name_between(name, prefix, suffix);

	if (id && strspn(id, HEX_DIGITS) == CONTAINER_ID_LENGTH && !id[CONTAINER_ID_LENGTH])
		return id;
	free(id);
	return NULL;
}

char *container_id_in(const char *name)
{
	for (size_t length; *name; name += length ?: 1) {
		length = strspn(name, HEX_DIGITS);
		if (length == CONTAINER_ID_LENGTH)
			return allocated(strndup(name, length));
	}
	return NULL;
}

bool is_number(const char *text)
{
	__u64 number;

	return text && parse_u64(text, &number);
}

void unit_unescape(char *name)
{
	char *out = name;

	for (; *name; name++) {
		if (starts_with(name, "\\x") && strspn(name + 2, HEX_DIGITS) >= 2) {
			*out++ = strtol((char[]){ name[2], name[3], '\0' }, NULL, 16) ?: '?';
			name += 3;
		} else {
			*out++ = *name;
		}
	}
	*out = '\0';
}

bool cgroup_status(const struct host *host, const char *cgroup, size_t length, struct stat *status)
{
	char *dir __free(malloc) = xasprintf("%s%.*s", host->cgroups, (int)length, cgroup);

	return !stat(dir, status);
}

void claim_as(struct identity *identity, const char *kind, const char *name)
{
	identity_learn(identity, ATTR_KIND, kind);
	identity_learn(identity, ATTR_NAME, name);
}

enum inside claim_tenant(struct identity *identity, const char *kind, const char *name, char *id)
{
	claim_as(identity, kind, name);
	identity->id = id;
	/* A user can copy the id of another's container. */
	identity_set(&identity->key, "%s:%u:%s", identity->runtime->name, identity->uid, id);
	if (identity->maker)
		workload_set(&identity->workload, ATTR_NAME, "%u/%s", identity->uid, name);
	else
		identity_set(&identity->tenant, "%s", identity->key);
	return IN_CLOSED;
}

enum inside claim_guest(struct identity *identity, const char *kind, const char *guest, char *id)
{
	/* A user could choose the id of another's guest. */
	if (!identity->maker)
		identity_learn(identity, ATTR_GUEST, guest);
	return claim_tenant(identity, kind, guest, id);
}

enum inside claim_container(struct identity *identity, char *id)
{
	char name[SHORT_ID_LENGTH + 1] = "";

	return id ? claim_tenant(identity, "container", memcpy(name, id, SHORT_ID_LENGTH), id) : 0;
}
