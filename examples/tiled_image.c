/* An image of a million tiles in a PSpace. Usage: tiled_image DIRECTORY
 *
 * One call allocates every tile's OID, with no I/O. A tile takes no space until it is painted. Each
 * pixel is a transaction of its own, yet a tile is written only once for each flush. */
#include <bedplate.h>
#include <stdio.h>
#include <stdlib.h>

#define TRY(call) if ((call) != BPL_OK) fprintf(stderr, "%s\n", bpl_last_error()), exit(1)

enum { TILES_ACROSS = 1000, TILES_DOWN = 1000, TILE_SIDE = 16, WIDTH = TILES_ACROSS * TILE_SIDE };

/* The root object. The tiles' OIDs follow `first_tile`, row by row. */
typedef struct image { uint32_t tiles_across, tiles_down; bpl_oid first_tile; } image;

static bpl_oid tile_at(image picture, uint32_t x, uint32_t y) {
    return picture.first_tile + (bpl_oid)(y / TILE_SIDE) * picture.tiles_across + x / TILE_SIDE;
}

static uint32_t offset_in_tile(uint32_t x, uint32_t y) { return y % TILE_SIDE * TILE_SIDE + x % TILE_SIDE; }

/* The root and the allocation reach the disk in one commit, so no crash can hand its tiles out again. */
static image find_or_make_image(bpl_pspace *pspace) {
    image picture = {TILES_ACROSS, TILES_DOWN, 0};
    bpl_ptxn *txn;
    TRY(bpl_ptxn_begin(pspace, BPL_WAIT, &txn));
    bpl_status status = bpl_ptxn_read(txn, BPL_ROOT, 0, &picture, sizeof picture, NULL);
    if (status == BPL_NOT_FOUND) {
        TRY(bpl_ptxn_allocate(txn, picture.tiles_across * picture.tiles_down, &picture.first_tile));
        status = bpl_ptxn_put(txn, BPL_ROOT, &picture, sizeof picture);
    }
    TRY(status);
    TRY(bpl_ptxn_commit(txn, BPL_LAZY));
    return picture;
}

static void paint(bpl_pspace *pspace, image picture, uint32_t x, uint32_t y, uint8_t shade) {
    bpl_oid tile = tile_at(picture, x, y);
    bpl_ptxn *txn;
    TRY(bpl_ptxn_begin(pspace, BPL_WAIT, &txn));
    bpl_status status = bpl_ptxn_update(txn, tile, offset_in_tile(x, y), &shade, 1);
    if (status == BPL_NOT_FOUND) {
        uint8_t pixels[TILE_SIDE * TILE_SIDE] = {0};
        pixels[offset_in_tile(x, y)] = shade;
        status = bpl_ptxn_put(txn, tile, pixels, sizeof pixels);
    }
    TRY(status);
    TRY(bpl_ptxn_commit(txn, BPL_LAZY));
}

/* Reads through a view, which sees what has been flushed and holds up no transaction. */
static uint32_t count_painted_pixels(bpl_partition *partition, uint32_t *tiles) {
    bpl_view *view;
    bpl_space space;
    bpl_slice object;
    TRY(bpl_view_open(partition, &view));
    TRY(bpl_view_find_pspace(view, "image", 0, &space));
    TRY(bpl_view_get(view, space, BPL_ROOT, &object));
    bpl_seid from = (bpl_seid)((const image *)object.data)->first_tile, seids[256];
    uint32_t pixels = 0;
    for (size_t count = 1; count > 0; *tiles += (uint32_t)count) {
        TRY(bpl_view_list(view, space, from, seids, sizeof seids / sizeof *seids, &count));
        for (size_t at = 0; at < count; from = seids[at++] + 1) {
            TRY(bpl_view_get(view, space, seids[at], &object));
            for (size_t pixel = 0; pixel < object.len; pixel++) pixels += ((const uint8_t *)object.data)[pixel] != 0;
        }
    }
    bpl_view_close(view);
    return pixels;
}

int main(int argc, char **argv) {
    const char *drives[] = {argc > 1 ? argv[1] : "image-store"};
    bpl_store *store;
    bpl_partition *partition;
    bpl_pspace *pspace;
    TRY(bpl_store_open(drives, 1, BPL_CREATE, NULL, &store));
    TRY(bpl_partition_open(store, "main", BPL_CREATE, &partition));
    TRY(bpl_pspace_open(partition, "image", BPL_CREATE, NULL, &pspace));

    image picture = find_or_make_image(pspace);
    for (uint32_t x = 0; x < WIDTH; x++) { /* both diagonals */
        paint(pspace, picture, x, x, 255);
        paint(pspace, picture, x, WIDTH - 1 - x, 128);
    }
    TRY(bpl_pspace_close(pspace));

    uint32_t tiles = 0, pixels = count_painted_pixels(partition, &tiles);
    printf("%u pixels are painted, in %u of %u tiles\n", pixels, tiles, picture.tiles_across * picture.tiles_down);
    bpl_partition_close(partition);
    TRY(bpl_store_close(store));
    return pixels != 2 * WIDTH;
}
