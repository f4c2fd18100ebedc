/* A key is any 1 to 4,096 bytes, and never a path. */
#include "fixture.h"

int main(void) {
    static char zeros[4097];
    const bpl_slice keys[] = {{"../escaped", 10}, {"/", 1}, {zeros, 1}, {zeros, 2}, {zeros, 4096}};
    fixture db = open_fixture(BPL_CREATE);
    bpl_file_writer *writer;
    bpl_file *file;
    CHECK_ERROR(bpl_file_create(db.partition, zeros, 0, NULL, &writer), BPL_INVALID, "key");
    bpl_status status = bpl_file_create(db.partition, zeros, 4097, NULL, &writer);
    CHECK((status == BPL_INVALID || status == BPL_LIMIT) && strstr(bpl_last_error(), "key"));

    for (uint32_t index = 0; index < 5; index++) {
        unsigned char *bytes = pattern(index, 50000);
        CHECK_OK(bpl_file_create(db.partition, keys[index].data, keys[index].len, NULL, &writer));
        CHECK_OK(bpl_file_append(writer, bytes, 50000));
        CHECK_OK(bpl_file_publish(writer));
        free(bytes);
    }
    db = reopen(db);
    bpl_view *view = snapshot(db);
    for (uint32_t index = 0; index < 5; index++) {
        CHECK_OK(bpl_file_open(view, keys[index].data, keys[index].len, &file));
        CHECK(has_pattern(file, index, 50000));
    }
    bpl_view_close(view);
    close_fixture(db);
    SHELL("test \"$(echo *)\" = 'a b c'");
    return 0;
}
