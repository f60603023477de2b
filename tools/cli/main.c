// SPDX-License-Identifier: GPL-2.0-only
/* What every command starts and ends with. aet hands on its own arguments unchanged. */
#include <locale.h>

#include "command.h"

int main(int argc, char **argv)
{
	if (argc < 2)
		die("this is a part of aet; see 'aet --help'");
	/* Only the character set: numbers have a decimal point in every locale. */
	setlocale(LC_CTYPE, "");
	return if_written(command_main(argc - 1, argv + 1));
}
