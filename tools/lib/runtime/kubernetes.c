// SPDX-License-Identifier: GPL-2.0-only
#include "containerd.h"
#include "docker.h"
#include "kubernetes.h"
#include "learn.h"
#include "lib/workload/pods.h"
#include "processes.h"

/* As Kubernetes writes it: systemd's slices have '_' for '-'. To be freed; or NULL. */
static char *pod_uid_in(const char *path)
{
	for (const char *at = path; (at = strstr(at, "pod")); at++) {
		size_t length = strspn(at + strlen("pod"), HEX_DIGITS "-_");
		char *uid;

		/* A static pod's has no dashes. */
		if ((at > path && !strchr("-/", at[-1])) || (length != 32 && length != 36))
			continue;
		uid = allocated(strndup(at + strlen("pod"), length));
		for (char *dash = uid; (dash = strchr(dash, '_'));)
			*dash = '-';
		return uid;
	}
	return NULL;
}

/* Its slice would only say what quality of service it gets. */
static void join_pod(struct identity *identity, const char *uid)
{
	identity_set(&identity->tenant, "pod:%s", uid);
	workload_set(&identity->workload, ATTR_SLICE, "%s", "");
}

static enum inside claim_pod(const struct step *step, struct identity *identity)
{
	char *uid = strstr(step->path, "kubepods") ? pod_uid_in(step->name) : NULL;

	if (!uid)
		return 0;
	claim_tenant(identity, "pod", uid, uid);
	join_pod(identity, uid);
	return IN_POD;
}

/*
 * If kubelet uses systemd and the runtime does not, a container is outside its pod's slice, as
 * SLICE:cri-containerd:ID.
 */
static enum inside claim_pods_container(const struct step *step, struct identity *identity)
{
	char *uid __free(malloc) = pod_uid_in(step->path);

	if (!uid || (step->inside != IN_POD && !name_matches(step->name, "*kubepods*.slice:*:*")) ||
	    !claim_container(identity, container_id_in(step->name)))
		return 0;
	identity->is_helper = strstr(step->name, "conmon");
	join_pod(identity, uid);
	return IN_CLOSED;
}

/* Once a container has started, kubelet links its log as POD_NAMESPACE_CONTAINER-ID.log. */
static bool read_log_link(const struct host *host, struct identity *identity)
{
	struct texts found __free(texts) =
		host_glob(host, "/var/log/containers/?*_?*_?*-%s.log", identity->id);
	char *rest = found.count ? basename(found.all[0]) : NULL;

	if (!rest)
		return false;
	*strrchr(rest, '-') = '\0';
	identity_learn(identity, ATTR_POD, strsep(&rest, "_"));
	identity_learn(identity, ATTR_NAMESPACE, strsep(&rest, "_"));
	return identity_learn(identity, ATTR_CONTAINER, rest);
}

/* CRI-O's bundle is where its conmon says. */
static struct json_object *crio_config(const struct host *host, const struct identity *identity)
{
	char *usual __free(malloc) =
		xasprintf("/run/containers/storage/overlay-containers/%s/userdata", identity->id);
	struct texts conmon __free(texts) = monitor_arguments(host, identity);

	return json_from(host_read(host, 0, "%s/config.json", option_in(&conmon, "-b") ?: usual));
}

#define CRI	"/annotations/io.kubernetes.cri."
#define CRIO	"/annotations/io.kubernetes."
#define DOCKER	"/Config/Labels/io.kubernetes."

/* The runtime has the names before kubelet makes its link, and has the sandbox too. */
static bool ask_runtime(const struct host *host, struct identity *identity)
{
	static const struct {
		struct json_object *(*config)(const struct host *host, const struct identity *of);
		const char *namespace, *pod, *container;
	} runtimes[] = {
		{ containerd_config,
		  CRI "sandbox-namespace", CRI "sandbox-name", CRI "container-name" },
		{ crio_config, CRIO "pod.namespace", CRIO "pod.name", CRIO "container.name" },
		{ docker_config,
		  DOCKER "pod.namespace", DOCKER "pod.name", DOCKER "container.name" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(runtimes); i++) {
		struct json_object *config __free(json) = runtimes[i].config(host, identity);

		if (!config)
			continue;
		/* A pod's author can set annotations too, so kubelet's word comes first. */
		if (!*workload_get(&identity->workload, ATTR_POD)) {
			identity_learn(identity, ATTR_NAMESPACE,
				       text_at(config, runtimes[i].namespace));
			identity_learn(identity, ATTR_POD, text_at(config, runtimes[i].pod));
		}
		return identity_learn(identity, ATTR_CONTAINER,
				      text_at(config, runtimes[i].container) ?: SANDBOX_NAME);
	}
	return false;
}

/* With no word from either: a pod that has one log folder has one container, and its sandbox. */
static void infer_container(const struct host *host, struct identity *identity, const char *uid)
{
	struct texts folders __free(texts) = host_glob(host, "/var/log/pods/?*_?*_%s/*", uid);
	struct tids threads __free(tids) = threads_of(host, identity);

	if (threads.count == 1 && process_runs(host, *threads.all, "pause"))
		identity_learn(identity, ATTR_CONTAINER, SANDBOX_NAME);
	else if (threads.count && folders.count == 1)
		identity_learn(identity, ATTR_CONTAINER, basename(*folders.all));
}

/* Returns whether the pod is known. */
static bool name_after_pod(struct identity *identity)
{
	struct workload *workload = &identity->workload;
	const char *namespace = workload_get(workload, ATTR_NAMESPACE);
	const char *pod = workload_get(workload, ATTR_POD);

	if (!*namespace || !*pod)
		return false;
	identity_set(&identity->tenant, "namespace:%s", namespace);
	if (workload_is(workload, "pod"))
		workload_set(workload, ATTR_NAME, "%s/%s", namespace, pod);
	else if (*workload_get(workload, ATTR_CONTAINER))
		workload_set(workload, ATTR_NAME, "%s/%s/%s", namespace, pod,
			     workload_get(workload, ATTR_CONTAINER));
	else
		workload_set(workload, ATTR_NAME, "%s/%s/%.*s", namespace, pod, SHORT_ID_LENGTH,
			     identity->id);
	return true;
}

/* Add what the API server has said, and name it. Returns LOOK_UP_* bits. */
static unsigned int finish(const struct host *host, struct identity *identity, const char *uid,
			   bool has_own_name)
{
	unsigned int result = LOOK_UP_REPEAT;

	if (host_has(host, PODS_DIR))
		result |= pod_learn(host->root, uid, &identity->workload) ? 0 : LOOK_UP_AWAITED;
	else if (workload_is(&identity->workload, "container"))
		learn_size(host, identity);
	if (name_after_pod(identity) && has_own_name && !(result & LOOK_UP_AWAITED))
		result |= LOOK_UP_COMPLETE;
	return result;
}

static unsigned int look_up_pod(const struct host *host, struct identity *identity)
{
	if (!*workload_get(&identity->workload, ATTR_POD))
		pod_learn_name(host->root, identity->id, &identity->workload);
	return finish(host, identity, identity->id, true);
}

/* For a look-up that is repeated, this spares a search of every pod's logs. */
static bool is_named(const struct host *host, const struct identity *identity)
{
	const struct workload *known = &identity->workload;

	/* A sandbox has no log. */
	if (!strcmp(workload_get(known, ATTR_CONTAINER), SANDBOX_NAME))
		return *workload_get(known, ATTR_POD);
	return host_has(host, "/var/log/containers/%s_%s_%s-%s.log", workload_get(known, ATTR_POD),
			workload_get(known, ATTR_NAMESPACE), workload_get(known, ATTR_CONTAINER),
			identity->id);
}

static unsigned int look_up_container(const struct host *host, struct identity *identity)
{
	char *uid __free(malloc) = pod_uid_in(identity->part);
	bool named = is_named(host, identity) || read_log_link(host, identity);

	if (!named) {
		pod_learn_name(host->root, uid, &identity->workload);
		named = ask_runtime(host, identity);
	}
	if (!*workload_get(&identity->workload, ATTR_CONTAINER))
		infer_container(host, identity, uid);
	return finish(host, identity, uid, named);
}

const struct runtime kubernetes_pod = { "kubernetes", IN_HOST, claim_pod, look_up_pod };
const struct runtime kubernetes_container = {
	"kubernetes", IN_POD | IN_HOST | IN_SERVICE, claim_pods_container, look_up_container
};
