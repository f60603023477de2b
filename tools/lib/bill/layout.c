// SPDX-License-Identifier: GPL-2.0-only
#include "layout.h"

/* Unless it is there already. Takes over its name. */
static void add(struct layout *layout, struct field field)
{
	for (size_t i = 0; i < layout->nr_fields; i++) {
		if (!strcmp(layout->fields[i].name, field.name))
			return free(field.name);
	}
	if (field.type == FIELD_OWNER)
		layout->owner = layout->nr_fields;
	if (field.type == FIELD_HOST)
		layout->host = layout->nr_fields;
	if (field.type == FIELD_WORKLOAD || (field.type == FIELD_JOB && layout->workload < 0)) {
		layout->workload = layout->nr_fields;
		layout->only_jobs = field.type == FIELD_JOB;
	}
	if (field_is_time(&field))
		layout->finest_time = MAX(layout->finest_time, (int)field.type);
	layout->fields[layout->nr_fields++] = field;
}

static enum tier tier_of(const struct layout *layout, int attribute)
{
	if (attribute == (layout->only_jobs ? ATTR_USER : ATTR_KIND))
		return TIER_SHOWN;
	if (FIRST_ATTRIBUTES & BIT(attribute))
		return TIER_FIRST;
	return attributes[attribute].identifies ? TIER_LATER : TIER_ASIDE;
}

struct layout layout_make(const struct request *request, bool several_hosts)
{
	struct layout layout = { .owner = -1, .host = -1, .workload = -1 };

	for (size_t i = 0; i < request->nr_keys; i++) {
		struct field key = request->keys[i];

		key.name = xstrdup(key.name);
		add(&layout, key);
	}
	for (enum tier tier = TIER_KEY; tier < NR_TIERS; tier++) {
		for (int i = 0; layout.workload >= 0 && i < NR_ATTRIBUTES; i++) {
			if (tier_of(&layout, i) == tier && i != ATTR_NAME &&
			    !(UNSTORED_ATTRIBUTES & BIT(i)))
				add(&layout, field_of_attribute(i));
		}
		if (tier == TIER_SHOWN && layout.workload >= 0 && request->owners.path)
			add(&layout, field_of_type(FIELD_OWNER));
		if (tier == TIER_SHOWN && layout.workload >= 0 && several_hosts &&
		    !layout.only_jobs)
			add(&layout, field_of_type(FIELD_HOST));
		layout.ends[tier] = layout.nr_fields;
	}
	return layout;
}

enum tier layout_tier(const struct layout *layout, size_t field)
{
	enum tier tier = TIER_KEY;

	while (field >= layout->ends[tier])
		tier++;
	return tier;
}

void free_layout(struct layout *layout)
{
	while (layout->nr_fields)
		free(layout->fields[--layout->nr_fields].name);
}
