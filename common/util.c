// SPDX-License-Identifier: MIT
#include <fcntl.h>
#include <stdarg.h>
#include <unistd.h>

#include "util.h"

#define MAX_FILE_SIZE (64 << 20)

void *try_append(void *array, size_t *count, size_t size)
{
	char *elements;

	memcpy(&elements, array, sizeof(elements));
	/* The room is the next power of two, so nobody has to remember it. */
	if (!(*count & (*count - 1))) {
		elements = reallocarray(elements, *count ? 2 * *count : 1, size);
		if (!elements)
			return NULL;
		memcpy(array, &elements, sizeof(elements));
	}
	return memset(elements + (*count)++ * size, 0, size);
}

char *read_and_close(int fd, size_t room, size_t *size)
{
	char *text = malloc(room), *larger;
	size_t length = 0;
	ssize_t got = -1;
	int error;

	while (text && (got = TEMP_FAILURE_RETRY(read(fd, text + length, room - length))) > 0) {
		length += got;
		if (length < room)
			continue;
		errno = EFBIG;
		larger = room < MAX_FILE_SIZE ? realloc(text, room *= 2) : NULL;
		if (!larger)
			break;
		text = larger;
	}
	error = errno;
	close(fd);
	errno = error;
	if (got) {
		free(text);
		return NULL;
	}
	text[length] = '\0';
	*size = length;
	return text;
}

char *read_file(const char *path_format, ...)
{
	char path[PATH_MAX], *text;
	int fd, length;
	size_t size;
	va_list args;

	va_start(args, path_format);
	length = vsnprintf(path, sizeof(path), path_format, args);
	va_end(args);
	if (length >= PATH_MAX) {
		errno = ENAMETOOLONG;
		return NULL;
	}
	fd = open(path, O_RDONLY | O_CLOEXEC);
	if (fd < 0)
		return NULL;
	text = read_and_close(fd, 4096, &size);
	if (text && size && text[size - 1] == '\n')
		text[size - 1] = '\0';
	return text;
}

bool parse_u64(const char *text, __u64 *value)
{
	const char *end = text;
	__u64 sum = 0;

	/* strtoull() takes signs and spaces, and is much of the cost of a large snapshot. */
	for (; *end >= '0' && *end <= '9'; end++) {
		if (__builtin_mul_overflow(sum, 10, &sum) ||
		    __builtin_add_overflow(sum, *end - '0', &sum))
			return false;
	}
	*value = sum;
	return end != text && !*end;
}

__u64 clock_ns(clockid_t clock)
{
	struct timespec now;

	clock_gettime(clock, &now);
	return now.tv_sec * NSEC_PER_SEC + now.tv_nsec;
}

void sleep_until(__u64 ns)
{
	struct timespec end = { .tv_sec = ns / NSEC_PER_SEC, .tv_nsec = ns % NSEC_PER_SEC };

	while (clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &end, NULL) == EINTR)
		;
}

void sleep_ns(__u64 ns)
{
	sleep_until(clock_ns(CLOCK_MONOTONIC) + ns);
}
