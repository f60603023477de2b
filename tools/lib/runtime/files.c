// SPDX-License-Identifier: GPL-2.0-only
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "files.h"

#define MAX_FILE_SIZE (4 << 20)

static __printf(2, 0) char *host_path(const struct host *host, const char *format, va_list args)
{
	char *path __free(malloc) = vformat(format, args);

	return xasprintf("%s%s", host->root, path);
}

/* A user's file may be a pipe, a device, or a link to what only root can read. */
char *host_read(const struct host *host, uid_t owner, const char *format, ...)
{
	char *path __free(malloc) = NULL;
	struct stat status;
	char *text = NULL;
	va_list args;
	int fd;

	va_start(args, format);
	path = host_path(host, format, args);
	va_end(args);
	fd = open(path, O_PATH | O_CLOEXEC);
	if (fd < 0)
		return NULL;
	if (!fstat(fd, &status) && S_ISREG(status.st_mode) && status.st_size <= MAX_FILE_SIZE &&
	    (!owner || status.st_uid == owner))
		text = read_file("/proc/self/fd/%d", fd);
	close(fd);
	return text;
}

struct json_object *json_from(char *text)
{
	struct json_object *object = text ? json_tokener_parse(text) : NULL;

	free(text);
	return object;
}

const char *text_at(struct json_object *object, const char *pointer)
{
	struct json_object *value;

	if (json_pointer_get(object, pointer, &value) ||
	    !json_object_is_type(value, json_type_string))
		return NULL;
	return json_object_get_string(value);
}

glob_t host_glob(const struct host *host, const char *format, ...)
{
	char *pattern __free(malloc) = NULL;
	glob_t found = {};
	va_list args;

	va_start(args, format);
	pattern = host_path(host, format, args);
	va_end(args);
	glob(pattern, GLOB_NOESCAPE | GLOB_BRACE, NULL, &found);
	return found;
}
