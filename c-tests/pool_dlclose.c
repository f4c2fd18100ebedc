/* A thread loads the library, uses a pool, unloads the library, and only then exits. */
#include <dlfcn.h>
#include <pthread.h>

#include "check.h"

#define LOAD(library, name, into)                 \
    do {                                          \
        void *symbol_ = dlsym(library, name);     \
        CHECK(symbol_);                           \
        memcpy(&into, &symbol_, sizeof symbol_);  \
    } while (0)

static void *load_use_unload(void *unused) {
    bpl_status (*pool_open)(const bpl_pool_options *, bpl_pool **);
    void *(*alloc)(bpl_pool *, size_t);
    void (*give_back)(void *), (*pool_close)(bpl_pool *);
    void *library = dlopen(BEDPLATE_LIBRARY, RTLD_NOW);
    if (!library) FAIL("%s", dlerror());
    LOAD(library, "bpl_pool_open", pool_open);
    LOAD(library, "bpl_alloc", alloc);
    LOAD(library, "bpl_free", give_back);
    LOAD(library, "bpl_pool_close", pool_close);

    bpl_pool *pool;
    CHECK_EQ(pool_open(NULL, &pool), BPL_OK);
    void *memory = alloc(pool, 4096);
    CHECK(memory && !dlerror());
    give_back(memset(memory, 1, 4096));
    pool_close(pool);
    CHECK_EQ(dlclose(library), 0);
    return unused;
}

int main(void) {
    CHECK(!dlopen(BEDPLATE_LIBRARY, RTLD_NOW | RTLD_NOLOAD));
    for (int round = 0; round < (UNDER_CHECKER ? 50 : 2000); round++) {
        pthread_t thread;
        CHECK(pthread_create(&thread, NULL, load_use_unload, NULL) == 0 && pthread_join(thread, NULL) == 0);
    }
    return 0;
}
