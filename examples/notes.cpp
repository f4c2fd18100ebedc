// Adds notes to a Space in one transaction, then lists them all. Usage: notes DIRECTORY [NOTE...]
#include <bedplate.hpp>
#include <iostream>

int main(int argc, char **argv) try {
    auto store = bpl::Store::open({argc > 1 ? argv[1] : "notes-store"}, BPL_CREATE);
    auto partition = store.open_partition("main", BPL_CREATE);

    auto txn = partition.begin();  // An exception before the commit aborts it.
    bpl_space notes = txn.open_space("notes", BPL_CREATE);
    txn.put(notes, BPL_ROOT, "Notes");
    for (int i = 2; i < argc; i++) txn.insert(notes, argv[i]);
    txn.commit();

    auto view = partition.view();
    for (auto [seid, bytes] : view.objects(notes)) std::cout << seid << ' ' << bytes << '\n';
} catch (const bpl::Error &error) {
    std::cerr << error.what() << '\n';
    return 1;
}
