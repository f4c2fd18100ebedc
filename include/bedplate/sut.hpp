// Segments, for a host with a log format of its own. Part of <bedplate.hpp>.
#pragma once

#include "arguments.hpp"
#include "owner.hpp"

namespace bpl {

using SutOptions = Sized<bpl_sut_options>;
using SutRequest = Sized<bpl_sut_request>;

/// A segment utilisation table. Its end takes no checkpoint.
class Sut : public detail::Child<bpl_sut, bpl_sut_close> {
public:
    using Owner::Owner;

    static Sut open(const std::vector<std::string> &dirs, uint32_t flags = 0,
                    const bpl_sut_options &options = SutOptions()) {
        return Sut(detail::result<bpl_sut_open, bpl_sut *>(detail::pointers(dirs).data(), dirs.size(), flags, &options));
    }

    std::string root_record() const {
        return std::string(detail::bytes(detail::result<bpl_sut_root_record, bpl_slice>(handle())));
    }
    void checkpoint(std::string_view record) const { check(bpl_sut_checkpoint(handle(), record.data(), record.size())); }

    void write(bpl_segment segment, uint32_t offset, std::string_view bytes, uint32_t flags = BPL_DURABLE) const {
        check(bpl_sut_write(handle(), segment, offset, bytes.data(), bytes.size(), flags));
    }
    void read(bpl_segment segment, uint32_t offset, void *into, size_t len) const {
        check(bpl_sut_read(handle(), segment, offset, into, len));
    }
    void sync() const { check(bpl_sut_sync(handle())); }

    [[nodiscard]] bpl_segment_info allocate(const bpl_sut_request &request = SutRequest()) const {
        return detail::result<bpl_sut_allocate, bpl_segment_info>(handle(), &request);
    }
    void reserve(bpl_segment segment) const { check(bpl_sut_reserve(handle(), segment)); }
    /// `bpl_sut_release`.
    void unreserve(bpl_segment segment) const { check(bpl_sut_release(handle(), segment)); }
    void adopt(bpl_segment segment, uint32_t stream, uint64_t incarnation) const {
        check(bpl_sut_adopt(handle(), segment, stream, incarnation));
    }
    void adjust(const bpl_sut_change *changes, size_t count) const { check(bpl_sut_adjust(handle(), changes, count)); }
    void adjust(bpl_sut_change change) const { adjust(&change, 1); }

    bpl_segment_info info(bpl_segment segment) const {
        return detail::result<bpl_sut_info, bpl_segment_info>(handle(), segment);
    }
    std::vector<bpl_segment_info> list(bpl_segment first, size_t most) const {
        std::vector<bpl_segment_info> some(most);
        some.resize(detail::result<bpl_sut_list, size_t>(handle(), first, some.data(), most));
        return some;
    }
    std::vector<bpl_segment_info> victims(size_t most, uint32_t tier = BPL_SUT_HOT,
                                          uint32_t policy = BPL_SUT_COST_BENEFIT) const {
        std::vector<bpl_segment_info> some(most);
        some.resize(detail::result<bpl_sut_victims, size_t>(handle(), tier, policy, some.data(), most));
        return some;
    }
    void trim(uint32_t tier, uint32_t keep_free) const { check(bpl_sut_trim(handle(), tier, keep_free)); }
    void zero_ahead(uint32_t count) const { check(bpl_sut_zero_ahead(handle(), count)); }
    bpl_sut_stats stats(uint32_t tier = BPL_SUT_HOT) const {
        return detail::filled<bpl_sut_get_stats, bpl_sut_stats>(handle(), tier);
    }
};

}  // namespace bpl
