// SPDX-License-Identifier: MIT
#include "context.h"

const struct aet_info *aet_info(const struct aet *aet)
{
	return &aet->info;
}

const char *aet_version(void)
{
	return AET_VERSION;
}

static unsigned int read_rmids(const struct aet *aet, const char *resource)
{
	char *text __free(malloc) = read_file("%s/info/%s/num_rmids", aet->mount, resource);

	return text ? atoi(text) : 0;
}

/* Sub-NUMA clustering divides what resctrl hands out, and only L3_MON shows that. */
void aet_rmids(const struct aet *aet, unsigned int *offered, unsigned int *counted)
{
	*counted = read_rmids(aet, "PERF_PKG_MON");
	*offered = read_rmids(aet, "L3_MON") ?: *counted;
}
