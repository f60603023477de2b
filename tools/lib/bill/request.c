// SPDX-License-Identifier: GPL-2.0-only
#include "request.h"

bool request_wants(struct request *request, const struct subject *subject, bool on_owner)
{
	bool *holds __free(malloc) = NULL;
	struct filter *filters = request->filters;
	bool wanted = true;

	if (!request->nr_filters)
		return true;
	holds = xcalloc(request->nr_filters, sizeof(*holds));
	for (size_t i = 0; i < request->nr_filters; i++) {
		bool applies = (filters[i].condition.field.type == FIELD_OWNER) == on_owner;

		holds[i] = !applies || condition_holds(&filters[i].condition, subject);
		filters[i].matched |= applies && holds[i];
	}
	for (size_t i = 0; wanted && i < request->nr_filters; i++) {
		wanted = holds[i];
		for (size_t other = 0; !wanted && other < request->nr_filters; other++)
			wanted = holds[other] && !strcmp(filters[other].condition.field.name,
							 filters[i].condition.field.name);
	}
	return wanted;
}

__int128_t request_with_pue(const struct request *request, __int128_t amount)
{
	__s64 pue = request->pue ?: PUE_ONE;

	return amount / PUE_ONE * pue + amount % PUE_ONE * pue / PUE_ONE;
}

void free_request(struct request *request)
{
	for (size_t i = 0; i < request->nr_keys; i++)
		free(request->keys[i].name);
	for (size_t i = 0; i < request->nr_filters; i++) {
		free_condition(&request->filters[i].condition);
		free(request->filters[i].typed);
	}
	free(request->filters);
	free_owners(&request->owners);
	for (int kind = 0; kind < NR_TARIFFS; kind++)
		free_tariff(&request->tariffs[kind]);
}
