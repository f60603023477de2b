// SPDX-License-Identifier: MIT
/* Reading aetfs's snapshot file, and no more of it than is wanted. */
#include <fcntl.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "kernel/uapi/aet_counts.h"
#include "snapshot.h"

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
	if (errno == EACCES)
		return fail(EACCES, "no permission to read the counters in %s; %s", aet->mount,
			    "use sudo, or have aetfs mounted with gid= a group of yours");
	return fail(errno, "cannot read %s" INFO_DIR "/snapshot: %m; run 'aet doctor'", aet->mount);
}

static int read_aetfs(const struct aet *aet, const struct selection *selection,
		      struct snapshot *snapshot)
{
	struct aet_choice choice = {};
	char path[PATH_MAX], *bytes;
	bool binary;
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
	/* The module of release 0.1, which stays loaded through an upgrade, has only the text. */
	binary = !ioctl(fd, AET_IOC_CHOOSE, &choice);
	bytes = read_and_close(fd, USUAL_SIZE, &size);
	if (!bytes)
		return explain(aet);
	if (binary)
		return snapshot_unpack(snapshot, bytes, size);
	err = snapshot_parse(snapshot, bytes);
	free(bytes);
	return err;
}

const struct source source_aetfs = { AET_SOURCE_AETFS, read_aetfs };
