/* SPDX-License-Identifier: GPL-2.0-only */
/* Each subcommand is called like main(), with its own name in argv[0]. */
#ifndef AET_COMMANDS_H
#define AET_COMMANDS_H

int doctor_main(int argc, char **argv);
int export_main(int argc, char **argv);
int follow_main(int argc, char **argv);
int list_main(int argc, char **argv);
int record_main(int argc, char **argv);
int remove_main(int argc, char **argv);
int report_main(int argc, char **argv);
int run_main(int argc, char **argv);
int stat_main(int argc, char **argv);
int top_main(int argc, char **argv);

#endif
