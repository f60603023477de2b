/* SPDX-License-Identifier: GPL-2.0-only */
/* Command lines. Each of these dies of a mistake, and names it. */
#ifndef AET_CLI_OPTIONS_H
#define AET_CLI_OPTIONS_H

#include <getopt.h>

#include "lib/base/base.h"

/*
 * getopt_long() that stops at the first operand, and answers 'h' by printing @help and
 * exiting. @letters has no leading '+' or ':'.
 */
int next_option(int argc, char **argv, const char *letters, const struct option *options,
		const char *help);
__u64 option_number(const char *option, const char *text, __u64 min, __u64 max);
double option_real(const char *option, const char *text, double min, double max);
/* The value of -x. */
const char *option_separator(const char *text);
/* For a command that takes only options, once it has them all. */
void refuse_operands(int argc, char **argv);

#endif
