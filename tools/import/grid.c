// Sorts the pieces of a layer's tiles into sheets. What fits no cell becomes a shape of its own.
#include "grid.h"

#include "traits.h"

enum {
    MAX_VALUES = 65534, // kinds that a scene's tile map can have
    MAX_SHEETS = 8,     // of one body, since each costs memory for every cell
    MOST_COMPARED = 16  // kinds that are looked through for an equal block
};

// The share of a cell by which a shape drawn freehand may overhang, and be trimmed to fit.
static const double overhang = 1.0 / 32;

// Where a piece of a tile goes: into a sheet, or else among the thing's shapes.
typedef struct placement {
    import_thing *thing;
    import_sheet *sheet;
    uint16_t kind;
    import_piece piece;
} placement;

typedef struct entry {
    uint32_t value;
    const char *name;
    crm_level_role role;
    import_traits traits; // of its first piece
    int64_t count;
    IMPORT_LIST(placement) placements;
} entry;

typedef struct import_grid_work {
    IMPORT_LIST(entry *) entries;
    entry **slots; // an open hash table
    uint32_t slot_count;
    import_thing *solids;
    json_t *sensors; // the index of each one's thing
} import_grid_work;

void import_check_grid_size(crm_level *level, int64_t columns, int64_t rows) {
    if (columns > IMPORT_MAX_SIDE || rows > IMPORT_MAX_SIDE || columns * rows > IMPORT_MAX_CELLS)
        import_fail(level, "%lld x %lld cells is over the limit of %d each way, or %d in all", (long long)columns,
                    (long long)rows, IMPORT_MAX_SIDE, IMPORT_MAX_CELLS);
}

void import_grid_begin(crm_level *level, import_grid *grid) {
    import_check_grid_size(level, grid->columns, grid->rows);
    import_settle_layer(&grid->traits);
    grid->work = import_allocate(level, 1, sizeof *grid->work);
    grid->work->sensors = import_own(level, json_object());
}

static import_thing *thing_for(crm_level *level, const import_grid *grid, const char *name, bool sensor) {
    import_grid_work *work = grid->work;
    const json_t *known = json_object_get(work->sensors, name);
    if (sensor && known) return level->things.at[json_integer_value(known)];
    if (!sensor && work->solids) return work->solids;
    if (sensor) import_set(level, work->sensors, name, json_integer(level->things.count));
    import_spend(level, IMPORT_SHAPES, 1);
    import_thing *thing = import_add_thing(level, sensor && name[0] ? name : grid->name, grid->origin);
    thing->size = (import_point){(double)grid->columns * grid->cell.x, (double)grid->rows * grid->cell.y};
    if (grid->traits.type == CRM_KINEMATIC) thing->traits.type = CRM_KINEMATIC;
    return sensor ? thing : (work->solids = thing);
}

// Moves a piece to lie about the centre of the cell that it is in, and says how many pixels off that cell is.
static bool fit_to_cell(crm_level *level, import_piece *piece, import_point cell, import_point *away) {
    import_point least, most;
    import_piece_bounds(piece, &least, &most);
    const import_point slack = {piece->radius > 0 ? 0 : overhang * cell.x, piece->radius > 0 ? 0 : overhang * cell.y};
    *away = (import_point){floor((least.x + slack.x) / cell.x) * cell.x, floor((least.y + slack.y) / cell.y) * cell.y};
    if (piece->type == CRM_CHAIN || most.x > away->x + cell.x + slack.x || most.y > away->y + cell.y + slack.y)
        return false;
    // Trimming must not flatten it.
    const bool trimmed =
        least.x < away->x || least.y < away->y || most.x > away->x + cell.x || most.y > away->y + cell.y;
    if (trimmed && (most.x - least.x < 4 * slack.x || most.y - least.y < 4 * slack.y)) return false;
    import_point *points = import_allocate(level, (size_t)piece->point_count, sizeof *points);
    for (int i = 0; i < piece->point_count; i++)
        points[i] = (import_point){import_tidy(fmin(fmax(piece->points[i].x - away->x, 0), cell.x) - cell.x / 2),
                                   import_tidy(fmin(fmax(piece->points[i].y - away->y, 0), cell.y) - cell.y / 2)};
    piece->points = points;
    if (piece->type == CRM_BOX && import_box_size(piece).x == cell.x && import_box_size(piece).y == cell.y)
        piece->type = CRM_NO_GEOMETRY;
    return true;
}

// One with this offset that the tile does not use yet. Null if there are too many.
static import_sheet *free_sheet(crm_level *level, const import_grid *grid, import_thing *thing, const entry *tile,
                                import_point offset) {
    import_spend(level, IMPORT_STEPS, (int64_t)thing->sheets.count * tile->placements.count);
    for (int i = 0; i < thing->sheets.count; i++) {
        import_sheet *sheet = thing->sheets.at[i];
        bool is_free = sheet->offset.x == offset.x && sheet->offset.y == offset.y;
        for (int k = 0; is_free && k < tile->placements.count; k++) is_free = tile->placements.at[k].sheet != sheet;
        if (is_free) return sheet;
    }
    if (thing->sheets.count == MAX_SHEETS) return NULL;
    import_spend(level, IMPORT_CELLS_KEPT, grid->columns * grid->rows);
    import_sheet *sheet = import_allocate(level, 1, sizeof *sheet);
    *sheet =
        (import_sheet){.offset = offset, .cell = grid->cell, .columns = (int)grid->columns, .rows = (int)grid->rows};
    sheet->cells = import_allocate(level, (size_t)(grid->columns * grid->rows), sizeof *sheet->cells);
    return *IMPORT_PUSH(level, thing->sheets) = sheet;
}

static uint16_t kind_in(crm_level *level, import_sheet *sheet, const import_piece *piece) {
    for (int i = 0; piece->type == CRM_NO_GEOMETRY && i < sheet->kinds.count && i < MOST_COMPARED; i++)
        if (sheet->kinds.at[i].type == CRM_NO_GEOMETRY &&
            import_same_surface(&sheet->kinds.at[i].traits, &piece->traits))
            return (uint16_t)(i + 1);
    *IMPORT_PUSH(level, sheet->kinds) = *piece;
    return (uint16_t)sheet->kinds.count;
}

static void place_piece(crm_level *level, const import_grid *grid, entry *tile, import_piece piece,
                        import_point shift) {
    placement where = {.thing = thing_for(level, grid, tile->name, piece.traits.sensor), .piece = piece};
    where.piece.offset = shift;
    import_point away;
    if (fit_to_cell(level, &piece, grid->cell, &away))
        where.sheet = free_sheet(level, grid, where.thing, tile,
                                 (import_point){import_tidy(shift.x + away.x), import_tidy(shift.y + away.y)});
    if (where.sheet) where.kind = kind_in(level, where.sheet, &piece);
    *IMPORT_PUSH(level, tile->placements) = where;
}

static entry *make_entry(crm_level *level, const import_grid *grid, uint32_t value) {
    if (grid->work->entries.count == MAX_VALUES) import_fail(level, "it has over %d different tiles", MAX_VALUES);
    import_spend(level, IMPORT_OBJECTS, 1);
    import_tile tile = {.name = ""};
    grid->describe(level, grid, value, &tile);
    entry *made = import_allocate(level, 1, sizeof *made);
    *made = (entry){.value = value, .name = import_copy(level, tile.name, IMPORT_MAX_NAME)};
    made->role = tile.pieces.count ? import_role(level, &tile.pieces.at->traits) : CRM_LEVEL_SKIP;
    if (tile.pieces.count) made->traits = tile.pieces.at->traits;
    for (int i = 0; i < tile.pieces.count; i++) {
        import_piece piece = tile.pieces.at[i];
        if (piece.type != CRM_CHAIN) place_piece(level, grid, made, piece, tile.shift);
        // A cell cannot hold a chain, but it can hold each of its segments.
        for (int k = 0; piece.type == CRM_CHAIN && k < piece.point_count - !piece.loop; k++) {
            import_piece segment = {.type = CRM_SEGMENT, .point_count = 2, .traits = piece.traits};
            segment.points = import_allocate(level, 2, sizeof *segment.points);
            segment.points[0] = piece.points[k];
            segment.points[1] = piece.points[(k + 1) % piece.point_count];
            place_piece(level, grid, made, segment, tile.shift);
        }
    }
    return *IMPORT_PUSH(level, grid->work->entries) = made;
}

static entry **slot_of(const import_grid_work *work, uint32_t value) {
    uint32_t at = (uint32_t)(value * UINT64_C(0x9e3779b97f4a7c15) >> 40);
    while (work->slots[at &= work->slot_count - 1] && work->slots[at]->value != value) at++;
    return &work->slots[at];
}

static entry *entry_for(crm_level *level, const import_grid *grid, uint32_t value) {
    import_grid_work *work = grid->work;
    if (2 * (uint32_t)work->entries.count >= work->slot_count) {
        work->slot_count = work->slot_count ? 4 * work->slot_count : 16;
        work->slots = (entry **)import_allocate(level, work->slot_count, sizeof *work->slots);
        for (int i = 0; i < work->entries.count; i++) *slot_of(work, work->entries.at[i]->value) = work->entries.at[i];
    }
    entry **slot = slot_of(work, value);
    return *slot ? *slot : (*slot = make_entry(level, grid, value));
}

static void put_cell(crm_level *level, const import_grid *grid, entry *tile, int x, int y) {
    tile->count++;
    for (int i = 0; i < tile->placements.count; i++) {
        const placement *where = &tile->placements.at[i];
        if (where->sheet) {
            where->sheet->cells[y * grid->columns + x] = where->kind;
            continue;
        }
        import_spend(level, IMPORT_SHAPES, 1);
        import_spend(level, IMPORT_POINTS, where->piece.point_count);
        import_piece *piece = IMPORT_PUSH(level, where->thing->pieces);
        *piece = where->piece;
        piece->offset = (import_point){piece->offset.x + x * grid->cell.x, piece->offset.y + y * grid->cell.y};
    }
}

static import_point corner_of(const import_grid *grid, int x, int y) {
    return (import_point){grid->origin.x + x * grid->cell.x, grid->origin.y + y * grid->cell.y};
}

void import_grid_put(crm_level *level, import_grid *grid, const uint32_t *values, int x, int y, int columns, int rows) {
    entry *tile = NULL;
    int left = columns, right = 0, top = rows, bottom = 0;
    for (int row = 0; row < rows; row++)
        for (int column = 0; column < columns; column++, values++) {
            if (!*values) continue;
            if (!tile || tile->value != *values) tile = entry_for(level, grid, *values);
            put_cell(level, grid, tile, x + column, y + row);
            if (column < left) left = column;
            if (column >= right) right = column + 1;
            if (row < top) top = row;
            bottom = row + 1;
        }
    if (tile) import_cover_tiles(level, corner_of(grid, x + left, y + top), corner_of(grid, x + right, y + bottom));
}

void import_grid_end(crm_level *level, import_grid *grid) {
    for (int i = 0; i < grid->work->entries.count; i++) {
        const entry *tile = grid->work->entries.at[i];
        import_tally(level, (int)tile->role, tile->name, tile->count);
        const bool by_own_name = grid->traits.verdict != IMPORT_LIKELY && tile->name[0];
        import_cover_cells(level, by_own_name ? tile->name : grid->name, &tile->traits,
                           (double)tile->count * grid->cell.x * grid->cell.y);
    }
    char description[100];
    snprintf(description, sizeof description, "%lld x %lld cells of %g x %g px", (long long)grid->columns,
             (long long)grid->rows, grid->cell.x, grid->cell.y);
    import_end_layer(level, grid->name, description);
}

void import_describe_block(crm_level *level, const import_grid *grid, import_traits traits, const char *name,
                           uint32_t number, import_tile *tile) {
    char digits[16], label[32];
    snprintf(digits, sizeof digits, "%lu", (unsigned long)number);
    snprintf(label, sizeof label, "value %s", digits);
    import_apply_name(level, &traits, name, false);
    import_apply_choice(level, &traits, grid->name, digits);
    import_apply_choice(level, &traits, grid->name, name);
    tile->name = name[0] ? name : import_copy(level, label, sizeof label);
    const import_outline block = {.figure = IMPORT_RECTANGLE, .size = grid->cell};
    import_add_outline(level, &tile->pieces, &block, import_shift(0, 0), &traits);
}
