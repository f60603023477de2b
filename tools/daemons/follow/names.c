// SPDX-License-Identifier: GPL-2.0-only
/* A workload's environment and command line are its own to forge, so no name comes from those. */
#include <fcntl.h>
#include <glob.h>
#include <json.h>
#include <pwd.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/base/task.h"
#include "names.h"

#define MAX_FILE_SIZE	(4 << 20)
#define NAME_SIZE	256
#define SHORT_ID_LENGTH	12

struct query {
	struct workload *identity;
	const char *root, *cgroup;
	const char *name;	/* the last of the cgroup */
	uid_t tenant;
};

static void free_json(struct json_object **object)
{
	json_object_put(*object);
}

/* A tenant's file may be a pipe, or a link to what only root can read. */
static __printf(2, 3) struct json_object *read_json(uid_t owner, const char *format, ...)
{
	struct json_object *object = NULL;
	struct stat status;
	va_list args;
	char *path;
	int fd;

	va_start(args, format);
	path = vformat(format, args);
	va_end(args);
	fd = open(path, O_PATH | O_CLOEXEC);
	free(path);
	if (fd < 0)
		return NULL;
	if (!fstat(fd, &status) && S_ISREG(status.st_mode) && status.st_size <= MAX_FILE_SIZE &&
	    (!owner || status.st_uid == owner)) {
		path = xasprintf("/proc/self/fd/%d", fd);
		object = json_object_from_file(path);
		free(path);
	}
	close(fd);
	return object;
}

static const char *text_at(struct json_object *object, const char *pointer)
{
	struct json_object *value;

	if (json_pointer_get(object, pointer, &value) ||
	    !json_object_is_type(value, json_type_string))
		return NULL;
	return json_object_get_string(value);
}

static bool name_user(struct workload *identity, uid_t uid)
{
	const struct passwd *user = getpwuid(uid);

	if (user)
		workload_set(identity, ATTR_USER, "%s", user->pw_name);
	else
		workload_set(identity, ATTR_USER, "%u", uid);
	return user;
}

static bool look_up_user(const struct query *query)
{
	bool found = name_user(query->identity, strtoul(query->name + strlen("user-"), NULL, 10));

	workload_set(query->identity, ATTR_NAME, "%s", workload_get(query->identity, ATTR_USER));
	return found;
}

static bool name_container(struct workload *identity, const char *name)
{
	if (!name)
		return false;
	workload_set(identity, ATTR_CONTAINER, "%s", name + (*name == '/'));
	workload_set(identity, ATTR_NAME, "%s", workload_get(identity, ATTR_CONTAINER));
	return true;
}

/* Where a runtime keeps its data: @system for root, and otherwise in the tenant's home. */
static char *data_dir(const struct query *query, const char *system, const char *runtime)
{
	const struct passwd *user = query->tenant ? getpwuid(query->tenant) : NULL;

	return user ? xasprintf("%s/.local/share/%s", user->pw_dir, runtime) : xstrdup(system);
}

static bool look_up_docker(const struct query *query)
{
	struct json_object *daemon __free(json) = read_json(0, "/etc/docker/daemon.json");
	char *data __free(malloc) =
		data_dir(query, text_at(daemon, "/data-root") ?: "/var/lib/docker", "docker");
	struct json_object *config __free(json) =
		read_json(query->tenant, "%s/containers/%.*s/config.v2.json", data,
			  CONTAINER_ID_LENGTH, container_id_in(query->name));

	return name_container(query->identity, text_at(config, "/Name"));
}

static bool look_up_podman(const struct query *query)
{
	static const char *const files[] = { "containers.json", "volatile-containers.json" };

	char *data __free(malloc) = data_dir(query, "/var/lib/containers", "containers");

	for (size_t i = 0; i < ARRAY_SIZE(files); i++) {
		struct json_object *all __free(json) =
			read_json(query->tenant, "%s/storage/overlay-containers/%s", data,
				  files[i]);
		size_t count = json_object_is_type(all, json_type_array) ?
			       json_object_array_length(all) : 0;

		while (count--) {
			struct json_object *one = json_object_array_get_idx(all, count);

			if (!strncmp(text_at(one, "/id") ?: "", container_id_in(query->name),
				     CONTAINER_ID_LENGTH))
				return name_container(query->identity, text_at(one, "/names/0"));
		}
	}
	return false;
}

/* As Kubernetes writes it: systemd's slices have '_' for '-'. */
static char *copy_pod_uid(char *start, const char *name)
{
	char *out = start;
	const char *uid = pod_uid_in(name);

	for (size_t length = MIN(strcspn(uid, "./"), NAME_SIZE - 1); length--; uid++)
		*out++ = *uid == '_' ? '-' : *uid;
	*out = '\0';
	return start;
}

/* kubelet's log folders are NAMESPACE_NAME_UID, and no part of that has a '_'. */
static bool name_pod(struct workload *identity, const char *name)
{
	char uid[NAME_SIZE], *pattern, *rest;
	glob_t found = {};
	bool named;

	copy_pod_uid(uid, name);
	pattern = xasprintf("/var/log/pods/*_*_%s", uid);
	named = !glob(pattern, GLOB_NOESCAPE, NULL, &found);
	if (named) {
		rest = basename(found.gl_pathv[0]);
		workload_set(identity, ATTR_NAMESPACE, "%s", strsep(&rest, "_"));
		workload_set(identity, ATTR_POD, "%s", strsep(&rest, "_"));
		workload_set(identity, ATTR_NAME, "%s/%s", workload_get(identity, ATTR_NAMESPACE), workload_get(identity, ATTR_POD));
	}
	globfree(&found);
	free(pattern);
	return named;
}

static bool look_up_pod(const struct query *query)
{
	return name_pod(query->identity, query->name);
}

static bool look_up_pod_container(const struct query *query)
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
	struct workload *identity = query->identity;

	char *pod __free(malloc) = xstrdup(query->cgroup);

	while (!pod_uid_in(basename(pod)))
		*strrchr(pod, '/') = '\0';
	for (size_t i = 0; i < ARRAY_SIZE(bundles); i++) {
		struct json_object *config __free(json) =
			read_json(0, "%s/%.*s%s/config.json", bundles[i].before,
				  CONTAINER_ID_LENGTH, container_id_in(query->name),
				  bundles[i].after);

		if (!config || !name_pod(identity, basename(pod)))
			continue;
		/* The sandbox has no name of its own, and this is cAdvisor's for it. */
		workload_set(identity, ATTR_CONTAINER, "%s", text_at(config, bundles[i].annotation) ?: "POD");
		workload_set(identity, ATTR_NAME, "%s/%s/%s",
			 workload_get(identity, ATTR_NAMESPACE), workload_get(identity, ATTR_POD), workload_get(identity, ATTR_CONTAINER));
		return true;
	}
	return false;
}

static struct tids threads_of(const struct query *query)
{
	char *dir __free(malloc) = xasprintf("%s%s", query->root, query->cgroup);
	struct tids threads = {};

	tids_add_cgroup(&threads, dir);
	return threads;
}

/* From Slurm 26.05 the cgroup has no job's number, but slurmstepd's title has: "[42.batch]". */
static void number_job(struct workload *identity, pid_t root_task)
{
	static const char start[] = "slurmstepd: [";

	char *title __free(malloc) = read_file("/proc/%d/cmdline", root_task);

	if (title && !strncmp(title, start, strlen(start)) && atoi(title + strlen(start)) > 0)
		workload_set(identity, ATTR_NAME, "%d", atoi(title + strlen(start)));
}

/* The job's own tasks run as its user, and Slurm's as root. */
static bool look_up_job(const struct query *query)
{
	struct tids threads __free(tids) = threads_of(query);

	for (size_t i = 0; i < threads.count; i++) {
		char *text __free(malloc) = read_file("/proc/%d/status", threads.all[i]);
		const char *line = text ? strstr(text, "\nUid:") : NULL;
		uid_t uid = line ? strtoul(line + strlen("\nUid:"), NULL, 10) : 0;

		if (uid && !*workload_get(query->identity, ATTR_USER))
			name_user(query->identity, uid);
		else if (line && !uid && *query->name != 'j')
			number_job(query->identity, threads.all[i]);
	}
	return *workload_get(query->identity, ATTR_USER);
}

/* The scope has the guest's name cut short, and its PID file has all of it. */
static bool look_up_vm(const struct query *query)
{
	struct tids threads __free(tids) = threads_of(query);
	glob_t found = {};
	bool named = false;

	tids_sort(&threads);
	glob("/run/libvirt/qemu/*.pid", 0, NULL, &found);
	for (size_t i = 0; !named && i < found.gl_pathc; i++) {
		char *pid __free(malloc) = read_file("%s", found.gl_pathv[i]);
		const char *name = basename(found.gl_pathv[i]);

		named = pid && tids_have(&threads, atoi(pid));
		if (named)
			workload_set(query->identity, ATTR_NAME, "%.*s", (int)(strrchr(name, '.') - name), name);
	}
	globfree(&found);
	return named;
}

static const struct {
	const char *name;
	bool (*look_up)(const struct query *query);
} kinds[NR_KINDS] = {
	[KIND_KERNEL] = { "system", NULL },
	[KIND_OTHER] = { "system", NULL },
	[KIND_SLICE] = { "slice", NULL },
	[KIND_CGROUP] = { "cgroup", NULL },
	[KIND_SERVICE] = { "service", NULL },
	[KIND_SCOPE] = { "scope", NULL },
	[KIND_USER] = { "user", look_up_user },
	[KIND_DOCKER] = { "container", look_up_docker },
	[KIND_PODMAN] = { "container", look_up_podman },
	[KIND_LXC] = { "container", NULL },
	[KIND_POD] = { "pod", look_up_pod },
	[KIND_POD_CONTAINER] = { "container", look_up_pod_container },
	[KIND_JOB] = { "job", look_up_job },
	[KIND_VM] = { "vm", look_up_vm },
};

/* A tenant chooses its containers' names, and must not pass one off as another's. */
static void put_tenant_first(struct workload *identity, const char *name, int length)
{
	workload_set(identity, ATTR_NAME, "%.200s/%.*s", workload_get(identity, ATTR_USER), length, name);
}

bool identity_guess(struct workload *identity, const struct ancestor *workload, const char *cgroup)
{
	enum kind kind = workload->kind;
	const char *name = basename(cgroup);
	char uid[NAME_SIZE];

	workload_set(identity, ATTR_KIND, "%s", kinds[kind].name);
	workload_set(identity, ATTR_CGROUP, "%s", kind == KIND_KERNEL ? "" : cgroup);
	if (kind == KIND_OTHER)
		name = "(other)";
	else if (kind == KIND_CGROUP)
		name = cgroup;
	else if (kind == KIND_LXC)
		name += strlen("lxc.payload.");
	else if (kind == KIND_JOB && *name == 'j')
		name += strlen("job_");
	workload_set(identity, ATTR_NAME, "%s", name);
	if (kind == KIND_DOCKER || kind == KIND_PODMAN || kind == KIND_POD_CONTAINER)
		workload_set(identity, ATTR_NAME, "%.*s", SHORT_ID_LENGTH, container_id_in(name));
	if (kind == KIND_POD)
		workload_set(identity, ATTR_NAME, "%s", copy_pod_uid(uid, name));
	if (workload->tenant) {
		workload_set(identity, ATTR_USER, "%u", workload->tenant);
		put_tenant_first(identity, container_id_in(name), SHORT_ID_LENGTH);
	}
	return kinds[kind].look_up;
}

bool identity_look_up(struct workload *identity, const struct ancestor *workload, const char *root,
		      const char *cgroup)
{
	struct query query = { identity, root, cgroup, basename(cgroup), workload->tenant };
	bool found = kinds[workload->kind].look_up(&query);

	if (workload->tenant) {
		name_user(identity, workload->tenant);
		put_tenant_first(identity,
				 found ? workload_get(identity, ATTR_CONTAINER) : container_id_in(query.name),
				 found ? NAME_SIZE - 1 : SHORT_ID_LENGTH);
	}
	return found;
}
