// SPDX-License-Identifier: GPL-2.0-only
/* --whole: the measured groups' shares of the rest of the packages, and of DRAM. */
#include <math.h>

#include "cli/error.h"
#include "session.h"

void shares_step(struct session *session)
{
	struct aet_snapshot *snapshot __free(snapshot) = NULL;
	struct step step __free(step) = {};

	if (!session->options.whole)
		return;
	must(snapshot_read_energy(session->aet, &snapshot));
	step = step_take(session->aet, &session->mark, snapshot, false);
	session->lacks_packages |= !step.has_packages;
	session->lacks_dram |= !step.has_dram;
	for (struct gauge *gauge = session->gauges; gauge < session->gauges + session->nr_gauges;
	     gauge++) {
		for (size_t i = 0; i < snapshot->nr_groups; i++) {
			if (aet_meter_has_group(gauge->meter, snapshot, step.portions[i].group))
				energy_add(&gauge->shares, step.portions[i].energy);
		}
		if (session->options.mode == MODE_ALL)
			energy_add(&gauge->shares, step.idle);
	}
}

void shares_begin(struct session *session)
{
	shares_step(session);
	session->lacks_packages = false;
	session->lacks_dram = false;
	for (size_t i = 0; i < session->nr_gauges; i++)
		session->gauges[i].shares = (struct energy){};
}

void shares_fill_in(struct session *session, const struct gauge *gauge, double *extras)
{
	extras[EXTRA_PACKAGE] = session->lacks_packages ? NAN : gauge->shares.package / 1e6;
	extras[EXTRA_DRAM] = session->lacks_dram ? NAN : gauge->shares.dram / 1e6;
	if (session->lacks_packages && !session->explained_lack)
		report_note(&session->report, "There is core energy only: %s.",
			    zones_explain_absence());
	session->explained_lack |= session->lacks_packages;
}
