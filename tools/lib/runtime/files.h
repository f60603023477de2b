/* SPDX-License-Identifier: GPL-2.0-only */
/* Reading what runtimes keep on disk. Paths are the host's, without its root before them. */
#ifndef AET_RUNTIME_FILES_H
#define AET_RUNTIME_FILES_H

#include <json.h>

#include "identity.h"

struct texts {
	char **all;
	size_t count;
};

/* It takes @text, and ignores NULL. */
void texts_add(struct texts *texts, char *text);
void free_texts(struct texts *texts);

static inline void free_json(struct json_object **object)
{
	json_object_put(*object);
}

/* A regular file of that @owner and of at most 4 MiB, to be freed; or NULL. */
__printf(3, 4) char *host_read(const struct host *host, uid_t owner, const char *format, ...);
__printf(2, 3) bool host_has(const struct host *host, const char *format, ...);
/* The paths that match a shell pattern, of which no part may come from a user. */
__printf(2, 3) struct texts host_glob(const struct host *host, const char *format, ...);

/* Of @text, which it frees. Either can be NULL. */
struct json_object *json_from(char *text);
/* The value at a JSON pointer, or NULL. */
struct json_object *value_at(struct json_object *object, const char *pointer);
/* The same, if it is a string. */
const char *text_at(struct json_object *object, const char *pointer);
/* Of the first line like 'KEY = "VALUE"' or 'KEY: VALUE' in @text, to be freed; or NULL. */
char *setting_in(const char *text, const char *key);

#endif
