// SPDX-License-Identifier: GPL-2.0-only
#include "learn.h"
#include "lib/workload/labels.h"
#include "libvirt.h"
#include "processes.h"
#include "xml.h"

#define DOMAIN	"/domstatus/domain"
#define NOVA	DOMAIN "/metadata/instance"

enum { VCPUS, CURRENT_VCPUS, NOVA_NAME, NOVA_PROJECT, NOVA_PROJECT_ID, NR_FIELDS };

static const struct xml_field fields[NR_FIELDS] = {
	[VCPUS] = { DOMAIN "/vcpu", NULL },
	[CURRENT_VCPUS] = { DOMAIN "/vcpu", "current" },
	[NOVA_NAME] = { NOVA "/name", NULL },
	[NOVA_PROJECT] = { NOVA "/owner/project", NULL },
	[NOVA_PROJECT_ID] = { NOVA "/owner/project", "uuid" },
};

/* Its id is DRIVER-NUMBER-NAME, with the name cut short. The forms without machined come last. */
static enum inside claim(const struct step *step, struct identity *identity)
{
	char *id = name_between(step->name, "machine-", ".scope") ?:
		   name_between(step->name, "", ".libvirt-qemu") ?:
		   name_between(step->name, "", ".libvirt-lxc");

	if (id)
		unit_unescape(id);
	if (!id || (!name_matches(id, "qemu-[0-9]*-?*") && !name_matches(id, "lxc-[0-9]*-?*"))) {
		free(id);
		return 0;
	}
	return claim_guest(identity, starts_with(id, "lxc") ? "container" : "vm",
			   strchr(strchr(id, '-') + 1, '-') + 1, id);
}

/* The whole name is that of the PID file of one of its processes. To be freed; or NULL. */
static char *find_domain(const struct host *host, const struct identity *identity,
			 const char *folder)
{
	struct texts files __free(texts) = host_glob(host, "%s/*.pid", folder);
	struct tids threads __free(tids) = threads_of(host, identity);

	for (size_t i = 0; i < files.count; i++) {
		char *pid __free(malloc) = read_file("%s%s", host->root, files.all[i]);

		if (pid && tids_have(&threads, atoi(pid)))
			return name_between(basename(files.all[i]), "", ".pid");
	}
	return NULL;
}

/* A customer chooses the name. Projects' names are unique only within one domain of Keystone. */
static void learn_nova(struct identity *identity, char *const *values)
{
	char *labels __free(malloc) = NULL;

	identity_learn(identity, ATTR_RUNTIME, "openstack");
	identity_learn(identity, ATTR_PROJECT, values[NOVA_PROJECT]);
	workload_set(&identity->workload, ATTR_NAME, "%s/%s", values[NOVA_PROJECT],
		     values[NOVA_NAME]);
	if (values[NOVA_PROJECT_ID])
		labels_add(&labels, "project_id", values[NOVA_PROJECT_ID]);
	identity_learn(identity, ATTR_LABELS, labels);
}

static unsigned int look_up(const struct host *host, struct identity *identity)
{
	const char *folder = starts_with(identity->id, "lxc") ? "/run/libvirt/lxc" :
								"/run/libvirt/qemu";
	struct workload *workload = &identity->workload;

	/* A size is known once the domain has been found, and a running one cannot be renamed. */
	char *domain __free(malloc) = *workload_get(workload, ATTR_CPUS) ?
		xstrdup(workload_get(workload, ATTR_GUEST)) : find_domain(host, identity, folder);
	char *status __free(malloc) =
		domain ? host_read(host, 0, "%s/%s.xml", folder, domain) : NULL;
	char *values[NR_FIELDS] = {};

	identity_learn(identity, ATTR_GUEST, domain);
	if (!*workload_get(workload, ATTR_PROJECT))
		identity_learn(identity, ATTR_NAME, domain);
	if (!status)
		return LOOK_UP_REPEAT;
	xml_pick(status, fields, values, NR_FIELDS);
	learn_cpus(identity, atof(values[CURRENT_VCPUS] ?: values[VCPUS] ?: ""));
	if (values[NOVA_PROJECT] && values[NOVA_NAME])
		learn_nova(identity, values);
	for (size_t i = 0; i < NR_FIELDS; i++)
		free(values[i]);
	return LOOK_UP_REPEAT | LOOK_UP_COMPLETE;
}

const struct runtime libvirt_guest = { "libvirt", IN_HOST, claim, look_up };
