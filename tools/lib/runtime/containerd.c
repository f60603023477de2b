// SPDX-License-Identifier: GPL-2.0-only
#include "claim.h"
#include "containerd.h"
#include "processes.h"

static struct json_object *config_at(const struct host *host, const struct identity *identity,
				     const char *state)
{
	struct texts found __free(texts) = {};

	if (state && *state && !strpbrk(state, "*?["))
		found = host_glob(host, "%s/io.containerd.runtime.v2.task/*/%s/config.json", state,
				  identity->id);
	return found.count ? json_from(host_read(host, 0, "%s", found.all[0])) : NULL;
}

/* k3s, RKE2, k0s and microk8s keep the state around the socket, or under the socket's name. */
static struct json_object *ask_shim(const struct host *host, const struct identity *identity)
{
	struct texts shim __free(texts) = monitor_arguments(host, identity);
	const char *socket = option_in(&shim, "-address") ?: "";

	char *around __free(malloc) = allocated(strndup(socket, basename(socket) - socket));
	char *beside __free(malloc) = name_between(socket, "", ".sock");

	return config_at(host, identity, around) ?: config_at(host, identity, beside);
}

static struct json_object *ask_daemons(const struct host *host, const struct identity *identity)
{
	struct texts states __free(texts) = {};
	struct texts files __free(texts) = {};
	struct json_object *config = NULL;

	texts_add(&files, xstrdup("/etc/containerd/config.toml"));
	daemon_options(host, 0, "containerd", "--config", &files);
	daemon_options(host, 0, "containerd", "-c", &files);
	daemon_options(host, 0, "containerd", "--state", &states);
	for (size_t i = 0; i < files.count; i++) {
		char *text __free(malloc) = host_read(host, 0, "%s", files.all[i]);

		texts_add(&states, setting_in(text, "state"));
	}
	for (size_t i = 0; !config && i < states.count; i++)
		config = config_at(host, identity, states.all[i]);
	return config;
}

struct json_object *containerd_config(const struct host *host, const struct identity *identity)
{
	return config_at(host, identity, "/run/containerd") ?:
	       config_at(host, identity, "/run/k3s/containerd") ?:
	       ask_shim(host, identity) ?: ask_daemons(host, identity);
}
