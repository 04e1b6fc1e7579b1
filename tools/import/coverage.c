// Tells a platformer's ground from the floor of a view from above, which has the same names but fills the map.
#include "outline.h"
#include "traits.h"

// Shares of the level's area.
static const double nearly_all = 0.9, most_of_it = 0.5;

static void enclose(import_coverage *coverage, import_point least, import_point most) {
    coverage->least = (import_point){fmin(coverage->least.x, least.x), fmin(coverage->least.y, least.y)};
    coverage->most = (import_point){fmax(coverage->most.x, most.x), fmax(coverage->most.y, most.y)};
}

void import_cover_tiles(crm_level *level, import_point least, import_point most) {
    import_coverage *coverage = &level->coverage;
    if (!coverage->has_tiles) coverage->least = coverage->most = least;
    coverage->has_tiles = true;
    enclose(coverage, least, most);
}

void import_cover_cells(crm_level *level, const char *name, const import_traits *traits, double area) {
    import_coverage *coverage = &level->coverage;
    if (import_role(level, traits) != CRM_LEVEL_SOLID) return;
    coverage->solid += area;
    if (traits->verdict != IMPORT_LIKELY) return;
    coverage->guessed += area;
    if (area <= coverage->most_guessed) return;
    coverage->most_guessed = area;
    coverage->name = import_copy(level, name, IMPORT_MAX_NAME);
}

static double piece_area(const import_piece *piece) {
    if (piece->type == CRM_BOX) return import_box_size(piece).x * import_box_size(piece).y;
    double twice = 0;
    for (int i = 2; piece->type == CRM_HULL && i < piece->point_count; i++)
        twice += import_cross(piece->points[0], piece->points[i - 1], piece->points[i]);
    return fabs(twice) / 2;
}

static double share_within(double least, double most, double size) {
    return most > least ? fmax(fmin(most, size) - fmax(least, 0), 0) / (most - least) : 0;
}

// Ground is often drawn far past the edge of the map, so a piece counts by how much of its box is within it.
void import_cover_object(crm_level *level, const char *name, const import_thing *thing) {
    for (int i = 0; thing->traits.type == CRM_STATIC && thing->angle == 0 && i < thing->pieces.count; i++) {
        const import_piece *piece = &thing->pieces.at[i];
        import_point least, most;
        import_piece_bounds(piece, &least, &most);
        const import_point at = thing->position;
        import_cover_cells(level, name, &piece->traits,
                           piece_area(piece) * share_within(at.x + least.x, at.x + most.x, level->size.x) *
                               share_within(at.y + least.y, at.y + most.y, level->size.y));
    }
}

void import_check_coverage(crm_level *level) {
    import_coverage *coverage = &level->coverage;
    double area = level->size.x * level->size.y;
    // An infinite map is as large as what is in it.
    if (area == 0 && coverage->has_tiles) {
        for (int i = 0; i < level->things.count; i++) {
            const import_thing *thing = level->things.at[i];
            if (!thing->sheets.count) enclose(coverage, thing->position, thing->position);
        }
        area = (coverage->most.x - coverage->least.x) * (coverage->most.y - coverage->least.y);
    }
    if (area > 0 && coverage->solid >= nearly_all * area && coverage->guessed >= most_of_it * area)
        import_fail(level,
                    "by its name, \"%.100s\" would make nearly the whole map solid. If it is a floor seen from above, "
                    "choose what collides with --solid NAME, or give --skip \"%.100s\"; if it is solid, give --solid "
                    "\"%.100s\". The layers are %s",
                    coverage->name, coverage->name, coverage->name, import_list_keys(level, level->layers));
}
