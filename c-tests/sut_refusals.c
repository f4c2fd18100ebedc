/* A wrong call names its fault and changes nothing. */
#include "check.h"

int main(void) {
    static char big[BPL_SUT_MAX_ROOT_RECORD_BYTES + 1];
    const char *dirs[] = {"a"};
    bpl_sut *sut, *second;
    bpl_sut_options options = BPL_SUT_OPTIONS_INIT;
    CHECK_STATUS(bpl_sut_open(dirs, 1, 0, NULL, &sut), BPL_NOT_FOUND);
    CHECK_ERROR(bpl_sut_open(dirs, 1, BPL_CREATE | BPL_READ_ONLY, NULL, &sut), BPL_INVALID, "cannot go with");
    options.segment_bytes = (1ULL << 32) + (1 << 20);
    CHECK_ERROR(bpl_sut_open(dirs, 1, BPL_CREATE, &options, &sut), BPL_INVALID, "power of two");
    CHECK(access("a", F_OK) != 0);
    options.segment_bytes = 0;
    options.capacity_bytes = 3 << 20;
    CHECK_OK(bpl_sut_open(dirs, 1, BPL_CREATE, &options, &sut));
    CHECK_STATUS(bpl_sut_open(dirs, 1, 0, NULL, &second), BPL_BUSY);

    bpl_segment_info info;
    bpl_sut_request request = BPL_SUT_REQUEST_INIT;
    request.keep_free = UINT32_MAX;
    CHECK_ERROR(bpl_sut_allocate(sut, &request, &info), BPL_NO_SPACE, "capacity");
    request.keep_free = 1;
    request.tier = BPL_SUT_COLD;
    CHECK_ERROR(bpl_sut_allocate(sut, &request, &info), BPL_INVALID, "no cold tier");
    request.tier = BPL_SUT_HOT;
    CHECK_OK(bpl_sut_allocate(sut, &request, &info));
    bpl_segment held = info.segment, spare = held + 1;
    CHECK_STATUS(bpl_sut_allocate(sut, &request, &info), BPL_NO_SPACE);

    CHECK_ERROR(bpl_sut_write(sut, spare, 0, big, 1, BPL_DURABLE), BPL_INVALID, "not reserved");
    CHECK_ERROR(bpl_sut_write(sut, held, 512, big, 1, BPL_DURABLE), BPL_INVALID, "multiple of 4096");
    CHECK_ERROR(bpl_sut_write(sut, held, (1 << 20) - 4096, big, 4097, BPL_LAZY), BPL_INVALID, "the end");
    CHECK_ERROR(bpl_sut_read(sut, held, UINT32_MAX, big, 2), BPL_INVALID, "the end");
    CHECK_STATUS(bpl_sut_read(sut, held, 0, big, SIZE_MAX), BPL_LIMIT);
    CHECK_ERROR(bpl_sut_read(sut, UINT32_MAX, 0, big, 1), BPL_INVALID, "there is no cold segment");
    CHECK_ERROR(bpl_sut_adopt(sut, 1000, 0, 1), BPL_CORRUPT, "segment 1000");
    CHECK_ERROR(bpl_sut_reserve(sut, spare), BPL_INVALID, "is free");
    CHECK_ERROR(bpl_sut_release(sut, spare), BPL_INVALID, "not reserved");
    CHECK_STATUS(bpl_sut_checkpoint(sut, big, sizeof big), BPL_LIMIT);
    CHECK_ERROR(bpl_sut_trim(sut, 2, 0), BPL_INVALID, "tier");
    CHECK_ERROR(bpl_sut_sync(NULL), BPL_INVALID, "NULL");

    bpl_sut_change onto_free[] = {{held, 5}, {spare, 5}}, too_many[] = {{held, 1 << 20}, {held, 1}};
    CHECK_ERROR(bpl_sut_adjust(sut, onto_free, 2), BPL_INVALID, "is free");
    CHECK_ERROR(bpl_sut_adjust(sut, too_many, 2), BPL_INVALID, "+1048577");
    CHECK_OK(bpl_sut_info(sut, held, &info));
    CHECK(info.live_bytes == 0 && info.reserved == 1);

    pid_t child = fork();
    if (child == 0) {
        CHECK_STATUS(bpl_sut_checkpoint(sut, NULL, 0), BPL_INVALID);
        bpl_sut_close(sut);
        _exit(0);
    }
    CHECK_CHILD(child);
    CHECK_OK(bpl_sut_checkpoint(sut, big, sizeof big - 1));
    bpl_sut_close(sut);
    bpl_sut_close(NULL);
    return 0;
}
