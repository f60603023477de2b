// SPDX-License-Identifier: GPL-2.0-only
#include <pwd.h>

#include "users.h"

struct user {
	struct passwd entry;
	char texts[16384];
};

static bool find_user(uid_t uid, struct user *user)
{
	struct passwd *found = NULL;

	getpwuid_r(uid, &user->entry, user->texts, sizeof(user->texts), &found);
	return found;
}

bool learn_user(struct identity *identity, uid_t uid)
{
	struct user user;

	if (find_user(uid, &user))
		return identity_learn(identity, ATTR_USER, user.entry.pw_name);
	if (!*workload_get(&identity->workload, ATTR_USER))
		workload_set(&identity->workload, ATTR_USER, "%u", uid);
	return false;
}

char *user_home(uid_t uid)
{
	struct user user;

	return find_user(uid, &user) ? xstrdup(user.entry.pw_dir) : NULL;
}

unsigned int learn_container(struct identity *identity, const char *name)
{
	struct workload *workload = &identity->workload;
	bool found = identity_learn(identity, ATTR_CONTAINER, name);

	name = workload_get(workload, ATTR_CONTAINER);
	if (identity->maker) {
		/* A user chooses the name, and must not pass the container off as another's. */
		learn_user(identity, identity->uid);
		workload_set(workload, ATTR_NAME, "%s/%.*s", workload_get(workload, ATTR_USER),
			     *name ? NAME_MAX : 12, *name ? name : identity->id);
	} else {
		identity_learn(identity, ATTR_NAME, name);
	}
	return LOOK_UP_REPEAT | (found ? LOOK_UP_COMPLETE : 0);
}
