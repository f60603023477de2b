// SPDX-License-Identifier: MIT
#include <fcntl.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "kernel/uapi/aet_counts.h"
#include "snapshot-binary.h"
#include "source-aetfs.h"

/* Enough for a full machine in one read. What is not filled costs no memory. */
#define USUAL_SIZE (256 << 10)

static void choose_events(struct aet_choice *choice, const char *const *events)
{
	for (; *events; events++) {
		if (choice->nr_events == AET_CHOICE_EVENTS)
			return;
		if (strlen(*events) < sizeof(*choice->events))
			strcpy(choice->events[choice->nr_events++], *events);
	}
	choice->flags |= AET_CHOOSE_EVENTS;
}

/* A group can be moved into a control group, and then its earlier count is needed too. */
static void choose_groups(struct aet_choice *choice, const struct selection *selection)
{
	if (selection->count > AET_CHOICE_GROUPS)
		return;
	for (size_t i = 0; i < selection->count; i++) {
		const char *name = basename(selection->paths[i]);

		if (!aet_path_is_monitor(selection->paths[i]) ||
		    strlen(name) >= sizeof(choice->groups[i].name))
			return;
		choice->groups[i].id = i < selection->nr_ids ? selection->ids[i] : 0;
		strcpy(choice->groups[i].name, name);
	}
	choice->nr_groups = selection->count;
	choice->flags |= AET_CHOOSE_GROUPS;
}

static int explain(const struct aet *aet)
{
	if (errno == ENOTTY)
		return fail(ENOTTY, "the intel_aet module that is loaded is too old; %s",
			    "reboot, or reload it, to use the one that is installed");
	if (errno == EACCES)
		return fail(EACCES, "no permission to read the counters in %s; %s", aet->mount,
			    "use sudo, or have aetfs mounted with gid= a group of yours");
	return fail(errno, "cannot read %s" INFO_DIR "/snapshot: %m; run 'aet doctor'", aet->mount);
}

int source_read_aetfs(const struct aet *aet, const struct selection *selection,
		      struct snapshot *snapshot)
{
	char *bytes __free(malloc) = NULL;
	struct aet_choice choice = {};
	char path[PATH_MAX];
	size_t size;
	int fd, err;

	if (selection->events)
		choose_events(&choice, selection->events);
	if (!selection->all_groups)
		choose_groups(&choice, selection);
	snprintf(path, sizeof(path), "%s" INFO_DIR "/snapshot", aet->mount);
	fd = open(path, O_RDONLY | O_CLOEXEC);
	if (fd < 0)
		return explain(aet);
	if (ioctl(fd, AET_IOC_CHOOSE, &choice)) {
		err = explain(aet);
		close(fd);
		return err;
	}
	bytes = read_and_close(fd, USUAL_SIZE, &size);
	return bytes ? snapshot_unpack(snapshot, bytes, size) : explain(aet);
}
