// SPDX-License-Identifier: GPL-2.0-only
/* Nodes and SNC, from made-up trees of sysfs and resctrl. */
#include <ftw.h>
#include <sys/stat.h>

#include "lib/energy/nodes.h"
#include "unit.h"

#define NO_NUMA (-1)

struct shape {
	int packages, cpus_a_package;
	int cpus_a_node;
	int caches;
	bool has_node_folders;
};

static __printf(1, 2) void make_dirs(const char *format, ...)
{
	char *path __free(malloc) = NULL;
	va_list args;

	va_start(args, format);
	path = vformat(format, args);
	va_end(args);
	for (char *slash = path; (slash = strchr(slash + 1, '/'));) {
		*slash = '\0';
		assert_true(!mkdir(path, 0700) || errno == EEXIST);
		*slash = '/';
	}
}

static void add_cpu(const char *root, int cpu, int package, int node)
{
	char *path __free(malloc) = xasprintf("%s/cpu%d/topology/physical_package_id", root, cpu);
	FILE *file;

	make_dirs("%s", path);
	file = fopen(path, "w");
	assert_non_null(file);
	fprintf(file, "%d\n", package);
	fclose(file);
	if (node != NO_NUMA)
		make_dirs("%s/cpu%d/node%d/", root, cpu, node);
}

/* One folder stands for both the CPUs' and resctrl's. */
static char *make_machine(struct shape shape)
{
	char *root = xstrdup("/tmp/aet-nodes-XXXXXX");

	assert_non_null(mkdtemp(root));
	make_dirs("%s/cpufreq/", root);
	make_dirs("%s/mon_data/mon_PERF_PKG_00/", root);
	for (int cpu = 0; cpu < shape.packages * shape.cpus_a_package; cpu++)
		add_cpu(root, cpu, cpu / shape.cpus_a_package,
			shape.cpus_a_node == NO_NUMA ? NO_NUMA : cpu / shape.cpus_a_node);
	for (int cache = 0; cache < shape.caches; cache++) {
		make_dirs("%s/mon_data/mon_L3_%02d/", root, cache);
		if (shape.has_node_folders)
			make_dirs("%s/mon_data/mon_L3_%02d/mon_sub_L3_%02d/", root, cache, cache);
	}
	return root;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
	return remove(path);
}

static void remove_machine(char *root)
{
	assert_int_equal(nftw(root, remove_entry, 8, FTW_DEPTH | FTW_PHYS), 0);
	free(root);
}

static void snc_is_more_nodes_than_caches(void **state)
{
	static const struct {
		struct shape shape;
		enum snc snc;
	} cases[] = {
		{ { 2, 6, 2, 2, true }, SNC_KNOWN },
		{ { 2, 6, 2, 2, false }, SNC_UNKNOWN },
		{ { 1, 6, 3, 1, false }, SNC_UNKNOWN },
		{ { 2, 6, 6, 2, false }, SNC_OFF },
		/* A cache for each node, one node for all, no NUMA, and no monitoring. */
		{ { 2, 6, 3, 4, false }, SNC_OFF },
		{ { 2, 6, 12, 1, false }, SNC_OFF },
		{ { 2, 6, NO_NUMA, 2, false }, SNC_OFF },
		{ { 2, 6, 2, 0, false }, SNC_OFF },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		char *root = make_machine(cases[i].shape);

		assert_int_equal(snc_detect(root, root), cases[i].snc);
		remove_machine(root);
	}
}

static void each_node_of_a_real_server_has_its_first_online_cpu(void **state)
{
	const struct shape server = { 2, 288, 96, 2, true };
	char *root = make_machine(server);

	char *offline __free(malloc) = xasprintf("%s/cpu96/topology/physical_package_id", root);
	struct node *nodes __free(malloc) = NULL;

	assert_int_equal(remove(offline), 0);
	assert_int_equal(nodes_read(root, &nodes), 6);
	for (int i = 0; i < 6; i++) {
		assert_int_equal(nodes[i].id, i);
		assert_int_equal(nodes[i].package, i / 3);
		assert_int_equal(nodes[i].first_cpu, 96 * i + (i == 1));
	}
	remove_machine(root);
}

static void a_node_that_spans_packages_is_listed_for_each(void **state)
{
	char *root = make_machine((struct shape){ 2, 2, 4, 2, false });
	struct node *nodes __free(malloc) = NULL;

	assert_int_equal(nodes_read(root, &nodes), 2);
	assert_int_equal(nodes[1].id, 0);
	assert_int_equal(nodes[1].package, 1);
	assert_int_equal(nodes[1].first_cpu, 2);
	remove_machine(root);
}

UNIT_TESTS(cmocka_unit_test(snc_is_more_nodes_than_caches),
	   cmocka_unit_test(each_node_of_a_real_server_has_its_first_online_cpu),
	   cmocka_unit_test(a_node_that_spans_packages_is_listed_for_each));
