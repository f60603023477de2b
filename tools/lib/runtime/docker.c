// SPDX-License-Identifier: GPL-2.0-only
#include "docker.h"
#include "learn.h"
#include "processes.h"

#define SNAP_DIR "/var/snap/docker"

static enum inside claim(const struct step *step, struct identity *identity)
{
	return claim_container(identity, container_id_between(step->name, "docker-", ".scope") ?:
					 container_id_between(step->path, "/docker/", ""));
}

static struct json_object *config_at(const struct host *host, const struct identity *identity,
				     const char *data)
{
	struct json_object *config =
		json_from(host_read(host, identity->uid, "%s/containers/%s/config.v2.json", data,
				    identity->id));

	/* It could be a link to another's. */
	if (!strcmp(text_at(config, "/ID") ?: identity->id, identity->id))
		return config;
	json_object_put(config);
	return NULL;
}

/* In the data roots that are given, or that the daemon's configuration @files give. */
static struct json_object *search(const struct host *host, const struct identity *identity,
				  const struct texts *files, struct texts *roots)
{
	struct json_object *config = NULL;

	for (size_t i = 0; i < files->count; i++) {
		struct json_object *daemon __free(json) =
			json_from(host_read(host, identity->uid, "%s", files->all[i]));

		if (text_at(daemon, "/data-root"))
			texts_add(roots, xstrdup(text_at(daemon, "/data-root")));
	}
	for (size_t i = 0; !config && i < roots->count; i++) {
		struct texts remapped __free(texts) = {};

		config = config_at(host, identity, roots->all[i]);
		/* With userns-remap it is one folder further down, in UID.GID. */
		if (!config && !identity->uid && !strpbrk(roots->all[i], "*?["))
			remapped = host_glob(host, "%s/[0-9]*.[0-9]*", roots->all[i]);
		for (size_t j = 0; !config && j < remapped.count; j++)
			config = config_at(host, identity, remapped.all[j]);
	}
	return config;
}

static struct json_object *search_usual(const struct host *host, const struct identity *identity)
{
	char *home __free(malloc) = identity->uid ? user_home(identity->uid) : NULL;
	struct texts files __free(texts) = {};
	struct texts roots __free(texts) = {};

	if (home) {
		texts_add(&files, xasprintf("%s/.config/docker/daemon.json", home));
		texts_add(&roots, xasprintf("%s/.local/share/docker", home));
	} else if (!identity->uid) {
		texts_add(&files, xstrdup("/etc/docker/daemon.json"));
		texts_add(&files, xstrdup(SNAP_DIR "/current/config/daemon.json"));
		texts_add(&roots, xstrdup("/var/lib/docker"));
		texts_add(&roots, xstrdup(SNAP_DIR "/common/var-lib-docker"));
	}
	return search(host, identity, &files, &roots);
}

static struct json_object *ask_daemons(const struct host *host, const struct identity *identity)
{
	struct texts files __free(texts) = {};
	struct texts roots __free(texts) = {};

	daemon_options(host, identity->uid, "dockerd", "--config-file", &files);
	daemon_options(host, identity->uid, "dockerd", "--data-root", &roots);
	return search(host, identity, &files, &roots);
}

struct json_object *docker_config(const struct host *host, const struct identity *identity)
{
	return search_usual(host, identity) ?: ask_daemons(host, identity);
}

static unsigned int look_up(const struct host *host, struct identity *identity)
{
	struct json_object *config __free(json) = docker_config(host, identity);
	const char *name = text_at(config, "/Name");

	learn_labels(host, identity, value_at(config, "/Config/Labels"));
	return learn_container(host, identity, name && *name == '/' ? name + 1 : name);
}

const struct runtime docker_container = { "docker", IN_HOST | IN_USER, claim, look_up };
