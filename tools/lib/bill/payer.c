// SPDX-License-Identifier: GPL-2.0-only
#include <linkhash.h>
#include <math.h>
#include <stdint.h>

#include "lib/history/roster.h"
#include "payer.h"

#define FIRST_TABLE_SIZE	1024
#define PAYERS_PER_BLOCK	64
#define GOLDEN_RATIO		0x9e3779b97f4a7c15UL

/* A history's numbers are dense, and each row has them in order. */
struct block {
	uintptr_t index;
	struct payer payers[PAYERS_PER_BLOCK];
};

static unsigned long hash_line(const void *line)
{
	return ((const struct line *)line)->hash;
}

static int same_line(const void *left, const void *right)
{
	const struct line *a = left, *b = right;

	return a->hash == b->hash && a->identity == b->identity &&
	       !memcmp(a->values, b->values, a->identity);
}

struct lh_table *line_index_new(void)
{
	return allocated(lh_table_new(FIRST_TABLE_SIZE, NULL, hash_line, same_line));
}

static unsigned long hash_number(const void *number)
{
	return (uintptr_t)number * GOLDEN_RATIO >> 32;
}

static int same_number(const void *a, const void *b)
{
	return a == b;
}

static void forget_workload(struct payer *payer)
{
	if (payer->workload)
		free_workload(payer->workload);
	free(payer->workload);
	free(payer->rules);
	payer->workload = NULL;
	payer->rules = NULL;
}

static void free_block(struct lh_entry *entry)
{
	struct block *block = lh_entry_v(entry);

	for (int i = 0; i < PAYERS_PER_BLOCK; i++)
		forget_workload(&block->payers[i]);
	free(block);
}

struct payers payers_new(struct bill *bill, struct lh_table *lines, struct history *history,
			 const char *host)
{
	return (struct payers){
		.bill = bill, .history = history, .host = host, .lines = lines,
		.blocks = allocated(lh_table_new(FIRST_TABLE_SIZE, free_block, hash_number,
						 same_number)),
	};
}

void payers_move_to(struct payers *payers, __s64 time)
{
	const struct field unit = { .type = payers->bill->layout.finest_time };
	char *name;

	payers->time = time;
	if (!unit.type)
		return;
	name = field_value(&unit, &(struct subject){ .time = time });
	payers->era += strcmp(name, payers->era_name ?: "") != 0;
	free(payers->era_name);
	payers->era_name = name;
}

static struct subject subject_of(const struct payers *payers, const struct payer *payer)
{
	const char *unowned = workload_is(payer->workload, "system") ? OPERATOR : NO_OWNER;

	return (struct subject){
		payer->workload, payers->host, payer->rule ? payer->rule->owner : unowned,
		payers->time
	};
}

static enum role role_of(const struct payer *payer)
{
	bool is_system = workload_is(payer->workload, "system");

	if (is_system && !strcmp(workload_get(payer->workload, ATTR_NAME), IDLE_NAME))
		return ROLE_IDLE;
	if (payer->rule)
		return strcmp(payer->rule->owner, OPERATOR) ? ROLE_TENANT : ROLE_HOST;
	return is_system || workload_is(payer->workload, "service") ? ROLE_HOST : ROLE_TENANT;
}

static void apply_rule(struct payers *payers, struct payer *payer, struct rule *rule)
{
	struct request *request = payers->bill->request;
	struct subject subject;

	payer->rule = rule;
	payer->role = role_of(payer);
	payer->line = NULL;
	if (rule)
		rule->used = true;
	subject = subject_of(payers, payer);
	/* Both are asked, as each notes which filters have matched. */
	payer->wanted = request_wants(request, &subject, false);
	payer->wanted &= request_wants(request, &subject, true);
}

static void read_payer(struct payers *payers, struct payer *payer, __s64 number)
{
	struct subject subject;

	payer->known = true;
	payer->workload = xcalloc(1, sizeof(*payer->workload));
	*payer->workload = number == IDLE_NUMBER ? workload_named("system", IDLE_NAME) :
						   history_workload(payers->history, number);
	payer->size = lround(workload_size(payer->workload) * 1000);
	subject = subject_of(payers, payer);
	payer->rules = owners_match(&payers->bill->request->owners, &subject);
	apply_rule(payers, payer, rule_at(payer->rules, payers->time));
}

static bool has_one_owner(const struct payer *payer)
{
	const struct rule *first = *payer->rules;

	return !first || (first->since == LLONG_MIN && first->until == LLONG_MAX);
}

static struct block *get_block(struct payers *payers, uintptr_t index)
{
	struct block *block;

	if (lh_table_lookup_ex(payers->blocks, (void *)index, (void **)&block))
		return block;
	block = xcalloc(1, sizeof(*block));
	block->index = index;
	if (lh_table_insert(payers->blocks, (void *)index, block))
		out_of_memory();
	return block;
}

struct payer *payers_get(struct payers *payers, __s64 number)
{
	uintptr_t index = (uintptr_t)number / PAYERS_PER_BLOCK;
	struct payer *payer;

	if (!payers->block || payers->block->index != index)
		payers->block = get_block(payers, index);
	payer = &payers->block->payers[(uintptr_t)number % PAYERS_PER_BLOCK];
	if (!payer->known)
		read_payer(payers, payer, number);
	if (!payer->rules)
		return payer;
	if (rule_at(payer->rules, payers->time) != payer->rule)
		apply_rule(payers, payer, rule_at(payer->rules, payers->time));
	if (!payer->wanted && has_one_owner(payer))
		forget_workload(payer);
	return payer;
}

static struct line *find_line(struct payers *payers, const struct subject *subject)
{
	struct bill *bill = payers->bill;
	struct line *line = line_new(&bill->layout, subject), *known;

	if (lh_table_lookup_ex(payers->lines, line, (void **)&known)) {
		free_line(line);
		known->time = MIN(known->time, subject->time);
		return known;
	}
	if (lh_table_insert(payers->lines, line, line))
		out_of_memory();
	*(struct line **)append(&bill->lines, &bill->nr_lines, sizeof(line)) = line;
	return line;
}

struct line *payers_line(struct payers *payers, struct payer *payer)
{
	struct subject subject;

	if (!payer->wanted || (payer->line && payer->era == payers->era))
		return payer->line;
	subject = subject_of(payers, payer);
	payer->line = find_line(payers, &subject);
	payer->era = payers->era;
	/* Most are short jobs, whose attributes would take more memory than the bill. */
	if (!payers->bill->layout.finest_time && has_one_owner(payer))
		forget_workload(payer);
	return payer->line;
}

void free_payers(struct payers *payers)
{
	lh_table_free(payers->blocks);
	free(payers->era_name);
}
