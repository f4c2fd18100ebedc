/* Keeps a directory tree in a store that spans several drives.
 *
 *     archive import TREE DRIVE...        run it again to resume, or to catch up with changes
 *     archive list DRIVE...
 *     archive extract NEW_DIRECTORY DRIVE...
 *
 * Each directory, file and symbolic link is one object, and their Seids follow a sorted walk of the
 * tree. A file's contents are a striped file whose key is that Seid. One transaction writes both, so
 * no crash leaves one without the other. The root object says where the entries end, and exists only
 * once an import has finished. Adding or removing an entry renumbers those after it, which the next
 * import copies again. Owners, hard links and special files are not kept. */
#define _DEFAULT_SOURCE 1
#include <bedplate.h>
#include <ctype.h>
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { FIRST_ENTRY = BPL_ROOT + 1, COMMIT_ENTRIES = 256, COMMIT_BYTES = 64 << 20, CHUNK_BYTES = 4 << 20 };

typedef struct entry {
    uint32_t depth, mode; /* the tree's own children have depth 1 */
    uint64_t size;
    int64_t modified_s, modified_ns;
    uint64_t inode, changed_ns; /* tell a resumed import whether it is still the same file */
    char text[NAME_MAX + 1 + PATH_MAX]; /* its name, then a link's target, each terminated */
} entry;

static const char *const *drives;
static size_t drive_count;
static bpl_store *store;
static bpl_partition *partition;
static bpl_space space;
static char *chunk; /* from a pool, so it is aligned for direct I/O */

static void check(bpl_status status) {
    if (status != BPL_OK) errx(1, "%s: %s", bpl_status_name(status), bpl_last_error());
}

static int found(bpl_status status) {
    if (status != BPL_NOT_FOUND) check(status);
    return status == BPL_OK;
}

static void open_store(uint32_t flags) {
    check(bpl_store_open(drives, drive_count, flags, NULL, &store));
    check(bpl_partition_open(store, "archive", flags & BPL_CREATE, &partition));
}

static const char *link_target(const entry *item) { return item->text + strlen(item->text) + 1; }

static size_t stored_bytes(const entry *item) {
    return (size_t)(strchr(link_target(item), 0) + 1 - (const char *)item);
}

/* Keeps a name from driving the terminal. */
static void print_name(const char *name) {
    for (; *name; name++) putchar(iscntrl((unsigned char)*name) ? '?' : *name);
}

/* ---- Import ---- */

static void describe(const FTSENT *node, entry *item) {
    const struct stat *status = node->fts_statp;
    memset(item, 0, sizeof *item);
    item->depth = (uint32_t)node->fts_level;
    item->mode = status->st_mode;
    item->size = S_ISREG(status->st_mode) ? (uint64_t)status->st_size : 0;
    item->modified_s = status->st_mtim.tv_sec;
    item->modified_ns = status->st_mtim.tv_nsec;
    item->inode = status->st_ino;
    item->changed_ns = (uint64_t)status->st_ctim.tv_sec * 1000000000 + (uint64_t)status->st_ctim.tv_nsec;
    if (node->fts_namelen > NAME_MAX) errx(1, "%s: the name is too long", node->fts_path);
    char *target = stpcpy(item->text, node->fts_name) + 1;
    if (S_ISLNK(item->mode) && readlink(node->fts_accpath, target, PATH_MAX - 1) < 0)
        err(1, "%s", node->fts_path);
}

static void import_contents(bpl_txn *txn, bpl_seid seid, const FTSENT *node) {
    bpl_file_writer *writer;
    ssize_t got;
    int file = open(node->fts_accpath, O_RDONLY | O_NOFOLLOW);
    if (file < 0) err(1, "%s", node->fts_path);
    check(bpl_file_create(partition, &seid, sizeof seid, NULL, &writer));
    while ((got = read(file, chunk, CHUNK_BYTES)) > 0) check(bpl_file_append(writer, chunk, (size_t)got));
    if (got < 0) err(1, "%s", node->fts_path);
    close(file);
    check(bpl_txn_publish_file(txn, writer));
}

static int is_stored(bpl_txn *txn, bpl_seid seid, const entry *item) {
    bpl_slice stored;
    return found(bpl_view_get(bpl_txn_view(txn), space, seid, &stored)) && stored.len == stored_bytes(item) &&
           memcmp(stored.data, item, stored.len) == 0;
}

static int is_drive(const struct stat *directory, const struct stat *drive_status) {
    for (size_t drive = 0; drive < drive_count; drive++)
        if (drive_status[drive].st_dev == directory->st_dev && drive_status[drive].st_ino == directory->st_ino)
            return 1;
    return 0;
}

static int by_name(const FTSENT **left, const FTSENT **right) {
    return strcmp((*left)->fts_name, (*right)->fts_name);
}

/* The walk's next directory, file or link. The store is left out, should it lie in the tree. */
static FTSENT *next_node(FTS *walk, const struct stat *drive_status) {
    for (FTSENT *node; errno = 0, (node = fts_read(walk));) {
        int kind = node->fts_info;
        if (kind == FTS_DNR || kind == FTS_ERR || kind == FTS_NS)
            errx(1, "%s: %s", node->fts_path, strerror(node->fts_errno));
        if (kind == FTS_D && is_drive(node->fts_statp, drive_status)) fts_set(walk, node, FTS_SKIP);
        else if (kind == FTS_DP || node->fts_level == 0) continue;
        else if (kind == FTS_D || kind == FTS_F || kind == FTS_SL) return node;
        else warnx("%s: left out, as it is not a directory, file or link", node->fts_path);
    }
    if (errno) err(1, "cannot walk the tree");
    return NULL;
}

static void import_tree(char *tree) {
    char *roots[] = {tree, NULL};
    if (close(open(tree, O_RDONLY | O_DIRECTORY)) != 0) errx(1, "%s is not a directory that can be read", tree);
    open_store(BPL_CREATE);
    struct stat *drive_status = (struct stat *)calloc(drive_count, sizeof *drive_status);
    for (size_t drive = 0; drive < drive_count; drive++)
        if (!drive_status || stat(drives[drive], &drive_status[drive]) != 0) err(1, "%s", drives[drive]);
    FTS *walk = fts_open(roots, FTS_PHYSICAL | FTS_COMFOLLOW, by_name);
    if (!walk) err(1, "%s", tree);

    bpl_txn *txn;
    check(bpl_txn_begin(partition, BPL_WAIT, &txn));
    check(bpl_txn_open_space(txn, "entries", BPL_CREATE, &space));
    check(bpl_txn_delete(txn, space, BPL_ROOT));

    bpl_seid seid = FIRST_ENTRY, frontier;
    uint64_t written = 0, uncommitted_bytes = 0;
    for (FTSENT *node; (node = next_node(walk, drive_status)); seid++) {
        entry item;
        describe(node, &item);
        check(bpl_txn_reserve_before(txn, space, seid + 1));
        if (is_stored(txn, seid, &item)) continue;

        print_name(node->fts_path);
        putchar('\n');
        fflush(stdout);
        check(bpl_txn_put(txn, space, seid, &item, stored_bytes(&item)));
        if (S_ISREG(item.mode)) import_contents(txn, seid, node);
        else found(bpl_txn_delete_file(txn, &seid, sizeof seid));

        uncommitted_bytes += item.size;
        if (++written % COMMIT_ENTRIES == 0 || uncommitted_bytes >= COMMIT_BYTES) {
            check(bpl_txn_commit(txn, BPL_DURABLE, NULL));
            check(bpl_txn_begin(partition, BPL_WAIT, &txn));
            uncommitted_bytes = 0;
        }
    }
    fts_close(walk);
    free(drive_status);

    /* An earlier import may have gone further. */
    check(bpl_view_next_seid(bpl_txn_view(txn), space, &frontier));
    for (bpl_seid stale = seid; stale < frontier; stale++) {
        check(bpl_txn_delete(txn, space, stale));
        found(bpl_txn_delete_file(txn, &stale, sizeof stale));
    }
    check(bpl_txn_put(txn, space, BPL_ROOT, &seid, sizeof seid));
    check(bpl_txn_commit(txn, BPL_DURABLE, NULL));

    bpl_stats stats = BPL_STATS_INIT;
    check(bpl_store_stats(store, &stats));
    uint32_t entries = seid - FIRST_ENTRY;
    printf("%u entries, %u stored already; io_uring: %s; direct I/O: %u of %u drives\n", entries,
           entries - (uint32_t)written, stats.uses_io_uring ? "yes" : "no", stats.direct_drives, stats.drives);
}

/* ---- List and extract ---- */

static bpl_view *view;
static bpl_seid next_entry = FIRST_ENTRY, end_of_entries;

static void open_view(void) {
    bpl_slice root;
    open_store(BPL_READ_ONLY);
    check(bpl_view_open(partition, &view));
    if (!found(bpl_view_find_space(view, "entries", &space)) || !found(bpl_view_get(view, space, BPL_ROOT, &root)))
        errx(1, "the import did not finish: run it again");
    if (root.len != sizeof end_of_entries) errx(1, "this store is not an archive");
    memcpy(&end_of_entries, root.data, root.len);
}

/* Anyone may have written the store, so a name must be a single step down from its directory. */
static void load_entry(entry *item) {
    bpl_slice stored;
    check(bpl_view_get(view, space, next_entry, &stored));
    memset(item, 0, sizeof *item);
    memcpy(item, stored.data, stored.len < sizeof *item - 2 ? stored.len : sizeof *item - 2);
    const char *name = item->text;
    if (stored.len != stored_bytes(item) || item->depth == 0 || item->depth > SHRT_MAX || !*name ||
        strchr(name, '/') || strcmp(name, ".") == 0 || strcmp(name, "..") == 0)
        errx(1, "entry %u is malformed", next_entry);
}

static void list_tree(void) {
    entry item;
    for (open_view(); next_entry < end_of_entries; next_entry++) {
        load_entry(&item);
        printf("%12llu %*s", (unsigned long long)item.size, 2 * (int)(item.depth - 1), "");
        print_name(item.text);
        fputs(S_ISDIR(item.mode) ? "/" : S_ISLNK(item.mode) ? " -> " : "", stdout);
        print_name(link_target(&item));
        putchar('\n');
    }
}

static void extract_contents(bpl_seid seid, int into, const char *name) {
    bpl_file *file;
    size_t got;
    check(bpl_file_open(view, &seid, sizeof seid, &file));
    for (uint64_t offset = 0; offset < bpl_file_size(file); offset += got) {
        check(bpl_file_read(file, offset, chunk, CHUNK_BYTES, &got));
        for (ssize_t done = 0, more; (size_t)done < got; done += more)
            if ((more = write(into, chunk + done, got - (size_t)done)) < 0) err(1, "%s", name);
    }
    bpl_file_close(file);
}

/* Makes each name anew, relative to its directory's descriptor, so that no link is ever followed. */
static void extract_children(int directory, uint32_t depth) {
    static entry item; /* not read after recursing, so deep trees need little stack */
    while (next_entry < end_of_entries) {
        load_entry(&item);
        if (item.depth < depth) return;
        if (item.depth > depth) errx(1, "entry %u has no directory", next_entry);
        bpl_seid seid = next_entry++;
        if (S_ISLNK(item.mode)) {
            if (symlinkat(link_target(&item), directory, item.text) != 0) err(1, "%s", item.text);
            continue;
        }
        mode_t mode = item.mode;
        struct timespec times[2] = {{0, UTIME_OMIT}, {item.modified_s, item.modified_ns}};
        if (S_ISDIR(mode) && mkdirat(directory, item.text, 0700) != 0) err(1, "%s", item.text);
        int flags = S_ISDIR(mode) ? O_RDONLY | O_DIRECTORY : O_WRONLY | O_CREAT | O_EXCL;
        int made = openat(directory, item.text, flags | O_NOFOLLOW, 0600);
        if (made < 0) err(1, "%s", item.text);
        if (S_ISDIR(mode)) extract_children(made, depth + 1);
        else extract_contents(seid, made, item.text);
        if (fchmod(made, mode & 0777) != 0 || futimens(made, times) != 0 || close(made) != 0)
            err(1, "entry %u", seid);
    }
}

static void extract_tree(const char *target) {
    int directory;
    open_view();
    if (mkdir(target, 0777) != 0 || (directory = open(target, O_RDONLY | O_DIRECTORY)) < 0) err(1, "%s", target);
    extract_children(directory, 1);
    close(directory);
}

int main(int argc, char **argv) {
    const char *command = argc > 1 ? argv[1] : "";
    int is_import = strcmp(command, "import") == 0, is_list = strcmp(command, "list") == 0;
    int first_drive = is_list ? 2 : 3;
    if (argc <= first_drive || !(is_import || is_list || strcmp(command, "extract") == 0))
        errx(2, "usage: archive import TREE DRIVE... | list DRIVE... | extract NEW_DIRECTORY DRIVE...");
    drives = (const char *const *)argv + first_drive;
    drive_count = (size_t)(argc - first_drive);

    bpl_pool *pool;
    check(bpl_pool_open(NULL, &pool));
    if (!(chunk = (char *)bpl_alloc(pool, CHUNK_BYTES))) errx(1, "out of memory");

    if (is_import) import_tree(argv[2]);
    else if (is_list) list_tree();
    else extract_tree(argv[2]);

    bpl_free(chunk);
    bpl_pool_close(pool);
    bpl_view_close(view);
    bpl_partition_close(partition);
    check(bpl_store_close(store));
    if (fflush(stdout) != 0) err(1, "cannot write the output");
    return 0;
}
