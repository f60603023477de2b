// SPDX-License-Identifier: GPL-2.0-only
#include "files.h"
#include "podman.h"
#include "users.h"

/* A timer runs each health check as ID[-startup][-RANDOM].service. */
static char *id_of_health_check(const char *name)
{
	if (strspn(name, HEX_DIGITS) != CONTAINER_ID_LENGTH || !name_matches(name, "*.service") ||
	    !strchr("-.", name[CONTAINER_ID_LENGTH]))
		return NULL;
	return allocated(strndup(name, CONTAINER_ID_LENGTH));
}

static enum inside claim(const struct step *step, struct identity *identity)
{
	char *id = container_id_between(step->name, "libpod-", ".scope") ?:
		   container_id_between(step->name, "libpod-", "");

	if (id)
		return claim_container(identity, id);
	identity->is_helper = true;
	id = container_id_between(step->name, "libpod-conmon-", ".scope");
	if (id)
		workload_set(&identity->workload, ATTR_CGROUP, "%.*slibpod-%s.scope",
			     (int)(step->name - step->path), step->path, id);
	return claim_container(identity, id ?: id_of_health_check(step->name));
}

static unsigned int look_up(const struct host *host, struct identity *identity)
{
	static const char *const files[] = { "containers.json", "volatile-containers.json" };

	char *home __free(malloc) = identity->uid ? user_home(identity->uid) : NULL;

	for (size_t i = 0; i < ARRAY_SIZE(files); i++) {
		struct json_object *all __free(json) =
			json_from(host_read(host, identity->uid,
					    "%s/containers/storage/overlay-containers/%s",
					    home ? "" : "/var/lib", files[i]) ?:
				  host_read(host, identity->uid,
					    "%s/.local/share/containers/storage/overlay-containers/%s",
					    home ?: "", files[i]));
		size_t count = json_object_is_type(all, json_type_array) ?
			       json_object_array_length(all) : 0;

		while (count--) {
			struct json_object *one = json_object_array_get_idx(all, count);

			if (!strcmp(text_at(one, "/id") ?: "", identity->id))
				return learn_container(identity, text_at(one, "/names/0"));
		}
	}
	return learn_container(identity, NULL);
}

const struct runtime podman_container = { "podman", IN_HOST | IN_USER, claim, look_up };
