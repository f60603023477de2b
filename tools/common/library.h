/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Large libraries that few commands need are loaded at their first use. Linked, they would
 * cost every "aet stat" and every scrape more than its own work. The packages name them.
 */
#ifndef AET_LIBRARY_H
#define AET_LIBRARY_H

/* The function or variable @name of @library, with the type that its header gives it. */
#define FROM_LIBRARY(library, name) (*({				\
	static typeof(name) *found;					\
									\
	found ?: (found = library_find(library, #name));		\
}))

/* Its address, or death. */
void *library_find(const char *library, const char *name);

#endif
