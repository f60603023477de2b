/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AET_CLI_COMMAND_H
#define AET_CLI_COMMAND_H

#include "error.h"
#include "options.h"

/* Each command is a program that defines this. It has the command's name in argv[0]. */
int command_main(int argc, char **argv);

#endif
