// SPDX-License-Identifier: GPL-2.0-only
#include <fnmatch.h>

#include "nodes.h"

/* The numbers that end those names in @path that match @pattern. Returns how many. */
static size_t list_numbers(const char *path, const char *pattern, int **numbers)
{
	DIR *dir __free(dir) = opendir(path);
	struct dirent *entry;
	size_t count = 0;

	*numbers = NULL;
	while (dir && (entry = readdir(dir))) {
		if (!fnmatch(pattern, entry->d_name, 0))
			*(int *)append(numbers, &count, sizeof(int)) =
				atoi(entry->d_name + strcspn(pattern, "["));
	}
	return count;
}

/* False if @cpu is offline. A kernel without NUMA has only node 0. */
static bool locate(const char *cpus_dir, int cpu, struct node *node)
{
	char *dir __free(malloc) = xasprintf("%s/cpu%d", cpus_dir, cpu);
	char *package __free(malloc) = read_file("%s/topology/physical_package_id", dir);
	int *ids __free(malloc) = NULL;

	if (!package)
		return false;
	node->id = list_numbers(dir, "node[0-9]*", &ids) ? *ids : 0;
	node->package = atoi(package);
	node->first_cpu = cpu;
	return true;
}

static int compare_nodes(const void *a, const void *b)
{
	return COMPARE(((const struct node *)a)->first_cpu, ((const struct node *)b)->first_cpu);
}

size_t nodes_read(const char *cpus_dir, struct node **nodes)
{
	int *cpus __free(malloc) = NULL;
	size_t nr_cpus = list_numbers(cpus_dir, "cpu[0-9]*", &cpus), count = 0;

	*nodes = xcalloc(nr_cpus + 1, sizeof(**nodes));
	for (size_t i = 0; i < nr_cpus; i++) {
		struct node *new = *nodes + count, *same = *nodes;

		if (!locate(cpus_dir, cpus[i], new))
			continue;
		while (same->id != new->id || same->package != new->package)
			same++;
		same->first_cpu = MIN(same->first_cpu, new->first_cpu);
		count += same == new;
	}
	qsort(*nodes, count, sizeof(**nodes), compare_nodes);
	return count;
}

/* Without SNC, a node can span packages. */
static size_t count_node_ids(const char *cpus_dir)
{
	struct node *nodes __free(malloc) = NULL;
	size_t nr_nodes = nodes_read(cpus_dir, &nodes), count = 0;

	for (size_t i = 0; i < nr_nodes; i++) {
		size_t first = 0;

		while (nodes[first].id != nodes[i].id)
			first++;
		count += first == i;
	}
	return count;
}

enum snc snc_detect(const char *cpus_dir, const char *mount)
{
	char *data __free(malloc) = xasprintf("%s/mon_data", mount), *cache __free(malloc) = NULL;
	int *caches __free(malloc) = NULL, *parts __free(malloc) = NULL;
	size_t nr_caches = list_numbers(data, "mon_L3_[0-9]*", &caches);

	if (!nr_caches)
		return SNC_OFF;
	cache = xasprintf("%s/mon_L3_%02d", data, *caches);
	if (list_numbers(cache, "mon_sub_L3_[0-9]*", &parts))
		return SNC_KNOWN;
	return count_node_ids(cpus_dir) > nr_caches ? SNC_UNKNOWN : SNC_OFF;
}
