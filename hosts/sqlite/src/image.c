#include "image.h"

#include <string.h>

#include "errors.h"

#define SPACE_NAME "pages"
#define FIRST_CHUNK (BPL_ROOT + 1)
#define END_OF_CHUNKS UINT32_MAX

static const unsigned char zeros[CHUNK_BYTES] = {0};

static size_t least(uint64_t one, uint64_t other) { return (size_t)(one < other ? one : other); }

/* Past the last Seid it gives one that reads as absent, and that Bedplate refuses to write. */
static bpl_seid chunk_at(uint64_t offset) { return (bpl_seid)least(FIRST_CHUNK + offset / CHUNK_BYTES, END_OF_CHUNKS); }

static bpl_status create_space(bpl_partition *partition, bpl_space *out) {
    bpl_txn *txn;
    bpl_status status = bpl_txn_begin(partition, BPL_WAIT, &txn);
    if (status == BPL_OK) status = bpl_txn_open_space(txn, SPACE_NAME, BPL_CREATE, out);
    if (status == BPL_OK) status = bpl_txn_reserve_before(txn, *out, END_OF_CHUNKS);
    if (status == BPL_OK) return bpl_txn_commit(txn, BPL_LAZY, NULL);
    bpl_txn_abort(txn);
    return status;
}

bpl_status image_find_space(bpl_partition *partition, int may_create, bpl_space *out) {
    bpl_view *view;
    bpl_status status = bpl_view_open(partition, &view);
    if (status == BPL_OK) status = bpl_view_find_space(view, SPACE_NAME, out);
    bpl_view_close(view);
    return status == BPL_NOT_FOUND && may_create ? create_space(partition, out) : status;
}

/* An absent object is lent as an empty one. */
static bpl_status get_object(image *file, bpl_seid seid, bpl_slice *object) {
    bpl_status status = bpl_view_get(file->view, file->space, seid, object);
    if (status == BPL_NOT_FOUND) object->len = 0;
    return status == BPL_NOT_FOUND ? BPL_OK : status;
}

static bpl_status read_in_chunk(image *file, unsigned char *into, size_t len, uint64_t offset) {
    bpl_slice object;
    bpl_status status = get_object(file, chunk_at(offset), &object);
    if (status == BPL_OK && !chunk_is_well_formed(object)) status = MALFORMED_OBJECT;
    if (status == BPL_OK) chunk_read(object, offset % CHUNK_BYTES, into, len);
    return status;
}

void image_end(image *file) {
    read_ahead_pause(&file->scans);
    bpl_view_close(file->view);
    bpl_txn_abort(file->txn);
    file->view = NULL;
    file->txn = NULL;
    file->is_changed = file->is_committed = 0;
}

static bpl_status load_root(image *file) {
    bpl_slice object;
    bpl_status status = get_object(file, BPL_ROOT, &object);
    if (status == BPL_OK && object.len != 0 && object.len != sizeof file->root) status = MALFORMED_OBJECT;
    memset(&file->root, 0, sizeof file->root);
    if (status != BPL_OK) image_end(file);
    else if (object.len > 0) memcpy(&file->root, object.data, sizeof file->root);
    return status;
}

bpl_status image_snapshot(image *file) {
    image_end(file);
    bpl_status status = bpl_view_open(file->partition, &file->view);
    return status == BPL_OK ? load_root(file) : status;
}

bpl_status image_begin(image *file) {
    image_end(file);
    bpl_status status = bpl_txn_begin(file->partition, BPL_WAIT, &file->txn);
    if (status != BPL_OK) return status;
    file->view = bpl_txn_view(file->txn);
    return load_root(file);
}

bpl_status image_read(image *file, void *into, size_t len, uint64_t offset) {
    unsigned char *next = (unsigned char *)into;
    for (size_t part; len > 0; next += part, offset += part, len -= part) {
        if (offset < HEADER_BYTES) {
            part = least(len, HEADER_BYTES - offset);
            memcpy(next, file->root.header + offset, part);
            continue;
        }
        part = least(len, CHUNK_BYTES - offset % CHUNK_BYTES);
        read_ahead_note(&file->scans, file->view, chunk_at(offset), chunk_at(file->root.length));
        bpl_status status = read_in_chunk(file, next, part, offset);
        if (status != BPL_OK) return status;
    }
    return BPL_OK;
}

static bpl_status put_chunk(image *file, uint64_t offset, const unsigned char *chunk) {
    unsigned char room[CHUNK_BYTES];
    bpl_slice object = chunk_pack(chunk, room);
    return bpl_txn_put(file->txn, file->space, chunk_at(offset), object.data, object.len);
}

static bpl_status write_in_chunk(image *file, const unsigned char *bytes, size_t len, uint64_t offset) {
    if (len == CHUNK_BYTES) return put_chunk(file, offset, bytes);
    unsigned char chunk[CHUNK_BYTES], *target = chunk + offset % CHUNK_BYTES;
    bpl_status status = read_in_chunk(file, chunk, CHUNK_BYTES, offset - offset % CHUNK_BYTES);
    if (status != BPL_OK || memcmp(target, bytes, len) == 0) return status;
    memcpy(target, bytes, len);
    return put_chunk(file, offset, chunk);
}

bpl_status image_write(image *file, const void *bytes, size_t len, uint64_t offset) {
    const unsigned char *next = (const unsigned char *)bytes;
    file->is_changed = 1;
    if (offset + len > file->root.length) file->root.length = offset + len;
    for (size_t part; len > 0; next += part, offset += part, len -= part) {
        if (offset < HEADER_BYTES) {
            part = least(len, HEADER_BYTES - offset);
            memcpy(file->root.header + offset, next, part);
            continue;
        }
        part = least(len, CHUNK_BYTES - offset % CHUNK_BYTES);
        bpl_status status = write_in_chunk(file, next, part, offset);
        if (status != BPL_OK) return status;
    }
    return BPL_OK;
}

bpl_status image_truncate(image *file, uint64_t length) {
    uint64_t old_length = file->root.length, chunk_end = (length + CHUNK_BYTES - 1) / CHUNK_BYTES * CHUNK_BYTES;
    bpl_status status = BPL_OK;
    if (length < old_length) {
        if (length == 0) memset(file->root.header, 0, HEADER_BYTES);
        status = image_write(file, zeros, chunk_end - length, length);
        if (status == BPL_OK)
            status = bpl_txn_delete_range(file->txn, file->space, chunk_at(chunk_end), END_OF_CHUNKS, NULL);
    }
    file->root.length = length;
    file->is_changed = 1;
    return status;
}

int is_plain_header(const unsigned char *header) { return memcmp(header, "SQLite format 3", 16) == 0; }

static uint64_t big_endian(const unsigned char *bytes, size_t len) {
    uint64_t number = 0;
    for (size_t at = 0; at < len; at++) number = number << 8 | bytes[at];
    return number;
}

/* SQLite shrinks a file in the second phase, too late for a commit that several share. The header has
 * the new size already, and vouches for it by repeating its change counter. */
static bpl_status drop_spare_pages(image *file) {
    const unsigned char *header = file->root.header;
    uint64_t page_bytes = big_endian(header + PAGE_SIZE_FIELD, 2);
    uint64_t length = (page_bytes == 1 ? 65536 : page_bytes) * big_endian(header + PAGE_COUNT, 4);
    int is_known = is_plain_header(header) && length > 0 && memcmp(header + CHANGE_COUNTER, header + VALID_FOR, 4) == 0;
    return is_known && length < file->root.length ? image_truncate(file, length) : BPL_OK;
}

bpl_status image_commit(image *const *files, size_t count, uint64_t *sequence) {
    bpl_txn *txns[MAX_IMAGES_IN_COMMIT];
    bpl_status status = BPL_OK;
    for (size_t at = 0; at < count; at++) {
        image *file = files[at];
        txns[at] = file->txn;
        if (status == BPL_OK) status = drop_spare_pages(file);
        /* Even if it is the same, so that the commit's number is every one of its partitions' latest. */
        if (status == BPL_OK) status = bpl_txn_put(file->txn, file->space, BPL_ROOT, &file->root, sizeof file->root);
        file->view = NULL;
        file->txn = NULL;
        image_end(file);
    }
    if (status == BPL_OK) status = bpl_txn_commit_many(txns, count, BPL_LAZY, sequence);
    else
        for (size_t at = 0; at < count; at++) bpl_txn_abort(txns[at]);
    for (size_t at = 0; at < count; at++) files[at]->is_committed = status == BPL_OK;
    return status;
}
