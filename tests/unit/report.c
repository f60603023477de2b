// SPDX-License-Identifier: GPL-2.0-only
/* The reports of aet stat, for a machine with an event that no built-in layout has. */
#include "commands/stat/figures.h"
#include "commands/stat/print.h"
#include "unit.h"

static const struct aet_event events[] = {
	{ "core_energy", "joules", 18 }, { "unhalted_core_cycles", "cycles", 0 },
	{ "inst_retired", "instructions", 0 }, { "charge", "coulombs", 1 },
};

static const struct aet_topology topology = {
	2, { { .id = 0, .nr_cpus = 2 }, { .id = 3, .nr_cpus = 4 } }
};

static const struct aet_meter meter = { .nr_events = 4, .events = events, .topology = &topology };
static struct sums sums;

/* Two seconds on package 0, while package 3 is @missing or idle. */
static struct run make_run(const struct report *report, int joules, bool missing)
{
	const __u64 counts[] = { joules << 18, 4000000000, 6000000000, 5 };
	double extras[NR_EXTRAS] = { 2, 1.5, 0.5, 2 };

	for (size_t i = 0; i < ARRAY_SIZE(counts); i++) {
		sums.counts[0][i] = (struct aet_count){ counts[i], 0, true };
		sums.counts[1][i] = (struct aet_count){ 0, missing * AET_UNAVAILABLE, !missing };
	}
	return (struct run){ .values = figures_evaluate(report, &sums, extras) };
}

/* The first command's runs use 10, 11, 12... joules, and the second's twice that. */
static char *render(struct options options, const char *name, bool missing)
{
	struct report report = { .options = &options, .meter = &meter };
	size_t length;
	char *text;

	report.stream = open_memstream(&text, &length);
	figures_choose(&report);
	for (size_t series = 0; series < (options.nr_compared ?: 1); series++) {
		report_add_series(&report, xstrdup(series ? "new" : name));
		for (unsigned int i = 0; i < options.runs; i++)
			report_add_run(&report, series,
				       make_run(&report, (10 + i) << series, missing));
	}
	report_print(&report);
	report_close_stream(&report);
	free_report(&report);
	return text;
}

static void text_is_aligned_and_has_what_follows(void **state)
{
	char *text __free(malloc) = render((struct options){ .runs = 1 }, "a\033b", false);

	assert_contains(text, " Energy of 'a\\033b':\n");
	assert_contains(text, "        10.000  J             core_energy           # 5.000 W mean");
	assert_contains(text, " 4,000,000,000  cycles        unhalted_core_cycles  # 2.000 GHz");
	assert_contains(text,
			" 6,000,000,000  instructions  inst_retired          # 1.50 per cycle");
	assert_contains(text, "         2.500  coulombs      charge");
	assert_contains(text, "       500.000  ms            system_time");
	assert_contains(text, CORE_ONLY);
}

static void text_marks_and_explains_doubt(void **state)
{
	struct options options = { .runs = 3, .nr_compared = 2, .events = "core_energy" };

	char *text __free(malloc) = render(options, "old", true);

	assert_contains(text, "+- 9.09%  # 5.500 W mean power  [unavailable]");
	assert_contains(text, "mean 11.000 J, deviation 1.000, 95% interval 8.516 to 13.484 [unav");
	assert_contains(text, "'new' uses 100.0% more core_energy than 'old'");
	assert_contains(text, "%) [unavailable].\n");
	assert_contains(text, "\n [unavailable] a package");
}

static void csv_starts_as_perfs_and_quotes(void **state)
{
	struct options options = {
		.runs = 1, .format = FORMAT_CSV, .separator = ",", .per_package = true,
		.events = " Charge,",
	};
	char *text __free(malloc) = render(options, "=1,\"\n", true);

	assert_contains(text, "S0,2,2.500000000,coulombs,charge,,,,,1,\"\\0751,\"\"\\012\"\n"
			"S3,4,<not counted>,coulombs,charge,unavailable,,,,1,\"\\0751,\"\"\\012\"\n"
			"all,,2,seconds,elapsed_time,");
}

static const char *at(struct json_object *document, const char *pointer)
{
	struct json_object *value;

	assert_int_equal(json_pointer_get(document, pointer, &value), 0);
	return value ? json_object_get_string(value) : "null";
}

static void json_follows_the_schema(void **state)
{
	static const char *const expected[][2] = {
		{ "/version", "1" }, { "/type", "summary" }, { "/scope", CORE_ONLY },
		{ "/mode", "command" }, { "/flags/0", "unavailable" },
		{ "/difference/event", "core_energy" }, { "/difference/value", "100" },
		{ "/difference/significant", "true" },
		{ "/results/0/target", "\"\\377" },
		{ "/results/0/figures/core_energy/value", "11" },
		{ "/results/0/figures/core_energy/unit", "joules" },
		{ "/results/0/figures/core_energy/deviation", "1" },
		{ "/results/0/figures/core_energy/low", "8.515862288" },
		{ "/results/0/figures/core_power/flags/0", "unavailable" },
		{ "/results/0/packages/3/core_energy/value", "null" },
		{ "/results/1/runs/2/figures/core_energy", "24" },
		{ "/results/1/runs/2/packages/0/instructions_per_cycle", "1.500000000" },
		{ "/results/1/runs/2/status", "0" },
	};
	struct options options = {
		.runs = 3, .nr_compared = 2, .format = FORMAT_JSON, .per_package = true,
	};

	char *text __free(malloc) = render(options, "\"\377", true);
	struct json_object *document = json_tokener_parse(text);

	for (size_t i = 0; i < ARRAY_SIZE(expected); i++)
		assert_string_equal(at(document, expected[i][0]), expected[i][1]);
	json_object_put(document);
}

UNIT_TESTS(cmocka_unit_test(text_is_aligned_and_has_what_follows),
	   cmocka_unit_test(text_marks_and_explains_doubt),
	   cmocka_unit_test(csv_starts_as_perfs_and_quotes),
	   cmocka_unit_test(json_follows_the_schema));
