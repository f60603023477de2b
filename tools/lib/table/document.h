/* SPDX-License-Identifier: GPL-2.0-only */
/* Our JSON documents, on json-c. */
#ifndef AET_TABLE_DOCUMENT_H
#define AET_TABLE_DOCUMENT_H

#include <json.h>

#include "lib/base/format.h"

/* Add @value to @object, and return @value. */
struct json_object *json_add(struct json_object *object, const char *key,
			     struct json_object *value);
struct json_object *json_append(struct json_object *array, struct json_object *value);
/* Escaped as by text_escape(). */
struct json_object *json_text(const char *raw);
/* NAN becomes null. */
struct json_object *json_number(long double value);
struct json_object *json_flags(unsigned int flags);
/* An object with the members that every document of ours starts with. */
struct json_object *json_document(const char *type);
/* Print and free it. */
void json_print(FILE *stream, struct json_object *object, bool one_line);

#endif
