// SPDX-License-Identifier: GPL-2.0-only
/*
 * Built against the headers of the release, and run with this checkout's library and module.
 * It prints what it finds, one fact a line. The device stands still but for what it is told to add.
 */
#include <aet.h>
#include <aet_counts.h>
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#define GROUP "/mon_groups/a"

static struct aet *aet;

static int must(int result)
{
	if (result < 0)
		errx(1, "%s", aet_error());
	return result;
}

/* As if the group had used that much on package 0. */
static void use(const char *path, int joules)
{
	struct aet_snapshot *snapshot;
	char command[64];

	must(aet_snapshot_read(aet, &snapshot));
	snprintf(command, sizeof(command), "oobmsm add 0 energy 0 %d 0 %d",
		 aet_snapshot_find_path(snapshot, path)->rmid, joules << 18);
	aet_snapshot_free(snapshot);
	if (system(command))
		errx(1, "'%s' failed", command);
}

static void use_here(int joules)
{
	char path[AET_PATH_SIZE];

	must(aet_group_of_task(0, path));
	use(path, joules);
}

static void sections(void)
{
	struct aet_result result = { .size = sizeof(result) };
	const char *name;

	must(aet_begin(aet, "job", AET_THREAD));
	use_here(1);
	for (int i = 0; i < 2; i++) {
		must(aet_begin(aet, "step", AET_THREAD));
		use_here(2);
		must(aet_end(aet, "step", NULL));
	}
	printf("ending the wrong section fails: %d\n", aet_end(aet, "step", NULL) < 0);
	must(aet_end(aet, "job", NULL));
	must(aet_begin(aet, "all", AET_PROCESS));
	use_here(3);
	must(aet_end(aet, "all", &result));
	printf("aet_end: %g J, %s %g %s\n", result.joules, result.events[0].name, result.values[0],
	       result.events[0].unit);
	for (size_t i = 0; (name = aet_section_name(aet, i)); i++) {
		must(aet_section_total(aet, name, &result));
		printf("section %zu: %s, %g J in %llu runs, of %zu events\n", i, name,
		       result.joules, result.runs, result.nr_events);
	}
}

static void snapshots(void)
{
	struct aet_snapshot *before, *after;
	const struct aet_group *group;
	struct aet_topology topology;
	struct aet_count count;
	__u64 fallen = 0;
	int event;

	must(aet_snapshot_read(aet, &before));
	use(GROUP, 4);
	must(aet_snapshot_read_events(aet, (const char *[]){ AET_ENERGY_EVENT, NULL }, &after));
	event = aet_snapshot_find_event(after, AET_ENERGY_EVENT);
	printf("snapshot: totals %d, %zu events, %zu packages, %zu groups, %zu regions\n",
	       before->totals, before->nr_events, before->nr_packages, before->nr_groups,
	       before->regions->count);
	for (size_t i = 0; (group = aet_snapshot_group(after, i)); i++) {
		count = aet_group_count(group, 0, event);
		printf("group %s: %s, parent %llu, exists %d, known %d, %g J\n", group->path,
		       aet_group_kind_name(group->kind), group->parent, group->exists, count.known,
		       aet_event_value(&after->events[event], count.value));
	}
	count = aet_snapshot_delta(before, after, aet_snapshot_find_path(after, GROUP), 0,
				   AET_ENERGY_EVENT, &fallen);
	printf("step: %llu, flags %u\n", count.value, count.flags);
	must(aet_topology_read(after, &topology));
	printf("topology: %zu packages; the second has %d CPUs from %d\n", topology.count,
	       topology.packages[1].nr_cpus, topology.packages[1].first_cpu);
	aet_snapshot_free(before);
	aet_snapshot_free(after);
}

static void make_and_remove(void)
{
	char path[AET_PATH_SIZE], **paths;
	double joules;
	pid_t *tids;

	must(aet_path_monitor("/gold", "b", path));
	must(aet_group_create(aet, path));
	printf("making %s again is EEXIST: %d\n", path, aet_group_create(aet, path) == -EEXIST);
	must(aet_group_find(aet, "b", path));
	must(aet_group_join(aet, "/gold", 0));
	must(aet_group_join(aet, path, 0));
	printf("tasks in %s: %d\n", path, must(aet_group_tasks(aet, path, &tids)));
	free(tids);
	printf("groups: %d\n", must(aet_group_list(aet, &paths)));
	aet_group_list_free(paths);
	use(path, 5);
	must(aet_group_read_total(aet, "/gold", 0, AET_ENERGY_EVENT, &joules));
	printf("total of /gold: %g J\n", joules);
	must(aet_group_remove(aet, path));
	must(aet_group_of_task(0, path));
	printf("after its removal the caller is in %s\n", path);
}

static void custody(void)
{
	struct aet_custody *custody;
	struct aet_meter *meter;
	char path[AET_PATH_SIZE];

	must(aet_meter_new(aet, &meter));
	must(aet_meter_add_group(meter, GROUP));
	must(aet_custody_new(aet, meter, &custody));
	printf("taken: %d\n", must(aet_custody_take(custody, getpid(), 0)));
	use(GROUP, 1);
	use_here(6);
	must(aet_meter_settle(meter, false));
	printf("meter: %g J of %s\n",
	       aet_event_value(&meter->events[0], aet_meter_count(meter, 0, 0).value),
	       meter->events[0].name);
	aet_custody_free(custody);
	aet_meter_free(meter);
	must(aet_group_of_task(0, path));
	printf("given back to %s\n", path);
}

static void library(void)
{
	char escaped[AET_ESCAPED_SIZE(4)];
	unsigned int offered, counted;

	aet_rmids(aet, &offered, &counted);
	printf("context: %s, source %d, %u and %u RMIDs\n", aet_info(aet)->mount,
	       aet_info(aet)->source, offered, counted);
	aet_escape(escaped, "a\\\n\377");
	printf("escaped: %s\n", escaped);
	for (unsigned int flag = AET_HELD; flag <= AET_SHARED; flag <<= 1)
		printf("flag %u: %s\n", flag, aet_flag_name(flag));
	snapshots();
	make_and_remove();
	custody();
	sections();
}

static void workload(pid_t pid)
{
	struct aet_workload *workload;
	char path[AET_PATH_SIZE];

	must(aet_group_of_task(pid, path));
	must(aet_workload_read(path, &workload));
	printf("aet_workload_read: %s %s, followed %d, in %s, of '%s', as '%s/%s/%s', shared %d\n",
	       workload->kind, workload->name, aet_path_is_followed(path), workload->cgroup,
	       workload->user, workload->pod_namespace, workload->pod, workload->container,
	       workload->shared);
	free(workload);
}

static void saved_snapshot(void)
{
	const struct aet_group *group;
	struct aet_snapshot *snapshot;
	char *text = NULL;

	if (getdelim(&text, &(size_t){ 0 }, '\0', stdin) < 0)
		err(1, "standard input");
	must(aet_snapshot_parse(text, &snapshot));
	printf("epoch %s, at %llu and %llu\n", snapshot->epoch, snapshot->time, snapshot->realtime);
	for (size_t g = 0; (group = aet_snapshot_group(snapshot, g)); g++) {
		printf("%s: id %llu, parent %llu, %s, RMID %d, from %llu to %llu\n", group->path,
		       group->id, group->parent, aet_group_kind_name(group->kind), group->rmid,
		       group->created, group->removed);
		for (size_t p = 0; p < snapshot->nr_packages; p++) {
			printf("%s on package %d:", group->path, snapshot->packages[p]);
			for (size_t e = 0; e < snapshot->nr_events; e++) {
				struct aet_count count =
					aet_group_count(group, snapshot->packages[p], e);

				printf(" %s=%llu/%d/%#x", snapshot->events[e].name, count.value,
				       count.known, count.flags);
			}
			putchar('\n');
		}
	}
	aet_snapshot_free(snapshot);
	free(text);
}

static void *next(char **at, size_t size)
{
	*at += size;
	return *at - size;
}

static void binary_snapshot(int fd, const char *title, const struct aet_choice *choice)
{
	static __u64 buffer[8192];
	char *at = (char *)buffer;
	struct aet_counts_package *packages;
	struct aet_counts_event *events;
	struct aet_counts_head *head;
	ssize_t size;

	if (ioctl(fd, AET_IOC_CHOOSE, choice)) {
		printf("%s: %s\n", title, strerror(errno));
		return;
	}
	size = pread(fd, buffer, sizeof(buffer), 0);
	head = next(&at, sizeof(*head));
	events = next(&at, head->nr_events * sizeof(*events));
	packages = next(&at, head->nr_packages * sizeof(*packages));
	printf("%s: %u events, %u packages, %u groups\n", title, head->nr_events,
	       head->nr_packages, head->nr_groups);
	for (__u32 e = 0; e < head->nr_events; e++)
		printf("%s: event %s %s %llu\n", title, events[e].name, events[e].unit,
		       events[e].fraction_bits);
	for (__u32 g = 0; g < head->nr_groups; g++) {
		struct aet_counts_group *group = next(&at, sizeof(*group));
		const char *path = next(&at, group->path_size);

		if (!group->id)
			path = g + 1 == head->nr_groups ? "id 0, last" : "id 0";
		printf("%s: %s has parent %llu, lender %llu, has_lent %u\n", title, path,
		       group->parent, group->lender, group->has_lent);
		for (__u32 p = 0; p < head->nr_packages; p++) {
			struct aet_counts_row *row = next(&at, sizeof(*row) + 8 * head->nr_events);

			printf("%s: %s on package %llu: ", title, path, packages[p].id);
			printf("flags %#x, available %#x, first count %llu\n", row->flags,
			       row->available, row->counts[0]);
		}
		if (group->has_lent)
			next(&at, 8 * head->nr_packages * head->nr_events);
	}
	printf("%s: %zd bytes are left over\n", title, size - (at - (char *)buffer));
}

static void binary_snapshots(const char *file)
{
	int fd = open(file, O_RDONLY);

	if (fd < 0)
		err(1, "%s", file);
	binary_snapshot(fd, "all", &(struct aet_choice){});
	binary_snapshot(fd, "chosen", &(struct aet_choice){
		.flags = AET_CHOOSE_EVENTS | AET_CHOOSE_GROUPS,
		.nr_events = 2, .events = { "core_energy", "absent" },
		.nr_groups = 1, .groups = { { .name = "a" } },
	});
	binary_snapshot(fd, "too many", &(struct aet_choice){
		.flags = AET_CHOOSE_GROUPS, .nr_groups = AET_CHOICE_GROUPS + 1,
	});
}

int main(int argc, char **argv)
{
	if (argc == 2 && !strcmp(argv[1], "parse")) {
		saved_snapshot();
		return 0;
	}
	must(aet_open(&(struct aet_options){ .size = sizeof(struct aet_options) }, &aet));
	if (argc == 2 && !strcmp(argv[1], "library"))
		library();
	else if (argc == 3 && !strcmp(argv[1], "workload"))
		workload(atoi(argv[2]));
	else if (argc == 3 && !strcmp(argv[1], "snapshot"))
		binary_snapshots(argv[2]);
	else
		errx(2, "usage: released-program parse | library | workload PID | snapshot FILE");
	aet_close(aet);
	return 0;
}
