/* Reads and writes take any memory and any length. */
#include "check.h"

enum { SEGMENT = 4 << 20 };

int main(void) {
    const char *dirs[] = {"a"};
    bpl_sut_options options = BPL_SUT_OPTIONS_INIT;
    options.segment_bytes = SEGMENT;
    bpl_sut *sut;
    bpl_segment_info new_one;
    CHECK_OK(bpl_sut_open(dirs, 1, BPL_CREATE, &options, &sut));
    CHECK_OK(bpl_sut_zero_ahead(sut, 1));
    CHECK_OK(bpl_sut_allocate(sut, NULL, &new_one));
    unsigned char *data = (unsigned char *)aligned_alloc(4096, SEGMENT + 4096);
    unsigned char *back = (unsigned char *)aligned_alloc(4096, SEGMENT + 4096);
    for (size_t i = 0; i < SEGMENT + 4096; i++) data[i] = (unsigned char)(1 + i % 251);

    const size_t lengths[] = {SEGMENT - 4096, (2 << 20) + 1, 1 << 20, 4097, 4096, 600};
    for (size_t i = 0; i < sizeof lengths / sizeof *lengths; i++) {
        for (size_t skew = 0; skew < 4; skew += 3) {
            size_t len = lengths[i], padding = -len % 4096;
            CHECK_OK(bpl_sut_write(sut, new_one.segment, 4096, data + skew, len, BPL_DURABLE));
            memset(back, 0xff, SEGMENT + 4096);
            CHECK_OK(bpl_sut_read(sut, new_one.segment, 4096, back + skew, len + padding));
            CHECK(memcmp(back + skew, data + skew, len) == 0 && back[skew + len + padding] == 0xff);
            for (size_t at = len; at < len + padding; at++) CHECK_EQ(back[skew + at], 0);
            CHECK_OK(bpl_sut_read(sut, new_one.segment, 4096 + 513, back, len - 513));
            CHECK(memcmp(back, data + skew + 513, len - 513) == 0);
        }
    }
    CHECK_OK(bpl_sut_write(sut, new_one.segment, SEGMENT, NULL, 0, BPL_DURABLE));
    CHECK_OK(bpl_sut_read(sut, new_one.segment, SEGMENT, NULL, 0));

    uint32_t sum = bpl_sut_checksum(1, 2, 3, data, 9);
    CHECK(sum != bpl_sut_checksum(0, 2, 3, data, 9) && sum != bpl_sut_checksum(1, 0, 3, data, 9));
    CHECK(sum != bpl_sut_checksum(1, 2, 0, data, 9) && sum != bpl_sut_checksum(1, 2, 3, data + 1, 9));
    free(data);
    free(back);
    bpl_sut_close(sut);
    return 0;
}
