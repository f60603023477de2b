// SPDX-License-Identifier: GPL-2.0-only
#include "identity.h"

struct identity identity_copy(const struct identity *identity)
{
	struct identity copy = *identity;
	char **texts[] = { &copy.key, &copy.tenant, &copy.part, &copy.maker, &copy.id };

	for (size_t i = 0; i < ARRAY_SIZE(texts); i++)
		*texts[i] = *texts[i] ? xstrdup(*texts[i]) : NULL;
	copy.workload = workload_copy(&identity->workload);
	return copy;
}

void free_identity(struct identity *identity)
{
	free(identity->key);
	free(identity->tenant);
	free(identity->part);
	free(identity->maker);
	free(identity->id);
	free_workload(&identity->workload);
	*identity = (struct identity){};
}

bool identity_learn(struct identity *identity, enum attribute attribute, const char *value)
{
	if (!value || !*value)
		return false;
	workload_set(&identity->workload, attribute, "%s", value);
	return true;
}

void identity_adopt(struct identity *identity, const struct workload *record)
{
	for (int i = 0; i < NR_ATTRIBUTES; i++)
		identity_learn(identity, i, workload_get(record, i));
}

void identity_set(char **text, const char *format, ...)
{
	char *old = *text;
	va_list args;

	va_start(args, format);
	*text = vformat(format, args);
	va_end(args);
	free(old);
}
