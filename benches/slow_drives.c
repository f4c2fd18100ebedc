/* Runs a command beside emulated drives: FUSE mounts that each move a fixed number of bytes a second.
 *
 *   slow_drives COUNT MB_PER_S LATENCY_US COMMAND...
 *
 * The drives are drive0, drive1, ... in the current directory, and are unmounted when the command ends.
 * Their bytes are in drive0.bytes, ..., through the page cache, so the real disk does not set the pace.
 * For the same reason a sync only takes LATENCY_US, and makes nothing durable. */
#define FUSE_USE_VERSION 31
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fuse3/fuse.h>
#include <pthread.h>
#include <spawn.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <sys/wait.h>

#include "bench.h"

enum { MAX_DRIVES = 64 };

typedef struct drive {
    struct fuse *mount;
    int backing;
    pthread_mutex_t lock;
    uint64_t busy_until_ns;
} drive;

static double ns_per_byte;
static uint64_t latency_ns;

static drive *this_drive(void) { return fuse_get_context()->private_data; }
static int root(void) { return this_drive()->backing; }
static const char *inside(const char *path) { return path[1] ? path + 1 : "."; }
static int status(ssize_t result) { return result < 0 ? -errno : (int)result; }

/* Requests take turns. Returns when this one ends. */
static uint64_t take_turn(size_t bytes) {
    drive *self = this_drive();
    uint64_t now_ns = bench_now_ns();
    pthread_mutex_lock(&self->lock);
    uint64_t start_ns = self->busy_until_ns > now_ns ? self->busy_until_ns : now_ns;
    uint64_t end_ns = self->busy_until_ns = start_ns + latency_ns + (uint64_t)((double)bytes * ns_per_byte);
    pthread_mutex_unlock(&self->lock);
    return end_ns;
}

static int answer_at(uint64_t end_ns, int result) {
    struct timespec end = {(time_t)(end_ns / 1000000000), (long)(end_ns % 1000000000)};
    while (clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &end, NULL) == EINTR) {}
    return result;
}

static int on_read(const char *path, char *into, size_t len, off_t offset, struct fuse_file_info *file) {
    (void)path;
    uint64_t end_ns = take_turn(len);
    return answer_at(end_ns, status(pread((int)file->fh, into, len, offset)));
}

static int on_write(const char *path, const char *data, size_t len, off_t offset, struct fuse_file_info *file) {
    (void)path;
    uint64_t end_ns = take_turn(len);
    return answer_at(end_ns, status(pwrite((int)file->fh, data, len, offset)));
}

static int on_sync(const char *path, int only_data, struct fuse_file_info *file) {
    (void)path, (void)only_data, (void)file;
    return answer_at(take_turn(0), 0);
}

static int on_create(const char *path, mode_t mode, struct fuse_file_info *file) {
    int descriptor = openat(root(), inside(path), file->flags & ~(O_DIRECT | O_SYNC), mode);
    file->fh = (uint64_t)descriptor;
    return descriptor < 0 ? -errno : 0;
}

static int on_open(const char *path, struct fuse_file_info *file) { return on_create(path, 0, file); }

static int on_release(const char *path, struct fuse_file_info *file) {
    (void)path;
    return status(close((int)file->fh));
}

static int on_stat(const char *path, struct stat *out, struct fuse_file_info *file) {
    return status(file ? fstat((int)file->fh, out) : fstatat(root(), inside(path), out, AT_SYMLINK_NOFOLLOW));
}

static int on_truncate(const char *path, off_t size, struct fuse_file_info *file) {
    if (file) return status(ftruncate((int)file->fh, size));
    int descriptor = openat(root(), inside(path), O_WRONLY);
    int result = status(descriptor < 0 ? descriptor : ftruncate(descriptor, size));
    if (descriptor >= 0) close(descriptor);
    return result;
}

static int on_allocate(const char *path, int mode, off_t offset, off_t len, struct fuse_file_info *file) {
    (void)path;
    return status(fallocate((int)file->fh, mode, offset, len));
}

static int on_list(const char *path, void *names, fuse_fill_dir_t add, off_t offset, struct fuse_file_info *file,
                   enum fuse_readdir_flags flags) {
    (void)offset, (void)file, (void)flags;
    DIR *directory = fdopendir(openat(root(), inside(path), O_RDONLY | O_DIRECTORY));
    if (!directory) return -errno;
    for (struct dirent *entry; (entry = readdir(directory));) add(names, entry->d_name, NULL, 0, 0);
    return status(closedir(directory));
}

static int on_mkdir(const char *path, mode_t mode) { return status(mkdirat(root(), inside(path), mode)); }
static int on_rmdir(const char *path) { return status(unlinkat(root(), inside(path), AT_REMOVEDIR)); }
static int on_unlink(const char *path) { return status(unlinkat(root(), inside(path), 0)); }
static int on_link(const char *from, const char *to) { return status(linkat(root(), inside(from), root(), inside(to), 0)); }

static int on_rename(const char *from, const char *to, unsigned flags) {
    return status(renameat2(root(), inside(from), root(), inside(to), flags));
}

static int on_statfs(const char *path, struct statvfs *out) {
    (void)path;
    return status(fstatvfs(root(), out));
}

static const struct fuse_operations OPERATIONS = {
    .read = on_read,       .write = on_write,   .fsync = on_sync,     .fsyncdir = on_sync,
    .create = on_create,   .open = on_open,     .release = on_release, .getattr = on_stat,
    .truncate = on_truncate, .fallocate = on_allocate, .readdir = on_list, .mkdir = on_mkdir,
    .rmdir = on_rmdir,     .unlink = on_unlink, .link = on_link,      .rename = on_rename,
    .statfs = on_statfs,
};

static void *serve(void *mount) {
    fuse_loop_mt(mount, 0);
    return NULL;
}

static void mount_drive(drive *self, int index) {
    char name[32], backing[32];
    snprintf(name, sizeof name, "drive%d", index);
    snprintf(backing, sizeof backing, "drive%d.bytes", index);
    REQUIRE((mkdir(name, 0755) == 0 || errno == EEXIST) && (mkdir(backing, 0755) == 0 || errno == EEXIST),
            "cannot make a drive's directories");
    self->backing = open(backing, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    pthread_mutex_init(&self->lock, NULL);
    char *options[] = {"slow_drives", "-oauto_unmount", NULL}, *place = realpath(name, NULL);
    struct fuse_args arguments = FUSE_ARGS_INIT(2, options);
    self->mount = fuse_new(&arguments, &OPERATIONS, sizeof OPERATIONS, self);
    /* fusermount3 stays behind to unmount after a kill, and would complain after a normal end. */
    int errors = fcntl(2, F_DUPFD_CLOEXEC, 0), nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
    dup2(nowhere, 2);
    int is_mounted = self->backing >= 0 && place && self->mount && fuse_mount(self->mount, place) == 0;
    dup2(errors, 2);
    REQUIRE(is_mounted, "cannot mount a drive: that needs /dev/fuse and fusermount3");
    free(place);
    pthread_t thread;
    REQUIRE(pthread_create(&thread, NULL, serve, self->mount) == 0, "cannot start a thread");
}

int main(int argc, char **argv) {
    static drive drives[MAX_DRIVES];
    REQUIRE(argc > 4, "usage: slow_drives COUNT MB_PER_S LATENCY_US COMMAND...");
    int count = atoi(argv[1]), outcome = -1;
    REQUIRE(count >= 1 && count <= MAX_DRIVES && atof(argv[2]) > 0, "give 1 to 64 drives, and a rate above 0");
    ns_per_byte = 1000 / atof(argv[2]);
    latency_ns = strtoull(argv[3], NULL, 10) * 1000;
    for (int index = 0; index < count; index++) mount_drive(&drives[index], index);

    pid_t child;
    int failure = posix_spawnp(&child, argv[4], NULL, NULL, argv + 4, environ);
    if (failure) fprintf(stderr, "cannot run %s: %s\n", argv[4], strerror(failure));
    else waitpid(child, &outcome, 0);
    for (int index = 0; index < count; index++) fuse_unmount(drives[index].mount);
    _exit(WIFEXITED(outcome) ? WEXITSTATUS(outcome) : 1);
}
