// SPDX-License-Identifier: GPL-2.0-only
#include "files.h"
#include "kubernetes.h"

/* As Kubernetes writes it: systemd's slices have '_' for '-'. To be freed; or NULL. */
static char *pod_uid_in(const char *name)
{
	const char *start = starts_with(name, "pod") ? name : strstr(name, "-pod");
	size_t length;
	char *uid;

	if (!start)
		return NULL;
	start = strstr(start, "pod") + strlen("pod");
	length = strspn(start, HEX_DIGITS "-_");
	if (length != 32 && length != 36)
		return NULL;
	uid = allocated(strndup(start, length));
	for (char *dash = uid; (dash = strchr(dash, '_'));)
		*dash = '-';
	return uid;
}

static enum inside claim_pod(const struct step *step, struct identity *identity)
{
	char *uid = strstr(step->path, "kubepods") ? pod_uid_in(step->name) : NULL;

	if (!uid)
		return 0;
	claim_tenant(identity, "pod", uid, uid);
	/* Its slice only says what quality of service it gets. */
	workload_set(&identity->workload, ATTR_SLICE, "%s", "");
	return IN_POD;
}

/* kubelet's log folders are NAMESPACE_NAME_UID, and no part of that has a '_'. */
static bool learn_pod(const struct host *host, struct identity *identity, const char *uid)
{
	glob_t found __free(glob) = {};
	char *rest;

	found = host_glob(host, "/var/log/pods/?*_?*_%s", uid);
	rest = found.gl_pathc ? basename(found.gl_pathv[0]) : NULL;
	if (!rest)
		return false;
	identity_learn(identity, ATTR_NAMESPACE, strsep(&rest, "_"));
	identity_learn(identity, ATTR_POD, strsep(&rest, "_"));
	identity_set(&identity->tenant, "namespace:%s",
		     workload_get(&identity->workload, ATTR_NAMESPACE));
	return true;
}

static unsigned int look_up_pod(const struct host *host, struct identity *identity)
{
	struct workload *workload = &identity->workload;

	if (!learn_pod(host, identity, identity->id))
		return 0;
	workload_set(workload, ATTR_NAME, "%s/%s", workload_get(workload, ATTR_NAMESPACE),
		     workload_get(workload, ATTR_POD));
	return LOOK_UP_COMPLETE;
}

const struct runtime kubernetes_pod = { "kubernetes", IN_HOST, claim_pod, look_up_pod };

/* Each runtime puts something else around it. */
static char *container_id_in(const char *name)
{
	for (size_t length; *name; name += length ?: 1) {
		length = strspn(name, HEX_DIGITS);
		if (length == CONTAINER_ID_LENGTH)
			return allocated(strndup(name, length));
	}
	return NULL;
}

static enum inside claim_in_pod(const struct step *step, struct identity *identity)
{
	if (!claim_container(identity, container_id_in(step->name)))
		return 0;
	identity->is_helper = strstr(step->name, "conmon");
	identity_set(&identity->tenant, "%s", step->above->tenant);
	identity_set(&identity->id, "%s%s", identity->id, step->above->id);
	return IN_CLOSED;
}

static unsigned int look_up_container(const struct host *host, struct identity *identity)
{
	static const struct {
		const char *before, *after, *annotation;
	} bundles[] = {
		{ "/run/containerd/io.containerd.runtime.v2.task/k8s.io", "",
		  "/annotations/io.kubernetes.cri.container-name" },
		{ "/run/k3s/containerd/io.containerd.runtime.v2.task/k8s.io", "",
		  "/annotations/io.kubernetes.cri.container-name" },
		{ "/run/containers/storage/overlay-containers", "/userdata",
		  "/annotations/io.kubernetes.container.name" },
	};
	struct workload *workload = &identity->workload;

	if (!learn_pod(host, identity, identity->id + CONTAINER_ID_LENGTH))
		return 0;
	for (size_t i = 0; i < ARRAY_SIZE(bundles); i++) {
		struct json_object *config __free(json) =
			json_from(host_read(host, 0, "%s/%.*s%s/config.json", bundles[i].before,
					    CONTAINER_ID_LENGTH, identity->id, bundles[i].after));

		if (!config)
			continue;
		/* The sandbox has no name of its own, and this is cAdvisor's for it. */
		identity_learn(identity, ATTR_CONTAINER,
			       text_at(config, bundles[i].annotation) ?: "POD");
		workload_set(workload, ATTR_NAME, "%s/%s/%s",
			     workload_get(workload, ATTR_NAMESPACE),
			     workload_get(workload, ATTR_POD),
			     workload_get(workload, ATTR_CONTAINER));
		return LOOK_UP_COMPLETE;
	}
	return 0;
}

const struct runtime kubernetes_container = {
	"kubernetes", IN_POD, claim_in_pod, look_up_container
};
