/* A host. With NEIGHBOURS it also links another Rust static library and the C BLAKE3. */
#include <bedplate.h>
#include <stdio.h>
#include <string.h>

#ifdef NEIGHBOURS
#include <blake3.h>

int neighbour_catches_its_own_panic(void);

static int neighbours_work(void) {
    blake3_hasher hasher;
    uint8_t digest[4];
    blake3_hasher_init(&hasher);
    blake3_hasher_finalize(&hasher, digest, sizeof digest);
    return memcmp(digest, "\xaf\x13\x49\xb9", sizeof digest) == 0 && neighbour_catches_its_own_panic();
}
#else
static int neighbours_work(void) { return 1; }
#endif

static int library_works(void) {
    const char *drive = "store";
    bpl_store *store;
    bpl_pool *pool;
    if (bpl_pool_open(NULL, &pool) != BPL_OK) return 0;
    void *memory = bpl_alloc(pool, 4096);
    bpl_free(memory);
    bpl_pool_close(pool);
    return memory && bpl_store_open(&drive, 1, BPL_CREATE, NULL, &store) == BPL_OK && bpl_store_close(store) == BPL_OK;
}

int main(void) {
    if (bpl_version_number() != BPL_VERSION_NUMBER) return puts("the header is not the library's"), 1;
    if (!library_works()) return puts(bpl_last_error()), 1;
    return neighbours_work() ? 0 : (puts("a neighbour failed"), 1);
}
