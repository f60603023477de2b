// SPDX-License-Identifier: GPL-2.0-only
/*
 * Spin on one CPU of each node, and expect the energy in our group, on that package alone.
 *
 * Under SNC a task carries a logical RMID, and the cache counts it under a physical one,
 * which is higher by a multiple of resctrl's count of RMIDs. Like Linux, we take AET to
 * count by the logical RMID. No document says so, and this is where it would show.
 */
#include <sched.h>
#include <signal.h>

#include "lib/base/format.h"
#include "lib/energy/nodes.h"
#include "self-test.h"
#include "verdict.h"

#define CHECK		"self-test"
#define SPIN_NS		(100 * NSEC_PER_MSEC)
#define TAKE_ANY	(AET_TAKE_MONITORED | AET_TAKE_MEASURED)
/* Of the package's own energy. The spinner never runs elsewhere, so this is generous. */
#define STRAY_SHARE	0.01
/* The most that Linux knows of. */
#define MAX_NODES_PER_CACHE 6

/* The raw joules of the physical RMIDs that a logical one may stand for, on one package. */
struct aliases {
	int rmid;	/* -1 if they are not known */
	int stride;
	double joules[MAX_NODES_PER_CACHE];
};

static bool run_on(int cpu)
{
	cpu_set_t *cpus __free(malloc) = allocated(CPU_ALLOC(cpu + 1));
	size_t size = CPU_ALLOC_SIZE(cpu + 1);

	CPU_ZERO_S(size, cpus);
	CPU_SET_S(cpu, size, cpus);
	return !sched_setaffinity(0, size, cpus);
}

/* 0 for an RMID that the machine lacks. */
static double read_alias(const struct aliases *aliases, int package, int index)
{
	char *text __free(malloc) =
		read_file(SYSFS_DIR "/rmids/%d/mon_data/mon_PERF_PKG_%02d/" AET_ENERGY_EVENT,
			  aliases->rmid + index * aliases->stride, package);

	return text ? atof(text) : 0;
}

/* Make the group to spin in, and note where its aliases stand. */
static int prepare(const struct aet *aet, struct aet_custody *custody, int package,
		   struct aliases *aliases)
{
	struct aet_snapshot *snapshot __free(snapshot) = NULL;
	unsigned int offered, counted;
	const struct aet_group *group;
	char path[AET_PATH_SIZE];
	int err = aet_custody_prepare(custody, 0, TAKE_ANY, path);

	if (err < 0 || snapshot_read_energy(aet, &snapshot))
		return -1;
	group = aet_snapshot_find_path(snapshot, path);
	aet_rmids(aet, &offered, &counted);
	*aliases = (struct aliases){ group && offered ? group->rmid : -1, offered };
	for (int i = 1; aliases->rmid >= 0 && i < MAX_NODES_PER_CACHE; i++)
		aliases->joules[i] = read_alias(aliases, package, i);
	return 0;
}

static int spin(struct aet_custody *custody)
{
	int err = aet_custody_take(custody, 0, TAKE_ANY);
	__u64 end = clock_ns(CLOCK_THREAD_CPUTIME_ID) + SPIN_NS;

	while (err >= 0 && clock_ns(CLOCK_THREAD_CPUTIME_ID) < end)
		;
	return err < 0 ? err : aet_custody_give_back(custody, 0);
}

/* Returns whether an alias has gained more than the group's own @joules, and says so. */
static bool blame_alias(const struct aliases *aliases, const struct node *node, double joules)
{
	for (int i = 1; aliases->rmid >= 0 && i < MAX_NODES_PER_CACHE; i++) {
		double gain = read_alias(aliases, node->package, i) - aliases->joules[i];

		if (gain <= joules)
			continue;
		verdict(FAIL, CHECK,
			"CPU %d of node %d ran under RMID %d, but its %s went to RMID %d: %s; %s",
			node->first_cpu, node->id, aliases->rmid,
			format_quantity(gain, "joules").text, aliases->rmid + i * aliases->stride,
			"this machine counts by the physical RMID, so every total is too low",
			"turn SNC off in the BIOS, and " REPORT_IT);
		return true;
	}
	return false;
}

static void judge(const struct aet_meter *meter, const struct node *node,
		  const struct aliases *aliases)
{
	double here = 0, elsewhere = 0;

	for (size_t e = 0; e < meter->nr_events; e++) {
		if (strcmp(meter->events[e].name, AET_ENERGY_EVENT))
			continue;
		for (size_t p = 0; p < meter->topology->count; p++)
			*(meter->topology->packages[p].id == node->package ? &here : &elsewhere) +=
				aet_event_value(&meter->events[e],
						aet_meter_count(meter, p, e).value);
	}
	if (blame_alias(aliases, node, here))
		return;
	if (here > 0 && elsewhere <= STRAY_SHARE * here)
		verdict(GOOD, CHECK, "CPU %d drew %s, on package %d only (node %d)",
			node->first_cpu,
			format_quantity(here * NSEC_PER_SEC / SPIN_NS, "watts").text, node->package,
			node->id);
	else
		verdict(FAIL, CHECK, "CPU %d used %s on its package %d and %s on others; %s",
			node->first_cpu, format_quantity(here, "joules").text, node->package,
			format_quantity(elsewhere, "joules").text, REPORT_IT);
}

static void test_node(const struct aet *aet, const struct node *node)
{
	struct aet_custody *custody = NULL;
	struct aet_meter *meter = NULL;
	struct aliases aliases;

	if (!run_on(node->first_cpu))
		verdict(FAIL, CHECK, "cannot run on CPU %d: %m; use a cpuset that has it",
			node->first_cpu);
	else if (aet_meter_new(aet, &meter) || aet_custody_new(aet, meter, &custody) ||
		 prepare(aet, custody, node->package, &aliases) || spin(custody) ||
		 aet_meter_settle(meter, false))
		verdict_of_failure(FAIL, CHECK);
	else
		judge(meter, node, &aliases);
	aet_custody_free(custody);
	aet_meter_free(meter);
}

void self_test(const struct aet *aet)
{
	struct node *nodes __free(malloc) = NULL;
	size_t count = nodes_read(CPUS_DIR, &nodes);
	sigset_t all, usual;

	if (!count)
		verdict(FAIL, CHECK, CPUS_DIR " lists no online CPU; mount sysfs");
	sigfillset(&all);
	for (size_t i = 0; i < count; i++) {
		/* A signal waits until the group is gone. */
		sigprocmask(SIG_BLOCK, &all, &usual);
		test_node(aet, &nodes[i]);
		sigprocmask(SIG_SETMASK, &usual, NULL);
	}
}
