/* SPDX-License-Identifier: GPL-2.0-only */
/* Anything that use can be told apart by. Filters, --by and owners' rules all name fields. */
#ifndef AET_BILL_FIELD_H
#define AET_BILL_FIELD_H

#include "lib/workload/traits.h"

#define LABEL_PREFIX "label:"

enum field_type {
	FIELD_ATTRIBUTE,
	FIELD_LABEL,
	FIELD_WORKLOAD,	/* its name; as a key, with all that identifies it */
	FIELD_JOB,	/* likewise, but only of a job */
	FIELD_HOST,
	FIELD_OWNER,
	FIELD_MONTH,
	FIELD_DAY,
	FIELD_HOUR,
	NR_FIELD_TYPES
};

struct field {
	enum field_type type;
	int attribute;	/* which it is, or is taken from; or -1 */
	char *name;	/* "label:KEY" for a label */
};

/* Whose use it is, and when. */
struct subject {
	const struct workload *workload;
	const char *host, *owner;
	__s64 time;
};

/* A shell pattern for a field. */
struct condition {
	struct field field;
	char *pattern;
};

/* In any letter case. False if there is none of that @name. */
bool field_parse(const char *name, struct field *field);
struct field field_of_attribute(int attribute);
struct field field_of_type(enum field_type type);
/* With commas between them, to be freed. */
char *field_names(bool with_times);
/* "" if it has none. To be freed. */
char *field_value(const struct field *field, const struct subject *subject);

static inline bool field_is_time(const struct field *field)
{
	return field->type >= FIELD_MONTH;
}

/* The field "label" takes KEY=PATTERN, or KEY for any value. False for an unknown field. */
bool condition_parse(const char *name, const char *pattern, struct condition *condition);
bool condition_holds(const struct condition *condition, const struct subject *subject);
void free_condition(struct condition *condition);

#endif
