// SPDX-License-Identifier: GPL-2.0-only
/* Spin on one package at a time, and expect the energy there and nowhere else. */
#include <sched.h>
#include <signal.h>
#include <string.h>

#include "lib/base/format.h"
#include "self-test.h"
#include "verdict.h"

#define CHECK		"self-test"
#define SPIN_NS		(100 * NSEC_PER_MSEC)
/* Of the package's own energy. The spinner never runs elsewhere, so this is generous. */
#define STRAY_SHARE	0.01

static bool run_on(int cpu)
{
	cpu_set_t *cpus __free(malloc) = allocated(CPU_ALLOC(cpu + 1));
	size_t size = CPU_ALLOC_SIZE(cpu + 1);

	CPU_ZERO_S(size, cpus);
	CPU_SET_S(cpu, size, cpus);
	return !sched_setaffinity(0, size, cpus);
}

static int spin(struct aet_custody *custody)
{
	int err = aet_custody_take(custody, 0, AET_TAKE_MONITORED | AET_TAKE_MEASURED);
	__u64 end = clock_ns(CLOCK_THREAD_CPUTIME_ID) + SPIN_NS;

	while (err >= 0 && clock_ns(CLOCK_THREAD_CPUTIME_ID) < end)
		;
	return err < 0 ? err : aet_custody_give_back(custody, 0);
}

static void judge(const struct aet_meter *meter, const struct aet_package *package)
{
	double here = 0, elsewhere = 0;

	for (size_t e = 0; e < meter->nr_events; e++) {
		if (strcmp(meter->events[e].name, AET_ENERGY_EVENT))
			continue;
		for (size_t p = 0; p < meter->topology->count; p++)
			*(&meter->topology->packages[p] == package ? &here : &elsewhere) +=
				aet_event_value(&meter->events[e],
						aet_meter_count(meter, p, e).value);
	}
	if (here > 0 && elsewhere <= STRAY_SHARE * here)
		verdict(GOOD, CHECK, "CPU %d drew %s, on package %d only", package->first_cpu,
			format_quantity(here * NSEC_PER_SEC / SPIN_NS, "watts").text, package->id);
	else
		verdict(FAIL, CHECK, "CPU %d used %s on its package %d and %s on others; %s",
			package->first_cpu, format_quantity(here, "joules").text, package->id,
			format_quantity(elsewhere, "joules").text, "send us 'aet doctor --report'");
}

static void test_package(const struct aet *aet, struct aet_meter *meter,
			 const struct aet_package *package)
{
	struct aet_custody *custody = NULL;

	if (!run_on(package->first_cpu))
		verdict(FAIL, CHECK, "cannot run on CPU %d: %m; use a cpuset that has it",
			package->first_cpu);
	else if (aet_custody_new(aet, meter, &custody) || spin(custody) ||
		 aet_meter_settle(meter, false))
		verdict_of_failure(FAIL, CHECK);
	else
		judge(meter, package);
	aet_custody_free(custody);
}

void self_test(const struct aet *aet)
{
	struct aet_meter *meter;
	sigset_t all, usual;

	if (aet_meter_new(aet, &meter)) {
		verdict_of_failure(FAIL, CHECK);
		return;
	}
	sigfillset(&all);
	for (size_t i = 0; i < meter->topology->count; i++) {
		if (!meter->topology->packages[i].nr_cpus)
			continue;
		/* A signal waits until the group is gone. */
		sigprocmask(SIG_BLOCK, &all, &usual);
		test_package(aet, meter, &meter->topology->packages[i]);
		sigprocmask(SIG_SETMASK, &usual, NULL);
	}
	aet_meter_free(meter);
}
