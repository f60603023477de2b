// SPDX-License-Identifier: GPL-2.0-only
/* Whose a cgroup is, on a made-up host. */
#include <ftw.h>
#include <pthread.h>
#include <pwd.h>
#include <sqlite3.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/runtime/runtime.h"
#include "lib/workload/labels.h"
#include "lib/workload/pods.h"
#include "unit.h"

#define ID	"0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef"
#define UID	"1f2e3d4c-aaaa-4bbb-8ccc-0123456789ab"
#define UID_	"1f2e3d4c_aaaa_4bbb_8ccc_0123456789ab"
#define POD	"/kubepods/burstable/pod" UID
#define BUNDLE	"/io.containerd.runtime.v2.task/k8s.io/" ID "/config.json"
#define DOCKER	"/system.slice/docker-" ID ".scope"
#define CONFIG	"/containers/" ID "/config.v2.json"
#define PODMAN	"/machine.slice/libpod-" ID ".scope"
#define STORED	"[{\"id\": \"x\", \"names\": [\"x\"]}, {\"id\": \"" ID "\", \"names\": [\"db\"]}]"
#define JOB	"/system.slice/n1_slurmstepd.scope/job_58"
#define CRI	"io.kubernetes.cri."
#define BOTH	(LOOK_UP_COMPLETE | LOOK_UP_REPEAT)

static struct host host;
/* The one that the last call was about. */
static struct identity it;
/* One without privileges, whose files we can make. */
static const struct passwd *user;

/* It lasts for the next few calls. */
static __printf(1, 2) const char *text(const char *format, ...)
{
	static char *ring[16];
	static size_t next;
	char **slot = &ring[next++ % ARRAY_SIZE(ring)];
	va_list args;

	free(*slot);
	va_start(args, format);
	*slot = vformat(format, args);
	va_end(args);
	return *slot;
}

static void put_bytes(const char *path, const char *bytes, size_t size)
{
	char *full __free(malloc) = xasprintf("%s%s", host.root, path);
	FILE *file;

	for (char *slash = full + 1; (slash = strchr(slash, '/')); *slash++ = '/') {
		*slash = '\0';
		mkdir(full, 0755);
	}
	file = fopen(full, "w");
	assert_non_null(file);
	fwrite(bytes, 1, size, file);
	fclose(file);
}

static void put(const char *path, const char *content)
{
	put_bytes(path, content, strlen(content));
}

static void put_in(const char *cgroup, const char *file, const char *content)
{
	put(text("/cgroup%s/%s", cgroup, file), content);
}

static void put_at_home(const char *path, const char *content)
{
	path = text("%s/%s", user->pw_dir, path);
	put(path, content);
	assert_int_equal(chown(text("%s%s", host.root, path), user->pw_uid, -1), 0);
}

static void drop(const char *path)
{
	assert_int_equal(unlink(text("%s%s", host.root, path)), 0);
}

/* In @command, a '|' ends each argument. */
static void run(pid_t pid, pid_t parent, uid_t uid, const char *cgroup, const char *command)
{
	char *line __free(malloc) = xstrdup(command);

	for (char *bar = line; (bar = strchr(bar, '|'));)
		*bar++ = '\0';
	put_bytes(text("/proc/%d/cmdline", pid), line, strlen(command) + 1);
	put(text("/proc/%d/comm", pid), text("%s\n", basename(line)));
	put(text("/proc/%d/cgroup", pid), text("0::%s\n", cgroup));
	put(text("/proc/%d/status", pid),
	    text("Name:\tx\nPPid:\t%d\nUid:\t%u\t0\t0\t0\nNSpid:\t%d\nNSpgid:\t1\n", parent, uid,
		 pid));
	put_in(cgroup, "cgroup.threads", text("%d\n", pid));
}

static const char *in_users_slice(const char *name)
{
	return text("/user.slice/user-%u.slice/user@%u.service/my.slice/%s", user->pw_uid,
		    user->pw_uid, name);
}

static void recognise(const char *cgroup)
{
	if (*cgroup == '/')
		put_in(cgroup, "cgroup.events", "");
	free_identity(&it);
	it = runtime_recognise(&host, cgroup);
}

static unsigned int look_up(const char *cgroup)
{
	recognise(cgroup);
	return runtime_look_up(&host, &it);
}

#define assert_has(attribute, value) \
	assert_string_equal(workload_get(&it.workload, ATTR_##attribute), value)

static const char *summary(void)
{
	return text("%s %s:%s", workload_get(&it.workload, ATTR_RUNTIME),
		    workload_get(&it.workload, ATTR_KIND), workload_get(&it.workload, ATTR_NAME));
}

#define assert_is(expected) assert_string_equal(summary(), expected)

static int set_up(void **state)
{
	char *root = xstrdup("/tmp/aet-runtime.XXXXXX");

	user = getpwuid(geteuid() ?: 65534);
	host = (struct host){ .root = mkdtemp(root), .cgroups = xasprintf("%s/cgroup", root) };
	return !host.root || !user;
}

static int remove_one(const char *path, const struct stat *status, int type, struct FTW *walk)
{
	return remove(path);
}

static int tear_down(void **state)
{
	int err = nftw(host.root, remove_one, 16, FTW_DEPTH | FTW_PHYS);

	free_identity(&it);
	free((char *)host.root);
	free((char *)host.cgroups);
	return err;
}

static void a_path_gives_the_runtime_the_kind_and_a_name(void **state)
{
	static const char *const rows[][2] = {
		{ "/", " system:(other)" },
		{ KERNEL_CGROUP, " system:(kernel)" },
		{ "/plain/deep", " cgroup:/plain/deep" },
		{ "/a.slice", "systemd slice:a.slice" },
		{ "/init.scope", "systemd scope:init.scope" },
		{ "/system.slice/web.service/forged.service", "systemd service:web.service" },
		{ "/system.slice/web.service/docker-" ID ".scope", "systemd service:web.service" },
		{ "/a.slice/getty@tty1.service", "systemd service:getty@tty1.service" },
		{ "/a.slice/pg@15-main.service", "systemd service:pg@15-main.service" },
		{ "/a.slice/ceph-osd@12.service", "systemd service:ceph-osd@12.service" },
		{ "/a.slice/run-parts.service", "systemd service:run-parts.service" },
		{ "/user.slice/user-7.slice/session-1.scope", "systemd user:7" },
		{ "/user.slice/user-7.slice/a/lxc.payload.box/x", "lxc container:7/box" },
		{ "/user.slice/user-7.slice/a/machine-box.scope", "systemd user:7" },
		{ "/user.slice/user-7.slice/kubepods/pod" UID, "systemd user:7" },
		{ DOCKER "/init.scope", "docker container:0123456789ab" },
		{ "/docker/" ID, "docker container:0123456789ab" },
		{ PODMAN "/container", "podman container:0123456789ab" },
		{ "/libpod_parent/libpod-" ID, "podman container:0123456789ab" },
		{ "/system.slice/nerdctl-" ID ".scope", "nerdctl container:0123456789ab" },
		{ "/default/" ID, "nerdctl container:0123456789ab" },
		{ POD, "kubernetes pod:" UID },
		{ "/kubepods.slice/kubepods-pod" UID_ ".slice", "kubernetes pod:" UID },
		{ POD "/crio-" ID "/container", "kubernetes container:0123456789ab" },
		{ JOB "/step_0/user/task_3", "slurm job:58" },
		{ "/system.slice/other.scope/job_58", "systemd scope:other.scope" },
		{ "/qemu.slice/310.scope", "proxmox vm:vm310" },
		{ "/lxc/301", "proxmox container:CT301" },
		{ "/lxc/box", "lxc container:box" },
		{ "/system.slice/lxc@box.service/lxc.payload.box", "lxc container:box" },
		{ "/machine.slice/machine-a\\x2db.scope/payload", "nspawn container:a-b" },
		{ "/machine-qemu\\x2d3\\x2da\\x2db.scope/libvirt/vcpu0", "libvirt vm:a-b" },
		{ "/machine.slice/machine-lxc\\x2d900\\x2dc.scope", "libvirt container:c" },
		{ "/machine/qemu-3-a-b.libvirt-qemu/vcpu1", "libvirt vm:a-b" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
		recognise(rows[i][0]);
		assert_is(rows[i][1]);
	}
}

static void the_parts_of_a_workload_have_its_key_and_no_other_has(void **state)
{
	static const char *const workloads[][6] = {
		{ "/s.slice/sshd@7-10.0.0.1:22-10.0.0.2:4000.service",
		  "/s.slice/sshd@8-4097-::1:22-fe80::2:5.service", "/s.slice/sshd@9-412-0.service",
		  "/s.slice/sshd@10-unknown.service" },
		{ "/s.slice/other@7-10.0.0.1:22-10.0.0.2:4000.service" },
		{ "/s.slice/run-p12-i34.service", "/s.slice/run-u5.service",
		  "/s.slice/run-r0123456789abcdef0123456789abcdef.service" },
		{ "/s.slice/run-p12-i34.scope" },
		{ "/t.slice/run-p12-i34.scope" },
		{ PODMAN, "/machine.slice/libpod-conmon-" ID ".scope", "/s.slice/" ID ".service",
		  "/s.slice/" ID "-startup-5f.service", "/s.slice/" ID "-7c3a.service" },
		{ DOCKER },
		{ "/user.slice/user-7.slice/libpod-" ID ".scope",
		  "/user.slice/user-7.slice/app.slice/" ID "-7c3a.service" },
		{ "/user.slice/user-8.slice/libpod-" ID ".scope" },
		{ POD "/crio-" ID ".scope", POD "/crio-conmon-" ID ".scope" },
		{ "/lxc.payload.box", "/lxc.monitor.box" },
		{ "/lxc.payload/old", "/lxc.monitor/old" },
		{ "/lxc/301/ns", "/lxc.monitor/301", "/s.slice/pve-container@301.service" },
		{ "/qemu.slice/301.scope" },
		{ "/m/qemu-3-a.libvirt-qemu/emulator", "/m/qemu-3-a.libvirt-qemu/vcpu0" },
	};
	struct identity first[ARRAY_SIZE(workloads)];

	for (size_t i = 0; i < ARRAY_SIZE(workloads); i++) {
		recognise(workloads[i][0]);
		first[i] = identity_copy(&it);
		assert_false(it.is_helper);
		for (size_t j = 0; j < i; j++)
			assert_string_not_equal(it.key, first[j].key);
		for (const char *const *part = workloads[i]; *part; part++) {
			recognise(*part);
			assert_string_equal(it.key, first[i].key);
			assert_string_equal(it.tenant, first[i].tenant);
			assert_true(starts_with(*part, it.part));
			assert_true(it.is_helper ||
				    workload_is_same(&it.workload, &first[i].workload));
			/* No peer's address is kept, and a new daemon finds the workload again. */
			assert_null(strchr(workload_get(&it.workload, ATTR_CGROUP), ':'));
			recognise(text("%s", workload_get(&it.workload, ATTR_CGROUP)));
			assert_string_equal(it.key, first[i].key);
		}
	}
	assert_string_equal(first[0].workload.values[ATTR_NAME], "sshd@.service");
	for (size_t i = 0; i < ARRAY_SIZE(workloads); i++)
		free_identity(&first[i]);
}

static void what_runs_in_a_guest_is_the_guests(void **state)
{
	static const char *const guests[] = {
		"/lxc/301/ns", "/lxc.payload.box", "/m.slice/systemd-nspawn@box.service/payload",
		DOCKER, PODMAN, POD "/" ID, "/unknown/guest", "/machine.slice/unknown.scope",
	}, *const inner[] = {
		"/system.slice/httpd.service", "/init.scope", "/user.slice/user-7.slice", DOCKER,
		"/kubepods.slice/kubepods-pod" UID_ ".slice", JOB,
	};

	for (size_t i = 0; i < ARRAY_SIZE(guests); i++) {
		char *key __free(malloc) = NULL;

		recognise(guests[i]);
		key = xstrdup(it.key);
		for (size_t j = 0; j < ARRAY_SIZE(inner); j++) {
			recognise(text("%s%s", guests[i], inner[j]));
			assert_string_equal(it.key, key);
		}
	}
}

static void names_below_a_cgroup_that_a_user_owns_mean_nothing(void **state)
{
	if (geteuid())
		skip();
	recognise("/given/lxc.payload.box");
	assert_is("lxc container:box");
	assert_int_equal(chown(text("%s/given", host.cgroups), 7, 7), 0);
	recognise("/given/lxc.payload.box");
	assert_is(" cgroup:/given");
}

static void tenants_are_users_namespaces_guests_and_containers(void **state)
{
	recognise("/a.slice/a-b.slice/web.service");
	assert_string_equal(it.tenant, TENANT_HOST);
	assert_has(SLICE, "a-b.slice");
	recognise(DOCKER);
	assert_string_equal(it.tenant, it.key);
	assert_null(it.maker);
	recognise("/user.slice/user-7.slice/gold.slice/docker-" ID ".scope");
	assert_string_equal(it.tenant, "user:7");
	assert_string_equal(it.maker, "/user.slice/user-7.slice");
	assert_has(SLICE, "user-7.slice");
	recognise("/user.slice/user-7.slice");
	assert_string_equal(it.tenant, "user:7");
	assert_null(it.maker);
	look_up(POD "/" ID);
	assert_string_equal(it.tenant, "pod:" UID);
	put("/var/log/pods/shop_cart_" UID "/api/0.log", "");
	assert_int_equal(look_up(POD), BOTH);
	assert_is("kubernetes pod:shop/cart");
	assert_string_equal(it.tenant, "namespace:shop");
}

static void a_rename_is_followed_and_nothing_known_is_forgotten(void **state)
{
	assert_int_equal(look_up(DOCKER), LOOK_UP_REPEAT);
	assert_is("docker container:0123456789ab");
	put("/var/lib/docker" CONFIG,
	    "{\"Name\": \"/staging\", \"Config\": {\"Labels\": {\"team\": \"a\"}}}");
	assert_int_equal(runtime_look_up(&host, &it), BOTH);
	put("/var/lib/docker" CONFIG, "{\"Name\": \"/till\"}");
	runtime_look_up(&host, &it);
	put("/var/lib/docker" CONFIG, "{\"Name\": \"/");
	assert_int_equal(runtime_look_up(&host, &it), LOOK_UP_REPEAT);
	assert_is("docker container:till");
	assert_has(CONTAINER, "till");
	assert_has(LABELS, "team=a");
}

static void two_runtimes_containers_of_one_name_are_two(void **state)
{
	struct workload first __free(workload) = {};

	put("/var/lib/docker" CONFIG, "{\"Name\": \"/db\"}");
	put("/var/lib/containers/storage/overlay-containers/containers.json", STORED);
	look_up("/machine.slice/docker-" ID ".scope");
	first = workload_copy(&it.workload);
	look_up(PODMAN);
	assert_has(NAME, workload_get(&first, ATTR_NAME));
	assert_false(workload_is_same(&first, &it.workload));
}

static void dockers_files_are_found_wherever_they_are(void **state)
{
	static const char *const roots[] = {
		"/var/snap/docker/common/var-lib-docker", "/var/lib/docker/1000.1000", "/in/json",
		"/in/option", "/in/other/json",
	};

	put("/etc/docker/daemon.json", "{\"data-root\": \"/in/json\"}");
	put("/opt/docker.json", "{\"data-root\": \"/in/other/json\"}");
	run(10, 1, 0, "/a", "/usr/bin/dockerd|--data-root=/in/option");
	run(11, 1, 0, "/a", "dockerd|--config-file|/opt/docker.json");
	run(12, 1, 7, "/a", "dockerd|--data-root|/of/a/user");
	run(13, 1, 0, "/a", "dockerd|--data-root|/in/a/container");
	put("/proc/13/status", "Name:\tx\nUid:\t0\nNSpid:\t13\t1\n");
	put("/of/a/user" CONFIG, "{\"Name\": \"/forged\"}");
	put("/in/a/container" CONFIG, "{\"Name\": \"/forged\"}");
	put("/var/lib/docker" CONFIG, "{\"ID\": \"another\", \"Name\": \"/forged\"}");
	assert_int_equal(look_up(DOCKER), LOOK_UP_REPEAT);
	for (size_t i = 0; i < ARRAY_SIZE(roots); i++) {
		put(text("%s" CONFIG, roots[i]), text("{\"Name\": \"/wiki%zu\"}", i));
		look_up(DOCKER);
		assert_is(text("docker container:wiki%zu", i));
		look_up("/own/parent/" ID);
		assert_is(text("docker container:wiki%zu", i));
		drop(text("%s" CONFIG, roots[i]));
	}
}

static void podmans_storage_is_found_wherever_it_is(void **state)
{
	put("/etc/containers/storage.conf",
	    "[storage]\r\n# graphroot = \"/no\"\r\n  graphroot='/srv/big store' # moved\r\n");
	put("/srv/big store/zfs-containers/volatile-containers.json", STORED);
	assert_int_equal(look_up(PODMAN), BOTH);
	assert_is("podman container:db");
	drop("/etc/containers/storage.conf");

	/* A process in the container poses as its monitor. */
	run(20, 1, 0, PODMAN, "conmon|-b|/srv/big store/zfs-containers/" ID "/userdata");
	run(21, 20, 0, PODMAN "/container", "sh");
	assert_int_equal(look_up(PODMAN), LOOK_UP_REPEAT);
	put("/proc/20/cgroup", "0::/machine.slice/libpod-conmon-" ID ".scope\n");
	look_up("/machine.slice/libpod-conmon-" ID ".scope");
	assert_is("podman container:db");

	put_at_home(".local/share/containers/storage/vfs-containers/containers.json", STORED);
	look_up(in_users_slice("libpod-" ID ".scope"));
	assert_is(text("podman container:%s/db", user->pw_name));
}

static void podmans_labels_are_in_its_database(void **state)
{
	sqlite3 *database;

	put("/var/lib/containers/storage/overlay-containers/containers.json", STORED);
	sqlite3_open(text("%s/var/lib/containers/storage/db.sql", host.root), &database);
	sqlite3_exec(database, "CREATE TABLE ContainerConfig (ID, JSON)", NULL, NULL, NULL);
	assert_int_equal(look_up(PODMAN), LOOK_UP_REPEAT);
	sqlite3_exec(database, "INSERT INTO ContainerConfig VALUES ('" ID
		     "', '{\"labels\": {\"owner\": \"acme\"}}')", NULL, NULL, NULL);
	sqlite3_close(database);
	assert_int_equal(look_up(PODMAN), BOTH);
	assert_has(LABELS, "owner=acme");
}

#define LABELLED "{\"Name\": \"/web\", \"Config\": {\"Labels\": {\"team\": \"a,owner=b%\", " \
		 "\"x/y\": \"\", \"customer\": \"acme\", \"com.docker.compose.project\": \"shop\"}}}"

static void chosen_labels_are_kept_and_none_can_pose_as_another(void **state)
{
	char *team __free(malloc) = NULL;

	put("/var/lib/docker" CONFIG, LABELLED);
	look_up(DOCKER);
	assert_has(PROJECT, "shop");
	assert_has(LABELS, "customer=acme,team=a%2Cowner%3Db%25");
	team = workload_label(&it.workload, "team");
	assert_string_equal(team, "a,owner=b%");
	assert_null(workload_label(&it.workload, "owner"));
	host.labels = "x/y, customer,x/y";
	look_up(DOCKER);
	assert_has(LABELS, "customer=acme,x/y=");
}

static void a_user_cannot_pass_for_another(void **state)
{
	char *cgroup __free(malloc) = xstrdup(in_users_slice("docker-" ID ".scope"));

	put("/var/lib/docker" CONFIG, LABELLED);
	look_up(cgroup);
	assert_is(text("docker container:%s/0123456789ab", user->pw_name));
	put_at_home(".local/share/docker" CONFIG, LABELLED);
	put_in(cgroup, "cpu.max", "900000 100000\n");
	look_up(cgroup);
	assert_is(text("docker container:%s/web", user->pw_name));
	assert_has(USER, user->pw_name);
	assert_has(PROJECT, text("%s/shop", user->pw_name));
	assert_has(LABELS, "");
	assert_has(CPUS, "");
	look_up(in_users_slice("lxc.payload.301"));
	assert_is(text("lxc container:%s/301", user->pw_name));
	assert_has(GUEST, "");
}

static void a_users_file_can_neither_stall_us_nor_fill_our_memory(void **state)
{
	char *path __free(malloc) = xasprintf("%s/.local/share/docker" CONFIG, user->pw_dir);
	char *large __free(malloc) = xcalloc(1, 1 << 20);
	char *end = stpcpy(large, "{\"Name\": \"/web\", \"a\": [");

	for (int i = 0; i < 100000; i++)
		end = stpcpy(end, "{},");
	stpcpy(end, "{}]}");
	put_at_home(".local/share/docker" CONFIG, large);
	assert_int_equal(look_up(in_users_slice("docker-" ID ".scope")), LOOK_UP_REPEAT);
	drop(path);
	assert_int_equal(mkfifo(text("%s%s", host.root, path), 0666), 0);
	assert_int_equal(look_up(in_users_slice("docker-" ID ".scope")), LOOK_UP_REPEAT);
}

static void nerdctl_has_names_in_its_store_and_in_bundles(void **state)
{
	put("/run/containerd/io.containerd.runtime.v2.task/prod/" ID "/config.json",
	    "{\"annotations\": {\"nerdctl/name\": \"web\", \"nerdctl/namespace\": \"prod\"}}");
	assert_int_equal(look_up("/prod/" ID), BOTH);
	assert_is("nerdctl container:web");
	put("/var/lib/nerdctl/1935db59/names/prod/web", "another");
	put("/var/lib/nerdctl/1935db59/names/prod/renamed", ID);
	runtime_look_up(&host, &it);
	assert_is("nerdctl container:renamed");
	put_at_home(".local/share/nerdctl/1935db59/names/default/own", ID);
	look_up(in_users_slice("nerdctl-" ID ".scope"));
	assert_is(text("nerdctl container:%s/own", user->pw_name));
}

static void kubelet_names_a_container_whatever_the_runtime(void **state)
{
	put("/var/log/pods/shop_cart_" UID "/api/0.log", "");
	run(30, 1, 0, POD "/" ID, "/pause");
	look_up(POD "/" ID);
	assert_is("kubernetes container:shop/cart/POD");
	run(30, 1, 0, POD "/" ID, "nginx");
	look_up(POD "/" ID);
	assert_is("kubernetes container:shop/cart/api");
	put("/var/log/pods/shop_cart_" UID "/side-car/0.log", "");
	assert_int_equal(look_up(POD "/" ID), LOOK_UP_REPEAT);
	assert_is("kubernetes container:shop/cart/0123456789ab");
	assert_has(NAMESPACE, "shop");

	drop("/var/log/pods/shop_cart_" UID "/api/0.log");
	put("/var/log/containers/cart_shop_side-car-" ID ".log", "");
	assert_int_equal(runtime_look_up(&host, &it), BOTH);
	assert_is("kubernetes container:shop/cart/side-car");
	assert_has(CONTAINER, "side-car");
}

static void a_pods_note_is_awaited_and_must_be_its_own(void **state)
{
	put("/var/log/containers/cart_shop_api-" ID ".log", "");
	put(PODS_DIR "/version", "1");
	assert_int_equal(look_up(POD "/" ID), LOOK_UP_REPEAT | LOOK_UP_AWAITED);
	assert_is("kubernetes container:shop/cart/api");
	put(PODS_DIR "/" UID, "namespace=other,pod=cart,controller=Job/x");
	assert_true(runtime_look_up(&host, &it) & LOOK_UP_AWAITED);
	assert_has(CONTROLLER, "");

	drop(PODS_DIR "/" UID);
	put(PODS_DIR "/" DELETED_DIR "/" UID,
	    "namespace=shop,pod=cart,controller=Job/x,labels=team%3Da,cpus:api=0.5,cpus:b=2");
	assert_int_equal(runtime_look_up(&host, &it), BOTH);
	assert_has(CONTROLLER, "Job/x");
	assert_has(LABELS, "team=a");
	assert_has(CPUS, "0.5");
}

static void a_group_that_is_named_by_a_pods_uid_is_that_pod(void **state)
{
	assert_false(pod_of_group(host.root, "/mon_groups/" UID, &it.workload));
	put("/var/log/pods/shop_cart_" UID "/api/0.log", "");
	assert_false(pod_of_group(host.root, "/mon_groups/*", &it.workload));
	assert_true(pod_of_group(host.root, "/gold/mon_groups/" UID, &it.workload));
	assert_is("kubernetes pod:shop/cart");
	free_workload(&it.workload);
	put(PODS_DIR "/" UID, "namespace=shop,pod=cart,controller=Job/x,cpus=3,cpus:api=2");
	assert_true(pod_of_group(host.root, "/mon_groups/" UID, &it.workload));
	assert_has(CONTROLLER, "Job/x");
	assert_has(CPUS, "3");
}

static void a_pods_runtime_is_asked_where_its_files_are(void **state)
{
	static const char cri[] = "{\"annotations\": {\"" CRI "container-name\": \"api\", \""
				  CRI "sandbox-namespace\": \"forged\"}}";
	static const char *const rows[][3] = {
		{ "shim", "/run/containerd" BUNDLE, cri },
		{ "shim|-address|/run/k0s/containerd.sock", "/run/k0s/containerd" BUNDLE, cri },
		{ "shim|-address|/run/rke/containerd.sock", "/run/rke" BUNDLE, cri },
		{ "shim", "/in/toml" BUNDLE, cri },
		{ "shim", "/in/option" BUNDLE, cri },
		{ "conmon|-b|/b", "/b/config.json",
		  "{\"annotations\": {\"io.kubernetes.container.name\": \"api\"}}" },
		{ "shim", "/var/lib/docker" CONFIG,
		  "{\"Config\": {\"Labels\": {\"io.kubernetes.container.name\": \"api\"}}}" },
	};

	put("/var/log/pods/shop_cart_" UID "/.keep", "");
	put("/etc/containerd/config.toml", "state_dir = '/no'\nstate = \"/in/toml\"\n");
	run(10, 1, 0, "/a", "containerd|--state|/in/option");
	run(31, 30, 0, POD "/" ID, "nginx");
	for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
		run(30, 1, 0, "/a", rows[i][0]);
		put(rows[i][1], rows[i][2]);
		assert_int_equal(look_up(POD "/" ID), BOTH);
		assert_is("kubernetes container:shop/cart/api");
		put(rows[i][1], "{}");
		look_up(POD "/" ID);
		assert_is("kubernetes container:shop/cart/POD");
		drop(rows[i][1]);
	}
}

static void the_colon_form_is_a_pods_container(void **state)
{
	static const char *const parents[] = { "", "/system.slice", "/system.slice/k3s.service" };

	put("/var/log/containers/oven-0_bakery_heat-" ID ".log", "");
	for (size_t i = 0; i < ARRAY_SIZE(parents); i++) {
		look_up(text("%s/kubepods-burstable-pod" UID_ ".slice:cri-containerd:" ID,
			     parents[i]));
		assert_is("kubernetes container:bakery/oven-0/heat");
		assert_string_equal(it.tenant, "namespace:bakery");
	}
}

static void proxmox_guests_have_their_names_ids_and_sizes(void **state)
{
	put("/run/qemu-server/310.pid", "40\n");
	run(40, 1, 0, "/qemu.slice/310.scope", "kvm|-id|310|-name|old,debug-threads=on");
	assert_int_equal(look_up("/qemu.slice/310.scope"), LOOK_UP_REPEAT);
	assert_is("proxmox vm:old");
	put("/etc/pve/nodes/n1/qemu-server/310.conf",
	    "#name: no\ncores: 3\nnameserver: a\nname: mail\nsockets: 2\n\n[before]\nvcpus: 1\n");
	assert_int_equal(runtime_look_up(&host, &it), BOTH);
	drop("/etc/pve/nodes/n1/qemu-server/310.conf");
	runtime_look_up(&host, &it);
	assert_is("proxmox vm:mail");
	assert_has(GUEST, "310");
	assert_has(CPUS, "6");

	put("/etc/pve/nodes/n1/lxc/301.conf", "cores: 2\ncpulimit: 0.5\nhostname: web\n");
	look_up("/lxc/301/ns/system.slice/httpd.service");
	assert_is("proxmox container:web");
	assert_has(GUEST, "301");
	assert_has(CPUS, "0.5");
}

static void incus_has_projects_and_plain_lxc_has_none(void **state)
{
	look_up("/lxc.payload.acme_web");
	assert_is("lxc container:acme_web");
	put("/var/lib/incus/containers/acme_web", "");
	assert_int_equal(runtime_look_up(&host, &it), BOTH);
	drop("/var/lib/incus/containers/acme_web");
	runtime_look_up(&host, &it);
	assert_is("incus container:acme/web");
	assert_has(PROJECT, "acme");

	run(50, 1, 0, "/lxc.monitor.a_b_web-1", "[lxc monitor] /srv/incus/containers a_b_web");
	run(51, 50, 100000, "/lxc.payload.a_b_web-1/init.scope", "init");
	look_up("/lxc.payload.a_b_web-1");
	assert_is("incus container:a_b/web");
	assert_has(GUEST, "a_b_web");
	run(50, 1, 0, "/lxc.monitor.a_b_web-1", "[lxc monitor] /var/lib/lxc a_b_web");
	assert_int_equal(look_up("/lxc.payload.a_b_web-1"), BOTH);
	assert_is("lxc container:a_b_web");
}

static void machined_says_which_machines_are_virtual(void **state)
{
	put("/run/systemd/machines/a-b", "NAME=a-b\nCLASS=vm\n");
	look_up("/machine.slice/machine-a\\x2db.scope");
	assert_is("nspawn vm:a-b");
}

static void libvirt_has_the_whole_name_and_novas(void **state)
{
	static const char cgroup[] = "/machine/qemu-3-instance-0.libvirt-qemu";

	run(60, 1, 0, text("%s/emulator", cgroup), "qemu");
	put("/run/libvirt/qemu/another.pid", "61");
	put("/run/libvirt/qemu/instance-0000002a.pid", "60");
	assert_int_equal(look_up(cgroup), LOOK_UP_REPEAT);
	assert_is("libvirt vm:instance-0000002a");
	put("/run/libvirt/qemu/instance-0000002a.xml",
	    "<domstatus><vcpus><vcpu id='0'/></vcpus><domain><name>instance-0000002a</name>\n"
	    "<metadata><n:instance xmlns:n='http://openstack.org/xmlns/libvirt/nova/1.1'>\n"
	    " <n:name>R&amp;D &lt;1></n:name><n:owner><n:user uuid='u'>joe</n:user>\n"
	    "<n:project uuid='d33b'>acme</n:project></n:owner></n:instance></metadata>\n"
	    "<vcpu current='2'>8</vcpu></domain></domstatus>");
	assert_int_equal(runtime_look_up(&host, &it), BOTH);
	drop("/run/libvirt/qemu/instance-0000002a.xml");
	runtime_look_up(&host, &it);
	assert_is("openstack vm:acme/R&D <1>");
	assert_has(GUEST, "instance-0000002a");
	assert_has(PROJECT, "acme");
	assert_has(LABELS, "project_id=d33b");
	assert_has(CPUS, "2");
}

static void a_job_has_its_user_account_and_number(void **state)
{
	static const char cgroup[] = "/system.slice/slurmstepd.scope/s5K1KKYAYG5D00";

	run(70, 1, 0, text("%s/step_0/slurm", cgroup), "slurmstepd: [58.0]");
	assert_int_equal(look_up(cgroup), 0);
	assert_is("slurm job:58");
	assert_string_equal(it.tenant, it.key);
	run(71, 70, user->pw_uid, text("%s/step_0/user", cgroup), "slurmstepd: [7.0]");
	assert_int_equal(runtime_look_up(&host, &it), LOOK_UP_COMPLETE);
	assert_is("slurm job:58");
	assert_has(USER, user->pw_name);
	assert_string_equal(it.tenant, text("user:%u", user->pw_uid));

	put("/run/aet-slurm/58", "uid=0\naccount=\"physics 2\"\n");
	assert_int_equal(look_up(JOB), LOOK_UP_COMPLETE);
	assert_has(USER, "root");
	assert_has(ACCOUNT, "physics 2");
}

static void two_runs_of_one_job_id_are_two(void **state)
{
	struct identity first __free(identity) = {};

	recognise(JOB "/step_0");
	first = identity_copy(&it);
	recognise(JOB "/step_1");
	assert_string_equal(it.key, first.key);
	assert_int_equal(rename(text("%s" JOB, host.cgroups), text("%s/gone", host.cgroups)), 0);
	sleep_ns(1100 * NSEC_PER_MSEC);
	recognise(JOB "/step_0");
	assert_string_not_equal(it.key, first.key);
	assert_true(strcmp(it.workload.values[ATTR_STARTED],
			   first.workload.values[ATTR_STARTED]) > 0);
	assert_false(workload_is_same(&it.workload, &first.workload));
}

static void a_size_is_the_lesser_of_quota_and_cpuset(void **state)
{
	static const char *const rows[][3] = {
		{ "150000 100000", "", "1.5" }, { "max 100000", "0-3,8", "5" },
		{ "800000 100000", "2,3", "2" }, { "max 100000", "", "" },
	};

	recognise("/a.slice/web.service");
	for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
		put_in(it.part, "cpu.max", text("%s\n", rows[i][0]));
		put_in(it.part, "cpuset.cpus", text("%s\n", rows[i][1]));
		runtime_look_up(&host, &it);
		assert_has(CPUS, rows[i][2]);
	}
}

static void a_name_of_any_length_is_safe(void **state)
{
	static const char *const starts[] = {
		"/kubepods/pod", POD "/", "/lxc.payload.", "/lxc/", "/user.slice/user-", JOB,
	};

	recognise(POD);
	recognise(JOB);
	recognise("/lxc/1");
	for (size_t i = 0; i < ARRAY_SIZE(starts); i++) {
		for (int digits = 1; digits < 9000; digits += digits / 4 + 1) {
			free_identity(&it);
			it = runtime_recognise(&host, text("%s%0*d", starts[i], digits, 0));
			runtime_look_up(&host, &it);
			assert_in_range(strlen(it.workload.values[ATTR_NAME]), 1, MAX_VALUE);
		}
	}
}

static void *look_up_often(void *identity)
{
	for (int i = 0; i < 50; i++)
		runtime_look_up(&host, identity);
	return NULL;
}

static void threads_can_look_up_at_once(void **state)
{
	struct identity copies[4];
	pthread_t threads[4];

	run(10, 1, 0, "/a", "dockerd|--data-root=/moved");
	put("/moved" CONFIG, LABELLED);
	recognise(DOCKER);
	for (size_t i = 0; i < ARRAY_SIZE(threads); i++) {
		copies[i] = identity_copy(&it);
		pthread_create(&threads[i], NULL, look_up_often, &copies[i]);
	}
	for (size_t i = 0; i < ARRAY_SIZE(threads); i++) {
		pthread_join(threads[i], NULL);
		assert_string_equal(copies[i].workload.values[ATTR_NAME], "web");
		free_identity(&copies[i]);
	}
	assert_is("docker container:0123456789ab");
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

UNIT_TESTS(TEST(a_path_gives_the_runtime_the_kind_and_a_name),
	   TEST(the_parts_of_a_workload_have_its_key_and_no_other_has),
	   TEST(what_runs_in_a_guest_is_the_guests),
	   TEST(names_below_a_cgroup_that_a_user_owns_mean_nothing),
	   TEST(tenants_are_users_namespaces_guests_and_containers),
	   TEST(a_rename_is_followed_and_nothing_known_is_forgotten),
	   TEST(two_runtimes_containers_of_one_name_are_two),
	   TEST(dockers_files_are_found_wherever_they_are),
	   TEST(podmans_storage_is_found_wherever_it_is),
	   TEST(podmans_labels_are_in_its_database),
	   TEST(chosen_labels_are_kept_and_none_can_pose_as_another),
	   TEST(a_user_cannot_pass_for_another),
	   TEST(a_users_file_can_neither_stall_us_nor_fill_our_memory),
	   TEST(nerdctl_has_names_in_its_store_and_in_bundles),
	   TEST(kubelet_names_a_container_whatever_the_runtime),
	   TEST(a_pods_note_is_awaited_and_must_be_its_own),
	   TEST(a_group_that_is_named_by_a_pods_uid_is_that_pod),
	   TEST(a_pods_runtime_is_asked_where_its_files_are),
	   TEST(the_colon_form_is_a_pods_container),
	   TEST(proxmox_guests_have_their_names_ids_and_sizes),
	   TEST(incus_has_projects_and_plain_lxc_has_none),
	   TEST(machined_says_which_machines_are_virtual),
	   TEST(libvirt_has_the_whole_name_and_novas),
	   TEST(a_job_has_its_user_account_and_number),
	   TEST(two_runs_of_one_job_id_are_two),
	   TEST(a_size_is_the_lesser_of_quota_and_cpuset),
	   TEST(a_name_of_any_length_is_safe),
	   TEST(threads_can_look_up_at_once));
