// SPDX-License-Identifier: GPL-2.0-only
#include "line.h"

static const char *const system_notes[][2] = {
	{ IDLE_NAME, "drawn while CPUs had no work" },
	{ "(kernel)", "the kernel's own threads" },
	{ "(other)", "programs outside any service or container" },
	{ "(ungrouped)", "everything, while aet follow was not running" },
	{ "(unfollowed)", "sleeping workloads, while aet follow was down" },
	{ "(removed)", "workloads that ended while nothing recorded" },
};

static const char *explain_system(const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(system_notes); i++) {
		if (!strcmp(name, system_notes[i][0]))
			return system_notes[i][1];
	}
	return "use whose workload is not known";
}

static const char *explain(const struct field *key, const struct subject *subject,
			   const char *value)
{
	if (!*value)
		return key->type == FIELD_JOB ? "all that is not a job, idle energy too" :
						"all that has none, idle energy too";
	if (key->type == FIELD_OWNER && !strcmp(value, OPERATOR))
		return "the servers' own use, such as idle energy";
	if (key->type == FIELD_OWNER && !strcmp(value, NO_OWNER))
		return "workloads that no rule matches";
	if (!workload_is(subject->workload, "system"))
		return NULL;
	if (key->attribute == ATTR_KIND)
		return "idle energy, the kernel and the like";
	return key->attribute == ATTR_NAME ? explain_system(value) : NULL;
}

static struct line *pack(const struct layout *layout, const char *const *values)
{
	size_t size = 0, hash = 0;
	struct line *line;
	char *end;

	for (size_t i = 0; i < layout->nr_fields; i++)
		size += strlen(values[i]) + 1;
	line = xcalloc(1, sizeof(*line) + size);
	end = line->values;
	for (size_t i = 0; i < layout->nr_fields; i++) {
		end = stpcpy(end, values[i]) + 1;
		if (i < layout->ends[TIER_LATER])
			line->identity = end - line->values;
	}
	for (size_t i = 0; i < line->identity; i++)
		hash = (hash + line->values[i] + 1) * 0x9e3779b97f4a7c15UL;
	line->hash = hash >> 32;
	return line;
}

struct line *line_new(const struct layout *layout, const struct subject *subject)
{
	bool bare = layout->only_jobs && !workload_is(subject->workload, "job");
	const char *values[MAX_FIELDS], *note = NULL;
	char *made[MAX_FIELDS];
	struct line *line;

	for (size_t i = 0; i < layout->nr_fields; i++) {
		const struct field *field = &layout->fields[i];
		bool is_key = i < layout->ends[TIER_KEY];

		/* Attributes are not copied, which is quicker. */
		made[i] = field->type == FIELD_ATTRIBUTE ? NULL : field_value(field, subject);
		values[i] = made[i] ?: bare && !is_key ? "" :
			    workload_get(subject->workload, field->attribute);
		/* A workload's own line is not nobody's for lack of a user or an owner. */
		if (is_key && (layout->workload < 0 || layout->workload == (int)i))
			note = explain(field, subject, values[i]) ?: note;
		if (is_key && !*values[i])
			values[i] = NONE_NAME;
	}
	line = pack(layout, values);
	line->note = note;
	line->time = subject->time;
	for (size_t i = 0; i < layout->nr_fields; i++)
		free(made[i]);
	return line;
}

struct line *line_of_others(const struct layout *layout)
{
	const char *values[MAX_FIELDS];
	struct line *line;

	for (size_t i = 0; i < layout->nr_fields; i++)
		values[i] = i < layout->ends[TIER_KEY] ? OTHERS_NAME : "";
	line = pack(layout, values);
	line->note = "all the smaller rows together";
	return line;
}

const char *line_value(const struct line *line, size_t field)
{
	const char *value = line->values;

	while (field--)
		value += strlen(value) + 1;
	return value;
}

size_t line_difference(const struct line *a, const struct line *b, size_t limit)
{
	size_t field = 0;

	for (size_t at = 0; field < limit && a->values[at] == b->values[at]; at++)
		field += !a->values[at];
	return field;
}

void line_add_slice(struct line *line, struct slice slice)
{
	struct slice *last = line->nr_slices ? &line->slices[line->nr_slices - 1] : NULL;

	if (!last || last->bar != slice.bar)
		last = append(&line->slices, &line->nr_slices, sizeof(slice));
	*last = (struct slice){ slice.bar, last->core + slice.core, last->all + slice.all };
}

void amounts_add(struct amounts *sum, const struct amounts *more)
{
	portion_add(&sum->portion, &more->portion);
	for (int kind = 0; kind < NR_TARIFFS; kind++) {
		sum->charges[kind].core += more->charges[kind].core;
		sum->charges[kind].all += more->charges[kind].all;
	}
	sum->billed += more->billed;
}

void line_absorb(struct line *line, struct line *other)
{
	amounts_add(&line->amounts, &other->amounts);
	line->flags |= other->flags;
	for (size_t i = 0; i < other->nr_slices; i++)
		line_add_slice(line, other->slices[i]);
	free_line(other);
}

void free_line(struct line *line)
{
	free(line->slices);
	free(line);
}
