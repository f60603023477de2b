// SPDX-License-Identifier: GPL-2.0-only
#include <fcntl.h>
#include <glob.h>
#include <sys/stat.h>
#include <unistd.h>

#include "files.h"

#define MAX_FILE_SIZE	(4 << 20)
/* json-c takes about 100 bytes for a value, and eight times that for an object or an array. */
#define MAX_JSON_VALUES	300000

void texts_add(struct texts *texts, char *text)
{
	if (text)
		*(char **)append(&texts->all, &texts->count, sizeof(text)) = text;
}

void free_texts(struct texts *texts)
{
	while (texts->count)
		free(texts->all[--texts->count]);
	free(texts->all);
}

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
	    status.st_uid == (owner ?: geteuid()))
		text = read_file("/proc/self/fd/%d", fd);
	close(fd);
	return text;
}

bool host_has(const struct host *host, const char *format, ...)
{
	char *path __free(malloc) = NULL;
	struct stat status;
	va_list args;

	va_start(args, format);
	path = host_path(host, format, args);
	va_end(args);
	return !lstat(path, &status);
}

struct texts host_glob(const struct host *host, const char *format, ...)
{
	char *pattern __free(malloc) = NULL;
	struct texts paths = {};
	glob_t found = {};
	va_list args;

	va_start(args, format);
	pattern = host_path(host, format, args);
	va_end(args);
	glob(pattern, GLOB_NOESCAPE, NULL, &found);
	for (size_t i = 0; i < found.gl_pathc; i++)
		texts_add(&paths, xstrdup(found.gl_pathv[i] + strlen(host->root)));
	globfree(&found);
	return paths;
}

struct json_object *json_from(char *text)
{
	struct json_object *object = NULL;
	size_t values = 0;

	for (const char *at = text; at && (at = strpbrk(at, ",{[")); at++)
		values += *at == ',' ? 1 : 8;
	if (text && values <= MAX_JSON_VALUES)
		object = json_tokener_parse(text);
	free(text);
	return object;
}

struct json_object *value_at(struct json_object *object, const char *pointer)
{
	struct json_object *value;

	return json_pointer_get(object, pointer, &value) ? NULL : value;
}

const char *text_at(struct json_object *object, const char *pointer)
{
	struct json_object *value = value_at(object, pointer);

	return json_object_is_type(value, json_type_string) ? json_object_get_string(value) : NULL;
}

char *setting_in(const char *text, const char *key)
{
	for (const char *at = text; at && *at; at = strchrnul(at, '\n')) {
		const char *ends = " \t\r\n";

		at += strspn(at, ends);
		if (!starts_with(at, key))
			continue;
		at += strlen(key);
		at += strspn(at, " \t");
		if (*at != '=' && *at != ':')
			continue;
		at += 1 + strspn(at + 1, " \t");
		if (*at == '"' || *at == '\'')
			ends = *at++ == '"' ? "\"\n" : "'\n";
		return allocated(strndup(at, strcspn(at, ends)));
	}
	return NULL;
}
