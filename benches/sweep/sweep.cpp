/* With no argument, lists the cases. `sweep CASE SIZE` runs one. */
#include "sweep.h"

#include <sys/resource.h>

static std::vector<Case> &all_cases() {
    static std::vector<Case> cases;
    return cases;
}

Area::Area(std::initializer_list<Case> cases) { all_cases().insert(all_cases().end(), cases); }

Step::Step(std::string label, const char *code) : label(std::move(label)), code(code), before(usage()) {}

Step::Usage Step::usage() {
    rusage used;
    REQUIRE_SYSTEM(getrusage(RUSAGE_SELF, &used) == 0);
    return {bench_clock_ns(CLOCK_PROCESS_CPUTIME_ID), bench_now_ns(), uint64_t(used.ru_oublock) * 512,
            uint64_t(used.ru_inblock) * 512, uint64_t(used.ru_nvcsw)};
}

bool Step::is_short() const {
    return bench_clock_ns(CLOCK_PROCESS_CPUTIME_ID) - before.cpu_ns < 10000000 && bench_now_ns() - before.wall_ns < 100000000;
}

void Step::report(size_t units) const {
    Usage now = usage();
    printf("%s\t%zu\t%lu\t%lu\t%lu\t%lu\t%lu\t%s\n", label.c_str(), units, now.cpu_ns - before.cpu_ns,
           now.wall_ns - before.wall_ns, now.written_bytes - before.written_bytes, now.read_bytes - before.read_bytes,
           now.sleeps - before.sleeps, code);
    fflush(stdout);
}

int main(int argc, char **argv) {
    for (const Case &each : all_cases()) {
        if (argc == 1) printf("%s\t%s\t%zu\t%zu\t%d\n", each.name, each.size_of, each.small, each.large, each.on_both_back_ends);
        if (argc == 3 && bench_is(argv, each.name)) return each.run(strtoull(argv[2], nullptr, 10)), 0;
    }
    REQUIRE(argc == 1, "usage: sweep [CASE SIZE]");
}
