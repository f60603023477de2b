// SPDX-License-Identifier: GPL-2.0-only
#include <unistd.h>

#include "delegation.h"

/* What may be left out: a little, a share of the command's CPU time, and a daemon's idling. */
#define NOISE_SECONDS	0.01
#define CPU_SHARE	0.05
#define ELAPSED_SHARE	0.01

/* So many suspects have long since decided the matter. */
#define MAX_OUTSIDERS	4096

#define FOLLOW	"keep 'aet follow' and 'aet record' running, and see 'aet report'"
#define CONTAINER_ADVICE \
	"For the container's energy, " FOLLOW "; or use --workload or --cgroup while it runs."

/* They get advice of their own, and are taken to be connected even if we never see that. */
static const struct client {
	const char *name, *advice;
	bool remote;	/* a connection to another machine means that the work is done there */
} clients[] = {
	{ "docker", CONTAINER_ADVICE, true },
	{ "kubectl", CONTAINER_ADVICE, true },
	{ "nerdctl", CONTAINER_ADVICE, false },
	{ "podman", CONTAINER_ADVICE, false },
	{ "srun", "For the job's energy, put 'aet stat' after 'srun'; or " FOLLOW ".", true },
	{ "systemd-run", "For the unit's energy, add --scope; or " FOLLOW ".", false },
};

/* A process outside the command's group that is a server, is below one, or is new. */
struct outsider {
	pid_t pid;
	char name[16];
	bool is_new;		/* it was started after the command */
	bool suspect;		/* its work is taken for the command's */
	bool own_cgroup;	/* it is not in its parent's */
	bool alive;
	bool busy;		/* it has run since the look before the last */
	__u64 first_ns, last_ns;	/* of CPU time */
};

static pid_t read_last_pid(void)
{
	char *text __free(malloc) = read_file("/proc/loadavg");

	return text ? atoi(strrchr(text, ' ') ?: "") : 0;
}

static void recognize(struct delegation *delegation, const char *name)
{
	for (size_t i = 0; name && i < ARRAY_SIZE(clients); i++) {
		if (!strcmp(name, clients[i].name))
			delegation->client = &clients[i];
	}
}

void delegation_begin(struct delegation *delegation, const struct aet_custody *borrowed,
		      pid_t command, const char *program)
{
	*delegation = (struct delegation){ .borrowed = borrowed, .last_pid = command };
	recognize(delegation, basename(program));
}

static struct outsider *find(const struct delegation *delegation, pid_t pid)
{
	for (size_t i = 0; i < delegation->nr_outsiders; i++) {
		if (delegation->outsiders[i].pid == pid)
			return &delegation->outsiders[i];
	}
	return NULL;
}

/* @ns is its CPU time with its past children's, but for init, whose children are anyone's. */
static bool read_process(pid_t pid, struct task *task, __u64 *ns)
{
	if (!process_cpu_time(pid, ns) || !task_read(pid, task))
		return false;
	*ns += pid == 1 ? 0 : task->reaped_ns;
	return true;
}

/* NULL if it is a thread, the kernel's, the command's or gone. */
static struct outsider *find_or_add(struct delegation *delegation, pid_t pid, bool is_new)
{
	struct outsider *outsider = find(delegation, pid);
	struct task task;
	__u64 ns;

	if (outsider || delegation->nr_outsiders == MAX_OUTSIDERS)
		return outsider;
	if (pid == getpid() || !read_process(pid, &task, &ns) || task.in_kernel ||
	    aet_custody_counts(delegation->borrowed, pid))
		return NULL;
	outsider = append(&delegation->outsiders, &delegation->nr_outsiders, sizeof(*outsider));
	*outsider = (struct outsider){ .pid = pid, .is_new = is_new, .alive = true };
	outsider->first_ns = is_new ? 0 : ns;
	outsider->last_ns = outsider->first_ns;
	return outsider;
}

static void add_servers(struct delegation *delegation)
{
	const struct tids *servers = &delegation->connections.servers;

	for (size_t i = 0; i < servers->count; i++) {
		struct tids tree __free(tids) = {};

		if (aet_custody_counts(delegation->borrowed, servers->all[i]))
			continue;
		/* Everything descends from init. */
		if (servers->all[i] == 1)
			tids_add(&tree, 1);
		else
			tids_add_trees(&tree, &(struct tids){ &servers->all[i], 1 });
		for (size_t t = 0; t < tree.count; t++) {
			struct outsider *outsider = find_or_add(delegation, tree.all[t], false);

			if (outsider)
				outsider->suspect = true;
		}
	}
}

static bool has_unknown_server(const struct delegation *delegation)
{
	return delegation->connections.unknown_server ||
	       (delegation->client && !delegation->connected);
}

static void update(const struct delegation *delegation, struct outsider *outsider)
{
	char *name __free(malloc) = read_file("/proc/%d/comm", outsider->pid);
	char *cgroup __free(malloc) = NULL, *parents __free(malloc) = NULL;
	const struct outsider *parent;
	struct task task;
	__u64 ns;

	outsider->alive = name && read_process(outsider->pid, &task, &ns);
	if (!outsider->alive)
		return;
	snprintf(outsider->name, sizeof(outsider->name), "%s", name);
	outsider->alive = !task.exiting;
	outsider->busy = ns > outsider->last_ns;
	outsider->last_ns = ns;
	if (!outsider->is_new)
		return;
	cgroup = process_cgroup(outsider->pid);
	parents = process_cgroup(task.parent);
	parent = find(delegation, task.parent);
	outsider->own_cgroup |= cgroup && parents && strcmp(cgroup, parents);
	outsider->suspect |= outsider->own_cgroup || (parent && parent->suspect) ||
			     has_unknown_server(delegation);
}

/* Of those that have ended, only the suspects are kept. */
static void update_all(struct delegation *delegation)
{
	size_t kept = 0;

	for (size_t i = 0; i < delegation->nr_outsiders; i++) {
		if (delegation->outsiders[i].alive)
			update(delegation, &delegation->outsiders[i]);
	}
	for (size_t i = 0; i < delegation->nr_outsiders; i++) {
		if (delegation->outsiders[i].alive || delegation->outsiders[i].suspect)
			delegation->outsiders[kept++] = delegation->outsiders[i];
	}
	delegation->nr_outsiders = kept;
}

/*
 * PIDs are handed out in turn, so this costs as much as the machine forks, whatever its size.
 * When they start again from the bottom, those of that one look are missed.
 */
static void add_new_processes(struct delegation *delegation, pid_t last_pid)
{
	for (pid_t pid = delegation->last_pid + 1; pid <= last_pid; pid++)
		find_or_add(delegation, pid, true);
}

static bool is_outside(const struct delegation *delegation, const struct tids *pids)
{
	for (size_t i = 0; i < pids->count; i++) {
		if (!aet_custody_counts(delegation->borrowed, pids->all[i]))
			return true;
	}
	return false;
}

void delegation_look(struct delegation *delegation, const struct tids *threads)
{
	pid_t last_pid = read_last_pid();

	if (threads->count && !delegation->looked)
		connections_ignore_ours(&delegation->connections);
	delegation->looked |= threads->count;
	for (size_t i = 0; i < threads->count; i++) {
		char *name __free(malloc) = NULL;
		__u64 ns;

		if (!process_cpu_time(threads->all[i], &ns))
			continue;
		name = read_file("/proc/%d/comm", threads->all[i]);
		recognize(delegation, name);
		connections_add(&delegation->connections, threads->all[i]);
	}
	delegation->connected |= is_outside(delegation, &delegation->connections.servers);
	if (delegation->connected || has_unknown_server(delegation)) {
		add_new_processes(delegation, last_pid);
		add_servers(delegation);
		update_all(delegation);
	}
	delegation->last_pid = last_pid;
}

static double used_seconds(const struct outsider *outsider)
{
	return (__s64)(outsider->last_ns - outsider->first_ns) / 1e9;
}

char *delegation_explain(const struct delegation *delegation, double cpu_seconds,
			 double elapsed_seconds, bool ended)
{
	const struct client *client = delegation->client;
	double old_seconds = 0, new_seconds = 0;
	const struct outsider *busiest = NULL;
	bool goes_on = false;

	if (client && client->remote && delegation->connections.other_machine)
		return xasprintf("'%s' had its work done on another machine, uncounted. %s",
				 client->name, client->advice);
	for (size_t i = 0; i < delegation->nr_outsiders; i++) {
		const struct outsider *one = &delegation->outsiders[i];

		if (!one->suspect)
			continue;
		*(one->is_new ? &new_seconds : &old_seconds) += used_seconds(one);
		goes_on |= ended && one->is_new && one->alive && (one->own_cgroup || one->busy);
		if (!busiest || used_seconds(one) > used_seconds(busiest))
			busiest = one;
	}
	if (!goes_on && new_seconds + MAX(old_seconds - ELAPSED_SHARE * elapsed_seconds, 0) <
			NOISE_SECONDS + CPU_SHARE * cpu_seconds)
		return NULL;
	return xasprintf("A daemon worked for the command, uncounted, in process %d (%s). %s",
			 busiest->pid, busiest->name, client ? client->advice :
			 "Measure it with -p, --cgroup or --workload, and the command after '--'.");
}

void free_delegation(struct delegation *delegation)
{
	free_connections(&delegation->connections);
	free(delegation->outsiders);
}
