// SPDX-License-Identifier: GPL-2.0-only
#include <dlfcn.h>
#include <stddef.h>

#include "error.h"
#include "library.h"

void *library_find(const char *library, const char *name)
{
	void *handle = dlopen(library, RTLD_LAZY);
	void *address = handle ? dlsym(handle, name) : NULL;

	if (!address)
		die("this needs %s: %s; install it", library, dlerror());
	return address;
}
