// SPDX-License-Identifier: GPL-2.0-only
/* Whether there is more than core energy, and whether it is being recorded. */
#include "lib/energy/zones.h"
#include "history.h"
#include "lib/history/history.h"
#include "lib/history/recorder.h"
#include "verdict.h"

void check_zones(void)
{
	struct mark mark __free(mark) = {};
	size_t counts[COUNTER_WALL + 1] = {};

	zones_read(&mark);
	for (size_t i = 0; i < mark.nr_counters; i++)
		counts[mark.counters[i].kind]++;
	if (counts[COUNTER_PACKAGE])
		verdict(GOOD, "RAPL", "%zu package, %zu DRAM and %zu platform zone(s); %s meter",
			counts[COUNTER_PACKAGE], counts[COUNTER_DRAM], counts[COUNTER_PLATFORM],
			counts[COUNTER_WALL] ? "a power" : "no power");
	else
		verdict(GOOD, "RAPL", "core energy only: %s", zones_explain_absence());
}

void check_history(void)
{
	/* First, since a recorder whose file has been moved away then begins another. */
	enum recorder_answer answer = recorder_ask();
	struct history history;

	if (!history_exists()) {
		verdict(GOOD, "history", "none; 'systemctl enable --now aet-record' keeps one");
		return;
	}
	if (!history_open_to_read(&history, HISTORY_FILE))
		verdict(history.refused ? FAIL : WARN, "history", "%s", history.error);
	else if (answer == RECORDER_STORED)
		verdict(GOOD, "history", "being recorded in " HISTORY_FILE);
	else
		verdict(answer == RECORDER_ABSENT ? WARN : FAIL, "history",
			"nothing is being added to it; see 'systemctl status aet-record'");
	history_close(&history);
}
