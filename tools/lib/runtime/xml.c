// SPDX-License-Identifier: GPL-2.0-only
#include <expat.h>

#include "identity.h"
#include "xml.h"

struct picker {
	const struct xml_field *fields;
	char **values;
	size_t count;
	char *path;		/* of the element that is being read */
	char text[MAX_VALUE];	/* since the last tag */
};

static void pick(struct picker *picker, const char *attribute, const char *value)
{
	for (size_t i = 0; i < picker->count; i++) {
		const struct xml_field *field = &picker->fields[i];

		if (!picker->values[i] && !strcmp(field->path, picker->path) &&
		    !strcmp(field->attribute ?: "", attribute))
			picker->values[i] = xstrdup(value);
	}
}

static void start_element(void *context, const char *name, const char **pairs)
{
	struct picker *picker = context;
	const char *colon = strrchr(name, ':');

	identity_set(&picker->path, "%s/%s", picker->path, colon ? colon + 1 : name);
	*picker->text = '\0';
	for (; *pairs; pairs += 2)
		pick(picker, pairs[0], pairs[1]);
}

static void add_text(void *context, const char *text, int length)
{
	struct picker *picker = context;

	strncat(picker->text, text,
		MIN((size_t)length, sizeof(picker->text) - 1 - strlen(picker->text)));
}

static void end_element(void *context, const char *name __attribute__((__unused__)))
{
	struct picker *picker = context;

	pick(picker, "", picker->text);
	*strrchr(picker->path, '/') = '\0';
}

void xml_pick(const char *document, const struct xml_field *fields, char **values, size_t count)
{
	struct picker picker = { fields, values, count, xstrdup(""), "" };
	XML_Parser parser = allocated(XML_ParserCreate(NULL));

	XML_SetUserData(parser, &picker);
	XML_SetElementHandler(parser, start_element, end_element);
	XML_SetCharacterDataHandler(parser, add_text);
	XML_Parse(parser, document, strlen(document), XML_TRUE);
	XML_ParserFree(parser);
	free(picker.path);
}
