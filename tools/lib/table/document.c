// SPDX-License-Identifier: GPL-2.0-only
#include <math.h>

#include "document.h"

#define JSON_VERSION 1

struct json_object *json_add(struct json_object *object, const char *key,
			     struct json_object *value)
{
	if (json_object_object_add(object, key, value))
		allocated(NULL);
	return value;
}

struct json_object *json_append(struct json_object *array, struct json_object *value)
{
	if (json_object_array_add(array, value))
		allocated(NULL);
	return value;
}

struct json_object *json_text(const char *raw)
{
	char *text __free(malloc) = text_escape(raw);

	return json_object_new_string(text);
}

struct json_object *json_number(long double value)
{
	return isfinite(value) ? json_object_new_double_s(value, format_exact(value).text) : NULL;
}

struct json_object *json_flags(unsigned int flags)
{
	struct json_object *array = json_object_new_array();

	for (unsigned int flag = 1; aet_flag_name(flag); flag <<= 1) {
		if (flags & flag)
			json_append(array, json_text(aet_flag_name(flag)));
	}
	return array;
}

struct json_object *json_document(const char *type)
{
	struct json_object *object;

	/* The default hash wants a random seed, which can take long soon after boot. */
	json_global_set_string_hash(JSON_C_STR_HASH_PERLLIKE);
	object = json_object_new_object();
	json_add(object, "version", json_number(JSON_VERSION));
	json_add(object, "type", json_text(type));
	json_add(object, "scope", json_text(CORE_ONLY));
	return object;
}

void json_print(FILE *stream, struct json_object *object, bool one_line)
{
	int style = one_line ? 0 : JSON_C_TO_STRING_PRETTY | JSON_C_TO_STRING_SPACED;

	fprintf(stream, "%s\n",
		json_object_to_json_string_ext(object, style | JSON_C_TO_STRING_NOSLASHESCAPE));
	json_object_put(object);
}
