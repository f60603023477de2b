// SPDX-License-Identifier: GPL-2.0-only
#include <math.h>
#include <unistd.h>

#include "arguments.h"
#include "cli/error.h"
#include "cli/style.h"
#include "help.h"
#include "lib/base/moment.h"
#include "lib/bill/owners-file.h"
#include "lib/bill/tariff-file.h"

#define MAX_PUE 10

enum {
	/* These decide the figures, as the letters do. */
	OPT_PRICE = 256, OPT_CARBON, OPT_PRICE_SERIES, OPT_CARBON_SERIES, OPT_CURRENCY, OPT_OWNERS,
	OPT_IDLE, OPT_SPREAD_IDLE, OPT_SPREAD_SERVICES, OPT_METER, OPT_PUE,
	OPT_JOB, OPT_HOST, OPT_OWNER, OPT_LABEL, OPT_ATTRIBUTE,
	/* These do not. A history's place can hold a password. */
	OPT_HISTORY = OPT_ATTRIBUTE + NR_ATTRIBUTES, OPT_UNIT, OPT_STRICT, OPT_HTML, OPT_STATEMENTS,
	OPT_FOCUS, OPT_ISSUER,
};

static const struct option fixed_options[] = {
	{ "since", required_argument, NULL, 'S' },
	{ "until", required_argument, NULL, 'U' },
	{ "month", required_argument, NULL, 'm' },
	{ "strict", no_argument, NULL, OPT_STRICT },
	{ "filter", required_argument, NULL, 'f' },
	{ "job", required_argument, NULL, OPT_JOB },
	{ "host", required_argument, NULL, OPT_HOST },
	{ "owner", required_argument, NULL, OPT_OWNER },
	{ "label", required_argument, NULL, OPT_LABEL },
	{ "by", required_argument, NULL, 'b' },
	{ "top", required_argument, NULL, 'n' },
	{ "unit", required_argument, NULL, OPT_UNIT },
	{ "price", required_argument, NULL, OPT_PRICE },
	{ "carbon", required_argument, NULL, OPT_CARBON },
	{ "price-series", required_argument, NULL, OPT_PRICE_SERIES },
	{ "carbon-series", required_argument, NULL, OPT_CARBON_SERIES },
	{ "currency", required_argument, NULL, OPT_CURRENCY },
	{ "owners", required_argument, NULL, OPT_OWNERS },
	{ "idle", required_argument, NULL, OPT_IDLE },
	{ "spread-idle", no_argument, NULL, OPT_SPREAD_IDLE },
	{ "spread-services", no_argument, NULL, OPT_SPREAD_SERVICES },
	{ "meter", required_argument, NULL, OPT_METER },
	{ "pue", required_argument, NULL, OPT_PUE },
	{ "history", required_argument, NULL, OPT_HISTORY },
	{ "html", no_argument, NULL, OPT_HTML },
	{ "statements", required_argument, NULL, OPT_STATEMENTS },
	{ "focus", no_argument, NULL, OPT_FOCUS },
	{ "issuer", required_argument, NULL, OPT_ISSUER },
	{ "help", no_argument, NULL, 'h' },
};

/* What is worked out once all options are known. */
struct typed {
	const char *since, *until, *month, *by, *owners, *currency;
	const char *tariffs[NR_TARIFFS], *series[NR_TARIFFS];
};

static void die_of(char *error)
{
	if (error)
		die("%s", error);
}

/* 1 for the @first word, and 2 for the @second. */
static int one_of(const char *option, const char *first, const char *second)
{
	if (strcasecmp(optarg, first) && strcasecmp(optarg, second))
		die("there is no %s '%s'; choose %s or %s", option, optarg, first, second);
	return strcasecmp(optarg, first) ? 2 : 1;
}

/* Where a second value would silently replace the first, and so change the bill. */
static void set_once(const char **value, const struct option *option)
{
	if (*value && strcmp(*value, optarg))
		die("--%s is given twice; give it once", option->name);
	*value = optarg;
}

static void add_filter(struct request *request, const struct option *option)
{
	struct filter *filter = append(&request->filters, &request->nr_filters, sizeof(*filter));
	const char *name = option->name;

	if (option->val == 'f')
		name = "workload";
	if (!condition_parse(name, optarg, &filter->condition))
		die("'%s' is not a label; write it as KEY=PATTERN", optarg);
	filter->typed = xasprintf("--%s '%s'", option->name, optarg);
}

static void set_option(struct arguments *arguments, struct typed *typed,
		       const struct option *option)
{
	struct request *request = &arguments->request;

	switch (option->val) {
	case 'S':
		typed->since = optarg;
		break;
	case 'U':
		typed->until = optarg;
		break;
	case 'm':
		typed->month = optarg;
		break;
	case 'b':
		typed->by = optarg;
		break;
	case 'n':
		request->top = option_number("--top", optarg, 1, INT_MAX);
		break;
	case 'f':
	case OPT_JOB ... OPT_ATTRIBUTE + NR_ATTRIBUTES - 1:
		return add_filter(request, option);
	case OPT_PRICE:
	case OPT_CARBON:
		return set_once(&typed->tariffs[option->val - OPT_PRICE], option);
	case OPT_PRICE_SERIES:
	case OPT_CARBON_SERIES:
		return set_once(&typed->series[option->val - OPT_PRICE_SERIES], option);
	case OPT_CURRENCY:
		return set_once(&typed->currency, option);
	case OPT_OWNERS:
		return set_once(&typed->owners, option);
	case OPT_IDLE:
		request->idle = one_of("--idle", "use", "size");
		break;
	case OPT_SPREAD_IDLE:
		request->idle = request->idle ?: IDLE_BY_USE;
		break;
	case OPT_SPREAD_SERVICES:
		request->spread_services = true;
		break;
	case OPT_METER:
		request->meter = one_of("--meter", "platform", "wall");
		break;
	case OPT_PUE:
		request->pue = llround(option_real("--pue", optarg, 1, MAX_PUE) * PUE_ONE);
		break;
	case OPT_HISTORY:
		*(char **)append(&arguments->histories, &arguments->nr_histories, sizeof(optarg)) =
			optarg;
		break;
	case OPT_UNIT:
		request->unit = strcasecmp(optarg, "joules") ? one_of("unit", "J", "kWh") :
							       UNIT_JOULES;
		break;
	case OPT_STRICT:
		arguments->strict = true;
		break;
	case OPT_HTML:
		return style_set_format(&arguments->style, TABLE_HTML);
	case OPT_STATEMENTS:
		return set_once(&arguments->statements, option);
	case OPT_FOCUS:
		arguments->focus = true;
		break;
	case OPT_ISSUER:
		arguments->issuer = optarg;
	}
}

static void note_option(struct arguments *arguments, const struct option *option)
{
	char *earlier __free(malloc) = arguments->options;
	const char *value = option->has_arg ? optarg : "";
	const char *quote = strpbrk(value, " *?[;") ? "'" : "";

	arguments->options = xasprintf("%s%s--%s%s%s%s%s", earlier, *earlier ? " " : "",
				       option->name, *value ? " " : "", quote, value, quote);
}

static void parse_options(struct arguments *arguments, struct typed *typed, int argc, char **argv)
{
	struct option options[ARRAY_SIZE(fixed_options) + NR_ATTRIBUTES + 1] = {};
	struct option *option = mempcpy(options, fixed_options, sizeof(fixed_options));

	char *help __free(malloc) = report_help();
	int found;

	for (int i = 0; i < NR_ATTRIBUTES; i++) {
		if (!(UNSTORED_ATTRIBUTES & BIT(i)))
			*option++ = (struct option){
				attributes[i].name, required_argument, NULL, OPT_ATTRIBUTE + i
			};
	}
	while ((found = style_next_option(&arguments->style, argc, argv, "S:U:m:f:b:n:", options,
					  help)) != -1) {
		for (option = options; option->name && option->val != found;)
			option++;
		set_option(arguments, typed, option);
		if (option->name && found < OPT_HISTORY)
			note_option(arguments, option);
	}
	refuse_operands(argc, argv);
}

static void check_time(const char *option, const char *text, const char *problem)
{
	if (problem)
		die("%s '%s' %s", option, text, problem);
}

/* An end that is not given is left open. */
static void set_period(struct request *request, struct typed *typed)
{
	bool of_jobs = false;

	for (size_t i = 0; i < request->nr_filters; i++)
		of_jobs |= request->filters[i].condition.field.type == FIELD_JOB;
	request->now = time(NULL);
	request->since = LLONG_MIN;
	request->until = LLONG_MAX;
	if (typed->month && (typed->since || typed->until))
		die("--month is a whole period; leave out --since and --until");
	if (!typed->month && !typed->since && !typed->until && !of_jobs)
		typed->month = "this";
	if (typed->month)
		check_time("--month", typed->month,
			   parse_month(typed->month, request->now, &request->since,
				       &request->until));
	if (typed->since)
		check_time("--since", typed->since,
			   parse_moment(typed->since, request->now, &request->since));
	if (typed->until)
		check_time("--until", typed->until,
			   parse_moment(typed->until, request->now, &request->until));
	/* That asks for all so far, and not for a period that is over. */
	if (typed->until && !strcasecmp(typed->until, "now"))
		request->until++;
	if (request->since > request->until)
		die("--since is after --until; swap them");
}

static void set_keys(struct request *request, const char *by)
{
	char *list __free(malloc) = xstrdup(by), *rest;

	for (char *name = strtok_r(list, ", ", &rest); name; name = strtok_r(NULL, ", ", &rest)) {
		if (request->nr_keys == MAX_KEYS)
			die("--by has over %d keys; leave some out", MAX_KEYS);
		if (!field_parse(name, &request->keys[request->nr_keys++]))
			die("cannot report by '%s'; choose from %s", name, field_names(true));
	}
	if (!request->nr_keys)
		die("cannot report by nothing; choose from %s", field_names(true));
}

static void set_owners(struct request *request, const char *path)
{
	bool needed = false;

	for (size_t i = 0; i < request->nr_keys; i++)
		needed |= request->keys[i].type == FIELD_OWNER;
	for (size_t i = 0; i < request->nr_filters; i++)
		needed |= request->filters[i].condition.field.type == FIELD_OWNER;
	if (path)
		die_of(owners_read(&request->owners, path));
	else if (needed)
		die("nothing says who the owners are; give their rules with --owners");
}

/* A number, unless it is none and could be a file's name. */
static void set_tariff(struct tariff *tariff, enum tariff_kind kind, const struct typed *typed)
{
	char *option __free(malloc) = xasprintf("--%s", tariff_names[kind]), *end;
	const char *text = typed->tariffs[kind];
	long double value = strtold(text ?: "", &end);

	tariff->kind = kind;
	if (text && *end && (!access(text, F_OK) || strchr(text, '/') || strcasestr(text, ".csv") ||
			     !strpbrk(text, "0123456789")))
		return die_of(tariff_read(tariff, kind, text, typed->series[kind]));
	if (typed->series[kind])
		die("%s-series chooses from a file; give that to %s", option, option);
	if (!text)
		return;
	option_real(option, text, kind == TARIFF_PRICE ? -MAX_RATE : 0, MAX_RATE);
	*tariff = tariff_flat(kind, value);
}

static void set_currency(struct tariff *price, const char *text)
{
	struct currency currency;

	if (!currency_parse(text, &currency))
		die("'%s' is not a currency; give its code in ISO 4217, such as EUR", text);
	if (!price->nr_rates)
		die("--currency is that of the price; give --price too");
	if (*price->currency.code && strcmp(price->currency.code, currency.code))
		die("%s has prices in %s, not %s; leave out --currency, or convert them",
		    price->path, price->currency.code, currency.code);
	price->currency = currency;
}

/* Statements and FOCUS have the same lines, so that they agree to the cent. */
static void prepare_invoices(struct arguments *arguments, struct typed *typed)
{
	const char *option = arguments->focus ? "--focus" : "--statements";
	struct request *request = &arguments->request;

	if ((arguments->focus && arguments->statements) || arguments->style.format != TABLE_TEXT)
		die("the options ask for different formats; choose one");
	if (request->top || arguments->style.columns ||
	    (typed->by && strcasecmp(typed->by, "owner")))
		die("%s has a row for each workload; leave out --by, --top and --columns", option);
	if (arguments->statements && !typed->owners)
		die("statements are for owners; give their rules with --owners");
	if (arguments->focus && !request->tariffs[TARIFF_PRICE].nr_rates)
		die("FOCUS is about costs; give --price");
	if (request->tariffs[TARIFF_PRICE].nr_rates && !*request_currency(request).code)
		die("the price has no currency; give it, as in --currency EUR");
	request->unit = request->unit ?: UNIT_KWH;
	typed->by = "workload,host,owner";
}

void arguments_parse(struct arguments *arguments, int argc, char **argv)
{
	struct request *request = &arguments->request;
	struct typed typed = {};

	*arguments = (struct arguments){ .options = xstrdup("") };
	parse_options(arguments, &typed, argc, argv);
	set_period(request, &typed);
	for (int kind = 0; kind < NR_TARIFFS; kind++)
		set_tariff(&request->tariffs[kind], kind, &typed);
	if (typed.currency)
		set_currency(&request->tariffs[TARIFF_PRICE], typed.currency);
	if (arguments->focus || arguments->statements)
		prepare_invoices(arguments, &typed);
	set_keys(request, typed.by ?: "workload");
	if (typed.owners || !arguments->focus)
		set_owners(request, typed.owners);
	request->with_bars = arguments->statements || arguments->style.format == TABLE_HTML;
}

void free_arguments(struct arguments *arguments)
{
	free_request(&arguments->request);
	free(arguments->histories);
	free(arguments->options);
}
