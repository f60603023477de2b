// SPDX-License-Identifier: GPL-2.0-only
#include "processes.h"
#include "slurm.h"
#include "users.h"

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

/* From Slurm 26.05 the cgroup has no job's number, but slurmstepd's title has: "[42.batch]". */
static void learn_number(const struct host *host, struct identity *identity, pid_t root_task)
{
	static const char start[] = "slurmstepd: [";

	char *title __free(malloc) = read_file("%s/proc/%d/cmdline", host->root, root_task);

	if (title && starts_with(title, start) && atoi(title + strlen(start)) > 0)
		workload_set(&identity->workload, ATTR_NAME, "%d", atoi(title + strlen(start)));
}

/* The job's own tasks run as its user, and Slurm's as root. */
static unsigned int look_up(const struct host *host, struct identity *identity)
{
	struct tids threads __free(tids) = threads_of(host, identity);
	uid_t user = 0;

	for (size_t i = 0; i < threads.count; i++) {
		uid_t uid = process_uid(host, threads.all[i]);

		if (!uid && *identity->id != 'j')
			learn_number(host, identity, threads.all[i]);
		else if (uid != (uid_t)-1)
			user = user ?: uid;
	}
	if (!user)
		return 0;
	learn_user(identity, user);
	identity_set(&identity->tenant, "user:%u", user);
	return LOOK_UP_COMPLETE;
}

const struct runtime slurm_job = { "slurm", IN_SCOPE, claim, look_up };
