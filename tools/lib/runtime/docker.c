// SPDX-License-Identifier: GPL-2.0-only
#include "docker.h"
#include "files.h"
#include "users.h"

static enum inside claim(const struct step *step, struct identity *identity)
{
	return claim_container(identity, container_id_between(step->name, "docker-", ".scope") ?:
					 container_id_between(step->path, "/docker/", ""));
}

static unsigned int look_up(const struct host *host, struct identity *identity)
{
	struct json_object *daemon __free(json) =
		json_from(host_read(host, 0, "/etc/docker/daemon.json"));
	char *home __free(malloc) = identity->uid ? user_home(identity->uid) : NULL;
	char *data __free(malloc) = home ? xasprintf("%s/.local/share/docker", home) :
		xstrdup(text_at(daemon, "/data-root") ?: "/var/lib/docker");
	struct json_object *config __free(json) =
		json_from(host_read(host, identity->uid, "%s/containers/%s/config.v2.json", data,
				    identity->id));
	const char *name = text_at(config, "/Name");

	return learn_container(identity, name && *name == '/' ? name + 1 : name);
}

const struct runtime docker_container = { "docker", IN_HOST | IN_USER, claim, look_up };
