// SPDX-License-Identifier: GPL-2.0-only
/*
 * The intel_aet PMU: totals of one RMID on one package. It counts and cannot sample.
 *
 * An event counts the package of the CPU that it was opened on. Any CPU can read
 * any region, so when that CPU goes offline the event moves on, to another
 * package if need be. PERF_PMU_SCOPE_PKG would end it with its package's last CPU.
 *
 * perf reads an event in place from any CPU of the package that it is on. From
 * another package it interrupts the event's CPU, which a PMU cannot prevent.
 */
#include <linux/cpuhotplug.h>
#include <linux/module.h>
#include <linux/perf_event.h>
#include <linux/topology.h>

#include "counters/machine.h"

/* In hw.flags. Those, hw.state and the counts are under the package's lock. */
#define HAS_BASELINE	BIT(0)	/* hw.prev_count is a total from which to count */
#define MIGRATING	BIT(1)	/* it was stopped to be moved */
#define READS_COPIES	BIT(2)	/* it was opened without privilege */

enum { ALIAS, ALIAS_UNIT, ALIAS_SCALE, ALIAS_FILES };

struct alias {
	struct device_attribute attr;
	char name[AET_NAME_SIZE + sizeof(".scale")];
	bool shown;
};

static struct aet_machine *machine;
static struct alias aliases[AET_MAX_EVENTS][ALIAS_FILES];
static enum cpuhp_state hotplug_state;
static struct task_struct *migrator;
static bool ready;
static struct pmu pmu;
/* Every event that is open, by its active_entry. */
static LIST_HEAD(open_events);
static DEFINE_SPINLOCK(open_events_lock);

static void sample_event(struct perf_event *event, struct aet_sample *sample)
{
	aet_package_read_locked(event->pmu_private, event->attr.config1, BIT(event->attr.config),
				AET_TOTAL, event->hw.flags & READS_COPIES ? AET_RECENT : AET_FRESH,
				sample);
}

/* Whether this thread has @event's count open on another CPU, and so would add it up twice. */
static bool is_twin(const struct perf_event *event, const struct perf_event *other)
{
	return READ_ONCE(other->owner) == current && READ_ONCE(other->cpu) != event->cpu &&
	       other->pmu_private == event->pmu_private &&
	       other->attr.config == event->attr.config &&
	       other->attr.config1 == event->attr.config1;
}

static void event_destroy(struct perf_event *event)
{
	spin_lock(&open_events_lock);
	list_del_init(&event->active_entry);
	spin_unlock(&open_events_lock);
}

static int add_unless_twin(struct perf_event *event)
{
	struct perf_event *other;

	spin_lock(&open_events_lock);
	list_for_each_entry(other, &open_events, active_entry) {
		if (is_twin(event, other)) {
			spin_unlock(&open_events_lock);
			pr_notice_ratelimited("perf: CPU %d's package would count twice; name one CPU of each, or use -a\n",
					      event->cpu);
			return -EBUSY;
		}
	}
	list_add(&event->active_entry, &open_events);
	spin_unlock(&open_events_lock);
	event->destroy = event_destroy;
	return 0;
}

static int event_init(struct perf_event *event)
{
	struct aet_sample sample;
	unsigned long flags;

	if (event->attr.type != event->pmu->type)
		return -ENOENT;
	/* Pairs with aet_perf_allow_events(). */
	if (!smp_load_acquire(&ready))
		return -ENODEV;
	if (is_sampling_event(event))
		return -EINVAL;
	if (event->cpu < 0 || event->attach_state & PERF_ATTACH_TASK)
		return -EINVAL;
	if (event->attr.config >= AET_MAX_EVENTS ||
	    !(aet_machine_served(machine) & BIT(event->attr.config)))
		return -EINVAL;
	if (event->attr.config1 >= machine->config.cpu_rmids)
		return -EINVAL;

	event->pmu_private = aet_machine_package(machine, topology_physical_package_id(event->cpu));
	if (!event->pmu_private)
		return -ENODEV;
	/* Later reads come in interrupts, where the current task is anyone's. */
	if (aet_current_freshness() == AET_RECENT)
		event->hw.flags |= READS_COPIES;
	flags = aet_package_lock(event->pmu_private);
	sample_event(event, &sample);
	aet_package_unlock(event->pmu_private, flags);
	if (sample.untracked)
		return -EINVAL;
	if (!sample.available)
		return -ENODEV;
	event->hw.state = PERF_HES_STOPPED | PERF_HES_UPTODATE;
	event->event_caps |= PERF_EV_CAP_READ_ACTIVE_PKG;
	return add_unless_twin(event);
}

static void update_count(struct perf_event *event)
{
	struct aet_sample sample;
	u64 total;
	s64 step;

	if (event->hw.state & PERF_HES_STOPPED)
		return;
	sample_event(event, &sample);
	/* The count stands during an outage, and catches up after it. */
	if (!sample.available)
		return;
	total = sample.count[event->attr.config];
	/* What an invalid counter hides at the start was used before it. */
	if (!(event->hw.flags & HAS_BASELINE))
		local64_set(&event->hw.prev_count, total + sample.hidden);
	event->hw.flags |= HAS_BASELINE;
	step = total - local64_read(&event->hw.prev_count);
	if (step > 0) {
		local64_add(step, &event->count);
		local64_add(step, &event->hw.prev_count);
	}
}

/*
 * BPF and sampled groups can call this from anywhere, and on several CPUs at
 * once. Where that could deadlock, the next read catches up.
 */
static void event_read(struct perf_event *event)
{
	unsigned long flags;

	if (!aet_package_may_lock())
		return;
	flags = aet_package_lock(event->pmu_private);
	update_count(event);
	aet_package_unlock(event->pmu_private, flags);
}

/* perf also starts and stops a whole group when it throttles the leader, which may be in an NMI. */
static void event_start(struct perf_event *event, int mode)
{
	unsigned long flags;

	if (!aet_package_may_lock())
		return;
	flags = aet_package_lock(event->pmu_private);
	/* One that was only changing CPUs, or could not be stopped, keeps what was used since. */
	if (event->hw.state & PERF_HES_STOPPED && !(event->hw.flags & MIGRATING))
		event->hw.flags &= ~HAS_BASELINE;
	event->hw.state = 0;
	update_count(event);
	aet_package_unlock(event->pmu_private, flags);
}

static void event_stop(struct perf_event *event, int mode)
{
	unsigned long flags;

	if (!aet_package_may_lock())
		return;
	flags = aet_package_lock(event->pmu_private);
	update_count(event);
	event->hw.state = PERF_HES_STOPPED | PERF_HES_UPTODATE;
	event->hw.flags &= ~MIGRATING;
	if (in_task() && current == READ_ONCE(migrator))
		event->hw.flags |= MIGRATING;
	aet_package_unlock(event->pmu_private, flags);
}

/* The event is stopped, as it is from the start and after every ->del(). */
static int event_add(struct perf_event *event, int mode)
{
	if (mode & PERF_EF_START)
		event_start(event, mode);
	return 0;
}

static unsigned int first_in_package(int package, unsigned int except)
{
	unsigned int cpu;

	for_each_online_cpu(cpu) {
		if (cpu != except && topology_physical_package_id(cpu) == package)
			return cpu;
	}
	return nr_cpu_ids;
}

static int cpu_going_offline(unsigned int cpu)
{
	unsigned int target = first_in_package(topology_physical_package_id(cpu), cpu);

	if (target >= nr_cpu_ids)
		target = cpumask_any_but(cpu_online_mask, cpu);
	if (target >= nr_cpu_ids)
		return 0;
	/* We run on @cpu, so its events are stopped from this very task. */
	WRITE_ONCE(migrator, current);
	perf_pmu_migrate_context(&pmu, cpu, target);
	WRITE_ONCE(migrator, NULL);
	return 0;
}

static ssize_t cpumask_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	cpumask_var_t mask;
	ssize_t length;

	if (!zalloc_cpumask_var(&mask, GFP_KERNEL))
		return -ENOMEM;
	for (unsigned int i = 0; i < machine->nr_packages; i++) {
		unsigned int cpu = first_in_package(machine->packages[i].id, nr_cpu_ids);

		if (cpu < nr_cpu_ids)
			cpumask_set_cpu(cpu, mask);
	}
	length = sysfs_emit(buf, "%*pbl\n", cpumask_pr_args(mask));
	free_cpumask_var(mask);
	return length;
}
static DEVICE_ATTR_RO(cpumask);

static ssize_t alias_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	unsigned int index = container_of(attr, struct alias, attr) - aliases[0];
	unsigned int id = index / ALIAS_FILES;
	const struct aet_event *event = machine->events[id];

	switch (index % ALIAS_FILES) {
	case ALIAS:
		return sysfs_emit(buf, "event=0x%x,rmid=?\n", id);
	case ALIAS_UNIT:
		/* As RAPL spells it, for the scripts that read both. */
		if (!strcmp(event->unit, "joules"))
			return sysfs_emit(buf, "Joules\n");
		return sysfs_emit(buf, "%s\n", event->unit);
	default:
		/* 2^-n is exactly 5^n * 10^-n. */
		return sysfs_emit(buf, "%llue-%u\n", int_pow(5, event->fraction_bits),
				  event->fraction_bits);
	}
}

PMU_FORMAT_ATTR(event, "config:0-7");
PMU_FORMAT_ATTR(rmid, "config1:0-31");

static struct attribute *top_attrs[] = { &dev_attr_cpumask.attr, NULL };
static struct attribute *format_attrs[] = { &format_attr_event.attr, &format_attr_rmid.attr, NULL };
static struct attribute *no_attrs[] = { NULL };

static const struct attribute_group top_group = { .attrs = top_attrs };
static const struct attribute_group format_group = { .name = "format", .attrs = format_attrs };
static const struct attribute_group events_group = { .name = "events", .attrs = no_attrs };
static const struct attribute_group *groups[] = { &top_group, &format_group, &events_group, NULL };

static struct pmu pmu = {
	.module = THIS_MODULE,
	.attr_groups = groups,
	.task_ctx_nr = perf_invalid_context,
	.capabilities = PERF_PMU_CAP_NO_INTERRUPT | PERF_PMU_CAP_NO_EXCLUDE,
	.event_init = event_init,
	.add = event_add,
	.del = event_stop,
	.start = event_start,
	.stop = event_stop,
	.read = event_read,
};

static int add_aliases(unsigned int id)
{
	static const char *const suffixes[ALIAS_FILES] = { "", ".unit", ".scale" };
	const struct aet_event *event = machine->events[id];
	/* Without a scale, perf prints a whole number. */
	int file = event->fraction_bits ? ALIAS_SCALE : ALIAS_UNIT;

	/* The event itself comes last, so that perf never finds it without its scale. */
	for (; file >= 0; file--) {
		struct alias *alias = &aliases[id][file];
		int err;

		if (alias->shown)
			continue;
		scnprintf(alias->name, sizeof(alias->name), "%s%s", event->name, suffixes[file]);
		sysfs_attr_init(&alias->attr.attr);
		alias->attr.attr.name = alias->name;
		alias->attr.attr.mode = 0444;
		alias->attr.show = alias_show;
		err = sysfs_add_file_to_group(&pmu.dev->kobj, &alias->attr.attr, events_group.name);
		if (err)
			return err;
		alias->shown = true;
	}
	return 0;
}

static int update_aliases(struct notifier_block *block, unsigned long unused, void *data)
{
	int err = 0;

	for (u32 events = machine->served; events && !err;)
		err = add_aliases(aet_events_pop(&events));
	return notifier_from_errno(err);
}

static struct notifier_block watcher = { .notifier_call = update_aliases };

int aet_perf_init(struct aet_machine *the_machine)
{
	int err;

	machine = the_machine;
	err = perf_pmu_register(&pmu, "intel_aet", -1);
	if (err)
		return err;
	err = cpuhp_setup_state_nocalls(CPUHP_AP_ONLINE_DYN, "perf/intel_aet:online", NULL,
					cpu_going_offline);
	if (err < 0)
		goto unregister;
	hotplug_state = err;
	err = aet_machine_watch(machine, &watcher);
	if (err)
		goto remove_state;
	return 0;

remove_state:
	cpuhp_remove_state_nocalls(hotplug_state);
unregister:
	perf_pmu_unregister(&pmu);
	return err;
}

void aet_perf_allow_events(void)
{
	/* Pairs with event_init(). */
	smp_store_release(&ready, true);
}

/* No event is open: each holds the module. */
void aet_perf_exit(void)
{
	aet_machine_unwatch(machine, &watcher);
	cpuhp_remove_state_nocalls(hotplug_state);
	perf_pmu_unregister(&pmu);
}
