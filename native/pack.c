/* Reads libghostty's render state into cells. */
#include "cells.h"

/* The library's functions and two of its handles, so that this links to nothing. */
typedef struct {
    bool (*next_row)(void *rows);
    int (*row_get)(void *rows, int key, void *out);
    int (*select_cell)(void *cells, uint16_t x);
    int (*cell_get)(void *cells, int key, void *out);
    void *rows, *cells;
} Ghostty;

typedef struct {
    int tag; /* 0 for none, 1 for the palette, 2 for RGB */
    _Alignas(8) uint8_t value[8];
} GhosttyColor;

typedef struct {
    size_t size;
    GhosttyColor fg, bg, underline_color;
    bool flags[8]; /* in the order of our bits */
    int underline;
} GhosttyStyle;

enum { ROW_CELLS = 3, ROW_CELLS_RAW = 5, CELL_STYLE = 2, CELL_LENGTH = 3, CELL_CODE_POINTS = 4 };
/* A raw cell is 64 bits: 2 for the kind of content, 24 of content, 16 of style id, 2 of width. */
enum { CODE_POINT, CLUSTER, ERASED_BY_INDEX, ERASED_BY_RGB };
enum { WIDE_TAIL = 2 };

static const Cell BLANK = {' ', DEFAULT, DEFAULT, DEFAULT, 0, 0, 0, 0};

static int32_t color(const GhosttyColor *it) {
    const uint8_t *value = it->value;
    if (it->tag == 2) return RGB | value[0] << 16 | value[1] << 8 | value[2];
    return it->tag == 1 ? value[0] : DEFAULT;
}

static Cell styled_blank(const Ghostty *library, int x) {
    GhosttyStyle style;
    Cell cell = BLANK;
    style.size = sizeof style;
    library->select_cell(library->cells, (uint16_t)x);
    if (library->cell_get(library->cells, CELL_STYLE, &style)) return cell;
    cell.fg = color(&style.fg);
    cell.bg = color(&style.bg);
    cell.underline_color = color(&style.underline_color);
    cell.underline = (uint8_t)style.underline;
    for (int bit = 0; bit < 8; bit++) cell.flags |= style.flags[bit] << bit;
    return cell;
}

static size_t pack_row(const Ghostty *library, Cell *out, const uint64_t *raw, int count,
                       uint32_t *pool, size_t used, size_t room) {
    Cell pen = BLANK;
    unsigned pen_id = 0;
    for (int x = 0; x < count; x++) {
        unsigned kind = raw[x] & 3, content = raw[x] >> 2 & 0xFFFFFF, id = raw[x] >> 26 & 0xFFFF;
        if (id != pen_id) pen = id ? styled_blank(library, x) : BLANK;
        pen_id = id;
        Cell cell = pen;
        if ((raw[x] >> 42 & 3) == WIDE_TAIL && x) {
            cell = out[x - 1];
            cell.text = cell.is_cluster = 0;
            cell.is_tail = 1;
        } else if (kind == CODE_POINT) {
            cell.text = content ? content & 0x1FFFFF : ' ';
        } else if (kind == CLUSTER) {
            uint32_t length = 0;
            library->select_cell(library->cells, (uint16_t)x);
            library->cell_get(library->cells, CELL_LENGTH, &length);
            if (used + 1 + length <= room) {
                pool[used] = length;
                library->cell_get(library->cells, CELL_CODE_POINTS, pool + used + 1);
                cell.text = (uint32_t)used;
                cell.is_cluster = 1;
            }
            used += 1 + length;
        } else {
            cell = BLANK;
            cell.bg = kind == ERASED_BY_INDEX ? content & 0xFF : RGB | __builtin_bswap32(content) >> 8;
        }
        out[x] = cell;
    }
    return used;
}

/* Fills `out`, and returns how many items the pool needs. If that is over `room`, call it again. */
EXPORT size_t pack(Ghostty *library, int cols, int rows, Cell *out, uint32_t *pool, size_t room) {
    size_t used = 0;
    for (int y = 0; y < rows; y++, out += cols) {
        struct { const uint64_t *cells; size_t count; } raw = {NULL, 0};
        if (library->next_row(library->rows)) {
            library->row_get(library->rows, ROW_CELLS_RAW, &raw);
            library->row_get(library->rows, ROW_CELLS, &library->cells);
        }
        int count = (int)MIN(raw.count, (size_t)cols);
        used = pack_row(library, out, raw.cells, count, pool, used, room);
        for (int x = count; x < cols; x++) out[x] = BLANK;
    }
    return used;
}

#ifdef _WIN32
/* Windows calls this as it loads the library. */
int DllMainCRTStartup(void *library, unsigned reason, void *reserved) {
    (void)library, (void)reason, (void)reserved;
    return 1;
}
#endif
