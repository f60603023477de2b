/* SPDX-License-Identifier: GPL-2.0-only */
/* Picking values out of an XML document. */
#ifndef AET_RUNTIME_XML_H
#define AET_RUNTIME_XML_H

#include <stddef.h>

struct xml_field {
	const char *path;	/* of an element, without namespaces: "/domain/name" */
	const char *attribute;	/* or NULL for the element's text */
};

/* Set each of @values, which start as NULL, to its field's first match. They are to be freed. */
void xml_pick(const char *document, const struct xml_field *fields, char **values, size_t count);

#endif
