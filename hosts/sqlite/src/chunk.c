#include "chunk.h"

#include <string.h>

/* The gap begins and ends on a multiple of this, so one byte says where. */
enum { UNIT_BYTES = 32 };

/* A shorter run is not worth looking for, so the search can take steps of this. */
enum { LEAST_GAP_BYTES = 128 };

static int is_zero_unit(const unsigned char *unit) {
    uint64_t words[UNIT_BYTES / 8];
    memcpy(words, unit, sizeof words);
    return (words[0] | words[1] | words[2] | words[3]) == 0;
}

bpl_slice chunk_pack(const unsigned char *chunk, unsigned char room[CHUNK_BYTES]) {
    size_t gap = 0, gap_bytes = 0;
    for (size_t end = 0; end < CHUNK_BYTES; end += LEAST_GAP_BYTES) {
        if (!is_zero_unit(chunk + end)) continue;
        size_t start = end;
        while (start > 0 && is_zero_unit(chunk + start - UNIT_BYTES)) start -= UNIT_BYTES;
        while (end < CHUNK_BYTES && is_zero_unit(chunk + end)) end += UNIT_BYTES;
        if (end - start > gap_bytes) gap = start, gap_bytes = end - start;
    }
    bpl_slice whole = {chunk, CHUNK_BYTES}, packed = {room, CHUNK_BYTES - gap_bytes + 1};
    if (gap_bytes < LEAST_GAP_BYTES) return whole;
    memcpy(room, chunk, gap);
    memcpy(room + gap, chunk + gap + gap_bytes, CHUNK_BYTES - gap - gap_bytes);
    room[packed.len - 1] = (unsigned char)(gap / UNIT_BYTES);
    return packed;
}

int chunk_is_well_formed(bpl_slice object) {
    if (object.len == 0 || object.len == CHUNK_BYTES) return 1;
    size_t kept = object.len - 1, gap = (size_t)((const unsigned char *)object.data)[kept] * UNIT_BYTES;
    return kept % UNIT_BYTES == 0 && kept <= CHUNK_BYTES - LEAST_GAP_BYTES && gap <= kept;
}

static size_t clamp(size_t number, size_t low, size_t high) { return number < low ? low : number > high ? high : number; }

void chunk_read(bpl_slice object, size_t start, unsigned char *into, size_t len) {
    const unsigned char *bytes = (const unsigned char *)object.data;
    size_t kept = object.len / UNIT_BYTES * UNIT_BYTES;
    size_t gap = kept < object.len ? (size_t)bytes[kept] * UNIT_BYTES : kept;
    size_t gap_bytes = CHUNK_BYTES - kept, end = start + len;
    size_t zeros = clamp(gap, start, end), rest = clamp(gap + gap_bytes, start, end);
    if (zeros > start) memcpy(into, bytes + start, zeros - start);
    memset(into + (zeros - start), 0, rest - zeros);
    if (end > rest) memcpy(into + (rest - start), bytes + (rest - gap_bytes), end - rest);
}
