// SPDX-License-Identifier: GPL-2.0-only
#include "describe.h"
#include "lib/runtime/claim.h"
#include "lib/runtime/learn.h"
#include "lib/workload/labels.h"
#include "lib/workload/pods.h"

#define MAX_NAME_LENGTH	253
/* Further containers, or init containers, have no size. */
#define MAX_CONTAINERS	64
/* How long after its scheduled time a CronJob's pod may be made, and how long before. */
#define LATEST_SECONDS	(31 * 24 * 3600)
#define SKEW_SECONDS	3600

const char *describe_uid(struct json_object *pod)
{
	const char *mirrored = text_at(pod, "/metadata/annotations/kubernetes.io~1config.mirror");
	const char *uid = text_at(pod, "/metadata/uid");

	/* Only a static pod's is without dashes, so this cannot take any other pod's place. */
	if (mirrored && !strchr(mirrored, '-') && is_pod_uid(mirrored))
		return mirrored;
	return uid && is_pod_uid(uid) ? uid : NULL;
}

static struct json_object *element(struct json_object *array, size_t index)
{
	return json_object_is_type(array, json_type_array) ?
	       json_object_array_get_idx(array, index) : NULL;
}

static struct json_object *controlling_owner(struct json_object *pod)
{
	struct json_object *owners = value_at(pod, "/metadata/ownerReferences"), *owner;

	for (size_t i = 0; (owner = element(owners, i)); i++) {
		if (json_object_get_boolean(value_at(owner, "/controller")))
			return owner;
	}
	return NULL;
}

/* A CronJob ends the names of its Jobs with their time in minutes. A date is far from that. */
static bool is_schedule(const char *suffix, struct json_object *pod)
{
	struct tm made = {};
	double late;

	if (!is_number(suffix) ||
	    !strptime(text_at(pod, "/metadata/creationTimestamp") ?: "", "%FT%TZ", &made))
		return false;
	late = timegm(&made) - 60 * strtod(suffix, NULL);
	return late >= -SKEW_SECONDS && late <= LATEST_SECONDS;
}

/* Names tell the owner's owner. Asking would need more rights, and fail once that is deleted. */
static char *controller_of(struct json_object *pod)
{
	const char *hash = text_at(pod, "/metadata/labels/pod-template-hash");
	struct json_object *owner = controlling_owner(pod);
	const char *kind = text_at(owner, "/kind"), *name = text_at(owner, "/name"), *dash;

	if (!kind || !name || !strcmp(kind, "Node"))
		return xasprintf("Pod/%s", text_at(pod, "/metadata/name") ?: "");
	dash = strrchr(name, '-');
	if (dash && !strcmp(kind, "ReplicaSet") && hash && !strcmp(dash + 1, hash))
		kind = "Deployment";
	else if (dash && !strcmp(kind, "Job") && is_schedule(dash + 1, pod))
		kind = "CronJob";
	else
		dash = strchr(name, '\0');
	return xasprintf("%.*s/%.*s", MAX_NAME_LENGTH, kind, (int)MIN(dash - name, MAX_NAME_LENGTH),
			 name);
}

/* The API server has rounded it to thousandths, and writes it as "2", "1500m" or "1k". */
static double millicpus_at(struct json_object *object, const char *pointer)
{
	char *unit;
	double number = strtod(text_at(object, pointer) ?: "", &unit);

	number *= *unit == 'm' ? 1 : *unit == 'k' ? 1e6 : 1e3;
	return number > 0 && number < 1e9 ? number : 0;
}

static void add_size(char **note, const char *key, double millicpus)
{
	char *value __free(malloc) = xasprintf("%g", millicpus / 1000);

	if (millicpus > 0)
		labels_add(note, key, value);
}

/* Returns the sum of those that run throughout. An init container does if it is a sidecar. */
static double add_sizes(char **note, struct json_object *containers, bool are_init)
{
	struct json_object *container;
	double sum = 0;

	for (size_t i = 0; i < MAX_CONTAINERS && (container = element(containers, i)); i++) {
		char *key __free(malloc) =
			xasprintf(SIZE_KEY "%.63s", text_at(container, "/name") ?: "?");
		double millicpus = millicpus_at(container, "/resources/requests/cpu");

		add_size(note, key, millicpus);
		if (!are_init || text_at(container, "/restartPolicy"))
			sum += millicpus;
	}
	return sum;
}

char *describe_pod(struct json_object *pod, const char *keys)
{
	char *labels __free(malloc) = labels_kept(keys, value_at(pod, "/metadata/labels"));
	char *controller __free(malloc) = controller_of(pod);
	double whole = millicpus_at(pod, "/spec/resources/requests/cpu"), parts;
	char *note = NULL;

	labels_add(&note, attributes[ATTR_NAMESPACE].name,
		   text_at(pod, "/metadata/namespace") ?: "");
	labels_add(&note, attributes[ATTR_POD].name, text_at(pod, "/metadata/name") ?: "");
	labels_add(&note, attributes[ATTR_CONTROLLER].name, controller);
	labels_add(&note, attributes[ATTR_LABELS].name, labels ?: "");
	parts = add_sizes(&note, value_at(pod, "/spec/containers"), false);
	parts += add_sizes(&note, value_at(pod, "/spec/initContainers"), true);
	whole = MAX(whole, parts) + millicpus_at(pod, "/spec/overhead/cpu");
	add_size(&note, attributes[ATTR_CPUS].name, whole);
	/* So that the sizes of a pod's rows add up to its request. */
	add_size(&note, SIZE_KEY SANDBOX_NAME, whole - parts);
	return note;
}
