/* SPDX-License-Identifier: GPL-2.0-only */
/* NUMA nodes, and sub-NUMA clustering (SNC), which makes several nodes of one L3 cache. */
#ifndef AET_NODES_H
#define AET_NODES_H

#include "lib/base/base.h"

#define CPUS_DIR "/sys/devices/system/cpu"

/* The online CPUs that are in one node and one package. */
struct node {
	int id, package, first_cpu;
};

enum snc {
	SNC_OFF,
	SNC_KNOWN,	/* to resctrl, which shares each cache's RMIDs out among its nodes */
	SNC_UNKNOWN,	/* to resctrl, whose memory traffic and cache occupancy are then wrong */
};

/* Returns how many there are under @cpus_dir, in the order of their CPUs. Free them. */
size_t nodes_read(const char *cpus_dir, struct node **nodes);
/* By the resctrl at @mount. This reads a file for each CPU, so keep the answer. */
enum snc snc_detect(const char *cpus_dir, const char *mount);

#endif
