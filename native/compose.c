/* Turns cells into quads: looks up colours and tiles, and works in the selection and the cursor. */
#include "cells.h"

enum { CACHE_SIZE = 1 << 15, CACHE_PROBES = 8 };
enum { MAX_LIGATURE = 5, MAX_CLUSTER = 32, MAX_RUN_COLUMNS = 256, MAX_RUN_POINTS = 768 };

typedef struct {
    uint64_t key;
    uint32_t tile;
} CacheEntry;

typedef struct {
    const Cell *cells;
    const uint32_t *pool;
    const uint32_t *palette; /* 256 colours */
    CacheEntry *cache;       /* CACHE_SIZE entries, zeroed when the atlas is new */
    /* Draws a tile that is not in the cache. Returns the slot of its first column, with flags. */
    uint32_t (*make_tile)(const uint32_t *points, int length, int face, int columns);
    uint64_t seed; /* random, so that output cannot be made to collide in the cache */
    uint32_t pool_length;
    int32_t cols, rows, ligatures;
    uint32_t foreground, background, cursor_color, selection_color;
    int32_t cursor_row, cursor_col; /* of a block cursor; the row is -1 without one */
    int32_t first_row, first_col, last_row, stop_col, rectangle; /* the selection */
} Scene;

static uint32_t look_up(const Scene *scene, int32_t color, uint32_t fallback) {
    if (color < 0) return fallback;
    return (color & RGB ? (uint32_t)color : scene->palette[color & 0xFF]) & 0xFFFFFF;
}

static uint32_t faded(uint32_t fg, uint32_t bg) {
    uint32_t mixed = 0;
    for (int shift = 0; shift < 24; shift += 8)
        mixed |= ((fg >> shift & 255) * 3 + (bg >> shift & 255) * 2 + 2) / 5 << shift;
    return mixed;
}

static Quad colored(const Scene *scene, const Cell *cell, bool selected, bool under_cursor) {
    uint32_t fg = look_up(scene, cell->fg, scene->foreground);
    uint32_t bg = look_up(scene, cell->bg, scene->background);
    if (under_cursor) {
        fg = scene->background;
        bg = scene->cursor_color;
    } else {
        if (selected) {
            bg = scene->selection_color;
        } else if (cell->flags & INVERSE) {
            uint32_t text = bg;
            bg = fg;
            fg = text;
        }
        if (cell->flags & FAINT) fg = faded(fg, bg);
    }
    Quad quad = {0, fg, bg, 0};
    if (cell->flags & INVISIBLE) return quad;
    if (cell->flags & (STRIKE | OVERLINE)) quad.fg |= (uint32_t)(UNDERLINES + (cell->flags >> 6)) << 24;
    if (cell->underline && cell->underline <= UNDERLINES)
        quad.underline = (uint32_t)cell->underline << 24 | look_up(scene, cell->underline_color, fg);
    return quad;
}

/* The column after the character that starts at `x`. */
static int after(const Scene *scene, const Cell *row, int x) {
    return x + 1 + (x + 1 < scene->cols && row[x + 1].is_tail);
}

static void color_row(const Scene *scene, int y, const Cell *row, Quad *out) {
    int from = 0, stop = 0, cursor = y == scene->cursor_row ? scene->cursor_col : -1;
    if (scene->first_row <= y && y <= scene->last_row) {
        from = scene->rectangle || y == scene->first_row ? scene->first_col : 0;
        stop = scene->rectangle || y == scene->last_row ? scene->stop_col : scene->cols;
    }
    for (int x = 0, end; x < scene->cols; x = end) {
        end = after(scene, row, x);
        bool selected = from < stop && from < end && x < stop;
        out[end - 1] = out[x] = colored(scene, row + x, selected, x <= cursor && cursor < end);
    }
}

/* Points `points` at the cell's code points, and returns their number. */
static int points_of(const Scene *scene, const Cell *cell, const uint32_t **points) {
    *points = &cell->text;
    if (!cell->is_cluster) return !cell->is_tail;
    if (cell->text >= scene->pool_length) return 0;
    *points = scene->pool + cell->text + 1;
    uint32_t length = MIN(scene->pool[cell->text], scene->pool_length - cell->text - 1);
    return (int)MIN(length, MAX_CLUSTER);
}

/* Neighbours of one kind are shaped together. */
typedef enum { ALONE, LIGATURE, INDIC, RIGHT_TO_LEFT } Kind;

static Kind kind_of(const Scene *scene, const Cell *cell) {
    const uint32_t *points;
    uint32_t point = points_of(scene, cell, &points) ? points[0] : 0;
    if (point < 0x590) {
        if (!scene->ligatures || cell->is_cluster) return ALONE;
        for (const char *sign = "!#$%&*+-./:;<=>?@\\^_|~"; *sign; sign++)
            if (point == (uint32_t)*sign) return LIGATURE;
        return ALONE;
    }
    if (point < 0x900 || (0xFB1D <= point && point < 0xFE00) || (0xFE70 <= point && point < 0xFEFD))
        return RIGHT_TO_LEFT;
    /* From Devanagari to Myanmar, and Khmer. */
    return point < 0x10A0 || (0x1780 <= point && point < 0x1800) ? INDIC : ALONE;
}

static bool same_style(const Cell *a, const Cell *b) {
    return a->fg == b->fg && a->bg == b->bg && a->flags == b->flags;
}

/* The column after the cells that are shaped with the one at `x`. */
static int run_end(const Scene *scene, const Cell *row, int x) {
    Kind kind = kind_of(scene, row + x);
    int end = after(scene, row, x);
    int limit = MIN(scene->cols, x + (kind == LIGATURE ? MAX_LIGATURE : MAX_RUN_COLUMNS));
    while (kind != ALONE && end < limit) {
        /* One space does not end a right-to-left phrase, whose words must change places too. */
        bool space = kind == RIGHT_TO_LEFT && row[end].text == ' ' && !row[end].is_cluster;
        int next = end + space;
        if (next >= limit || kind_of(scene, row + next) != kind || !same_style(row + x, row + next))
            break;
        end = after(scene, row, next);
    }
    return end;
}

static uint32_t tile_for(const Scene *scene, const uint32_t *points, int length, int face, int columns) {
    uint64_t key = (uint64_t)columns << 40 | (uint64_t)points[0] << 2 | (unsigned)face;
    if (length > 1) {
        key ^= scene->seed;
        for (int i = 0; i < length; i++) {
            key = (key ^ key >> 32) * 0x9E3779B97F4A7C15u;
            key = (key ^ key >> 29) + points[i];
        }
        key |= 1ull << 63;
    }
    CacheEntry *entry = NULL;
    for (unsigned probe = 0; probe < CACHE_PROBES; probe++) {
        entry = scene->cache + (key + probe * probe * 257) % CACHE_SIZE;
        if (entry->key == key) return entry->tile;
        if (!entry->key) break;
    }
    entry->tile = scene->make_tile(points, length, face, columns);
    entry->key = key;
    return entry->tile;
}

static void place_tiles(const Scene *scene, const Cell *row, Quad *out) {
    uint32_t text[MAX_RUN_POINTS];
    for (int x = 0, end; x < scene->cols; x = end) {
        const Cell *cell = row + x;
        end = x + 1;
        if ((cell->text == ' ' && !cell->is_cluster) || cell->flags & INVISIBLE) continue;
        end = run_end(scene, row, x);
        int length = 0;
        for (int col = x; col < end; col++) {
            const uint32_t *points;
            int count = points_of(scene, row + col, &points);
            if (length + count > MAX_RUN_POINTS) {
                end = col;
                break;
            }
            for (int i = 0; i < count; i++) text[length++] = points[i];
        }
        if (!length) continue;
        uint32_t tile = tile_for(scene, text, length, cell->flags & (BOLD | ITALIC), end - x);
        if (!tile) continue;
        for (int col = x; col < end; col++) out[col].tile = (tile & ~(LEFT | RIGHT)) + (col - x);
        out[x].tile |= tile & LEFT;
        out[end - 1].tile |= tile & RIGHT;
    }
}

/* `out` has room for (cols + 2) * rows quads. */
EXPORT void compose(const Scene *scene, Quad *out) {
    for (int y = 0; y < scene->rows; y++, out += scene->cols + 2) {
        const Cell *row = scene->cells + (size_t)y * scene->cols;
        out[0] = out[scene->cols + 1] = (Quad){0, 0, scene->background, 0};
        color_row(scene, y, row, out + 1);
        place_tiles(scene, row, out + 1);
    }
}
