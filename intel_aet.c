// SPDX-License-Identifier: GPL-2.0-only
/* Intel Application Energy Telemetry: entry and teardown. */
#include <linux/cpu.h>
#include <linux/module.h>
#include <linux/topology.h>

#include "counters/machine.h"

static char *force = "";
module_param(force, charp, 0444);
MODULE_PARM_DESC(force, "Serve these though they track too few RMIDs: energy, perf or GUIDs");

static char *disable = "";
module_param(disable, charp, 0444);
MODULE_PARM_DESC(disable, "Do not serve these: energy, perf or GUIDs");

static struct aet_machine *machine;

static int __init describe_machine(struct aet_machine_config *config)
{
	int cpu;

	/* A CPU that has gone offline keeps its package, and so do its counts. */
	cpus_read_lock();
	for_each_present_cpu(cpu) {
		unsigned int package = topology_physical_package_id(cpu);

		if (package < AET_PACKAGE_IDS)
			__set_bit(package, config->packages);
	}
	cpus_read_unlock();

	/* Without RDT monitoring there is no resctrl, but the regions can still be read. */
	config->cpu_rmids = AET_MAX_RMIDS;
	if (boot_cpu_data.x86_cache_max_rmid > 0)
		config->cpu_rmids = min(boot_cpu_data.x86_cache_max_rmid + 1, AET_MAX_RMIDS);

	return aet_selection_parse(&config->force, "force", force) ?:
	       aet_selection_parse(&config->disable, "disable", disable);
}

static int __init aet_init(void)
{
	struct aet_machine_config config = {};
	int err;

	err = describe_machine(&config);
	if (err)
		return err;
	machine = aet_machine_create(&config);
	if (IS_ERR(machine))
		return PTR_ERR(machine);

	/* Regions first, so that no view shows a package with only some of them. */
	err = aet_pmt_init(machine);
	if (err)
		goto destroy_machine;
	aet_machine_bound_events(machine);
	err = aet_sysfs_init(machine);
	if (err)
		goto exit_pmt;
	err = aet_perf_init(machine);
	if (err)
		goto exit_sysfs;
	/* A mount or an open event cannot be revoked, so nothing may fail once they can be made. */
	err = aetfs_init(machine);
	if (err)
		goto exit_perf;
	aet_perf_allow_events();

	if (!READ_ONCE(machine->nr_regions))
		pr_info("no Application Energy Telemetry found on this machine\n");
	return 0;

exit_perf:
	aet_perf_exit();
exit_sysfs:
	aet_sysfs_exit();
exit_pmt:
	aet_pmt_exit();
destroy_machine:
	aet_machine_destroy(machine);
	return err;
}
module_init(aet_init);

static void __exit aet_exit(void)
{
	aetfs_exit();
	aet_perf_exit();
	aet_sysfs_exit();
	aet_pmt_exit();
	aet_machine_destroy(machine);
}
module_exit(aet_exit);

MODULE_DESCRIPTION("Intel Application Energy Telemetry: energy and work per RMID");
MODULE_LICENSE("GPL");
