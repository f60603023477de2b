/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Intel Application Energy Telemetry: what every part of the module shares.
 *
 * A core reports what it does, by RMID, to an aggregator, which counts it in an
 * MMIO region. pmt/ finds the regions and hands them to counters/, which gives
 * each a layout from events/. sysfs/, books/ and perf/ are views of counters/,
 * and aetfs/ shows the books inside resctrl.
 */
#ifndef _INTEL_AET_H
#define _INTEL_AET_H

#include <linux/types.h>

struct aet_machine;
struct pci_dev;

/* In a layout, and in a machine. A set of events is a u32. */
#define AET_MAX_EVENTS	32
#define AET_MAX_RMIDS	4096
/* Room for the one line that says why something is refused. */
#define AET_REASON_SIZE	192

enum aet_kind {
	AET_ENERGY,
	AET_PERF,
	AET_KINDS,
	AET_UNLISTED = AET_KINDS,
};

static inline const char *aet_kind_name(enum aet_kind kind)
{
	return kind == AET_ENERGY ? "energy" : "perf";
}

/**
 * struct aet_region_info - what firmware says of a telemetry region
 * @device: name of its PCI function
 * @index: its position among that function's telemetry entries
 * @guid: names its layout
 * @kind: the per-RMID feature that lists @guid, or %AET_UNLISTED
 * @package: physical package id, or -1
 * @num_rmids: how many RMIDs its aggregator tracks
 * @size: in bytes
 * @base: its mapping, good until aet_region_detach(); unused if there is a @fault
 * @pdev: its PCI function, as long as @base; NULL for a fake region
 * @fault: why the description cannot be used, or empty
 */
struct aet_region_info {
	char device[24];
	unsigned int index;
	u32 guid;
	enum aet_kind kind;
	int package;
	u32 num_rmids;
	u32 size;
	void __iomem *base;
	struct pci_dev *pdev;
	char fault[AET_REASON_SIZE];
};

int aet_region_attach(struct aet_machine *machine, const struct aet_region_info *info);
void aet_region_detach(struct aet_machine *machine, const char *device);

int aet_pmt_init(struct aet_machine *machine);
void aet_pmt_exit(void);
int aet_sysfs_init(struct aet_machine *machine);
void aet_sysfs_exit(void);
int aet_perf_init(struct aet_machine *machine);
void aet_perf_allow_events(void);
void aet_perf_exit(void);
int aetfs_init(struct aet_machine *machine);
void aetfs_exit(void);

#endif
