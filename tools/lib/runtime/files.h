/* SPDX-License-Identifier: GPL-2.0-only */
/* Reading what runtimes keep on disk. Paths are the host's, without its root before them. */
#ifndef AET_RUNTIME_FILES_H
#define AET_RUNTIME_FILES_H

#include <glob.h>
#include <json.h>

#include "identity.h"

static inline void free_json(struct json_object **object)
{
	json_object_put(*object);
}

static inline void free_glob(glob_t *found)
{
	globfree(found);
}

/* A regular file of at most 4 MiB, to be freed; or NULL. Unless @owner is 0, it must be theirs. */
__printf(3, 4) char *host_read(const struct host *host, uid_t owner, const char *format, ...);
/* Of @text, which it frees. Either can be NULL. */
struct json_object *json_from(char *text);
/* The string at a JSON pointer, or NULL. */
const char *text_at(struct json_object *object, const char *pointer);
/* The paths that match. These do have the host's root before them. */
__printf(2, 3) glob_t host_glob(const struct host *host, const char *format, ...);

#endif
