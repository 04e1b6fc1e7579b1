// Implements contour.h.
#include "geometry/contour.h"

#include "carom/carom.h"

#include <stdlib.h>
#include <string.h>

// A pixel edge from a corner of the pixel grid, with the solid on its left. Ways count quarter turns from +x.
typedef struct crmd_crack {
    int16_t x, y, way;
} crmd_crack;

static const crmd_cell crmd_way_steps[4] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};
static const crmd_cell crmd_way_lefts[4] = {{0, 0}, {-1, 0}, {-1, -1}, {0, -1}}; // the pixel on the left of each

CRM_INLINE crmd_crack crmd_crack_make(int x, int y, int way) {
    const crmd_crack crack = {(int16_t)x, (int16_t)y, (int16_t)(way & 3)};
    return crack;
}

CRM_INLINE bool crmd_shape_on_left(const crmd_field *mask, int x, int y, int way) {
    return crmd_mask_has(mask, x + crmd_way_lefts[way & 3].x, y + crmd_way_lefts[way & 3].y);
}

// Pixels that touch at a corner are joined.
static crmd_crack crmd_crack_after(const crmd_field *mask, crmd_crack crack) {
    const int way = crack.way, x = crack.x + crmd_way_steps[way].x, y = crack.y + crmd_way_steps[way].y;
    if (crmd_shape_on_left(mask, x, y, way + 3)) return crmd_crack_make(x, y, way + 3);
    return crmd_crack_make(x, y, crmd_shape_on_left(mask, x, y, way) ? way : way + 1);
}

static crmd_crack crmd_crack_before(const crmd_field *mask, crmd_crack crack) {
    int way = crack.way;
    if (crmd_shape_on_left(mask, crack.x, crack.y, way + 2))
        way = (way + 1) & 3;
    else if (!crmd_shape_on_left(mask, crack.x, crack.y, way + 1))
        way = (way + 3) & 3;
    return crmd_crack_make(crack.x - crmd_way_steps[way].x, crack.y - crmd_way_steps[way].y, way);
}

// One stretch of outline through a chunk, with a lead at either end.
typedef struct crmd_contour {
    crmd_cell origin;                 // of the chunk, in pixels
    uint32_t untraced[4][CRMD_CHUNK]; // for each way and row, the pixels with such an edge still to trace
    crmd_crack cracks[CRMD_MAX_CRACKS + 2 * CRMD_CONTOUR_LEAD];
    bool sharp[CRMD_MAX_CRACKS + 2 * CRMD_CONTOUR_LEAD]; // it starts at a corner
    crmd_cell points[2 * CRMD_MAX_CRACKS + 1];           // in subpixels from the origin
    int crack_count, point_count;
} crmd_contour;

// The word of `untraced` that has a crack, with its bit; null if the crack is traced or is another chunk's.
static uint32_t *crmd_untraced_word(crmd_contour *contour, crmd_crack crack, uint32_t *bit) {
    const int x = crack.x + crmd_way_lefts[crack.way].x - contour->origin.x;
    const int y = crack.y + crmd_way_lefts[crack.way].y - contour->origin.y;
    if (x < 0 || y < 0 || x >= CRMD_CHUNK || y >= CRMD_CHUNK) return NULL;
    *bit = UINT32_C(1) << x;
    return (contour->untraced[crack.way][y] & *bit) ? &contour->untraced[crack.way][y] : NULL;
}

static void crmd_follow_cracks(const crmd_field *mask, crmd_contour *contour, crmd_crack seed) {
    uint32_t bit = 0, *word = NULL;
    crmd_crack crack = seed;
    for (crmd_crack before = crmd_crack_before(mask, crack);
         crmd_untraced_word(contour, before, &bit) && memcmp(&before, &seed, sizeof seed) != 0;
         before = crmd_crack_before(mask, crack))
        crack = before;
    crmd_crack *cracks = contour->cracks;
    int count = CRMD_CONTOUR_LEAD;
    for (; (word = crmd_untraced_word(contour, crack, &bit)) != NULL; crack = crmd_crack_after(mask, crack)) {
        *word &= ~bit;
        cracks[count++] = crack;
    }
    for (int i = CRMD_CONTOUR_LEAD; i > 0; i--) cracks[i - 1] = crmd_crack_before(mask, cracks[i]);
    for (int i = 0; i < CRMD_CONTOUR_LEAD; i++, count++) cracks[count] = crmd_crack_after(mask, cracks[count - 1]);
    contour->crack_count = count;
}

// A drawn line never turns between two runs of several edges, and never turns back within two. Either is a corner.
static bool crmd_is_corner(const crmd_crack *at) {
    const int from = at[-1].way, to = at[0].way;
    if (from == to) return false;
    if (at[-2].way == from && at[1].way == to) return true;
    const int next = at[1].way == to ? at[2].way : at[1].way, previous = at[-2].way == from ? at[-3].way : at[-2].way;
    return next == (from ^ 2) || previous == (to ^ 2);
}

// In half pixels.
CRM_INLINE crmd_cell crmd_crack_middle(crmd_crack crack) {
    const crmd_cell middle = {2 * crack.x + crmd_way_steps[crack.way].x, 2 * crack.y + crmd_way_steps[crack.way].y};
    return middle;
}

// The middle of a crack. Past the corners before `first` and after `last`, the outline is mirrored through them.
static crmd_cell crmd_contour_sample(const crmd_contour *contour, int index, int first, int last) {
    if (index >= first && index <= last) return crmd_crack_middle(contour->cracks[index]);
    const int corner = index < first ? first : last + 1;
    const crmd_cell image = crmd_crack_middle(contour->cracks[2 * corner - 1 - index]);
    const crmd_cell mirrored = {4 * contour->cracks[corner].x - image.x, 4 * contour->cracks[corner].y - image.y};
    return mirrored;
}

// How far a crack's middle moves, in subpixels: to the mean of the widest window that leaves it near the pixels.
static crmd_cell crmd_smooth_crack(const crmd_contour *contour, int index) {
    int first = index, last = index;
    while (first > index - CRMD_WINDOW && !contour->sharp[first]) first--;
    while (last < index + CRMD_WINDOW && !contour->sharp[last + 1]) last++;
    const crmd_cell middle = crmd_crack_middle(contour->cracks[index]), none = {0, 0};
    for (int reach = crm_min_int(CRMD_WINDOW, last - first); reach > 0; reach = reach * 2 / 3) {
        crmd_cell shift = none, chord = none;
        for (int i = 1; i <= reach; i++) {
            const crmd_cell a = crmd_contour_sample(contour, index - i, first, last);
            const crmd_cell b = crmd_contour_sample(contour, index + i, first, last);
            shift.x += (reach + 1 - i) * (a.x + b.x - 2 * middle.x);
            shift.y += (reach + 1 - i) * (a.y + b.y - 2 * middle.y);
            chord.x = b.x - a.x;
            chord.y = b.y - a.y;
        }
        shift.x = shift.x * (CRMD_SUBPIXELS / 2) / ((reach + 1) * (reach + 1));
        shift.y = shift.y * (CRMD_SUBPIXELS / 2) / ((reach + 1) * (reach + 1));
        if (abs(shift.x) > CRMD_MOST_SHIFT || abs(shift.y) > CRMD_MOST_SHIFT) continue;
        const int aside = shift.x * chord.y - shift.y * chord.x;
        if (aside * aside < CRMD_MOST_ASIDE * CRMD_MOST_ASIDE * (chord.x * chord.x + chord.y * chord.y)) return shift;
    }
    return none;
}

static void crmd_add_contour_point(crmd_contour *contour, crmd_cell halves, crmd_cell shift) {
    const crmd_cell point = {(halves.x - 2 * contour->origin.x) * (CRMD_SUBPIXELS / 2) + shift.x,
                             (halves.y - 2 * contour->origin.y) * (CRMD_SUBPIXELS / 2) + shift.y};
    if (!contour->point_count || memcmp(&point, &contour->points[contour->point_count - 1], sizeof point) != 0)
        contour->points[contour->point_count++] = point;
}

// From the middle of the chunk's first crack to that of the one after its last.
static void crmd_smooth_contour(crmd_contour *contour) {
    for (int i = 3; i < contour->crack_count - 2; i++) contour->sharp[i] = crmd_is_corner(&contour->cracks[i]);
    contour->point_count = 0;
    for (int i = CRMD_CONTOUR_LEAD; i <= contour->crack_count - CRMD_CONTOUR_LEAD; i++) {
        const crmd_cell corner = {2 * contour->cracks[i].x, 2 * contour->cracks[i].y}, none = {0, 0};
        if (contour->sharp[i] && i > CRMD_CONTOUR_LEAD) crmd_add_contour_point(contour, corner, none);
        crmd_add_contour_point(contour, crmd_crack_middle(contour->cracks[i]), crmd_smooth_crack(contour, i));
    }
}

static bool crmd_points_are_straight(const crmd_cell *points, int last) {
    const int64_t x = points[last].x - points[0].x, y = points[last].y - points[0].y, squared = x * x + y * y;
    for (int i = 1; i < last; i++) {
        const int64_t u = points[i].x - points[0].x, v = points[i].y - points[0].y, aside = x * v - y * u;
        if (x * u + y * v > squared || aside * aside >= (int64_t)CRMD_STRAIGHT * CRMD_STRAIGHT * squared) return false;
    }
    return true;
}

// False when memory runs out.
static bool crmd_stroke_contour(crm_memory *memory, crmd_field *mask, const crmd_contour *contour) {
    for (int from = 0, to = 0; from < contour->point_count - 1; from = to) {
        to = from + 1;
        while (to + 1 < contour->point_count && crmd_points_are_straight(contour->points + from, to + 1 - from)) to++;
        const crmd_cell a = contour->points[from], b = contour->points[to];
        const crmd_stroke stroke = {{(int16_t)a.x, (int16_t)b.x}, {(int16_t)a.y, (int16_t)b.y}};
        if (!CRM_PUSH(memory, mask->strokes, stroke)) return false;
    }
    return true;
}

bool crmd_trace_chunk(crm_memory *memory, crmd_field *mask, int column, int row, crmd_chunk *traced) {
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
    traced->first = mask->strokes.count;
    for (int way = 0; way < 4; way++) {
        for (int i = 0; i < CRMD_CHUNK; i++) {
            while (contour.untraced[way][i]) {
                const int x = contour.origin.x + crm_lowest_bit(contour.untraced[way][i]) - crmd_way_lefts[way].x;
                crmd_follow_cracks(mask, &contour,
                                   crmd_crack_make(x, contour.origin.y + i - crmd_way_lefts[way].y, way));
                crmd_smooth_contour(&contour);
                if (!crmd_stroke_contour(memory, mask, &contour)) return false;
            }
        }
    }
    traced->count = mask->strokes.count - traced->first;
    return true;
}
