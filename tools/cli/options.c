// SPDX-License-Identifier: GPL-2.0-only
#include "error.h"
#include "options.h"

int next_option(int argc, char **argv, const char *letters, const struct option *options,
		const char *help)
{
	char *spec __free(malloc) = xasprintf("+:h%s", letters);
	const char *word = argv[optind];
	int option = getopt_long(argc, argv, spec, options, NULL);

	if (option == ':')
		die("option '%s' needs a value; see 'aet %s --help'", word, argv[0]);
	if (option == '?')
		die("bad option '%s'; see 'aet %s --help'", word, argv[0]);
	if (option == 'h') {
		fputs(help, stdout);
		exit(0);
	}
	return option;
}

__u64 option_number(const char *option, const char *text, __u64 min, __u64 max)
{
	__u64 value;

	if (!parse_u64(text, &value) || value < min || value > max)
		die("%s takes a whole number from %llu to %llu, not '%s'", option, min, max, text);
	return value;
}

double option_real(const char *option, const char *text, double min, double max)
{
	char *end;
	double value = strtod(text, &end);

	if (end == text || *end || !(value >= min && value <= max))
		die("%s takes a number from %g to %g, not '%s'; write it with a point and no unit",
		    option, min, max, text);
	return value;
}

const char *option_separator(const char *text)
{
	if (!*text || strpbrk(text, "\"\r\n"))
		die("-x takes a separator without quotes or line ends, such as -x,");
	return strcmp(text, "\\t") ? text : "\t";
}

void refuse_operands(int argc, char **argv)
{
	if (optind < argc)
		die("unexpected argument '%s'; see 'aet %s --help'", argv[optind], argv[0]);
}
