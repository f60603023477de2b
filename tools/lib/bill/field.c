// SPDX-License-Identifier: GPL-2.0-only
#include "field.h"
#include "lib/base/moment.h"
#include "lib/workload/labels.h"

static const struct {
	const char *name;
	const char *time_format;
} types[NR_FIELD_TYPES] = {
	[FIELD_LABEL] = { LABEL_PREFIX "KEY" },
	[FIELD_WORKLOAD] = { "workload" },
	[FIELD_JOB] = { "job" },
	[FIELD_HOST] = { "host" },
	[FIELD_OWNER] = { "owner" },
	[FIELD_MONTH] = { "month", "%Y-%m" },
	[FIELD_DAY] = { "day", "%F" },
	/* The offset tells apart the two hours that have one name when clocks go back. */
	[FIELD_HOUR] = { "hour", "%F %H:00 %z" },
};

struct field field_of_attribute(int attribute)
{
	return (struct field){ FIELD_ATTRIBUTE, attribute, xstrdup(attributes[attribute].name) };
}

struct field field_of_type(enum field_type type)
{
	int attribute = type < FIELD_HOST ? ATTR_NAME : -1;

	return (struct field){ type, attribute, xstrdup(types[type].name) };
}

bool field_parse(const char *name, struct field *field)
{
	size_t prefix = strlen(LABEL_PREFIX);
	int attribute = attribute_find(name);

	if (attribute >= 0 && !(UNSTORED_ATTRIBUTES & BIT(attribute))) {
		*field = field_of_attribute(attribute);
		return true;
	}
	if (!strncasecmp(name, LABEL_PREFIX, prefix) && name[prefix]) {
		name += prefix + strspn(name + prefix, " ");
		*field = (struct field){
			FIELD_LABEL, ATTR_LABELS, xasprintf(LABEL_PREFIX "%s", name)
		};
		return true;
	}
	for (int type = FIELD_WORKLOAD; type < NR_FIELD_TYPES; type++) {
		if (!strcasecmp(name, types[type].name)) {
			*field = field_of_type(type);
			return true;
		}
	}
	return false;
}

char *field_names(bool with_times)
{
	size_t size;
	char *names;
	FILE *out = allocated(open_memstream(&names, &size));

	for (int type = FIELD_WORKLOAD; type < (with_times ? NR_FIELD_TYPES : FIELD_MONTH); type++)
		fprintf(out, "%s, ", types[type].name);
	for (int i = 0; i < NR_ATTRIBUTES; i++) {
		if (!(UNSTORED_ATTRIBUTES & BIT(i)))
			fprintf(out, "%s, ", attributes[i].name);
	}
	fputs(types[FIELD_LABEL].name, out);
	fclose(out);
	return names;
}

char *field_value(const struct field *field, const struct subject *subject)
{
	if (field_is_time(field))
		return xstrdup(format_moment(subject->time, types[field->type].time_format).text);
	if (field->type == FIELD_HOST || field->type == FIELD_OWNER)
		return xstrdup(field->type == FIELD_HOST ? subject->host : subject->owner);
	if (field->type == FIELD_LABEL)
		return workload_label(subject->workload, field->name + strlen(LABEL_PREFIX)) ?:
		       xstrdup("");
	if (field->type == FIELD_JOB && !workload_is(subject->workload, "job"))
		return xstrdup("");
	return xstrdup(workload_get(subject->workload, field->attribute));
}

bool condition_parse(const char *name, const char *pattern, struct condition *condition)
{
	char *label __free(malloc) = NULL;

	if (!strcasecmp(name, "label")) {
		size_t length = strcspn(pattern, "="), key = length;

		while (key && pattern[key - 1] == ' ')
			key--;
		label = xasprintf(LABEL_PREFIX "%.*s", (int)key, pattern);
		pattern = pattern[length] ? pattern + length + 1 : "*";
		pattern += strspn(pattern, " ");
	}
	if (!field_parse(label ?: name, &condition->field))
		return false;
	condition->pattern = xstrdup(pattern);
	return true;
}

/* As names are matched, so that any value may be pasted as it is printed. */
static bool value_matches(const char *value, const char *pattern)
{
	const struct workload holder = { .values[ATTR_KIND] = (char *)value };

	/* Thousands of rules are tried on each workload, and most fail at their first letters. */
	return !strncmp(value, pattern, strcspn(pattern, "*?[\\")) &&
	       workload_matches(&holder, ATTR_KIND, pattern);
}

bool condition_holds(const struct condition *condition, const struct subject *subject)
{
	const struct field *field = &condition->field;

	char *made __free(malloc) = field->type == FIELD_ATTRIBUTE ? NULL :
				    field_value(field, subject);
	const char *value = made ?: workload_get(subject->workload, field->attribute);

	/* Only with a colon is it KIND:NAME, or "vm*" would match every VM. */
	if (field->attribute == ATTR_NAME && strchr(condition->pattern, ':'))
		return *value && workload_matches(subject->workload, ATTR_NAME, condition->pattern);
	return value_matches(value, condition->pattern);
}

void free_condition(struct condition *condition)
{
	free(condition->field.name);
	free(condition->pattern);
}
