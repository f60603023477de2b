// SPDX-License-Identifier: GPL-2.0-only
#include "traits.h"

#define MAX_CPUS 65536

int workload_starter(const struct workload *workload)
{
	const char *project = workload_get(workload, ATTR_PROJECT);
	const char *name = workload_get(workload, ATTR_NAME);

	if (workload_is(workload, "container") && *workload_get(workload, ATTR_USER))
		return ATTR_USER;
	if (*workload_get(workload, ATTR_NAMESPACE))
		return ATTR_NAMESPACE;
	/* A cloud's guests are named PROJECT/NAME. */
	return *project && starts_with(name, project) && name[strlen(project)] == '/' ?
	       ATTR_PROJECT : -1;
}

double workload_size(const struct workload *workload)
{
	double cpus = strtod(workload_get(workload, ATTR_CPUS), NULL);

	return cpus > 0 ? MIN(cpus, MAX_CPUS) : 0;
}
