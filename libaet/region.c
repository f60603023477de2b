// SPDX-License-Identifier: MIT
/* The aggregators' health, from the module's sysfs. Linux's own driver shows none. */
#include "error.h"

struct region {
	struct aet_region public;
	char name[NAME_MAX + 1], guid[AET_WORD_SIZE], kind[AET_WORD_SIZE], state[256];
};

struct regions {
	struct aet_regions public;
	struct region all[];
};

static void read_attribute(const struct aet_region *region, const char *name, char *out,
			   size_t size)
{
	char *text __free(malloc) = read_file(SYSFS_DIR "/regions/%s/%s", region->name, name);

	snprintf(out, size, "%s", text ?: "");
}

/* "Unavailable" counts as 0. */
static __u64 read_number(const struct aet_region *region, const char *name)
{
	char text[AET_WORD_SIZE];

	read_attribute(region, name, text, sizeof(text));
	return strtoull(text, NULL, 10);
}

__u64 aet_region_read_losses(const struct aet_region *region)
{
	return read_number(region, "data_loss_count");
}

double aet_region_read_clock(const struct aet_region *region)
{
	char text[2 * AET_WORD_SIZE], *point;
	double seconds;

	/* strtod() would want the decimal point of the program's locale. */
	read_attribute(region, "last_update_time", text, sizeof(text));
	seconds = strtoull(text, &point, 10);
	return *point == '.' ? seconds + strtoull(point + 1, NULL, 10) / 1e9 : 0;
}

static void read_region(struct region *region, const char *name)
{
	struct aet_region *public = &region->public;
	char *rest = region->state;

	*public = (struct aet_region){
		.name = region->name, .guid = region->guid, .kind = region->kind,
		.state = region->state,
	};
	snprintf(region->name, sizeof(region->name), "%s", name);
	public->package = read_number(public, "package");
	read_attribute(public, "guid", region->guid, sizeof(region->guid));
	read_attribute(public, "kind", region->kind, sizeof(region->kind));
	read_attribute(public, "state", region->state, sizeof(region->state));
	strsep(&rest, ":");
	public->reason = rest ? rest + strspn(rest, " ") : "";
	public->served = !strcmp(region->state, "active") || !strcmp(region->state, "forced") ||
			 !strcmp(region->state, "stalled");
	public->num_rmids = read_number(public, "num_rmids");
	public->data_losses = aet_region_read_losses(public);
}

static int is_region(const struct dirent *entry)
{
	return *entry->d_name != '.';
}

int aet_regions_read(struct aet_regions **result)
{
	struct dirent **entries __free(malloc) = NULL;
	int count = scandir(SYSFS_DIR "/regions", &entries, is_region, alphasort);
	struct regions *regions;

	*result = NULL;
	if (count < 0 && errno == ENOMEM)
		return no_memory();
	count = count < 0 ? 0 : count;
	regions = calloc(1, sizeof(*regions) + count * sizeof(*regions->all));
	for (int i = 0; i < count; i++) {
		if (regions)
			read_region(&regions->all[i], entries[i]->d_name);
		free(entries[i]);
	}
	if (!regions)
		return no_memory();
	regions->public.count = count;
	*result = &regions->public;
	return 0;
}

void aet_regions_free(struct aet_regions *regions)
{
	free(regions);
}

const struct aet_region *aet_regions_get(const struct aet_regions *regions, size_t index)
{
	if (index >= regions->count)
		return NULL;
	return &container_of(regions, struct regions, public)->all[index].public;
}
