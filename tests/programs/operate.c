// SPDX-License-Identifier: GPL-2.0-only
/*
 * Do good and bad things to the resctrl in the current directory, and print all
 * that comes of them. The output must be the same with and without aetfs, so
 * the names that aetfs adds are left out of listings and link counts.
 */
#include <dirent.h>
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <sys/vfs.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "files.h"

#define MAX_ENTRIES 64
/* Too small for two of the shortest directory entries. */
#define ONE_ENTRY 47
#define SHOW(call) show(#call, (long)(call))

static const char *subject = "";

static long show(const char *what, long result)
{
	printf("%s %s: %s", subject, what, result < 0 ? strerrorname_np(errno) : "");
	printf(result < 0 ? "\n" : "%ld\n", result);
	return result;
}

static void show_status(void)
{
	printf("  status: %s", must_read("info/last_cmd_status"));
}

static bool is_added(const char *name)
{
	return strstr(name, "PERF_PKG");
}

static void show_stat(const char *path)
{
	struct stat st;

	subject = path;
	if (SHOW(stat(path, &st)))
		return;
	if (strstr(path, "mon_data") || !strcmp(path, "info"))
		st.st_nlink = 0;
	printf("  mode %o owner %d:%d links %ld size %ld block %ld\n", st.st_mode, st.st_uid,
	       st.st_gid, st.st_nlink, st.st_size, st.st_blksize);
	SHOW(access(path, R_OK));
	SHOW(access(path, W_OK));
	SHOW(access(path, X_OK));
}

/* A buffer that holds one entry at a time; then seek back to each. */
static void list(const char *path)
{
	char names[MAX_ENTRIES][64];
	struct dirent64 entry;
	off_t offsets[MAX_ENTRIES + 1] = { 0 };
	int fd, count = 0;
	long got;

	subject = path;
	fd = SHOW(open(path, O_RDONLY | O_DIRECTORY));
	if (fd < 0)
		return;
	SHOW(getdents64(fd, &entry, 8));
	while (count < MAX_ENTRIES && (got = getdents64(fd, &entry, ONE_ENTRY)) > 0) {
		snprintf(names[count], sizeof(names[0]), "%.60s", entry.d_name);
		offsets[++count] = entry.d_off;
		if (!is_added(entry.d_name))
			printf("  %s type %d\n", entry.d_name, entry.d_type);
	}
	show("end of listing", got);
	while (count--) {
		lseek(fd, offsets[count], SEEK_SET);
		if (getdents64(fd, &entry, ONE_ENTRY) <= 0 || strcmp(entry.d_name, names[count]))
			errx(1, "%s: seeking to %s does not find it", path, names[count]);
	}
	SHOW(read(fd, &entry, 1));
	SHOW(fsync(fd));
	close(fd);
}

static void read_every_way(const char *path)
{
	char a[256] = "", b[256] = "";
	struct iovec halves[] = { { a, 3 }, { b, 200 } };
	struct epoll_event event = { .events = EPOLLIN | EPOLLPRI };
	struct pollfd waiting = { .events = POLLIN | POLLOUT | POLLPRI };
	int fd, ends[2], epoll;

	subject = path;
	fd = SHOW(open(path, O_RDONLY));
	if (fd < 0)
		return;
	SHOW(readv(fd, halves, 2));
	printf("  %s|%s\n", a, b);
	SHOW(read(fd, a, 10));
	SHOW(read(fd, a, 0));
	SHOW(pread(fd, a, 2, 1));
	SHOW(pread(fd, a, 2, 100000));
	SHOW(lseek(fd, 0, SEEK_CUR));
	SHOW(lseek(fd, 0, SEEK_END));
	SHOW(lseek(fd, -1, SEEK_SET));
	SHOW(lseek(fd, 0, SEEK_SET));
	SHOW(pipe(ends));
	SHOW(sendfile(ends[1], fd, NULL, 200));
	waiting.fd = fd;
	SHOW(poll(&waiting, 1, 0));
	SHOW(waiting.revents);
	epoll = epoll_create1(0);
	SHOW(epoll_ctl(epoll, EPOLL_CTL_ADD, fd, &event));
	SHOW(epoll_wait(epoll, &event, 1, 0));
	SHOW(write(fd, "x", 1));
	SHOW(fsync(fd));
	SHOW(flock(fd, LOCK_EX | LOCK_NB));
	SHOW(fcntl(fd, F_SETLK, &(struct flock){ .l_type = F_RDLCK }));
	SHOW(fcntl(fd, F_SETLK, &(struct flock){ .l_type = F_WRLCK }));
	SHOW(mmap(NULL, 4096, PROT_READ, MAP_SHARED, fd, 0) == MAP_FAILED ? -1 : 0);
	close(epoll);
	close(ends[0]);
	close(ends[1]);
	close(fd);
}

static void write_to(const char *path, const char *text)
{
	int fd;

	subject = path;
	printf("writing '%.20s'\n", text);
	fd = SHOW(open(path, O_WRONLY | O_CREAT | O_TRUNC, 0644));
	if (fd < 0)
		return;
	SHOW(write(fd, text, strlen(text)));
	show_status();
	close(fd);
}

static void write_things(void)
{
	static char huge[5000];
	int fd, source = memfd_create("text", 0);

	write_to("A/schemata", "L3:0=ff\n");
	write_to("A/schemata", "L3:0=f0f\n");
	write_to("A/schemata", "L9:0=f\n");
	write_to("A/schemata", "L3:0=ff");
	write_to("A/schemata", "");
	write_to("A/schemata", memset(huge, 'x', sizeof(huge) - 1));
	write_to("A/mon_groups/x/tasks", "0");
	write_to("A/tasks", "0");
	write_to("A/mon_groups/x/tasks", "0");
	write_to("A/tasks", "999999");
	write_to("A/tasks", "word");
	write_to("A/tasks", "1");
	write_to("A/cpus_list", "1");
	write_to("A/cpus_list", "99");
	write_to("A/size", "1");
	write_to("A/new", "1");
	write_to("info/L3/num_closids", "1");

	subject = "sendfile to A/schemata";
	fd = open("A/schemata", O_WRONLY);
	SHOW(pwrite(source, "L3:1=f\n", 7, 0));
	SHOW(sendfile(fd, source, NULL, 7));
	close(fd);
	close(source);
}

static void change_names(void)
{
	static const char *const directories[] = {
		"A", "A", "B", "A/mon_groups/x", "mon_groups/y", "mon_groups/z", "A/sub",
		"info/x", "mon_data/x", "mon_groups/mon_groups", "mon_groups/y/x", "new\nline",
		"none/x", "tasks/x",
	};
	static const char *const moves[][2] = {
		{ "mon_groups/y", "B/mon_groups/w" }, { "mon_groups/z", "A/mon_groups/x" },
		{ "B", "C" }, { "mon_groups/z", "z" }, { "mon_groups/none", "mon_groups/q" },
		{ "A/tasks", "A/jobs" }, { "B", "B/mon_groups/B" }, { "mon_data", "data" },
		{ "mon_groups/z", "mon_data/z" },
	};

	for (size_t i = 0; i < COUNT_OF(directories); i++) {
		subject = directories[i];
		SHOW(mkdir(subject, 0775));
		show_status();
	}
	for (size_t i = 0; i < COUNT_OF(moves); i++) {
		subject = moves[i][0];
		SHOW(rename(moves[i][0], moves[i][1]));
		show_status();
	}
	SHOW(renameat2(AT_FDCWD, "mon_groups/z", AT_FDCWD, "mon_groups/v", RENAME_NOREPLACE));
	SHOW(renameat2(AT_FDCWD, "mon_groups/z", AT_FDCWD, "A/mon_groups/x", RENAME_EXCHANGE));
	SHOW(unlink("A/tasks"));
	SHOW(unlink("A"));
	SHOW(link("A/tasks", "A/jobs"));
	SHOW(symlink("tasks", "A/jobs"));
	SHOW(mknod("A/fifo", S_IFIFO | 0600, 0));
}

static void change_attributes(void)
{
	struct timespec times[] = { { 1000, 1 }, { 2000, 2 } };
	struct statfs fs;
	struct stat st;

	subject = "attributes";
	SHOW(chmod("A/mode", 04600));
	SHOW(chown("A/mode", 65534, 65534));
	SHOW(chmod("A/mon_groups", 01777));
	SHOW(chown("tasks", 65534, -1));
	SHOW(truncate("A/tasks", 0));
	SHOW(truncate("A/size", 10));
	SHOW(utimensat(AT_FDCWD, "A/cpus", times, 0));
	SHOW(stat("A/cpus", &st) ?: st.st_mtim.tv_sec == 2000 && st.st_mtim.tv_nsec == 2);
	SHOW(utimensat(AT_FDCWD, "A/cpus", NULL, 0));
	SHOW(statfs("A", &fs) ?: fs.f_type + fs.f_namelen + fs.f_bsize);
	SHOW(open("A/size", O_WRONLY));
	SHOW(open("A/tasks", O_RDONLY | O_DIRECTORY));
	SHOW(open("A/tasks", O_WRONLY | O_CREAT | O_EXCL, 0600));
	SHOW(open("A/tasks", O_RDONLY | O_DIRECT));
	SHOW(open("A", O_WRONLY));
}

static void change_extended_attributes(const char *path)
{
	static const char *const names[] = {
		"trusted.a", "security.a", "user.a", "system.a", "other.a", "trusted.",
	};
	char text[64];

	for (size_t i = 0; i < COUNT_OF(names); i++) {
		subject = names[i];
		SHOW(setxattr(path, subject, "one", 3, XATTR_REPLACE));
		SHOW(setxattr(path, subject, "", 0, 0));
		SHOW(getxattr(path, subject, text, sizeof(text)));
		SHOW(setxattr(path, subject, "two", 3, XATTR_CREATE));
		SHOW(setxattr(path, subject, "three", 5, 0));
		SHOW(getxattr(path, subject, NULL, 0));
		SHOW(getxattr(path, subject, text, 2));
		SHOW(listxattr(path, text, sizeof(text)));
		SHOW(removexattr(path, subject));
		SHOW(removexattr(path, subject));
	}
}

static void remove_things(void)
{
	static const char *const paths[] = {
		"info", "mon_data", "A/mon_groups", "A/tasks", "none", "A/mon_data/mon_L3_00",
		"mon_groups/z", "A", "A", "B",
	};
	int file = open("A/schemata", O_RDWR), dir = open("A", O_RDONLY);
	char buffer[256];

	for (size_t i = 0; i < COUNT_OF(paths); i++) {
		subject = paths[i];
		SHOW(rmdir(subject));
	}
	subject = "after rmdir";
	SHOW(read(file, buffer, sizeof(buffer)));
	SHOW(write(file, "L3:0=f\n", 7));
	SHOW(getdents64(dir, buffer, sizeof(buffer)));
	SHOW(openat(dir, "tasks", O_RDONLY));
	SHOW(mkdirat(dir, "mon_groups/x", 0755));
}

int main(void)
{
	static const char *const directories[] = {
		".", "info", "info/L3", "mon_data", "mon_groups", "A", "A/mon_data",
		"A/mon_groups/x",
	};
	static const char *const files[] = {
		"A/schemata", "A/cpus_list", "A/mode", "A/size", "info/L3/num_closids",
		"A/mon_data/mon_L3_00/llc_occupancy", "none",
	};

	setvbuf(stdout, NULL, _IOFBF, 1 << 20);
	change_names();
	write_things();
	change_attributes();
	change_extended_attributes("A");
	change_extended_attributes("A/tasks");
	for (size_t i = 0; i < COUNT_OF(directories); i++) {
		show_stat(directories[i]);
		list(directories[i]);
	}
	for (size_t i = 0; i < COUNT_OF(files); i++) {
		show_stat(files[i]);
		read_every_way(files[i]);
	}
	remove_things();
	return 0;
}
