/* SPDX-License-Identifier: GPL-2.0-only */
/* What a runtime's file provides, and the helpers for reading a cgroup's path. */
#ifndef AET_RUNTIME_CLAIM_H
#define AET_RUNTIME_CLAIM_H

#include <sys/stat.h>

#include "identity.h"

#define HEX_DIGITS		"0123456789abcdef"
#define CONTAINER_ID_LENGTH	64
#define SHORT_ID_LENGTH		12

/*
 * What a cgroup is inside of. A workload is free to make cgroups and to call them anything, so
 * a name means something only where the runtime that gives such names would put it.
 */
enum inside {
	IN_SLICE = BIT(0),	/* the root, or a slice of the host's systemd */
	IN_CGROUP = BIT(1),	/* one that no runtime has claimed */
	IN_SERVICE = BIT(2),
	IN_SCOPE = BIT(3),
	IN_USER = BIT(4),
	IN_POD = BIT(5),
	IN_CLOSED = BIT(6),	/* all below is a part of it */
	IN_HOST = IN_SLICE | IN_CGROUP,
};

/* One name of a path, on the way down from the root. */
struct step {
	const struct host *host;
	const char *path, *name;
	const struct identity *above;
	enum inside inside;
};

struct runtime {
	const char *name;	/* its attribute, or NULL to leave that out */
	unsigned int where;	/* of enum inside: where its cgroups can be */
	/*
	 * If the cgroup starts a workload of its own, fill that in, and return what those below
	 * are inside of; otherwise 0. @identity comes with the cgroup, the slice and the maker.
	 */
	enum inside (*claim)(const struct step *step, struct identity *identity);
	/* As runtime_look_up(), or NULL. */
	unsigned int (*look_up)(const struct host *host, struct identity *identity);
};

bool name_matches(const char *name, const char *pattern);
/* What is between @prefix and @suffix, to be freed; or NULL if that is nothing. */
char *name_between(const char *name, const char *prefix, const char *suffix);
/* The same, if it is a container's id. */
char *container_id_between(const char *name, const char *prefix, const char *suffix);
/* The id in a name that has anything else around it, to be freed; or NULL. */
char *container_id_in(const char *name);
bool is_number(const char *text);
/* Undo systemd's \xNN, in place. */
void unit_unescape(char *name);
/* For the first @length bytes of @cgroup. */
bool cgroup_status(const struct host *host, const char *cgroup, size_t length, struct stat *status);

void claim_as(struct identity *identity, const char *kind, const char *name);
/* Its key comes from its runtime and @id, which it takes. Unless a user made it, it is a tenant. */
enum inside claim_tenant(struct identity *identity, const char *kind, const char *name, char *id);
/* The same for a virtual machine or a system container, which its host knows as @guest. */
enum inside claim_guest(struct identity *identity, const char *kind, const char *guest, char *id);
/* The same, with the start of its id for a name. 0 if @id is NULL. */
enum inside claim_container(struct identity *identity, char *id);

#endif
