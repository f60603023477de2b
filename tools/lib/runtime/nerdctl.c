// SPDX-License-Identifier: GPL-2.0-only
#include "containerd.h"
#include "docker.h"
#include "learn.h"
#include "nerdctl.h"

/* Below its data root. The digits are a hash of the usual path of containerd's socket. */
#define NAMES		"nerdctl/1935db59/names"
#define MAX_NAMES	4096

static enum inside claim(const struct step *step, struct identity *identity)
{
	return claim_container(identity, container_id_between(step->name, "nerdctl-", ".scope") ?:
					 container_id_between(step->name, "", ""));
}

static bool is_its_name(const struct host *host, const struct identity *identity,
			const char *folder, const char *name)
{
	char *id __free(malloc) = host_read(host, identity->uid, "%s/%s", folder, name);

	return id && !strcmp(id, identity->id);
}

/* Each name is a file that holds an id. Only these follow a rename. To be freed; or NULL. */
static char *stored_name(const struct host *host, const struct identity *identity,
			 const char *namespace)
{
	const char *known = workload_get(&identity->workload, ATTR_CONTAINER);

	char *home __free(malloc) = identity->uid ? user_home(identity->uid) : NULL;
	char *folder __free(malloc) =
		xasprintf("%s/%s/" NAMES "/%s", home ?: "", home ? ".local/share" : "var/lib",
			  namespace);
	char *path __free(malloc) = xasprintf("%s%s", host->root, folder);
	DIR *dir __free(dir) = opendir(path);
	struct dirent *entry;

	if (is_its_name(host, identity, folder, known))
		return xstrdup(known);
	for (size_t i = 0; dir && i < MAX_NAMES && (entry = readdir(dir)); i++) {
		if (is_its_name(host, identity, folder, entry->d_name))
			return xstrdup(entry->d_name);
	}
	return NULL;
}

static unsigned int look_up(const struct host *host, struct identity *identity)
{
	struct json_object *config __free(json) =
		identity->uid ? NULL : containerd_config(host, identity);
	const char *namespace = text_at(config, "/annotations/nerdctl~1namespace") ?: "default";

	char *stored __free(malloc) = stored_name(host, identity, namespace);
	const char *name = stored ?: text_at(config, "/annotations/nerdctl~1name");

	if (name) {
		learn_labels(host, identity, value_at(config, "/annotations"));
		return learn_container(host, identity, name);
	}
	/* Docker's cgroups look the same under --cgroup-parent. */
	if (!(docker_container.look_up(host, identity) & LOOK_UP_COMPLETE))
		return LOOK_UP_REPEAT;
	identity_learn(identity, ATTR_RUNTIME, docker_container.name);
	return LOOK_UP_REPEAT | LOOK_UP_COMPLETE;
}

const struct runtime nerdctl_container = { "nerdctl", IN_HOST | IN_USER, claim, look_up };
