// SPDX-License-Identifier: GPL-2.0-only
#include "docker.h"
#include "kubernetes.h"
#include "libvirt.h"
#include "lxc.h"
#include "nerdctl.h"
#include "nspawn.h"
#include "podman.h"
#include "proxmox.h"
#include "runtime.h"
#include "slurm.h"
#include "systemd.h"

/* The first to claim a cgroup has it, so those whose cgroups are also units come before systemd. */
static const struct runtime *const runtimes[] = {
	&kubernetes_container,
	&kubernetes_pod,
	&docker_container,
	&podman_container,
	&nerdctl_container,
	&proxmox_vm,
	&proxmox_container,
	&lxc_container,
	&libvirt_guest,
	&nspawn_machine,
	&slurm_job,
	&systemd_user,
	&systemd_unit,
	&plain_cgroup,
};

/* Whether only root can have made the cgroup. A user's containers are marked as the user's. */
static bool can_be_trusted(const struct step *step)
{
	struct stat root, parent;

	return step->inside == IN_USER || step->name == step->path + 1 ||
	       (cgroup_status(step->host, step->path, 0, &root) &&
		cgroup_status(step->host, step->path, step->name - step->path, &parent) &&
		parent.st_uid == root.st_uid);
}

/* What a workload has by where it is, before its runtime has a say. */
static struct identity inherit(const struct step *step, const struct runtime *runtime)
{
	const struct identity *above = step->above;
	struct identity identity = {
		.key = xstrdup(step->path), .tenant = xstrdup(above->tenant),
		.part = xstrdup(step->path), .runtime = runtime, .has_look_up = runtime->look_up,
	};

	identity_learn(&identity, ATTR_CGROUP, step->path);
	identity_learn(&identity, ATTR_RUNTIME, runtime->name);
	identity_learn(&identity, ATTR_SLICE, workload_get(&above->workload, ATTR_SLICE));
	if (step->inside == IN_USER && above->uid) {
		identity.maker = xstrdup(above->part);
		identity.uid = above->uid;
		identity_learn(&identity, ATTR_USER, workload_get(&above->workload, ATTR_USER));
	}
	return identity;
}

/* If the cgroup starts a workload, that replaces @identity. Returns what those below are in. */
static enum inside descend(const struct step *step, struct identity *identity)
{
	for (size_t i = 0; i < ARRAY_SIZE(runtimes); i++) {
		struct identity next __free(identity) = {};
		enum inside inside;

		if (!(runtimes[i]->where & step->inside))
			continue;
		next = inherit(step, runtimes[i]);
		inside = runtimes[i]->claim(step, &next);
		if (!inside)
			continue;
		if (!can_be_trusted(step))
			return IN_CLOSED;
		free_identity(identity);
		*identity = identity_copy(&next);
		return inside;
	}
	/* Only a user's and a pod's containers can be further down than right below. */
	return step->inside & (IN_USER | IN_POD) ? step->inside : IN_CLOSED;
}

static struct identity identity_of_system(const char *cgroup, const char *name)
{
	return (struct identity){
		.key = xstrdup(cgroup), .tenant = xstrdup(TENANT_HOST), .part = xstrdup(cgroup),
		.workload = workload_named("system", name),
	};
}

static void cut_values(struct workload *workload)
{
	for (int i = 0; i < NR_ATTRIBUTES; i++) {
		if (strlen(workload_get(workload, i)) > MAX_VALUE)
			workload->values[i][MAX_VALUE] = '\0';
	}
}

struct identity runtime_recognise(const struct host *host, const char *cgroup)
{
	char *path __free(malloc) = xstrdup(cgroup);
	struct identity identity;
	struct step step = { .host = host, .path = path, .above = &identity, .inside = IN_SLICE };

	if (!strcmp(cgroup, KERNEL_CGROUP))
		return identity_of_system(KERNEL_CGROUP, KERNEL_CGROUP);
	identity = identity_of_system("/", "(other)");
	identity_learn(&identity, ATTR_CGROUP, "/");
	for (size_t depth = 1, end = 0; depth < MAX_CGROUP_DEPTH && cgroup[end] == '/'; depth++) {
		step.name = path + end + 1;
		end += 1 + strcspn(step.name, "/");
		path[end] = '\0';
		/* A cgroup outside our namespace has ".." in its path. */
		if (step.inside == IN_CLOSED || !*step.name || !strcmp(step.name, ".."))
			break;
		step.inside = descend(&step, &identity);
		path[end] = cgroup[end];
	}
	cut_values(&identity.workload);
	return identity;
}

unsigned int runtime_look_up(const struct host *host, struct identity *identity)
{
	unsigned int result = identity->has_look_up ? identity->runtime->look_up(host, identity) :
						      LOOK_UP_COMPLETE;

	cut_values(&identity->workload);
	return result;
}
