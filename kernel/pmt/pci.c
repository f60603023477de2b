// SPDX-License-Identifier: GPL-2.0-only
/*
 * Following the PCI functions that can have regions.
 *
 * This is not a PCI driver: intel_vsec owns these functions, if anything does.
 * We map their BARs without claiming them, and only read. A bus notifier tells
 * us when a function comes, goes, or is given to a driver such as vfio-pci.
 *
 * Lock order: PCI's rescan lock, a device's lock, functions_lock, the machine's.
 */
#include <linux/debugfs.h>
#include <linux/module.h>
#include <linux/pci.h>
#include <linux/pm_runtime.h>
#include <linux/workqueue.h>

#include "counters/machine.h"
#include "pmt/dump.h"
#include "pmt/features.h"

struct pci_function {
	struct aet_function tables;
	struct list_head node;
	struct pci_dev *pdev;
	void __iomem *bars[AET_BARS];
};

static const struct pci_device_id oobmsm_ids[] = {
	{ PCI_VDEVICE(INTEL, 0x09a7) },
	{ PCI_VDEVICE(INTEL, 0x09a1) },
	{ }
};
MODULE_DEVICE_TABLE(pci, oobmsm_ids);

static struct aet_machine *machine;
static DEFINE_MUTEX(functions_lock);
static LIST_HEAD(functions);
/* Only ever added to. */
static u32 other_features[AET_MAX_ENTRIES];
static unsigned int nr_other_features;
static struct dentry *debug_dir;

static struct pci_function *to_pci_function(struct aet_function *tables)
{
	return container_of(tables, struct pci_function, tables);
}

static u32 read_config(struct aet_function *tables, u32 offset)
{
	u32 word;

	return pci_read_config_dword(to_pci_function(tables)->pdev, offset, &word) ? 0 : word;
}

static u32 read_bar(struct aet_function *tables, unsigned int bar, u64 offset)
{
	return readl(to_pci_function(tables)->bars[bar] + offset);
}

static int found(struct aet_function *tables, struct aet_region_info *info, unsigned int bar,
		 u64 offset)
{
	struct pci_function *function = to_pci_function(tables);

	strscpy(info->device, pci_name(function->pdev), sizeof(info->device));
	info->pdev = function->pdev;
	info->base = info->fault[0] ? NULL : function->bars[bar] + offset;
	return aet_region_attach(machine, info);
}

static void complain(struct aet_function *tables, const char *reason)
{
	pr_warn("%s: refused: %s\n", pci_name(to_pci_function(tables)->pdev), reason);
}

static void pass_over(struct aet_function *tables, u32 feature)
{
	lockdep_assert_held(&functions_lock);
	for (unsigned int i = 0; i < nr_other_features; i++) {
		if (other_features[i] == feature)
			return;
	}
	if (nr_other_features == ARRAY_SIZE(other_features))
		return;
	other_features[nr_other_features] = feature;
	/* Pairs with aet_pmt_other_features(). */
	smp_store_release(&nr_other_features, nr_other_features + 1);
}

unsigned int aet_pmt_other_features(const u32 **ids)
{
	*ids = other_features;
	/* Pairs with pass_over(). */
	return smp_load_acquire(&nr_other_features);
}

static int map_bars(struct pci_function *function)
{
	for (int bar = 0; bar < AET_BARS; bar++) {
		struct resource *resource = &function->pdev->resource[bar];

		if (resource_type(resource) != IORESOURCE_MEM || !resource->parent)
			continue;
		function->bars[bar] = pci_ioremap_bar(function->pdev, bar);
		if (!function->bars[bar])
			return -ENOMEM;
		function->tables.bar_size[bar] = resource_size(resource);
	}
	return 0;
}

static void detach(struct pci_function *function)
{
	lockdep_assert_held(&functions_lock);

	/* Once this returns, no reader is in the mappings and none can enter. */
	aet_region_detach(machine, pci_name(function->pdev));
	for (int bar = 0; bar < AET_BARS; bar++) {
		if (function->bars[bar])
			iounmap(function->bars[bar]);
	}
	pci_disable_device(function->pdev);
	pm_runtime_put(&function->pdev->dev);
	pci_dev_put(function->pdev);
	list_del(&function->node);
	kfree(function);
}

static bool has_foreign_driver(struct pci_dev *pdev)
{
	/* The driver cannot be unloaded under us: its unbind event waits for this lock. */
	struct device_driver *driver = READ_ONCE(pdev->dev.driver);

	lockdep_assert_held(&functions_lock);
	return driver && strcmp(driver->name, "intel_vsec");
}

static int attach(struct pci_dev *pdev)
{
	struct pci_function *function, blank = {
		.tables = {
			.read_config = read_config,
			.read_bar = read_bar,
			.found = found,
			.complain = complain,
			.pass_over = pass_over,
		},
		.pdev = pdev,
	};
	int err;

	/* Older Xeons have the same device id, and are left untouched. */
	if (!aet_tables_have_features(&blank.tables))
		return 0;
	if (has_foreign_driver(pdev)) {
		complain(&blank.tables, "another driver has it, so its regions are not counted");
		return 0;
	}

	function = kmemdup(&blank, sizeof(blank), GFP_KERNEL);
	if (!function)
		return -ENOMEM;
	err = pm_runtime_resume_and_get(&pdev->dev);
	if (err)
		goto free;
	err = pci_enable_device_mem(pdev);
	if (err)
		goto suspend;
	pci_dev_get(pdev);
	list_add_tail(&function->node, &functions);

	err = map_bars(function) ?: aet_tables_parse(&function->tables);
	if (err)
		detach(function);
	return err;

suspend:
	pm_runtime_put(&pdev->dev);
free:
	kfree(function);
	return err;
}

static struct pci_function *find_function(struct pci_dev *pdev)
{
	struct pci_function *function;

	lockdep_assert_held(&functions_lock);
	list_for_each_entry(function, &functions, node) {
		if (function->pdev == pdev)
			return function;
	}
	return NULL;
}

/* A function that does not work is left out. Only a lack of memory is an error. */
static int attach_all(void)
{
	struct pci_dev *pdev = NULL;
	int result = 0;

	/* With this held, a function that we find has its BARs and stays. */
	pci_lock_rescan_remove();
	mutex_lock(&functions_lock);
	while ((pdev = pci_get_device(PCI_VENDOR_ID_INTEL, PCI_ANY_ID, pdev))) {
		int err = pci_match_id(oobmsm_ids, pdev) && !find_function(pdev) ? attach(pdev) : 0;

		if (err)
			pr_err("%s: cannot attach (error %d)\n", pci_name(pdev), err);
		if (err == -ENOMEM)
			result = err;
	}
	mutex_unlock(&functions_lock);
	pci_unlock_rescan_remove();
	return result;
}

static void attach_work_fn(struct work_struct *work)
{
	attach_all();
}

static DECLARE_WORK(attach_work, attach_work_fn);

static int bus_event(struct notifier_block *block, unsigned long event, void *dev)
{
	struct pci_dev *pdev = to_pci_dev(dev);
	struct pci_function *function;

	if (!pci_match_id(oobmsm_ids, pdev))
		return NOTIFY_DONE;

	mutex_lock(&functions_lock);
	function = find_function(pdev);
	switch (event) {
	case BUS_NOTIFY_ADD_DEVICE:
	case BUS_NOTIFY_UNBOUND_DRIVER:
	case BUS_NOTIFY_DRIVER_NOT_BOUND:
		/* Later: a new function has no BARs yet, and the rescan lock may be held. */
		if (!function)
			queue_work(system_long_wq, &attach_work);
		break;
	case BUS_NOTIFY_BIND_DRIVER:
		if (function && has_foreign_driver(pdev))
			detach(function);
		break;
	case BUS_NOTIFY_DEL_DEVICE:
		if (function)
			detach(function);
		break;
	}
	mutex_unlock(&functions_lock);
	return NOTIFY_OK;
}

static struct notifier_block bus_notifier = { .notifier_call = bus_event };

/* A function that is not attached has no BARs here, and shows why in its capabilities. */
static int replay_show(struct seq_file *seq, void *unused)
{
	struct pci_dev *pdev = NULL;
	int err = 0;

	seq_printf(seq, "replay 1\ncpu %x %x\n", machine->nr_packages, machine->config.cpu_rmids);
	if (mutex_lock_killable(&functions_lock))
		return -EINTR;
	while ((pdev = pci_get_device(PCI_VENDOR_ID_INTEL, PCI_ANY_ID, pdev))) {
		struct pci_function blank = { .tables.read_config = read_config, .pdev = pdev };
		struct pci_function *function = find_function(pdev) ?: &blank;

		if (err || !pci_match_id(oobmsm_ids, pdev))
			continue;
		seq_printf(seq, "# %s\nfunction %x\n", pci_name(pdev), pdev->device);
		err = aet_dump_function(seq, &function->tables, function->bars);
	}
	mutex_unlock(&functions_lock);
	seq_puts(seq, "end\n");
	return err;
}
DEFINE_SHOW_ATTRIBUTE(replay);

int aet_pmt_init(struct aet_machine *the_machine)
{
	int err;

	machine = the_machine;
	err = bus_register_notifier(&pci_bus_type, &bus_notifier);
	if (err)
		return err;
	err = attach_all();
	if (err) {
		aet_pmt_exit();
		return err;
	}
	debug_dir = debugfs_create_dir("intel_aet", NULL);
	debugfs_create_file("replay", 0400, debug_dir, NULL, &replay_fops);
	return 0;
}

void aet_pmt_exit(void)
{
	struct pci_function *function, *next;

	debugfs_remove(debug_dir);
	bus_unregister_notifier(&pci_bus_type, &bus_notifier);
	cancel_work_sync(&attach_work);
	mutex_lock(&functions_lock);
	list_for_each_entry_safe(function, next, &functions, node)
		detach(function);
	mutex_unlock(&functions_lock);
}
