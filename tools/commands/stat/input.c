// SPDX-License-Identifier: GPL-2.0-only
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/error.h"
#include "input.h"
#include "lib/base/base.h"

/* For the other end of a pipeline, which starts when we do. */
#define WRITER_DELAY_MS 100

static void examine_stream(struct input *input, int timeout_ms)
{
	struct pollfd stream = { .fd = STDIN_FILENO, .events = POLLIN | POLLRDHUP };

	poll(&stream, 1, timeout_ms);
	input->ended = stream.revents & (POLLHUP | POLLRDHUP);
	ioctl(STDIN_FILENO, FIONREAD, &input->waiting);
}

struct input input_mark(void)
{
	struct input input = { .start = -1 };
	struct stat status;

	if (fstat(STDIN_FILENO, &status))
		return input;
	if (S_ISREG(status.st_mode) || S_ISBLK(status.st_mode))
		input.start = lseek(STDIN_FILENO, 0, SEEK_CUR);
	input.is_stream = S_ISFIFO(status.st_mode) || S_ISSOCK(status.st_mode);
	if (input.is_stream)
		examine_stream(&input, WRITER_DELAY_MS);
	return input;
}

/* Under ssh and in CI every command has a pipe, so one that nobody reads is no fault. */
void input_rewind(struct input *input)
{
	struct input was = *input;

	if (input->start >= 0)
		lseek(STDIN_FILENO, input->start, SEEK_SET);
	if (!input->is_stream)
		return;
	examine_stream(input, 0);
	if (input->waiting < was.waiting || (input->ended && !was.ended && !input->waiting))
		die("a run has used up a pipe, which the others cannot read again; %s",
		    "put the input in a file, and give it with --input");
}
