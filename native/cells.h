/* The cell pipeline: pack.c fills a frame's cells, compose.c turns them into quads, and paint.c
 * draws quads on the CPU. Nothing here allocates, keeps state or calls a C library.
 *
 * terax_qt/vt/kernel.py declares the same structures. After a change, run scripts/build_kernel.py.
 */
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef _WIN32
#define EXPORT __declspec(dllexport)
#else
#define EXPORT __attribute__((visibility("default")))
#endif
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

/* A cell's colour is DEFAULT, an index into the palette, or RGB | 0xRRGGBB. */
enum { DEFAULT = -1, RGB = 1 << 24 };
enum { BOLD = 1, ITALIC = 2, FAINT = 4, INVERSE = 16, INVISIBLE = 32, STRIKE = 64, OVERLINE = 128 };

/* One column of the screen, as an engine reports it. */
typedef struct {
    uint32_t text; /* a code point, or where its cluster starts in the frame's pool */
    int32_t fg, bg, underline_color;
    uint8_t flags, underline;
    uint8_t is_tail;    /* the second column of a wide character */
    uint8_t is_cluster; /* the pool holds its length, and then its code points */
} Cell;

/* The atlas is a row of slots, each the size of a cell. Slot 0 is blank, 1 to 5 are the underlines,
 * and 6 to 8 the strike-through, the overline and both. A tile takes a slot for each column that it
 * covers, and one more on each side where its ink reaches into the neighbour. */
enum { UNDERLINES = 5, SLOT = 0xFFFFFF, LEFT = 1 << 24, RIGHT = 1 << 25, COLORED = 1 << 26 };

/* One column as it is drawn. A row of quads has a blank margin column at each end. */
typedef struct {
    uint32_t tile;      /* a slot, with LEFT, RIGHT and COLORED */
    uint32_t fg;        /* 0xRRGGBB, under the slot of its strike-through and overline */
    uint32_t bg;        /* 0xRRGGBB */
    uint32_t underline; /* 0xRRGGBB, under the slot of its underline */
} Quad;
