// SPDX-License-Identifier: GPL-2.0-only
#include <signal.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include "cli/error.h"
#include "lib/base/base.h"
#include "signals.h"

static sigset_t original_mask;
static struct sigaction original_child_action;
static int signal_fd, received;

static bool is_ignored(int number)
{
	struct sigaction action;

	return !sigaction(number, NULL, &action) && action.sa_handler == SIG_IGN;
}

int signals_hold(bool watch)
{
	static const int harmless[] = { SIGTSTP, SIGTTIN, SIGTTOU, SIGCONT, SIGWINCH, SIGURG };
	sigset_t set;

	/* If this were ignored, the child would leave no status. */
	sigaction(SIGCHLD, &(struct sigaction){ .sa_handler = SIG_DFL }, &original_child_action);
	sigfillset(&set);
	for (size_t i = 0; i < ARRAY_SIZE(harmless); i++)
		sigdelset(&set, harmless[i]);
	/*
	 * A blocked signal arrives even if it is ignored, which would defeat nohup. But a script
	 * has SIGINT ignored in all that it starts with '&', and sends it to end a watch.
	 */
	for (int number = 1; number < NSIG; number++) {
		if (is_ignored(number) && number != SIGPIPE && !(watch && number == SIGINT))
			sigdelset(&set, number);
	}
	sigprocmask(SIG_BLOCK, &set, &original_mask);
	signal_fd = signalfd(-1, &set, SFD_CLOEXEC | SFD_NONBLOCK);
	if (signal_fd < 0)
		die("cannot watch for signals: %m; raise the limit on open files");
	return signal_fd;
}

void signals_restore(void)
{
	sigaction(SIGCHLD, &original_child_action, NULL);
	sigprocmask(SIG_SETMASK, &original_mask, NULL);
}

int signals_received(void)
{
	return received;
}

/* The terminal sends its keys' signals to the whole process group. A second one can be harsher. */
static bool child_has_it_too(pid_t child, const struct signalfd_siginfo *info)
{
	return info->ssi_code == SI_KERNEL && getpgid(child) == getpgrp() &&
	       (info->ssi_signo == SIGINT || info->ssi_signo == SIGQUIT);
}

void signals_handle(pid_t child)
{
	struct signalfd_siginfo info;

	while (read(signal_fd, &info, sizeof(info)) == sizeof(info)) {
		int number = info.ssi_signo;
		/* That our report cannot be written is no reason to end the command. */
		bool ours = number == SIGPIPE || number == SIGXFSZ;

		if (number == SIGCHLD)
			continue;
		/* What any other signal means is up to the command. */
		if (!child || ours || number == SIGINT || number == SIGQUIT || number == SIGTERM ||
		    number == SIGHUP)
			received = number;
		if (child && !ours && !child_has_it_too(child, &info))
			kill(child, number);
	}
}

void signals_die_if_interrupted(void)
{
	sigset_t set;

	if (received != SIGINT)
		return;
	sigemptyset(&set);
	sigaddset(&set, SIGINT);
	sigprocmask(SIG_UNBLOCK, &set, NULL);
	raise(SIGINT);
}
