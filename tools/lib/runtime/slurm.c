// SPDX-License-Identifier: GPL-2.0-only
#include "learn.h"
#include "processes.h"
#include "slurm.h"

/* Where dist/slurm-prolog leaves what only Slurm knows. */
#define PROLOG_DIR "/run/aet-slurm"

static void learn_start(struct identity *identity, time_t start)
{
	char text[sizeof("2000-01-01T00:00:00Z")];
	struct tm fields;

	if (gmtime_r(&start, &fields) && strftime(text, sizeof(text), "%FT%TZ", &fields))
		identity_learn(identity, ATTR_STARTED, text);
}

static enum inside claim(const struct step *step, struct identity *identity)
{
	bool numbered = name_matches(step->name, "job_[0-9]*");
	struct stat status = {};

	if (!name_matches(basename(step->above->part), "*slurmstepd.scope") ||
	    (!numbered && !name_matches(step->name, "s[0-9A-Z]*")))
		return 0;
	/* Ids are used again, and then the cgroup is a new one. */
	if (cgroup_status(step->host, step->path, strlen(step->path), &status))
		learn_start(identity, status.st_ctime);
	return claim_tenant(identity, "job", step->name + (numbered ? strlen("job_") : 0),
			    xasprintf("%s:%lu", step->name, status.st_ino));
}

static bool has_number(const struct identity *identity)
{
	return is_number(workload_get(&identity->workload, ATTR_NAME));
}

/* From Slurm 26.05 the cgroup has no job's number, but slurmstepd's title has: "[42.batch]". */
static void learn_number(const struct host *host, struct identity *identity, pid_t root_task)
{
	static const char start[] = "slurmstepd: [";

	char *title __free(malloc) = read_file("%s/proc/%d/cmdline", host->root, root_task);

	if (title && starts_with(title, start) && atoi(title + strlen(start)) > 0)
		workload_set(&identity->workload, ATTR_NAME, "%d", atoi(title + strlen(start)));
}

/* The job's own tasks run as its user, and Slurm's as root. 0 if it has none of the first. */
static uid_t ask_tasks(const struct host *host, struct identity *identity)
{
	struct tids threads __free(tids) = threads_of(host, identity);
	uid_t user = 0;

	for (size_t i = 0; i < threads.count && !(user && has_number(identity)); i++) {
		uid_t uid = process_uid(host, threads.all[i]);

		if (!uid && !has_number(identity))
			learn_number(host, identity, threads.all[i]);
		else if (uid != (uid_t)-1)
			user = user ?: uid;
	}
	return user;
}

static unsigned int look_up(const struct host *host, struct identity *identity)
{
	uid_t user = ask_tasks(host, identity);

	char *prolog __free(malloc) =
		host_read(host, 0, PROLOG_DIR "/%s", workload_get(&identity->workload, ATTR_NAME));
	char *account __free(malloc) = setting_in(prolog, "account");
	char *uid __free(malloc) = setting_in(prolog, "uid");

	identity_learn(identity, ATTR_ACCOUNT, account);
	learn_size(host, identity);
	if (is_number(uid))
		user = atol(uid);
	else if (!user)
		return 0;
	identity_set(&identity->tenant, "user:%u", user);
	return learn_user(identity, user) && has_number(identity) ? LOOK_UP_COMPLETE : 0;
}

const struct runtime slurm_job = { "slurm", IN_SCOPE, claim, look_up };
