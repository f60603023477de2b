/* SPDX-License-Identifier: GPL-2.0-only */
/* The rules that say who pays for each workload. The first that matches wins. */
#ifndef AET_BILL_OWNERS_H
#define AET_BILL_OWNERS_H

#include "field.h"

/* For the machine's own rows that no rule matches. A rule may name it too. */
#define OPERATOR	"(operator)"
/* For workloads that no rule matches. */
#define NO_OWNER	"(no owner)"

struct rule {
	char *owner;
	struct condition *conditions;
	size_t nr_conditions;
	__s64 since, until;	/* LLONG_MIN and LLONG_MAX if they are open */
	size_t line;
	bool used;		/* it has decided for some use */
	int distrusted;		/* an attribute that it must name to match more; or -1 */
};

struct owners {
	const char *path;	/* NULL if there are no rules */
	struct rule *rules;
	size_t nr_rules;
};

/* The rules that match at some time, up to one that does always. It ends with NULL; free it. */
struct rule **owners_match(struct owners *owners, const struct subject *subject);
/* The first of those that holds at @time, or NULL. */
struct rule *rule_at(struct rule *const *rules, __s64 time);
/* Such as "host srv*, name web, since 2026-11-15 00:00". To be freed. */
char *rule_describe(const struct rule *rule);
void free_owners(struct owners *owners);

#endif
