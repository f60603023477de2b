// SPDX-License-Identifier: GPL-2.0-only
/* Print what the module's parser makes of each layout file, one line a file. */
#include <err.h>

#include "events/layout.h"

static void print_layout(const struct aet_layout *layout)
{
	printf("1 0x%08x %s %u %u", layout->guid, aet_kind_name(layout->kind), layout->rows,
	       layout->timestamp_hz);
	for (u32 i = 0; i < layout->nr_events; i++) {
		const struct aet_event *event = &layout->events[i];

		printf("\t%s %s %u %s", event->name, event->unit, event->fraction_bits,
		       event->description);
	}
	putchar('\n');
}

int main(int argc, char **argv)
{
	static char text[AET_MAX_LAYOUT_BYTES];
	static struct aet_layout layout;
	char reason[AET_REASON_SIZE];

	for (int i = 1; i < argc; i++) {
		FILE *file = fopen(argv[i], "rb");

		if (!file)
			err(1, "%s", argv[i]);
		if (aet_layout_parse(&layout, text, fread(text, 1, sizeof(text), file), reason))
			puts(reason);
		else
			print_layout(&layout);
		fclose(file);
	}
	return 0;
}
