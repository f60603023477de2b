// SPDX-License-Identifier: MIT
#include <unistd.h>

#include "error.h"

static struct aet_package *find_or_add(struct aet_topology *topology, int id)
{
	for (size_t i = 0; i < topology->count; i++) {
		if (topology->packages[i].id == id)
			return &topology->packages[i];
	}
	if (topology->count == AET_MAX_PACKAGES)
		return NULL;
	topology->packages[topology->count] = (struct aet_package){ .id = id, .first_cpu = -1 };
	return &topology->packages[topology->count++];
}

static int compare_packages(const void *a, const void *b)
{
	return COMPARE(((const struct aet_package *)a)->id, ((const struct aet_package *)b)->id);
}

int aet_topology_read(const struct aet_snapshot *snapshot, struct aet_topology *topology)
{
	long nr_cpus = sysconf(_SC_NPROCESSORS_CONF);

	topology->count = 0;
	for (size_t i = 0; i < snapshot->nr_packages; i++)
		find_or_add(topology, snapshot->packages[i]);
	for (int cpu = 0; cpu < nr_cpus; cpu++) {
		char *id __free(malloc) =
			read_file("/sys/devices/system/cpu/cpu%d/topology/physical_package_id",
				  cpu);
		struct aet_package *package = id ? find_or_add(topology, atoi(id)) : NULL;

		if (id && !package)
			return fail(E2BIG, "there are more than %d packages; update aet",
				    AET_MAX_PACKAGES);
		if (package && !package->nr_cpus++)
			package->first_cpu = cpu;
	}
	qsort(topology->packages, topology->count, sizeof(struct aet_package), compare_packages);
	return 0;
}
