// SPDX-License-Identifier: MIT
/* The aggregators' health, from the module's sysfs. Linux's own driver shows none. */
#include <fcntl.h>

#include "error.h"

struct region {
	struct aet_region public;
	char name[NAME_MAX + 1], guid[AET_WORD_SIZE], kind[AET_WORD_SIZE], state[256];
};

struct regions {
	struct aet_regions public;
	struct region all[];
};

static int open_region(const char *name)
{
	char path[PATH_MAX];

	snprintf(path, sizeof(path), SYSFS_DIR "/regions/%s", name);
	return open(path, O_PATH | O_CLOEXEC);
}

/* Every snapshot reads dozens of these, and sysfs gives all of one to the first read. */
static void read_attribute(int dir, const char *name, char *out, size_t size)
{
	int fd = openat(dir, name, O_RDONLY | O_CLOEXEC);
	ssize_t length = fd < 0 ? 0 : read(fd, out, size - 1);

	out[MAX(length, 0)] = '\0';
	*strchrnul(out, '\n') = '\0';
	free_fd(&fd);
}

/* "Unavailable" counts as 0. */
static __u64 read_number(int dir, const char *name)
{
	char text[AET_WORD_SIZE];

	read_attribute(dir, name, text, sizeof(text));
	return strtoull(text, NULL, 10);
}

__u64 aet_region_read_losses(const struct aet_region *region)
{
	int dir = open_region(region->name);
	__u64 losses = read_number(dir, "data_loss_count");

	free_fd(&dir);
	return losses;
}

double aet_region_read_clock(const struct aet_region *region)
{
	char text[2 * AET_WORD_SIZE], *point;
	int dir = open_region(region->name);
	double seconds;

	read_attribute(dir, "last_update_time", text, sizeof(text));
	free_fd(&dir);
	/* strtod() would want the decimal point of the program's locale. */
	seconds = strtoull(text, &point, 10);
	return *point == '.' ? seconds + strtoull(point + 1, NULL, 10) / 1e9 : 0;
}

static void read_region(struct region *region, const char *name)
{
	struct aet_region *public = &region->public;
	char *rest = region->state;
	int dir = open_region(name);

	*public = (struct aet_region){
		.name = region->name, .guid = region->guid, .kind = region->kind,
		.state = region->state,
	};
	snprintf(region->name, sizeof(region->name), "%s", name);
	public->package = read_number(dir, "package");
	read_attribute(dir, "guid", region->guid, sizeof(region->guid));
	read_attribute(dir, "kind", region->kind, sizeof(region->kind));
	read_attribute(dir, "state", region->state, sizeof(region->state));
	strsep(&rest, ":");
	public->reason = rest ? rest + strspn(rest, " ") : "";
	public->served = !strcmp(region->state, "active") || !strcmp(region->state, "forced") ||
			 !strcmp(region->state, "stalled");
	public->num_rmids = read_number(dir, "num_rmids");
	public->data_losses = read_number(dir, "data_loss_count");
	free_fd(&dir);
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
