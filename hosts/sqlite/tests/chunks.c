/* Any range of a chunk reads back as it was, wherever its zeros lie. */
#include "../src/chunk.h"
#include "check.h"

static unsigned seed = 1;

static size_t below(size_t bound) { return (size_t)rand_r(&seed) % bound; }

static size_t check_round_trip(const unsigned char *chunk) {
    unsigned char room[CHUNK_BYTES];
    bpl_slice object = chunk_pack(chunk, room);
    /* Copies of the exact size, so that the sanitizer sees a step outside either. */
    void *stored = memcpy(malloc(object.len), object.data, object.len);
    object.data = stored;
    CHECK(chunk_is_well_formed(object));
    for (int round = 0; round < 8; round++) {
        size_t start = round ? below(CHUNK_BYTES) : 0, len = round ? 1 + below(CHUNK_BYTES - start) : CHUNK_BYTES;
        unsigned char *read = memset(malloc(len), 0xee, len);
        chunk_read(object, start, read, len);
        CHECK(memcmp(read, chunk + start, len) == 0);
        free(read);
    }
    free(stored);
    return object.len;
}

int main(void) {
    unsigned char chunk[CHUNK_BYTES] = {0};
    CHECK_EQ(check_round_trip(chunk), 1);
    for (int round = 0; round < 2000; round++) {
        for (size_t at = 0; at < CHUNK_BYTES; at++) chunk[at] = (unsigned char)(at % 251 + 1);
        size_t longest = 0;
        for (size_t runs = below(4); runs > 0; runs--) {
            size_t start = below(4) ? below(CHUNK_BYTES) : 0;
            size_t len = below(4) ? below(CHUNK_BYTES - start) : CHUNK_BYTES - start;
            memset(chunk + start, 0, len);
            if (len > longest) longest = len;
        }
        size_t stored = check_round_trip(chunk);
        CHECK(longest < 192 || stored + longest <= CHUNK_BYTES + 64);
    }
    return 0;
}
