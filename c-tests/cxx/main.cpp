#include "test.hpp"

int main(int argc, char **argv) {
    CHECK_EQ(argc, 2);
    tests.at(argv[1])();
}
