// Follows the edges between solid and empty pixels. Those alone would give only multiples of 45 degrees, so their
// midpoints are averaged along the outline. That keeps a line one pixel wide, which blurring the image would lose. The
// arithmetic is in integers and looks only a fixed distance along, so two chunks agree on the points that they share.
#include "geometry/contour.h"

#include "base/assert.h"
#include "carom/carom.h"

#include <stdlib.h>
#include <string.h>

enum {
    CRMD_MAX_PIXEL_EDGES = 2 * CRMD_CHUNK * (CRMD_CHUNK + 1), // in a chunk
    CRMD_MAX_SMOOTHING_OFFSET =
        140, // subpixels that averaging may move a point across the outline: just over half a pixel
    CRMD_MAX_SMOOTHING_SHIFT = 190, // and along either axis: under a pixel, which crmd_field_contains relies on
    CRMD_COLLINEAR_SUBPIXELS = 16   // subpixels within which points are merged into one segment
};

// A pixel edge from a corner of the pixel grid, with the solid on its left. Directions count quarter turns from +x.
typedef struct crmd_pixel_edge {
    int16_t x, y, direction;
} crmd_pixel_edge;

static const crmd_cell crmd_pixel_steps[4] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};
static const crmd_cell crmd_left_pixels[4] = {{0, 0}, {-1, 0}, {-1, -1}, {0, -1}}; // the pixel on the left of each

CRM_INLINE crmd_pixel_edge crmd_pixel_edge_make(int x, int y, int direction) {
    const crmd_pixel_edge edge = {(int16_t)x, (int16_t)y, (int16_t)(direction & 3)};
    return edge;
}

CRM_INLINE bool crmd_solid_on_left(const crmd_field *mask, int x, int y, int direction) {
    return crmd_mask_has(mask, x + crmd_left_pixels[direction & 3].x, y + crmd_left_pixels[direction & 3].y);
}

// The next edge along the outline. Pixels that touch at a corner are joined (8-connectivity).
static crmd_pixel_edge crmd_pixel_edge_after(const crmd_field *mask, crmd_pixel_edge edge) {
    const int direction = edge.direction, x = edge.x + crmd_pixel_steps[direction].x,
              y = edge.y + crmd_pixel_steps[direction].y;
    if (crmd_solid_on_left(mask, x, y, direction + 3)) return crmd_pixel_edge_make(x, y, direction + 3);
    return crmd_pixel_edge_make(x, y, crmd_solid_on_left(mask, x, y, direction) ? direction : direction + 1);
}

static crmd_pixel_edge crmd_pixel_edge_before(const crmd_field *mask, crmd_pixel_edge edge) {
    int direction = edge.direction;
    if (crmd_solid_on_left(mask, edge.x, edge.y, direction + 2))
        direction = (direction + 1) & 3;
    else if (!crmd_solid_on_left(mask, edge.x, edge.y, direction + 1))
        direction = (direction + 3) & 3;
    return crmd_pixel_edge_make(edge.x - crmd_pixel_steps[direction].x, edge.y - crmd_pixel_steps[direction].y,
                                direction);
}

// One stretch of outline through a chunk, with CRMD_CONTOUR_MARGIN more edges at either end.
typedef struct crmd_contour {
    crmd_cell origin;                 // of the chunk, in pixels
    uint32_t untraced[4][CRMD_CHUNK]; // for each direction and row, the pixels with such an edge still to trace
    crmd_pixel_edge edges[CRMD_MAX_PIXEL_EDGES + 2 * CRMD_CONTOUR_MARGIN];
    bool sharp[CRMD_MAX_PIXEL_EDGES + 2 * CRMD_CONTOUR_MARGIN]; // the edge starts at a corner
    crmd_cell points[2 * CRMD_MAX_PIXEL_EDGES + 1];             // in subpixels from the origin
    int edge_count, point_count;
} crmd_contour;

// The word of `untraced` that has an edge, with its bit; null if the edge is traced or is another chunk's.
static uint32_t *crmd_untraced_word(crmd_contour *contour, crmd_pixel_edge edge, uint32_t *bit) {
    const int x = edge.x + crmd_left_pixels[edge.direction].x - contour->origin.x;
    const int y = edge.y + crmd_left_pixels[edge.direction].y - contour->origin.y;
    if (x < 0 || y < 0 || x >= CRMD_CHUNK || y >= CRMD_CHUNK) return NULL;
    *bit = UINT32_C(1) << x;
    return (contour->untraced[edge.direction][y] & *bit) ? &contour->untraced[edge.direction][y] : NULL;
}

// Goes back from `seed` to where its stretch enters the chunk, and lists the edges from there.
static void crmd_follow_pixel_edges(const crmd_field *mask, crmd_contour *contour, crmd_pixel_edge seed) {
    uint32_t bit = 0, *word = NULL;
    crmd_pixel_edge edge = seed;
    for (crmd_pixel_edge before = crmd_pixel_edge_before(mask, edge);
         crmd_untraced_word(contour, before, &bit) && memcmp(&before, &seed, sizeof seed) != 0;
         before = crmd_pixel_edge_before(mask, edge))
        edge = before;
    crmd_pixel_edge *edges = contour->edges;
    int count = CRMD_CONTOUR_MARGIN;
    for (; (word = crmd_untraced_word(contour, edge, &bit)) != NULL; edge = crmd_pixel_edge_after(mask, edge)) {
        CRM_ASSERT(count < (int)CRMD_CONTOUR_MARGIN + CRMD_MAX_PIXEL_EDGES);
        *word &= ~bit;
        edges[count++] = edge;
    }
    for (int i = CRMD_CONTOUR_MARGIN; i > 0; i--) edges[i - 1] = crmd_pixel_edge_before(mask, edges[i]);
    for (int i = 0; i < CRMD_CONTOUR_MARGIN; i++, count++) edges[count] = crmd_pixel_edge_after(mask, edges[count - 1]);
    contour->edge_count = count;
}

// A drawn line never turns between two runs of several edges, and never turns back within two. Either is a corner.
static bool crmd_is_corner(const crmd_pixel_edge *at) {
    const int from = at[-1].direction, to = at[0].direction;
    if (from == to) return false;
    if (at[-2].direction == from && at[1].direction == to) return true;
    const int next = at[1].direction == to ? at[2].direction : at[1].direction,
              previous = at[-2].direction == from ? at[-3].direction : at[-2].direction;
    return next == (from ^ 2) || previous == (to ^ 2);
}

// In half pixels.
CRM_INLINE crmd_cell crmd_pixel_edge_middle(crmd_pixel_edge edge) {
    const crmd_cell middle = {2 * edge.x + crmd_pixel_steps[edge.direction].x,
                              2 * edge.y + crmd_pixel_steps[edge.direction].y};
    return middle;
}

// The middle of an edge. Past the corners before `first` and after `last`, the outline is mirrored through them.
static crmd_cell crmd_contour_sample(const crmd_contour *contour, int index, int first, int last) {
    if (index >= first && index <= last) return crmd_pixel_edge_middle(contour->edges[index]);
    const int corner = index < first ? first : last + 1;
    const crmd_cell image = crmd_pixel_edge_middle(contour->edges[2 * corner - 1 - index]);
    const crmd_cell mirrored = {4 * contour->edges[corner].x - image.x, 4 * contour->edges[corner].y - image.y};
    return mirrored;
}

// How far an edge's middle moves, in subpixels: to the mean, with triangular weights, of the widest window that leaves
// it near the pixels.
static crmd_cell crmd_smooth_pixel_edge(const crmd_contour *contour, int index) {
    int first = index, last = index;
    while (first > index - CRMD_SMOOTHING_RADIUS && !contour->sharp[first]) first--;
    while (last < index + CRMD_SMOOTHING_RADIUS && !contour->sharp[last + 1]) last++;
    const crmd_cell middle = crmd_pixel_edge_middle(contour->edges[index]), none = {0, 0};
    for (int radius = crm_min_int(CRMD_SMOOTHING_RADIUS, last - first); radius > 0; radius = radius * 2 / 3) {
        crmd_cell shift = none, chord = none;
        for (int i = 1; i <= radius; i++) {
            const crmd_cell a = crmd_contour_sample(contour, index - i, first, last);
            const crmd_cell b = crmd_contour_sample(contour, index + i, first, last);
            shift.x += (radius + 1 - i) * (a.x + b.x - 2 * middle.x);
            shift.y += (radius + 1 - i) * (a.y + b.y - 2 * middle.y);
            chord.x = b.x - a.x;
            chord.y = b.y - a.y;
        }
        shift.x = shift.x * (CRMD_SUBPIXELS / 2) / ((radius + 1) * (radius + 1));
        shift.y = shift.y * (CRMD_SUBPIXELS / 2) / ((radius + 1) * (radius + 1));
        if (abs(shift.x) > CRMD_MAX_SMOOTHING_SHIFT || abs(shift.y) > CRMD_MAX_SMOOTHING_SHIFT) continue;
        const int offset = shift.x * chord.y - shift.y * chord.x;
        if (offset * offset <
            CRMD_MAX_SMOOTHING_OFFSET * CRMD_MAX_SMOOTHING_OFFSET * (chord.x * chord.x + chord.y * chord.y))
            return shift;
    }
    return none;
}

static void crmd_add_contour_point(crmd_contour *contour, crmd_cell halves, crmd_cell shift) {
    const crmd_cell point = {(halves.x - 2 * contour->origin.x) * (CRMD_SUBPIXELS / 2) + shift.x,
                             (halves.y - 2 * contour->origin.y) * (CRMD_SUBPIXELS / 2) + shift.y};
    if (!contour->point_count || memcmp(&point, &contour->points[contour->point_count - 1], sizeof point) != 0)
        contour->points[contour->point_count++] = point;
}

// From the middle of the chunk's first edge to that of the one after its last.
static void crmd_smooth_contour(crmd_contour *contour) {
    for (int i = 3; i < contour->edge_count - 2; i++) contour->sharp[i] = crmd_is_corner(&contour->edges[i]);
    contour->point_count = 0;
    for (int i = CRMD_CONTOUR_MARGIN; i <= contour->edge_count - CRMD_CONTOUR_MARGIN; i++) {
        const crmd_cell corner = {2 * contour->edges[i].x, 2 * contour->edges[i].y}, none = {0, 0};
        if (contour->sharp[i] && i > CRMD_CONTOUR_MARGIN) crmd_add_contour_point(contour, corner, none);
        crmd_add_contour_point(contour, crmd_pixel_edge_middle(contour->edges[i]), crmd_smooth_pixel_edge(contour, i));
    }
}

static bool crmd_points_are_collinear(const crmd_cell *points, int last) {
    const int64_t x = points[last].x - points[0].x, y = points[last].y - points[0].y, squared = x * x + y * y;
    for (int i = 1; i < last; i++) {
        const int64_t u = points[i].x - points[0].x, v = points[i].y - points[0].y, offset = x * v - y * u;
        if (x * u + y * v > squared ||
            offset * offset >= (int64_t)CRMD_COLLINEAR_SUBPIXELS * CRMD_COLLINEAR_SUBPIXELS * squared)
            return false;
    }
    return true;
}

// Merges runs of collinear points into segments, and appends them. False when memory runs out.
static bool crmd_append_contour_segments(crm_memory *memory, crmd_field *mask, const crmd_contour *contour) {
    for (int from = 0, to = 0; from < contour->point_count - 1; from = to) {
        to = from + 1;
        while (to + 1 < contour->point_count && crmd_points_are_collinear(contour->points + from, to + 1 - from)) to++;
        const crmd_cell a = contour->points[from], b = contour->points[to];
        const crmd_mask_segment segment = {{(int16_t)a.x, (int16_t)b.x}, {(int16_t)a.y, (int16_t)b.y}};
        if (!CRM_PUSH(memory, mask->segments, segment)) return false;
    }
    return true;
}

bool crmd_trace_chunk(crm_memory *memory, crmd_field *mask, int column, int row, crmd_chunk *traced) {
    CRM_ASSERT(column >= 0 && column < mask->lattice.count[0] && row >= 0 && row < mask->lattice.count[1]);
    crmd_contour contour;
    contour.origin.x = column * CRMD_CHUNK;
    contour.origin.y = row * CRMD_CHUNK;
    for (int i = 0; i < CRMD_CHUNK; i++) {
        const int y = contour.origin.y + i;
        const uint32_t word = crmd_mask_word(mask, column, y);
        contour.untraced[0][i] = word & ~crmd_mask_word(mask, column, y - 1);
        contour.untraced[1][i] = word & ~(word >> 1 | crmd_mask_word(mask, column + 1, y) << (CRMD_CHUNK - 1));
        contour.untraced[2][i] = word & ~crmd_mask_word(mask, column, y + 1);
        contour.untraced[3][i] = word & ~(word << 1 | crmd_mask_word(mask, column - 1, y) >> (CRMD_CHUNK - 1));
    }
    traced->first = mask->segments.count;
    for (int direction = 0; direction < 4; direction++) {
        for (int i = 0; i < CRMD_CHUNK; i++) {
            while (contour.untraced[direction][i]) {
                const int x =
                    contour.origin.x + crm_lowest_bit(contour.untraced[direction][i]) - crmd_left_pixels[direction].x;
                crmd_follow_pixel_edges(
                    mask, &contour,
                    crmd_pixel_edge_make(x, contour.origin.y + i - crmd_left_pixels[direction].y, direction));
                crmd_smooth_contour(&contour);
                if (!crmd_append_contour_segments(memory, mask, &contour)) return false;
            }
        }
    }
    traced->count = mask->segments.count - traced->first;
    CRM_ASSERT(traced->count <= CRMD_CHUNK_PARTS);
    return true;
}
