/* SPDX-License-Identifier: MIT */
#ifndef LIBAET_SECTION_H
#define LIBAET_SECTION_H

struct sections;

/* Drop those that are open, and remove their groups. */
void sections_close(struct sections *sections);

#endif
