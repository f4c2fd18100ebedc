/* Two sites write notes apart, exchange them, and end up equal. Usage: two_sites PREFIX
 *
 * The stores are PREFIX-north and PREFIX-south. Each site allocates in a Space of its own, so their
 * OIDs never collide. A note may reply to another, and that reference is translated with it. */
#include <bedplate.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define TRY(call) if ((call) != BPL_OK) fprintf(stderr, "%s\n", bpl_last_error()), exit(1)

enum { MAX_SPACES = 8 };

typedef struct site { bpl_store *store; bpl_pspace *notes; } site;
typedef struct note { bpl_oid reply_to; char text[56]; } note;

/* What crosses the network. Its OIDs are the sender's, and `spaces` says what their indexes mean. */
typedef struct message { bpl_uuid spaces[MAX_SPACES]; uint32_t space_count; bpl_oid oid; note body; } message;

static site open_site(const char *prefix, const char *name) {
    char path[4096];
    const char *drives[] = {path};
    site self;
    bpl_partition *partition;
    snprintf(path, sizeof path, "%s-%s", prefix, name);
    TRY(bpl_store_open(drives, 1, BPL_CREATE, NULL, &self.store));
    TRY(bpl_partition_open(self.store, "main", BPL_CREATE, &partition));
    TRY(bpl_pspace_open(partition, "notes", BPL_CREATE, NULL, &self.notes));
    bpl_partition_close(partition);
    return self;
}

static void list_spaces(bpl_ptxn *txn, message *into) {
    into->space_count = bpl_ptxn_space_count(txn);
    if (into->space_count > MAX_SPACES) fprintf(stderr, "too many Spaces for a message\n"), exit(1);
    for (uint32_t index = 0; index < into->space_count; index++) {
        bpl_space_info space;
        TRY(bpl_ptxn_space(txn, index, &space));
        into->spaces[index] = space.uuid;
    }
}

/* Writes a note, and returns the message that tells other sites of it. */
static message write_note(site self, bpl_oid reply_to, const char *text) {
    message news;
    bpl_ptxn *txn;
    memset(&news, 0, sizeof news);
    news.body.reply_to = reply_to;
    snprintf(news.body.text, sizeof news.body.text, "%s", text);
    TRY(bpl_ptxn_begin(self.notes, BPL_WAIT, &txn));
    TRY(bpl_ptxn_allocate(txn, 1, &news.oid));
    TRY(bpl_ptxn_put(txn, news.oid, &news.body, sizeof news.body));
    list_spaces(txn, &news);
    TRY(bpl_ptxn_commit(txn, BPL_LAZY));
    TRY(bpl_pspace_export(self.notes, news.oid, NULL)); /* now no crash can hand the OID out again */
    return news;
}

/* Rewrites a message's OIDs as this site knows them. */
static void translate(bpl_ptxn *txn, message *news) {
    uint32_t table[MAX_SPACES];
    TRY(bpl_ptxn_map_spaces(txn, news->spaces, news->space_count, table));
    TRY(bpl_oid_translate(table, news->space_count, news->oid, &news->oid));
    TRY(bpl_oid_translate(table, news->space_count, news->body.reply_to, &news->body.reply_to));
}

/* Applies another site's note, and returns its OID here. */
static bpl_oid receive(site self, message news) {
    bpl_ptxn *txn;
    TRY(bpl_ptxn_begin(self.notes, BPL_WAIT, &txn));
    translate(txn, &news);
    TRY(bpl_ptxn_apply_creation(txn, news.oid, 1));
    TRY(bpl_ptxn_put(txn, news.oid, &news.body, sizeof news.body));
    TRY(bpl_ptxn_commit(txn, BPL_LAZY));
    return news.oid;
}

/* Whether `other` has every note that `self` has, with the same text and the same reference. */
static int is_within(site self, site other) {
    message news;
    bpl_ptxn *ours, *theirs;
    int is_equal = 1;
    TRY(bpl_ptxn_begin(self.notes, BPL_WAIT, &ours));
    TRY(bpl_ptxn_begin(other.notes, BPL_WAIT, &theirs));
    list_spaces(ours, &news);
    for (uint32_t index = 0; index < news.space_count; index++) {
        bpl_space_info space;
        TRY(bpl_ptxn_space(ours, index, &space));
        for (bpl_seid seid = BPL_ROOT + 1; seid < space.next_seid; seid++) {
            bpl_slice copy;
            news.oid = (bpl_oid)index << 32 | seid;
            TRY(bpl_ptxn_read(ours, news.oid, 0, &news.body, sizeof news.body, NULL));
            translate(theirs, &news);
            TRY(bpl_ptxn_get(theirs, news.oid, &copy));
            is_equal &= copy.len == sizeof news.body && memcmp(copy.data, &news.body, copy.len) == 0;
        }
    }
    bpl_ptxn_abort(theirs);
    bpl_ptxn_abort(ours);
    return is_equal;
}

static void close_site(site self) {
    TRY(bpl_pspace_close(self.notes));
    TRY(bpl_store_close(self.store));
}

int main(int argc, char **argv) {
    const char *prefix = argc > 1 ? argv[1] : "site";
    site north = open_site(prefix, "north"), south = open_site(prefix, "south");

    /* Both write before either hears from the other, and both get the same OID. */
    message snow = write_note(north, 0, "It is snowing."), sun = write_note(south, 0, "The sun is out.");
    bpl_oid snow_in_south = receive(south, snow), sun_in_north = receive(north, sun);
    receive(north, write_note(south, snow_in_south, "Wrap up warm."));
    receive(south, write_note(north, sun_in_north, "Send some here."));

    int are_equal = is_within(north, south) && is_within(south, north);
    printf("the north's OID %#llx is the south's %#llx, and the sites are %s\n", (unsigned long long)snow.oid,
           (unsigned long long)snow_in_south, are_equal ? "equal" : "different");
    close_site(north);
    close_site(south);
    return !are_equal;
}
