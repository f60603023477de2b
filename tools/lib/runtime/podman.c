// SPDX-License-Identifier: GPL-2.0-only
#include <sqlite3.h>

#include "learn.h"
#include "podman.h"
#include "processes.h"

#define BUSY_TIMEOUT_MS 200

/* A timer runs each health check as ID[-startup][-RANDOM].service. */
static char *id_of_health_check(const char *name)
{
	if (strspn(name, HEX_DIGITS) != CONTAINER_ID_LENGTH || !name_matches(name, "*.service") ||
	    !strchr("-.", name[CONTAINER_ID_LENGTH]))
		return NULL;
	return allocated(strndup(name, CONTAINER_ID_LENGTH));
}

static enum inside claim(const struct step *step, struct identity *identity)
{
	char *id = container_id_between(step->name, "libpod-", ".scope") ?:
		   container_id_between(step->name, "libpod-", "");

	if (id)
		return claim_container(identity, id);
	identity->is_helper = true;
	id = container_id_between(step->name, "libpod-conmon-", ".scope");
	if (id)
		workload_set(&identity->workload, ATTR_CGROUP, "%.*slibpod-%s.scope",
			     (int)(step->name - step->path), step->path, id);
	return claim_container(identity, id ?: id_of_health_check(step->name));
}

/* conmon's bundle is STORAGE/DRIVER-containers/ID/userdata. To be freed; or NULL. */
static char *ask_conmon(const struct host *host, const struct identity *identity)
{
	struct texts conmon __free(texts) = monitor_arguments(host, identity);
	char *end __free(malloc) = xasprintf("/%s/userdata", identity->id);
	char *folder __free(malloc) = name_between(option_in(&conmon, "-b") ?: "", "", end);

	return folder ? allocated(strndup(folder, basename(folder) - folder)) : NULL;
}

static void add_configured(const struct host *host, uid_t owner, const char *folder,
			   struct texts *storages)
{
	char *text __free(malloc) = host_read(host, owner, "%s/containers/storage.conf", folder);

	texts_add(storages, setting_in(text, "graphroot"));
}

static struct texts usual_storages(const struct host *host, uid_t uid)
{
	char *home __free(malloc) = uid ? user_home(uid) : NULL;
	char *config __free(malloc) = home ? xasprintf("%s/.config", home) : NULL;
	struct texts storages = {};

	if (home) {
		add_configured(host, uid, config, &storages);
		texts_add(&storages, xasprintf("%s/.local/share/containers/storage", home));
	} else if (!uid) {
		add_configured(host, 0, "/etc", &storages);
		add_configured(host, 0, "/usr/share", &storages);
		texts_add(&storages, xstrdup("/var/lib/containers/storage"));
	}
	return storages;
}

/* It frees @list. */
static char *name_in(struct json_object *list, const char *id)
{
	struct json_object *all __free(json) = list;
	size_t count = json_object_is_type(all, json_type_array) ?
		       json_object_array_length(all) : 0;

	while (count--) {
		struct json_object *one = json_object_array_get_idx(all, count);

		if (!strcmp(text_at(one, "/id") ?: "", id) && text_at(one, "/names/0"))
			return xstrdup(text_at(one, "/names/0"));
	}
	return NULL;
}

static char *stored_name(const struct host *host, const struct identity *identity,
			 const char *storage)
{
	static const char *const drivers[] = { "overlay", "vfs", "btrfs", "zfs", "overlay2" };
	char *name = NULL;

	for (size_t i = 0; !name && i < 2 * ARRAY_SIZE(drivers); i++) {
		char *text = host_read(host, identity->uid, "%s/%s-containers/%scontainers.json",
				       storage, drivers[i / 2], i % 2 ? "volatile-" : "");

		name = name_in(json_from(text), identity->id);
	}
	return name;
}

/* Labels are only in podman's database. Returns false if that has to be asked again. */
static bool read_labels(const struct host *host, struct identity *identity, const char *storage)
{
	char *path __free(malloc) = xasprintf("%s%s/db.sql", host->root, storage);
	struct json_object *config __free(json) = NULL;
	sqlite3_stmt *query = NULL;
	sqlite3 *database;

	/* A user's database is not safe to open, and before 4.8 podman had another kind. */
	if (identity->uid || !host_has(host, "%s/db.sql", storage))
		return true;
	if (!sqlite3_open_v2(path, &database, SQLITE_OPEN_READONLY, NULL) &&
	    !sqlite3_busy_timeout(database, BUSY_TIMEOUT_MS) &&
	    !sqlite3_prepare_v2(database, "SELECT JSON FROM ContainerConfig WHERE ID = ?", -1,
				&query, NULL) &&
	    !sqlite3_bind_text(query, 1, identity->id, -1, SQLITE_STATIC) &&
	    sqlite3_step(query) == SQLITE_ROW && sqlite3_column_text(query, 0))
		config = json_from(xstrdup((const char *)sqlite3_column_text(query, 0)));
	sqlite3_finalize(query);
	sqlite3_close(database);
	learn_labels(host, identity, value_at(config, "/labels"));
	return config;
}

static unsigned int look_up(const struct host *host, struct identity *identity)
{
	struct texts storages __free(texts) = usual_storages(host, identity->uid);

	texts_add(&storages, ask_conmon(host, identity));
	for (size_t i = 0; i < storages.count; i++) {
		char *name __free(malloc) = stored_name(host, identity, storages.all[i]);

		if (!name)
			continue;
		learn_container(host, identity, name);
		return LOOK_UP_REPEAT |
		       (read_labels(host, identity, storages.all[i]) ? LOOK_UP_COMPLETE : 0);
	}
	return learn_container(host, identity, NULL);
}

const struct runtime podman_container = { "podman", IN_HOST | IN_USER, claim, look_up };
