// SPDX-License-Identifier: GPL-2.0-only
/* The reader of the binary snapshot, on a folder that is laid out as a mount of aetfs. */
#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "kernel/uapi/aet_counts.h"
#include "unit.h"

#define INFO "/info/PERF_PKG_MON"

struct group {
	struct aet_counts_group head;
	char path[16];
	struct {
		__u32 flags, available;
		__u64 counts[2];
	} rows[2];
};

static const struct sample {
	struct aet_counts_head head;
	struct aet_counts_event events[2];
	struct aet_counts_package packages[2];
	struct group root;
	__u64 repaid[2][2];
	struct group borrower, removed;
} good = {
	.head = { 81, 1798, 0x5f0c, .nr_events = 2, .nr_packages = 2, .nr_groups = 3 },
	.events = { { "core_energy", "joules", 18 }, { "pcnt", "cycles", 0 } },
	.packages = { { .id = 3 }, { .id = 0 } },
	.root = {
		{ .id = 1, .path_size = 16, .has_lent = 1 }, "/",
		{ { 0, 3, { 100, UINT64_MAX } }, { 0, 3, { 200, 2 } } },
	},
	.repaid = { { 4, 0 }, { 5, 0 } },
	.borrower = {
		{ .id = 7, .parent = 1, .lender = 1, .removed = 9, .rmid = 6, .path_size = 16 },
		"/mon_groups/a\377", { { AET_HELD | BIT(20), 1, { 30 } }, { 0, ~0U, { 40, 1 } } },
	},
	.removed = { { .rmid = -1, .path_size = 16 }, "-", { { 0, 3, { 6 } }, { 0, 3, { 8 } } } },
};

static char mount[32];
static bool module_is_old;

/* The module's part is only to accept a choice. An old one refuses it, as a plain file does. */
int ioctl(int fd, unsigned long request, ...)
{
	va_list args;
	void *pointer;

	va_start(args, request);
	pointer = va_arg(args, void *);
	va_end(args);
	if (request == AET_IOC_CHOOSE && !module_is_old)
		return 0;
	return syscall(SYS_ioctl, fd, request, pointer);
}

static int make_mount(void **state)
{
	char *command __free(malloc) = NULL;

	stpcpy(mount, "/tmp/aet-unit.XXXXXX");
	command = xasprintf("cd %s && mkdir -p ." INFO " && touch ." INFO "/mon_features",
			    mkdtemp(mount));
	return system(command);
}

static int remove_mount(void **state)
{
	char *command __free(malloc) = xasprintf("rm -r %s", mount);

	return system(command);
}

static int try_read(const void *bytes, size_t size, struct aet_snapshot **snapshot)
{
	char *path __free(malloc) = xasprintf("%s" INFO "/snapshot", mount);
	int fd = creat(path, 0600);
	struct aet *aet __free(context) = NULL;

	assert_int_equal(write(fd, bytes, size), size);
	close(fd);
	assert_int_equal(aet_open(&(struct aet_options){ sizeof(struct aet_options), mount }, &aet),
			 0);
	return aet_snapshot_read(aet, snapshot);
}

static void assert_refused(const void *bytes, size_t size, const char *reason)
{
	struct aet_snapshot *snapshot;

	assert_int_equal(try_read(bytes, size, &snapshot), -EPROTO);
	assert_contains(aet_error(), reason);
	assert_null(snapshot);
}

static void every_field_is_read(void **state)
{
	struct aet_snapshot *snapshot __free(snapshot) = NULL;
	const struct aet_group *root, *borrower;

	assert_int_equal(try_read(&good, sizeof(good), &snapshot), 0);
	assert_string_equal(snapshot->epoch, "0000000000005f0c");
	assert_true(snapshot->totals && snapshot->time == 81 && snapshot->realtime == 1798);
	assert_int_equal(snapshot->events[0].fraction_bits, 18);
	assert_true(snapshot->packages[0] == 0 && snapshot->packages[1] == 3);
	assert_int_equal(aet_snapshot_group(snapshot, 0)->kind, AET_GROUP_REMOVED);
	root = aet_snapshot_find_path(snapshot, "/");
	assert_int_equal(aet_group_count(root, 3, 1).value, UINT64_MAX);
	assert_int_equal(aet_group_count(root, 0, 0).value, 200);
	borrower = aet_snapshot_find_id(snapshot, 7);
	assert_string_equal(borrower->path, "/mon_groups/a\377");
	assert_true(borrower->kind == AET_GROUP_MONITOR && borrower->rmid == 6);
	assert_false(borrower->exists);
	assert_int_equal(aet_group_count(borrower, 3, 0).flags, AET_HELD);
	assert_false(aet_group_count(borrower, 3, 1).known);
	assert_false(aet_group_count(borrower, 0, 2).known);
}

static void lenders_get_what_was_lent_and_repaid(void **state)
{
	struct aet_snapshot *snapshot __free(snapshot) = NULL;

	assert_int_equal(try_read(&good, sizeof(good), &snapshot), 0);
	aet_snapshot_bill_lenders(snapshot);
	assert_int_equal(snapshot->nr_groups, 2);
	assert_int_equal(aet_group_count(aet_snapshot_find_id(snapshot, 1), 3, 0).value, 134);
	assert_int_equal(aet_group_count(aet_snapshot_find_id(snapshot, 1), 0, 0).value, 245);
	assert_int_equal(aet_group_count(aet_snapshot_find_id(snapshot, 0), 0, 0).value, 3);
}

static void every_truncation_is_refused(void **state)
{
	for (size_t size = 0; size < sizeof(good); size++)
		assert_refused(&good, size, "the snapshot has a bad");
}

static void damage_is_refused_with_the_reason(void **state)
{
	struct sample bad;
	const struct {
		void *member;
		size_t size;
		int byte;	/* fills that member */
		const char *reason;
	} cases[] = {
		{ &bad.head.nr_groups, sizeof(bad.head.nr_groups), 0, "bad head" },
		{ &bad.head.nr_groups, sizeof(bad.head.nr_groups), 0xff, "bad group" },
		{ &bad.head.nr_events, sizeof(bad.head.nr_events), 0xff, "event" },
		{ &bad.head.nr_packages, sizeof(bad.head.nr_packages), 0xff, "list of packages" },
		{ &bad.head.nr_packages, sizeof(bad.head.nr_packages), 0, "list of packages" },
		{ &bad.events[0].name, sizeof(bad.events[0].name), 'a', "bad event" },
		{ &bad.events[1].unit, sizeof(bad.events[1].unit), 'a', "bad event" },
		{ &bad.events[1].fraction_bits, sizeof(__u64), 1, "malformed" },
		{ &bad.packages[0].id, sizeof(bad.packages[0].id), 0, "bad package" },
		{ &bad.packages[0].id, sizeof(bad.packages[0].id), 0xff, "bad package" },
		{ &bad.root.path, sizeof(bad.root.path), '/', "bad path" },
		{ &bad.root.head.path_size, sizeof(bad.root.head.path_size), 0, "bad path" },
		{ &bad.root.head.path_size, sizeof(bad.root.head.path_size), 1, "bad path" },
		{ &bad.borrower.head.id, sizeof(bad.borrower.head.id), 0, "repeats a row" },
		{ &bad.removed.head.has_lent, sizeof(bad.removed.head.has_lent), 1, "repayment" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		bad = good;
		memset(cases[i].member, cases[i].byte, cases[i].size);
		assert_refused(&bad, sizeof(bad), cases[i].reason);
	}
}

static void a_module_without_the_binary_form_is_named(void **state)
{
	struct aet_snapshot *snapshot;
	int err;

	module_is_old = true;
	err = try_read(HEAD(1), strlen(HEAD(1)), &snapshot);
	module_is_old = false;
	assert_int_equal(err, -ENOTTY);
	assert_contains(aet_error(), "module that is loaded is too old; reboot");
}

UNIT_TESTS(cmocka_unit_test_setup_teardown(every_field_is_read,
					   make_mount, remove_mount),
	   cmocka_unit_test_setup_teardown(lenders_get_what_was_lent_and_repaid,
					   make_mount, remove_mount),
	   cmocka_unit_test_setup_teardown(every_truncation_is_refused,
					   make_mount, remove_mount),
	   cmocka_unit_test_setup_teardown(damage_is_refused_with_the_reason,
					   make_mount, remove_mount),
	   cmocka_unit_test_setup_teardown(a_module_without_the_binary_form_is_named,
					   make_mount, remove_mount));
