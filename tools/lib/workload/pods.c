// SPDX-License-Identifier: GPL-2.0-only
#include <fcntl.h>
#include <glob.h>
#include <unistd.h>

#include "labels.h"
#include "pods.h"

bool is_pod_uid(const char *text)
{
	size_t length = strspn(text, "0123456789abcdef-");

	return !text[length] && (length == 32 || length == 36);
}

/* kubelet's log folders are NAMESPACE_POD_UID, and no part of that has a '_'. */
void pod_learn_name(const char *root, const char *uid, struct workload *workload)
{
	char *pattern __free(malloc) = xasprintf("%s/var/log/pods/?*_?*_%s", root, uid);
	glob_t found = {};

	if (!glob(pattern, 0, NULL, &found)) {
		char *rest = basename(*found.gl_pathv);

		workload_set(workload, ATTR_NAMESPACE, "%s", strsep(&rest, "_"));
		workload_set(workload, ATTR_POD, "%s", strsep(&rest, "_"));
	}
	globfree(&found);
}

/* Its writer has no privileges, so it could be a link or a pipe. */
static bool read_note(const char *root, const char *dir, const char *uid, char *note)
{
	char *path __free(malloc) = xasprintf("%s" PODS_DIR "/%s/%s", root, dir, uid);
	int fd = open(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
	ssize_t size;

	if (fd < 0)
		return false;
	size = pread(fd, note, MAX_NOTE_SIZE + 1, 0);
	close(fd);
	if (size <= 0 || size > MAX_NOTE_SIZE)
		return false;
	note[size] = '\0';
	return true;
}

static bool agrees(const char *note, const struct workload *workload, enum attribute attribute)
{
	char *value __free(malloc) = labels_get(note, attributes[attribute].name);
	const char *known = workload_get(workload, attribute);

	return value && (!*known || !strcmp(known, value));
}

static void take(const char *note, const char *key, struct workload *workload,
		 enum attribute attribute)
{
	char *value __free(malloc) = labels_get(note, key);

	workload_set(workload, attribute, "%s", value ?: "");
}

static bool learn(const char *root, const char *uid, struct workload *workload, bool is_whole)
{
	char *size __free(malloc) =
		xasprintf(SIZE_KEY "%s", workload_get(workload, ATTR_CONTAINER));
	static const int noted[] = { ATTR_NAMESPACE, ATTR_POD, ATTR_CONTROLLER, ATTR_LABELS };
	char note[MAX_NOTE_SIZE + 1];

	if (!read_note(root, ".", uid, note) && !read_note(root, DELETED_DIR, uid, note))
		return false;
	/* Anyone can say that a pod of theirs mirrors a static one. */
	if (!agrees(note, workload, ATTR_NAMESPACE) || !agrees(note, workload, ATTR_POD))
		return false;
	for (size_t i = 0; i < ARRAY_SIZE(noted); i++)
		take(note, attributes[noted[i]].name, workload, noted[i]);
	take(note, is_whole ? attributes[ATTR_CPUS].name : size, workload, ATTR_CPUS);
	return true;
}

bool pod_learn(const char *root, const char *uid, struct workload *workload)
{
	return learn(root, uid, workload, false);
}

bool pod_of_group(const char *root, const char *path, struct workload *workload)
{
	const char *uid = basename(path);

	*workload = (struct workload){};
	if (!is_pod_uid(uid))
		return false;
	/* A note could claim a static pod's UID, which has no dashes. */
	if (!strchr(uid, '-'))
		pod_learn_name(root, uid, workload);
	if (!learn(root, uid, workload, true))
		pod_learn_name(root, uid, workload);
	if (!workload->values[ATTR_POD])
		return false;
	workload_set(workload, ATTR_KIND, "pod");
	workload_set(workload, ATTR_RUNTIME, "kubernetes");
	workload_set(workload, ATTR_NAME, "%s/%s", workload_get(workload, ATTR_NAMESPACE),
		     workload_get(workload, ATTR_POD));
	return true;
}
