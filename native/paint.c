/* Draws quads into 32-bit pixels, and finds which of them changed or only moved. */
#include "cells.h"

/* Four pixels, at any address. */
typedef uint32_t Pixels __attribute__((vector_size(16), aligned(1), may_alias));
typedef uint16_t Channels __attribute__((vector_size(16)));

typedef struct {
    uint32_t *pixels;
    const Pixels *atlas; /* premultiplied; a slot is a cell's pixels, padded to a multiple of 4 */
    Pixels *scratch;     /* one slot */
    uint32_t slots;
    int32_t width, height;
    int32_t left, top; /* of the first quad, which is a margin */
    int32_t cell_width, cell_height;
    int32_t cols, rows; /* of quads */
} Canvas;

typedef struct {
    int32_t first_col, first_row, stop_col, stop_row;
} Area;

enum { BACKGROUNDS = 1, TEXT = 2 };
static const uint32_t OPAQUE = 0xFF000000;

static inline Pixels repeated(uint32_t pixel) { return (Pixels){pixel, pixel, pixel, pixel}; }
static inline Channels even(Pixels it) { return (Channels)it & 0xFF; }
static inline Channels odd(Pixels it) { return (Channels)it >> 8; }

/* (a * share_of_a + b * share_of_b) / 255, in each channel. */
static inline Channels mixed(Channels a, Channels share_of_a, Channels b, Channels share_of_b) {
    Channels sum = a * share_of_a + b * share_of_b + 128;
    return (sum + (sum >> 8)) >> 8;
}

static inline Pixels over(Pixels ink, Pixels tint, Pixels below) {
    Pixels alpha = ink >> 24;
    Channels rest = 255 - (Channels)(alpha | alpha << 16);
    Channels low = mixed(even(ink), even(tint), even(below), rest);
    return (Pixels)(low | mixed(odd(ink), odd(tint), odd(below), rest) << 8);
}

static int slot_size(const Canvas *canvas) {
    return (canvas->cell_width * canvas->cell_height + 3) / 4;
}

static void blend(const Canvas *canvas, uint32_t tile, int step, uint32_t color) {
    uint32_t slot = (tile & SLOT) + step;
    if (!slot || slot >= canvas->slots) return;
    int size = slot_size(canvas);
    const Pixels *ink = canvas->atlas + (size_t)slot * size;
    Pixels tint = repeated(tile & COLORED ? ~0u : OPAQUE | color), *scratch = canvas->scratch;
    for (int i = 0; i < size; i++) scratch[i] = over(ink[i], tint, scratch[i]);
}

static inline void copy(uint32_t *to, int to_stride, const uint32_t *from, int from_stride,
                        int width, int height) {
    for (; height > 0; height--, to += to_stride, from += from_stride) {
        if (width < 4) {
            for (int x = 0; x < width; x++) to[x] = from[x];
            continue;
        }
#ifdef __clang__
#pragma clang loop unroll(disable)
#endif
        for (int x = 0; x < width - 4; x += 4) *(Pixels *)(to + x) = *(const Pixels *)(from + x);
        *(Pixels *)(to + width - 4) = *(const Pixels *)(from + width - 4);
    }
}

/* The cell is put together in `scratch`, where its pixels are in one piece. */
static void paint_cell(const Canvas *canvas, const Quad *quad, int col, int row, int layers) {
    int x = canvas->left + col * canvas->cell_width, y = canvas->top + row * canvas->cell_height;
    int left = MAX(x, 0), width = MIN(x + canvas->cell_width, canvas->width) - left;
    int height = MIN(canvas->cell_height, canvas->height - y);
    if (width <= 0 || height <= 0 || y < 0) return;
    uint32_t *screen = canvas->pixels + (size_t)y * canvas->width + left;
    uint32_t *scratch = (uint32_t *)canvas->scratch + (left - x);
    if (layers & BACKGROUNDS) {
        Pixels color = repeated(OPAQUE | quad->bg), *all = canvas->scratch;
        for (int i = 0, size = slot_size(canvas); i < size; i++) all[i] = color;
    } else {
        copy(scratch, canvas->cell_width, screen, canvas->width, width, height);
    }
    if (layers & TEXT) {
        blend(canvas, quad->underline >> 24, 0, quad->underline);
        blend(canvas, quad->fg >> 24, 0, quad->fg);
        if (col > 0 && quad[-1].tile & RIGHT) blend(canvas, quad[-1].tile, 1, quad[-1].fg);
        blend(canvas, quad->tile, 0, quad->fg);
        if (col + 1 < canvas->cols && quad[1].tile & LEFT) blend(canvas, quad[1].tile, -1, quad[1].fg);
    }
    copy(screen, canvas->width, scratch, canvas->cell_width, width, height);
}

static inline bool same(const Quad *a, const Quad *b) {
    if ((a->tile ^ b->tile) | (a->bg ^ b->bg) | (a->underline ^ b->underline)) return false;
    return a->fg == b->fg || !(a->tile | (a->fg | b->fg) >> 24); /* nothing is drawn in it */
}

/* Whether a cell's pixels change: by its own quad, or by ink that reaches in from a neighbour. */
static inline bool changes(const Quad *now, const Quad *old, int col, int cols) {
    if (!same(now, old)) return true;
    if (col > 0 && (now[-1].tile | old[-1].tile) & RIGHT && !same(now - 1, old - 1)) return true;
    return col + 1 < cols && (now[1].tile | old[1].tile) & LEFT && !same(now + 1, old + 1);
}

/* Paints the rows from `first` to `stop`: all their cells, or those that differ from `shown`.
 * Writes the areas that changed, at most one a row, and returns their number. */
EXPORT int paint(const Canvas *canvas, const Quad *quads, const Quad *shown, int first, int stop,
                 int layers, Area *areas) {
    int count = 0, cols = canvas->cols;
    for (int row = MAX(first, 0); row < MIN(stop, canvas->rows); row++) {
        int from = cols, to = 0;
        for (int col = 0; col < cols; col++) {
            size_t at = (size_t)row * cols + col;
            if (shown && !changes(quads + at, shown + at, col, cols)) continue;
            if (layers) paint_cell(canvas, quads + at, col, row, layers);
            from = MIN(from, col);
            to = col + 1;
        }
        if (!to) continue;
        if (count && areas[count - 1].stop_row == row) {
            Area *last = areas + count - 1;
            *last = (Area){MIN(last->first_col, from), last->first_row, MAX(last->stop_col, to), row + 1};
        } else {
            areas[count++] = (Area){from, row, to, row + 1};
        }
    }
    return count;
}

static bool same_row(const Quad *a, int row_a, const Quad *b, int row_b, int cols) {
    a += (size_t)row_a * cols;
    b += (size_t)row_b * cols;
    for (int col = 0; col < cols; col++)
        if (!same(a + col, b + col)) return false;
    return true;
}

/* Finds rows that only moved. Returns how far below their new place they are shown, and writes the
 * new place to `moved`. Returns 0 where copying would spare too little painting. */
EXPORT int find_scroll(const Quad *quads, const Quad *shown, int cols, int rows, Area *moved) {
    enum { FEWEST_ROWS = 3 };
    int best = 0, most = FEWEST_ROWS - 1;
    /* A row from each quarter of the screen suggests a distance. */
    for (int quarter = 0; quarter < 4; quarter++) {
        int probe = rows * quarter / 4, source = -1;
        while (probe < rows && same_row(quads, probe, shown, probe, cols)) probe++;
        if (probe == rows) break;
        for (int gap = 1; gap < rows && source < 0; gap++) {
            if (probe + gap < rows && same_row(quads, probe, shown, probe + gap, cols))
                source = probe + gap;
            else if (probe >= gap && same_row(quads, probe, shown, probe - gap, cols))
                source = probe - gap;
        }
        int distance = source - probe, spared = 0, first = 0, stop = 0;
        if (source < 0 || distance == best) continue;
        for (int row = MAX(-distance, 0); row < MIN(rows - distance, rows); row++) {
            if (!same_row(quads, row, shown, row + distance, cols)) continue;
            if (same_row(quads, row, shown, row, cols)) continue;
            if (!spared++) first = row;
            stop = row + 1;
        }
        if (spared > most) {
            most = spared;
            best = distance;
            *moved = (Area){0, first, cols, stop};
        }
    }
    return best;
}
