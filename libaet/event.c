// SPDX-License-Identifier: MIT
/* What is counted. The module says; the built-in layouts speak for Linux's own driver. */
#include "error.h"

static const struct known_event {
	struct aet_event event;
	const char *guid, *description;
} known_events[] = {
#include "known-events.h"
};

const struct aet_event *aet_event_known(size_t index, const char **guid)
{
	if (index >= ARRAY_SIZE(known_events))
		return NULL;
	if (guid)
		*guid = known_events[index].guid;
	return &known_events[index].event;
}

void aet_event_describe(const char *name, char *text, size_t size)
{
	char *served __free(malloc) = read_file(SYSFS_DIR "/events/%s/description", name);
	const char *found = served;

	for (size_t i = 0; !found && i < ARRAY_SIZE(known_events); i++) {
		if (!strcmp(known_events[i].event.name, name))
			found = known_events[i].description;
	}
	snprintf(text, size, "%s", found ?: "");
}

double aet_event_value(const struct aet_event *event, __u64 count)
{
	return (double)count / BIT(event->fraction_bits);
}

const char *aet_flag_name(unsigned int flag)
{
	static const char *const names[] = {
		"held", "restarted", "data_loss", "unmeasured", "forced", "unavailable", "stale",
		"incomplete", "shared", "estimated",
	};

	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		if (flag == BIT(i))
			return names[i];
	}
	return NULL;
}
