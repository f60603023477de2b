// SPDX-License-Identifier: GPL-2.0-only
/* The lists that force= and disable= take. */
#include <linux/kernel.h>
#include <linux/slab.h>
#include <linux/string.h>

#include "counters/selection.h"

static int add_word(struct aet_selection *selection, const char *word)
{
	for (enum aet_kind kind = 0; kind < AET_KINDS; kind++) {
		if (!strcasecmp(word, aet_kind_name(kind))) {
			selection->kinds[kind] = true;
			return 0;
		}
	}
	return kstrtou32(word, 16, &selection->guids[selection->nr_guids++]) ? -EINVAL : 0;
}

int aet_selection_parse(struct aet_selection *selection, const char *parameter, const char *text)
{
	char *copy = kstrdup(text, GFP_KERNEL), *rest = copy, *word;
	int err = 0, words = 0;

	if (!copy)
		return -ENOMEM;
	while (!err && (word = strsep(&rest, ","))) {
		word = strim(word);
		if (!*word)
			continue;
		if (++words > AET_MAX_SELECTED) {
			pr_err("%s= has more than %d items\n", parameter, AET_MAX_SELECTED);
			err = -EINVAL;
		} else if (add_word(selection, word)) {
			pr_err("%s= has '%*pE', expected energy, perf or a GUID\n",
			       parameter, (int)strnlen(word, 32), word);
			err = -EINVAL;
		}
	}
	kfree(copy);
	return err;
}

bool aet_selection_has(const struct aet_selection *selection, enum aet_kind kind, u32 guid)
{
	for (unsigned int i = 0; i < selection->nr_guids; i++) {
		if (selection->guids[i] == guid)
			return true;
	}
	return selection->kinds[kind];
}
