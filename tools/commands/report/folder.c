// SPDX-License-Identifier: GPL-2.0-only
#include <unistd.h>

#include "cli/error.h"
#include "folder.h"
#include "lib/bill/settle.h"
#include "statement.h"

/* With %XX for what means something to a shell or to any file system. No two are alike. */
static char *file_name(const char *owner)
{
	char *name = xcalloc(3 * strlen(owner) + sizeof(".html"), 1), *end = name;

	for (const char *at = owner; *at; at++) {
		unsigned char byte = *at;
		bool is_plain = byte >= ' ' && !strchr("/\\%:*?\"<>|$`;\177", byte) &&
				(at > owner || !strchr(".-~", byte));

		end += sprintf(end, is_plain ? "%c" : "%%%02X", byte);
	}
	strcpy(end, ".html");
	return name;
}

static char *path_of(const struct bill *bill, const char *folder, size_t line)
{
	char *name __free(malloc) = file_name(line_value(bill->lines[line], bill->layout.owner));

	return xasprintf("%s/%s", folder, name);
}

static bool write_page(const struct bill *bill, const char *folder, size_t first,
		       const char *issuer)
{
	char *path __free(malloc) = path_of(bill, folder, first);
	FILE *out = fopen(path, "wxe");
	bool written;

	if (!out)
		return false;
	statement_write(bill, bill->lines + first, bill_lines_of_owner(bill, first), issuer, out);
	written = !fflush(out) && !ferror(out);
	return !fclose(out) && written;
}

static __noreturn void give_up(const struct bill *bill, const char *draft, const char *folder)
{
	int cause = errno;

	for (size_t i = 0; i < bill->nr_lines; i += bill_lines_of_owner(bill, i)) {
		char *path __free(malloc) = path_of(bill, draft, i);

		unlink(path);
	}
	rmdir(draft);
	die("cannot write the statements to %s: %s; give a new folder, on a disk with room", folder,
	    strerror(cause));
}

void folder_write(struct bill *bill, const char *typed, const char *issuer)
{
	char *folder __free(malloc) = xstrdup(typed), *draft __free(malloc) = NULL;

	while (strlen(folder) > 1 && folder[strlen(folder) - 1] == '/')
		folder[strlen(folder) - 1] = '\0';
	draft = xasprintf("%s.draft-XXXXXX", folder);
	if (!mkdtemp(draft))
		die("cannot make the folder %s: %m; give one in a place that you can write to",
		    folder);
	bill_sort_by_owner(bill);
	for (size_t i = 0; i < bill->nr_lines; i += bill_lines_of_owner(bill, i)) {
		if (!write_page(bill, draft, i, issuer))
			give_up(bill, draft, folder);
	}
	/* This fails unless the folder is new or empty. */
	if (rename(draft, folder))
		give_up(bill, draft, folder);
	for (size_t i = 0; i < bill->nr_lines; i += bill_lines_of_owner(bill, i)) {
		char *path __free(malloc) = path_of(bill, folder, i);
		char *text __free(malloc) = text_escape(path);

		puts(text);
	}
}
