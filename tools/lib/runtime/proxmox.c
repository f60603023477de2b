// SPDX-License-Identifier: GPL-2.0-only
#include "learn.h"
#include "processes.h"
#include "proxmox.h"

/* Until its configuration is read, it has the name that Proxmox gives to one without. */
static enum inside claim_numbered(struct identity *identity, const char *kind, const char *prefix,
				  char *id)
{
	if (!is_number(id)) {
		free(id);
		return 0;
	}
	claim_guest(identity, kind, id, xasprintf("%s/%s", kind, id));
	workload_set(&identity->workload, ATTR_NAME, "%s%s", prefix, id);
	free(id);
	return IN_CLOSED;
}

static enum inside claim_vm(const struct step *step, struct identity *identity)
{
	return claim_numbered(identity, "vm", "vm",
			      name_between(step->path, "/qemu.slice/", ".scope"));
}

static enum inside claim_lxc(const struct step *step, struct identity *identity)
{
	char *id = name_between(step->path, "/lxc/", "");

	identity->is_helper = !id;
	id = id ?: name_between(step->path, "/lxc.monitor/", "") ?:
	     name_between(step->name, "pve-container@", ".service");
	if (id)
		workload_set(&identity->workload, ATTR_CGROUP, "/lxc/%s", id);
	workload_set(&identity->workload, ATTR_SLICE, "%s", "");
	return claim_numbered(identity, "container", "CT", id);
}

/* Without the sections that follow, which are snapshots and pending changes. To be freed. */
static char *read_config(const struct host *host, const struct identity *identity,
			 const char *folder)
{
	/* An id is unique in the cluster. */
	struct texts found __free(texts) =
		host_glob(host, "/etc/pve/nodes/*/%s/%s.conf", folder, basename(identity->id));
	char *text = found.count ? host_read(host, 0, "%s", found.all[0]) : NULL;
	char *sections = text ? strstr(text, "\n[") : NULL;

	if (sections)
		*sections = '\0';
	return text;
}

static double number_in(const char *config, const char *key)
{
	char *value __free(malloc) = setting_in(config, key);

	return value ? atof(value) : 0;
}

static unsigned int learn_config(struct identity *identity, const char *config,
				 const char *name_key, double cpus)
{
	char *name __free(malloc) = setting_in(config, name_key);
	double limit = number_in(config, "cpulimit");

	if (!config)
		return LOOK_UP_REPEAT;
	identity_learn(identity, ATTR_NAME, name);
	learn_cpus(identity, limit && (!cpus || limit < cpus) ? limit : cpus);
	return LOOK_UP_REPEAT | LOOK_UP_COMPLETE;
}

/* /etc/pve is a service's file system, and can be away. QEMU has the name that it started with. */
static void ask_qemu(const struct host *host, struct identity *identity)
{
	char *pid __free(malloc) =
		host_read(host, 0, "/run/qemu-server/%s.pid", basename(identity->id));
	struct texts qemu __free(texts) = process_arguments(host, pid ? atoi(pid) : 0);
	const char *option = option_in(&qemu, "-name") ?: "";

	char *name __free(malloc) = allocated(strndup(option, strcspn(option, ",")));

	identity_learn(identity, ATTR_NAME, name);
}

static unsigned int look_up_vm(const struct host *host, struct identity *identity)
{
	char *config __free(malloc) = read_config(host, identity, "qemu-server");
	double cpus = number_in(config, "vcpus") ?:
		      (number_in(config, "sockets") ?: 1) * (number_in(config, "cores") ?: 1);

	/* A size is known if the configuration has ever been read. */
	if (!config && !*workload_get(&identity->workload, ATTR_CPUS))
		ask_qemu(host, identity);
	return learn_config(identity, config, "name", cpus);
}

static unsigned int look_up_lxc(const struct host *host, struct identity *identity)
{
	char *config __free(malloc) = read_config(host, identity, "lxc");

	return learn_config(identity, config, "hostname", number_in(config, "cores"));
}

const struct runtime proxmox_vm = { "proxmox", IN_SLICE, claim_vm, look_up_vm };
const struct runtime proxmox_container = { "proxmox", IN_HOST, claim_lxc, look_up_lxc };
