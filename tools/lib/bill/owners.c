// SPDX-License-Identifier: GPL-2.0-only
#include "lib/base/moment.h"
#include "owners.h"

/*
 * Someone who can name or label a workload could make it look like another's. So a rule that
 * goes by such a value must also say who started the workload: in that column, or by a pattern
 * that begins as the names of their workloads do.
 */
static bool can_be_fooled(const struct rule *rule, const struct workload *workload, int starter)
{
	char *prefix __free(malloc) = xasprintf("%s/", workload_get(workload, starter));
	bool relies_on_choice = false;

	for (size_t i = 0; i < rule->nr_conditions; i++) {
		const struct condition *condition = &rule->conditions[i];
		int attribute = condition->field.attribute;

		if (attribute == starter ||
		    (attribute == ATTR_NAME && starts_with(condition->pattern, prefix)))
			return false;
		relies_on_choice |= attribute >= 0 && CHOSEN_ATTRIBUTES & BIT(attribute);
	}
	return relies_on_choice;
}

static bool rule_matches(struct rule *rule, const struct subject *subject)
{
	int starter;

	for (size_t i = 0; i < rule->nr_conditions; i++) {
		if (!condition_holds(&rule->conditions[i], subject))
			return false;
	}
	starter = workload_starter(subject->workload);
	if (starter < 0 || !can_be_fooled(rule, subject->workload, starter))
		return true;
	rule->distrusted = starter;
	return false;
}

struct rule **owners_match(struct owners *owners, const struct subject *subject)
{
	struct rule **matched = NULL;
	size_t count = 0;

	for (struct rule *rule = owners->rules; rule < owners->rules + owners->nr_rules; rule++) {
		if (!rule_matches(rule, subject))
			continue;
		*(struct rule **)append(&matched, &count, sizeof(rule)) = rule;
		if (rule->since == LLONG_MIN && rule->until == LLONG_MAX)
			break;
	}
	append(&matched, &count, sizeof(*matched));
	return matched;
}

struct rule *rule_at(struct rule *const *rules, __s64 time)
{
	while (*rules && (time < (*rules)->since || time >= (*rules)->until))
		rules++;
	return *rules;
}

char *rule_describe(const struct rule *rule)
{
	size_t size;

	char *text __free(malloc) = NULL;
	FILE *out = allocated(open_memstream(&text, &size));

	for (size_t i = 0; i < rule->nr_conditions; i++)
		fprintf(out, ", %s '%s'", rule->conditions[i].field.name,
			rule->conditions[i].pattern);
	if (!rule->nr_conditions)
		fputs(", everything", out);
	if (rule->since != LLONG_MIN)
		fprintf(out, ", since %s", format_moment(rule->since, "%F %R").text);
	if (rule->until != LLONG_MAX)
		fprintf(out, ", until %s", format_moment(rule->until, "%F %R").text);
	fclose(out);
	return xstrdup(text + strlen(", "));
}

void free_owners(struct owners *owners)
{
	for (size_t i = 0; i < owners->nr_rules; i++) {
		struct rule *rule = &owners->rules[i];

		while (rule->nr_conditions)
			free_condition(&rule->conditions[--rule->nr_conditions]);
		free(rule->conditions);
		free(rule->owner);
	}
	free(owners->rules);
}
