// Implements objects.h.
#include "serialize/objects.h"

#include "base/bits.h"
#include "base/memory.h"
#include "base/table.h"
#include "collision/ground_build.h"
#include "collision/parts.h"
#include "collision/terrain_build.h"
#include "collision/tiles.h"
#include "dynamics/body.h"
#include "dynamics/joints/joint_graph.h"
#include "dynamics/mass.h"
#include "geometry/convex.h"
#include "geometry/convex_types.h"
#include "geometry/crease.h"
#include "geometry/facet.h"
#include "geometry/facet_mesh.h"
#include "geometry/facet_mesh_build.h"
#include "geometry/grid_checks.h"
#include "geometry/probe.h"
#include "geometry/tree.h"
#include "math/frame.h"
#include "math/vector.h"
#include "serialize/geometry.h"
#include "serialize/layouts.h"
#include "world/checks.h"
#include "world/joint_checks.h"
#include "world/joint_records.h"
#include "world/records.h"
#include "world/shapes.h"
#include "world/terrain.h"

#include <string.h>

bool crmd_pass_slots(crm_archive *archive, const char *name, crm_slots *slots) {
    crm_slot head = {0, slots->first_free};
    const crm_record_part parts[] = {CRM_ONE(crmd_slot_layout, head)};
    const int count = CRM_SECTION(archive, name, slots->all.count, parts);
    if (!crm_expect(archive, count <= CRM_MAX_SLOTS, "it has more slots than a world can") ||
        !crm_expect_memory(archive, CRM_RESERVE(archive->memory, slots->all, count)))
        return false;
    int spare = 0, used = 0, first_free = 0;
    for (int i = 0; i < count; i++) {
        if (i) head = slots->all.at[i];
        if (!crm_pass_record(archive, 0) ||
            !crm_expect(archive, head.generation <= (i ? (uint32_t)CRM_GENERATIONS : 0), "the generation is too high"))
            return false;
        if (!i) first_free = head.next_free;
        if (i && archive->in) slots->all.at[i] = head;
        used += (int)(head.generation & 1);
        spare += i && !(head.generation & 1) && head.generation < CRM_GENERATIONS;
    }
    if (!archive->in) return true;
    int at = first_free;
    for (; spare && at && at < count && !crm_slots_in_use(slots, at) && slots->all.at[at].generation < CRM_GENERATIONS;
         spare--)
        at = slots->all.at[at].next_free;
    slots->all.count = count;
    slots->first_free = first_free;
    slots->used = used;
    return crm_expect(archive, !spare && !at, "the free slots do not form one chain");
}

int crmd_next_slot(const crm_slots *slots, int index) {
    while (++index < slots->all.count)
        if (crm_slots_in_use(slots, index)) return index;
    return 0;
}

bool crmd_pass_table(crm_archive *archive, crmd_world *world, const char *name, crm_slots *slots,
                     bool (*reserve)(crmd_world *world)) {
    if (crmd_pass_slots(archive, name, slots) &&
        crm_expect_memory(archive, !archive->in || !slots->all.count || reserve(world)))
        return true;
    if (archive->in) slots->all.count = 0; // so that nothing looks for records to release
    return false;
}

bool crmd_pass_living(crm_archive *archive, const char *name, const crm_slots *slots, const crm_record_part *parts,
                      int part_count) {
    if (!crm_pass_known_section(archive, name, slots->used, parts, part_count)) return false;
    for (int i = crmd_next_slot(slots, 0); i; i = crmd_next_slot(slots, i))
        if (!crm_pass_record(archive, i)) return false;
    return true;
}

typedef struct crmd_saved_body {
    crm_body_type type;
    bool disabled, awake, never_sleep, own_mass;
} crmd_saved_body;

static const crm_field crmd_saved_body_layout[] = {CRM_CHOICE(crmd_saved_body, type, CRM_MEANING, CRM_KINEMATIC),
                                                   CRM_FLAG(crmd_saved_body, disabled, CRM_MEANING),
                                                   CRM_FLAG(crmd_saved_body, awake, CRM_MEANING),
                                                   CRM_FLAG(crmd_saved_body, never_sleep, CRM_MEANING),
                                                   CRM_FLAG(crmd_saved_body, own_mass, CRM_MEANING),
                                                   CRM_END(crmd_saved_body, "")};

// Until crmd_pass_joints is done every body is flagged as awake, so that nothing wakes it.
static bool crmd_admit_body(crm_archive *archive, crmd_world *world, int body, const crmd_saved_body *saved) {
    crmd_body_table *bodies = &world->bodies;
    const crmd_body_record *record = &bodies->record[body];
    const bool dynamic = saved->type == CRM_DYNAMIC;
    if (!crmd_check_locks(archive->call, record->locks) ||
        !crm_expect(archive, !dynamic || record->mass.mass > CRM_TINY, "a dynamic body has no mass") ||
        !crm_expect(archive, !saved->awake || !(saved->disabled || saved->type == CRM_STATIC),
                    "a static or disabled body is awake"))
        return false;
    bodies->sweep[body].flags = crmd_type_flag(saved->type) | CRMD_IS_AWAKE | CRMD_HAS_CUSTOM_MASS;
    crmd_set_body_flag(world, body, CRMD_HAS_APPLIED_FORCE, dynamic);
    crmd_set_body_flag(world, body, CRMD_IS_DISABLED, saved->disabled);
    crmd_set_body_flag(world, body, CRMD_NEVER_SLEEPS, saved->never_sleep);
    crmd_set_body_flag(world, body, CRMD_HAS_LOCKS, record->locks != 0);
    if (saved->awake) crm_bits_add(&bodies->awake, body);
    if (!saved->awake && !saved->disabled) CRM_CLEAR(bodies->velocity[body]);
    if (dynamic) bodies->local_center[body] = record->mass.center;
    bodies->start_transform[body] = bodies->transform[body];
    const crmd_velocity velocity = bodies->velocity[body];
    crmd_apply_mass(world, body);
    bodies->velocity[body] = velocity;
    crmd_set_body_flag(world, body, CRMD_HAS_CUSTOM_MASS, saved->own_mass);
    return true;
}

bool crmd_pass_bodies(crm_archive *archive, crmd_world *world) {
    crmd_body_table *bodies = &world->bodies;
    crmd_saved_body saved;
    const crm_record_part parts[] = {
        CRM_ONE(crmd_saved_body_layout, saved), CRM_EACH(crmd_transform_layout, bodies->transform),
        CRM_EACH(crmd_velocity_layout, bodies->velocity), CRM_EACH(crmd_body_record_layout, bodies->record),
        CRM_EACH(crmd_load_layout, bodies->load)};
    if (!crmd_pass_table(archive, world, "BIDS", &bodies->slots, crmd_reserve_body) ||
        !CRM_KNOWN_SECTION(archive, "BODY", bodies->slots.used, parts))
        return false;
    for (int body = crmd_next_slot(&bodies->slots, 0); body; body = crmd_next_slot(&bodies->slots, body)) {
        saved.type = crmd_body_type(world, crmd_body_handle(world, body));
        saved.disabled = crmd_body_is(world, body, CRMD_IS_DISABLED);
        saved.awake = crmd_body_is(world, body, CRMD_IS_AWAKE);
        saved.never_sleep = crmd_body_is(world, body, CRMD_NEVER_SLEEPS);
        saved.own_mass = crmd_body_is(world, body, CRMD_HAS_CUSTOM_MASS);
        if (!crm_pass_record(archive, body) || (archive->in && !crmd_admit_body(archive, world, body, &saved)))
            return false;
    }
    return true;
}

static bool crmd_check_surface(crm_archive *archive, const crmd_shape_record *shape) {
    const float way = crmd_length_squared(shape->one_way);
    return crmd_check_material(archive->call, &shape->material) &&
           crm_expect(archive, shape->material.softness > 0, "material.softness is zero") &&
           crm_expect(archive, way == 0 || crm_abs(way - 1) < 0.01f, "one_way is not of unit length");
}

// Passes a solid's hull if it has one. When loading, checks its sizes as those of a new shape would be.
static bool crmd_pass_convex(crm_archive *archive, crmd_world *world, crmd_shape_record *shape) {
    crmd_shape_table *shapes = &world->shapes;
    if (archive->in && shape->type == CRM_HULL) {
        if (!crm_expect_memory(
                archive, crm_slots_reserve(&world->memory, &shapes->polytope_slots) &&
                             CRM_RESERVE(&world->memory, shapes->polytopes, crm_slots_needed(&shapes->polytope_slots))))
            return false;
        shape->polytope = crm_slots_take(&shapes->polytope_slots);
    }
    if (shape->polytope && !crmd_pass_hull(archive, &shapes->polytopes.at[shape->polytope])) return false;
    if (!archive->in) return true;
    const crmd_convex convex = crmd_shape_convex(world, shape);
    crmd_geometry geometry = crmd_blank_geometry(shape->type == CRM_HULL ? CRM_BOX : shape->type, shape->radius);
    geometry.size = shape->type == CRM_HULL ? crmd_splat(world->unit) : crmd_scale(shape->half, 2);
    geometry.normal = geometry.b = shape->half;
    geometry.a = crmd_neg(shape->half);
    const float length = crmd_length(shape->half);
    if (!crm_expect(archive, !shape->terrain, "a convex shape has terrain") ||
        !crmd_check_geometry(world, archive->call, &geometry) ||
        !crm_expect(archive, shape->type != CRM_PLANE || crm_abs(length - 1) < 0.01f, "the normal is not a unit") ||
        !crm_expect(archive, shape->type != CRM_CAPSULE || length >= 1e-5f * shape->radius, "the capsule is a ball"))
        return false;
    shape->max_extent = crmd_convex_max_extent(&convex);
    shape->min_extent = crmd_convex_thickness(&convex);
    return true;
}

static bool crmd_admit_tile_map(crm_archive *archive, const crmd_world *world, crmd_terrain *map) {
    crmd_tile_map_def def;
    CRM_CLEAR(def);
    memcpy(&def.size, map->lattice.count, sizeof def.size);
    def.cell_size = map->lattice.size;
    CRM_CLEAR(map->lattice);
    if (!crmd_read_lattice(world, archive->call, &def, &map->lattice)) return false;
    const int *count = map->lattice.count, cells = count[0] * count[1] * count[2];
    if (!crm_expect(archive, map->kinds.count > 1 && map->kinds.at[0].inert, "the first kind of tile is not empty") ||
        !crm_expect(archive, map->cells.count == (map->kinds.count > 256 ? 2 * cells : cells),
                    "the cells do not fill the map"))
        return false;
    const crmd_vec half = crmd_scale(map->lattice.size, 0.5f);
    for (int i = 1; i < map->kinds.count; i++) {
        crmd_kind *kind = &map->kinds.at[i];
        kind->bounds = crmd_shape_aabb(world, &kind->shape, kind->shape.local);
        const float room = crmd_bounds_clearance(crmd_bounds_make(crmd_neg(half), half), kind->bounds);
        if (!crm_expect(archive, room >= -CRMD_TILE_FIT * crmd_smallest(map->lattice.size), "a tile is too large"))
            return false;
    }
    bool known = true;
    for (int i = 0; i < cells; i++) known &= crmd_cell_kind(map, i) < map->kinds.count;
    map->bounds = crmd_lattice_bounds(&map->lattice);
    return crm_expect(archive, known, "a cell has a kind of tile that the map lacks");
}

static bool crmd_admit_facet_mesh(crm_archive *archive, const crmd_world *world, crmd_terrain *terrain) {
    crmd_facet_mesh *mesh = &terrain->mesh;
    const int facets = mesh->corners.count / CRMD_DIMENSIONS;
    const crmd_facet_mesh_source source = {"vertices",
                                           mesh->vertices.at,
                                           NULL,
                                           mesh->vertices.count,
                                           facets,
                                           false,
                                           {NULL, terrain->kinds.count, terrain->cells.at}};
    if (!crmd_check_tally(archive->call, "the count of plates", facets, 1, CRMD_MAX_FACETS) ||
        !crmd_check_tally(archive->call, "the count of vertices", source.vertex_count, 1, CRMD_MAX_VERTICES) ||
        !crm_expect(archive, mesh->corners.count % CRMD_DIMENSIONS == 0, "the last plate lacks a corner") ||
        !crm_expect(archive, !terrain->cells.count || terrain->cells.count == facets, "a plate has no material") ||
        !crmd_check_facet_mesh(world, archive->call, &source))
        return false;
    for (int i = 0; i < facets; i++) {
        const int *corners = crmd_facet_mesh_corners(mesh, i);
        if (corners[0] == -1) continue;
        for (int k = 0; k < CRMD_DIMENSIONS; k++)
            if (!crm_expect(archive, corners[k] >= 0 && corners[k] < source.vertex_count, "a corner is no vertex"))
                return false;
        const crmd_facet facet = crmd_facet_mesh_facet(mesh, i);
        if (!crm_expect(archive, crmd_length_squared(crmd_facet_area(&facet)) > 0, "a plate is flat")) return false;
        mesh->tree.leaves++;
    }
    if (!crm_expect_memory(archive, crmd_link_facet_mesh(archive->memory, mesh) &&
                                        crmd_pave_facet_mesh(archive->memory, mesh) &&
                                        (!mesh->tree.leaves || crmd_plant_facet_mesh(archive->memory, mesh, facets))))
        return false;
    terrain->bounds = mesh->tree.root ? crmd_node_bounds(&mesh->tree.nodes.at[mesh->tree.root])
                                      : crmd_bounds_make(source.vertices[0], source.vertices[0]);
    return true;
}

static bool crmd_pass_kinds(crm_archive *archive, crmd_world *world, crmd_terrain *terrain) {
    const bool tiles = terrain->type == CRM_TILE_MAP;
    if (!CRM_PASS_ARRAY(archive, "KIND", crmd_kind_layout, terrain->kinds) ||
        !crmd_check_tally(archive->call, "the count of kinds", terrain->kinds.count, 1,
                          tiles ? CRMD_MAX_TILES + 1 : CRMD_MAX_MATERIALS))
        return false;
    for (int i = 0; i < terrain->kinds.count; i++) {
        crmd_shape_record *shape = &terrain->kinds.at[i].shape;
        const bool convex = tiles && i > 0;
        if (!crm_expect(archive,
                        !shape->terrain && (convex ? shape->type != CRM_PLANE : shape->type == CRM_NO_GEOMETRY),
                        "a kind has the wrong type of geometry") ||
            (archive->in && (convex || !tiles) && !crmd_check_surface(archive, shape)) ||
            (convex && !crmd_pass_convex(archive, world, shape)))
            return false;
        if (archive->in) terrain->has_sensor |= shape->sensor;
    }
    return true;
}

static bool crmd_pass_terrain(crm_archive *archive, crmd_world *world, crmd_shape_record *shape) {
    const crm_geometry_type type = shape->type;
    if (archive->in) {
        if (!crm_expect(archive, type == CRM_TILE_MAP || type == crmd_facet_mesh_type || type == crmd_field_type,
                        "a shape is terrain of the other dimension") ||
            !crm_expect(archive,
                        crmd_slot_lives(&world->shapes.terrain_slots, shape->terrain) &&
                            crmd_terrain_of(world, shape)->type == CRM_NO_GEOMETRY,
                        "a shape's terrain is missing, or is another's"))
            return false;
        crmd_terrain_of(world, shape)->type = type;
    }
    crmd_terrain *terrain = crmd_terrain_of(world, shape);
    if (!crm_pass_items(archive, "TERR", crmd_terrain_layout, terrain, 1) || !crmd_pass_kinds(archive, world, terrain))
        return false;
    if (type == crmd_field_type) {
        if (!crmd_pass_field(archive, &terrain->field, terrain->kinds.count, crmd_allowed_lengths(world))) return false;
        if (archive->in) terrain->bounds = crmd_field_bounds(&terrain->field);
    } else if (!CRM_PASS_ARRAY(archive, "CELL", crm_byte_layout, terrain->cells) ||
               (type == CRM_TILE_MAP ? archive->in && !crmd_admit_tile_map(archive, world, terrain)
                                     : !CRM_PASS_ARRAY(archive, "VERT", crmd_vec_layout, terrain->mesh.vertices) ||
                                           !CRM_PASS_ARRAY(archive, "PLAT", crm_word_layout, terrain->mesh.corners) ||
                                           (archive->in && !crmd_admit_facet_mesh(archive, world, terrain)))) {
        return false;
    }
    if (!archive->in) return true;
    terrain->build_hash = crmd_fingerprint_terrain(terrain);
    shape->max_extent = crmd_length(crmd_max(crmd_abs(terrain->bounds.min), crmd_abs(terrain->bounds.max)));
    crmd_update_kinds(world, shape);
    return true;
}

// Follows each body's list, which must between them reach every shape once.
static bool crmd_link_shapes(crm_archive *archive, crmd_world *world) {
    int linked = 0, terrains = 0;
    for (int body = crmd_next_slot(&world->bodies.slots, 0); body; body = crmd_next_slot(&world->bodies.slots, body)) {
        crmd_body_record *record = &world->bodies.record[body];
        for (int shape = record->first_shape; shape; shape = world->shapes.record[shape].next, linked++) {
            if (!crm_expect(archive, crmd_slot_lives(&world->shapes.slots, shape) && !world->shapes.record[shape].body,
                            "a body lists a shape that is missing, or is another's"))
                return false;
            crmd_shape_record *shape_record = &world->shapes.record[shape];
            const bool fixed = shape_record->type == CRM_PLANE || crmd_is_terrain(shape_record->type);
            if (!crmd_check_surface(archive, shape_record) ||
                !crm_expect(archive, !fixed || !crmd_body_is(world, body, CRMD_IS_DYNAMIC),
                            "a dynamic body has a plane or terrain"))
                return false;
            terrains += crmd_is_terrain(shape_record->type);
            shape_record->body = body;
            shape_record->previous = record->last_shape;
            record->last_shape = shape;
            record->shape_count++;
        }
    }
    return crm_expect(archive, linked == world->shapes.slots.used, "a shape has no body") &&
           crm_expect(archive, terrains == world->shapes.terrain_slots.used, "some terrain has no shape");
}

static bool crmd_reserve_terrains(crmd_world *world) {
    return CRM_RESERVE(&world->memory, world->shapes.terrains, world->shapes.terrain_slots.all.count);
}

bool crmd_pass_shapes(crm_archive *archive, crmd_world *world) {
    crmd_shape_table *shapes = &world->shapes;
    const crm_record_part parts[] = {CRM_EACH(crmd_shape_record_layout, shapes->record)};
    if (!crmd_pass_table(archive, world, "SIDS", &shapes->slots, crmd_reserve_shape) ||
        !crmd_pass_table(archive, world, "TIDS", &shapes->terrain_slots, crmd_reserve_terrains) ||
        !crmd_pass_living(archive, "SHAP", &shapes->slots, parts, CRM_COUNT(parts)) ||
        (archive->in && !crmd_link_shapes(archive, world)))
        return false;
    for (int shape = crmd_next_slot(&shapes->slots, 0); shape; shape = crmd_next_slot(&shapes->slots, shape)) {
        crmd_shape_record *record = &shapes->record[shape];
        if (!(crmd_is_terrain(record->type) ? crmd_pass_terrain : crmd_pass_convex)(archive, world, record))
            return false;
    }
    for (int body = 1; archive->in && body < world->bodies.slots.all.count; body++) {
        if (crmd_body_is(world, body, CRMD_IS_DYNAMIC))
            world->bodies.record[body].shape_mass = crmd_natural_mass(world, body);
        crmd_measure_extent(world, body);
    }
    return true;
}

static bool crmd_admit_joint(crm_archive *archive, crmd_world *world, int joint) {
    crmd_joint_edge *joint_edge = &world->joints.edge[joint];
    const crmd_joint_setting *setting = &world->joints.setting[joint];
    for (int side = 0; side < 2; side++) {
        joint_edge->previous[side] = -1;
        if (!crm_expect(archive,
                        !joint_edge->body[side] || crmd_slot_lives(&world->bodies.slots, joint_edge->body[side]),
                        "a joint's body is missing"))
            return false;
    }
    for (unsigned i = 0; i < CRMD_FREEDOMS; i++) {
        const crm_freedom freedom = (crm_freedom)i;
        if (!crmd_check_drive(archive->call, crmd_freedom_name(i), setting->type, freedom, &setting->drive[i]) ||
            (crmd_drive_acts(&setting->drive[i]) && !crmd_check_freedom(archive->call, setting->type, &freedom)))
            return false;
    }
    joint_edge->layout = crmd_row_layout_for(setting);
    world->joints.breakable += setting->break_force + setting->break_torque > 0;
    return crm_expect(archive, joint_edge->body[0] != joint_edge->body[1], "a joint has one body on both sides");
}

// Follows each body's list, and the world's own, which must between them reach both ends of every joint once.
static bool crmd_link_joints(crm_archive *archive, crmd_world *world) {
    int linked = 0;
    for (int body = 0; body < world->bodies.slots.all.count; body++) {
        crmd_body_record *record = &world->bodies.record[body];
        for (int edge = record->first_joint, before = 0; edge; before = edge, edge = crmd_next_joint(world, edge)) {
            crmd_joint_edge *at =
                crmd_slot_lives(&world->joints.slots, edge / 2) ? &world->joints.edge[edge / 2] : NULL;
            if (!at || at->body[edge % 2] != body || at->previous[edge % 2] >= 0)
                return crm_expect(archive, false, "a body lists a joint that is missing, or is another's");
            at->previous[edge % 2] = before;
            record->joint_count++;
            linked++;
        }
    }
    return crm_expect(archive, linked == 2 * world->joints.slots.used, "a joint is not listed by its body");
}

bool crmd_pass_joints(crm_archive *archive, crmd_world *world, int first_of_world) {
    crmd_joint_table *joints = &world->joints;
    crmd_body_table *bodies = &world->bodies;
    const crm_record_part parts[] = {
        CRM_EACH(crmd_joint_setting_layout, joints->setting), CRM_EACH(crmd_joint_edge_layout, joints->edge),
        CRM_EACH(crmd_joint_frames_layout, joints->frames), CRM_EACH(crmd_joint_forces_layout, joints->forces)};
    if (!crmd_pass_table(archive, world, "JIDS", &joints->slots, crmd_reserve_joint) ||
        !crm_expect(archive, joints->slots.used <= CRMD_MAX_JOINTS, "it has more joints than a world can") ||
        !CRM_KNOWN_SECTION(archive, "JOIN", joints->slots.used, parts))
        return false;
    for (int joint = crmd_next_slot(&joints->slots, 0); joint; joint = crmd_next_slot(&joints->slots, joint))
        if (!crm_pass_record(archive, joint) || (archive->in && !crmd_admit_joint(archive, world, joint))) return false;
    if (!archive->in || !bodies->slots.all.count) return true;
    bodies->record[0].first_joint = first_of_world;
    bodies->transform[0].frame = bodies->start_transform[0].frame = crmd_frame_identity();
    if (!crmd_link_joints(archive, world)) return false;
    for (int joint = crmd_next_slot(&joints->slots, 0); joint; joint = crmd_next_slot(&joints->slots, joint)) {
        const int *body = joints->edge[joint].body;
        crmd_update_joint_sides(world, joint);
        if (!crm_expect(archive,
                        joints->edge[joint].dynamic_sides != CRMD_BOTH_DYNAMIC ||
                            crm_bits_has(&bodies->awake, body[0]) == crm_bits_has(&bodies->awake, body[1]),
                        "only one of two joined bodies is awake"))
            return false;
    }
    for (int body = 1; body < bodies->slots.all.count; body++)
        crmd_set_body_flag(world, body, CRMD_IS_AWAKE, crm_bits_has(&bodies->awake, body));
    return true;
}
