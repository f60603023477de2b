// SPDX-License-Identifier: GPL-2.0-only
#include <math.h>

#include "lib/energy/zones.h"
#include "cli/error.h"
#include "shares.h"

void shares_step(struct session *session)
{
	struct accounts accounts __free(accounts) = {};
	struct step step __free(step) = {};

	if (!session->options.whole)
		return;
	must(accounts_read(session->aet, false, &accounts));
	step = step_take(session->aet, &session->mark, &accounts, true);
	session->lacks_packages |= !step.has_packages;
	session->lacks_dram |= !step.has_dram;
	for (size_t s = 0; s < session->nr_subjects; s++) {
		struct subject *subject = &session->subjects[s];

		for (size_t i = 0; i < accounts.count; i++) {
			if (aet_meter_has_group(subject->meter, accounts.snapshot,
						accounts.all[i].group))
				energy_add(&subject->shares, step.rows[i].energy);
		}
		if (session->options.mode == MODE_ALL)
			energy_add(&subject->shares, step.idle);
	}
}

void shares_begin(struct session *session)
{
	shares_step(session);
	session->lacks_packages = false;
	session->lacks_dram = false;
	for (size_t i = 0; i < session->nr_subjects; i++)
		session->subjects[i].shares = (struct energy){};
}

void shares_fill_in(struct session *session, const struct subject *subject, double *extras)
{
	extras[EXTRA_PACKAGE] = session->lacks_packages ? NAN : subject->shares.package / 1e6;
	extras[EXTRA_DRAM] = session->lacks_dram ? NAN : subject->shares.dram / 1e6;
	if (session->lacks_packages && !session->explained_lack)
		report_note(&session->report, "There is core energy only: %s.",
			    zones_explain_absence());
	session->explained_lack |= session->lacks_packages;
}
