// SPDX-License-Identifier: GPL-2.0-only
/*
 * aet-pods watches the pods of one node, and keeps a note of each. Only the image for Kubernetes
 * has it, so no other server needs libcurl.
 *
 * It never asks for a list, whose size has no bound. A watch that starts from no version first
 * gives each pod that there is, one to a line. A watch that starts from the last version that we
 * saw gives all that has happened since, so even a pod that has come and gone gets its note.
 */
#include <unistd.h>

#include "api.h"
#include "cli/command.h"
#include "describe.h"
#include "lib/runtime/claim.h"
#include "notes.h"

#define CREDENTIALS_DIR	"/var/run/secrets/kubernetes.io/serviceaccount"
/* The next watch goes on from there. */
#define VERSION_FILE	"version"
/* It is written when a pod has been evicted, as in a drain. */
#define EVICTED_FILE	"evicted"
#define LONGEST_REST_NS	(16 * NSEC_PER_SEC)
#define EXPIRY_NS	(60 * NSEC_PER_SEC)

static const char help[] =
	"Usage: aet-pods watch|check --node NAME [OPTION]...\n"
	"Keep a note of each pod of a node: its controller, labels and CPU requests.\n"
	"'check' only asks whether it may, and ends with status 1 if the API server says no.\n\n"
	"      --labels KEY,...   keep these labels (default " DEFAULT_LABELS ")\n"
	"      --notes DIR        in place of " PODS_DIR "\n"
	"      --credentials DIR  in place of " CREDENTIALS_DIR "\n";

struct watcher {
	struct api api;
	const char *node, *labels;
	char *version;		/* NULL until all the pods that there were have been given */
	time_t started;		/* of this watch */
	__u64 expiry_due;
	bool is_behind;		/* a watch from no version has yet to follow this one */
};

static bool is_evicted(struct json_object *pod)
{
	const char *type;

	for (int i = 0; ; i++) {
		char *pointer __free(malloc) = xasprintf("/status/conditions/%d/type", i);

		type = text_at(pod, pointer);
		if (!type || !strcmp(type, "DisruptionTarget"))
			return type;
	}
}

static void take_pod(const struct watcher *watcher, struct json_object *pod, bool is_deleted)
{
	char *note __free(malloc) = describe_pod(pod, watcher->labels);
	const char *uid = describe_uid(pod);

	if (!uid || strlen(note) > MAX_NOTE_SIZE) {
		warning("the pod '%s' has no UID, or too much to note; it keeps only its name",
			text_at(pod, "/metadata/name") ?: "");
		return;
	}
	notes_write(uid, note);
	if (is_deleted)
		notes_mark_deleted(uid);
	if (is_deleted && is_evicted(pod))
		notes_write(EVICTED_FILE, uid);
}

static void take_version(struct watcher *watcher, const char *version)
{
	if (!version)
		return;
	if (!watcher->version)
		notes_mark_unseen(watcher->started - 1);
	free(watcher->version);
	watcher->version = xstrdup(version);
	notes_write(VERSION_FILE, version);
	if (clock_ns(CLOCK_MONOTONIC) < watcher->expiry_due)
		return;
	notes_expire();
	watcher->expiry_due = clock_ns(CLOCK_MONOTONIC) + EXPIRY_NS;
}

static void forget_version(struct watcher *watcher)
{
	free(watcher->version);
	watcher->version = NULL;
}

static bool take_event(void *context, char *line)
{
	struct json_object *event __free(json) = json_from(line);
	struct json_object *object = value_at(event, "/object");
	const char *type = text_at(event, "/type");
	struct watcher *watcher = context;

	if (!type) {
		warning("an event is too large, or is no JSON; its pod keeps only its name");
		return true;
	}
	if (!strcmp(type, "ERROR")) {
		warning("the API server has ended the watch: %.200s; all pods are read anew",
			text_at(object, "/message") ?: "");
		forget_version(watcher);
		return false;
	}
	if (strcmp(type, "BOOKMARK"))
		take_pod(watcher, object, !strcmp(type, "DELETED"));
	/* The pods that there were come first, all as ADDED, and in no order. */
	if (strcmp(type, "ADDED"))
		take_version(watcher, text_at(object, "/metadata/resourceVersion"));
	return true;
}

static long request(struct watcher *watcher, int seconds)
{
	char *version = allocated(curl_easy_escape(NULL, watcher->version ?: "0", 0));
	char *node = allocated(curl_easy_escape(NULL, watcher->node, 0));

	/* From no version, bookmarks make it a "watch list", which an old etcd cannot serve. */
	char *path __free(malloc) =
		xasprintf("/api/v1/pods?watch=1&timeoutSeconds=%d&resourceVersion=%s&%s%s%s",
			  seconds, version, "fieldSelector=spec.nodeName%3D", node,
			  watcher->version ? "&allowWatchBookmarks=1" : "");

	curl_free(version);
	curl_free(node);
	watcher->started = time(NULL);
	return api_get(&watcher->api, path);
}

static __noreturn void watch(struct watcher *watcher)
{
	__u64 rest = NSEC_PER_SEC;
	long failure = -1;

	watcher->api.take_line = take_event;
	/* Catch up, and then read all anew, since the labels to keep may have changed. */
	watcher->version = read_file(VERSION_FILE);
	watcher->is_behind = watcher->version;
	for (;;) {
		long status = request(watcher, watcher->is_behind ? 2 : WATCH_SECONDS);

		if (status == 410 || (watcher->is_behind && !*watcher->api.error)) {
			forget_version(watcher);
			watcher->is_behind = false;
		}
		if (*watcher->api.error && status != failure)
			warning("cannot ask the API server: %s; pods' owners come later",
				watcher->api.error);
		failure = *watcher->api.error ? status : -1;
		rest = status == 200 ? NSEC_PER_SEC : MIN(2 * rest, LONGEST_REST_NS);
		/* So that a cluster's nodes do not all come back at once. */
		sleep_ns(rest / 2 + clock_ns(CLOCK_MONOTONIC) % (rest / 2));
	}
}

static bool take_nothing(void *context, char *line)
{
	(void)context;
	free(line);
	return false;
}

static int check(struct watcher *watcher)
{
	long status;

	watcher->api.take_line = take_nothing;
	status = request(watcher, 1);
	if (status == 401 || status == 403)
		return EXIT_FAILURE;
	if (status != 200)
		die("cannot ask the API server: %s; try again later", watcher->api.error);
	return 0;
}

int command_main(int argc, char **argv)
{
	static const struct option options[] = {
		{ "node", required_argument, NULL, 'n' },
		{ "labels", required_argument, NULL, 'l' },
		{ "notes", required_argument, NULL, 'd' },
		{ "credentials", required_argument, NULL, 'c' },
		{ "help", no_argument, NULL, 'h' },
		{}
	};
	struct watcher watcher = { .api = { CREDENTIALS_DIR, .context = &watcher } };
	const char *action = *argv, *dir = PODS_DIR;
	int option;

	while ((option = next_option(argc, argv, "", options, help)) != -1) {
		if (option == 'n')
			watcher.node = optarg;
		else if (option == 'l')
			watcher.labels = optarg;
		else if (option == 'd')
			dir = optarg;
		else
			watcher.api.credentials = optarg;
	}
	refuse_operands(argc, argv);
	if (!watcher.node || !*watcher.node || (strcmp(action, "watch") && strcmp(action, "check")))
		die("say 'watch' or 'check', and name the node; see 'aet-pods watch --help'");
	if (!strcmp(action, "check"))
		return check(&watcher);
	notes_open(dir);
	watch(&watcher);
}
