// A scaled piece is built from its scaled geometry, just as one that the game had scaled would be.
#include "world/pieces.h"

#include "geometry/convex.h"
#include "geometry/partition.h"
#include "geometry/scale.h"
#include "math/vector.h"
#include "world/checks.h"

void crmd_release_pieces(crm_memory *memory, crmd_pieces *pieces) {
    for (int i = 0; i < pieces->list.count; i++) crmd_polytope_release(memory, pieces->list.at[i].polytope);
    CRM_RELEASE(memory, pieces->list);
    CRM_CLEAR(*pieces);
}

// Builds a checked convex geometry as it is.
static bool crmd_push_piece(const crmd_piece_builder *builder, const crmd_geometry *geometry, crmd_frame frame,
                            const crm_material *material) {
    crmd_pieces *pieces = builder->pieces;
    if (!CRM_RESERVE(builder->memory, pieces->list, pieces->list.count + 1))
        return crm_fail_for_memory(builder->call, builder->memory);
    crm_report unheard;
    CRM_CLEAR(unheard);
    const crm_call quiet = {&unheard, ""};
    crmd_built_convex built;
    if (!crmd_convex_from_geometry(pieces->of_polygon ? quiet : builder->call, builder->memory, geometry, &built)) {
        if (!pieces->of_polygon) return false;
        return unheard.status != CRM_OUT_OF_MEMORY || crm_fail_for_memory(builder->call, builder->memory);
    }
    crmd_built_piece *piece = &pieces->list.at[pieces->list.count++];
    piece->convex = built.convex;
    piece->polytope = built.polytope;
    piece->frame = crmd_frame_make(crmd_frame_point(frame, built.center), frame.rot);
    piece->center = built.center;
    piece->own_material = material != NULL;
    if (material) piece->material = *material;
    return true;
}

// The hull of some points, which are placed and then scaled.
static bool crmd_push_scaled_hull(const crmd_piece_builder *builder, crmd_geometry hull, crmd_frame frame,
                                  const crm_material *material) {
    crmd_vec *points = (crmd_vec *)crm_allocate_items(builder->memory, hull.point_count, sizeof *points);
    if (!points) return crm_fail_for_memory(builder->call, builder->memory);
    for (int i = 0; i < hull.point_count; i++)
        points[i] = crmd_mul(crmd_frame_point(frame, hull.points[i]), builder->scale);
    hull.points = points;
    const int index = builder->pieces->list.count;
    const bool pushed = crmd_check_convex(builder->call, &hull, builder->range) &&
                        crmd_push_piece(builder, &hull, crmd_frame_identity(), material);
    crm_release(builder->memory, points, (size_t)hull.point_count * sizeof *points);
    if (index < builder->pieces->list.count) {
        crmd_vec *center = &builder->pieces->list.at[index].center;
        *center = crmd_sub(*center, crmd_mul(frame.position, builder->scale));
    }
    return pushed;
}

// M R M, where M is the diagonal matrix of a scale's signs. A rotation's axis w is a pseudovector, and becomes
// det(M) M w.
static crmd_rot crmd_mirror_rotation(crmd_rot rot, crmd_vec scale) {
    if (crmd_smallest(scale) > 0 || crmd_rot_is_identity(rot)) return rot;
    const crmd_spin angle = crmd_rot_log(rot);
    crmd_spin mirrored = crmd_spin_zero();
    for (int axis = 0; axis < CRMD_SPIN_AXES; axis++) {
        const bool reversed = crmd_scale_mirrors(scale) != (CRMD_DIMENSIONS == 3 && crmd_at(scale, axis) < 0);
        const float part = crmd_spin_dot(angle, crmd_spin_unit(axis));
        mirrored = crmd_spin_add_scaled(mirrored, crmd_spin_unit(axis), reversed ? -part : part);
    }
    return crmd_rot_normalize(crmd_rot_exp(mirrored));
}

// Places, scales and builds a checked convex geometry. With a scale S that is uniform, or a rotation R that is none,
// S R = (M R M) S: so the geometry is scaled in its own axes. Any other scale shears it.
static bool crmd_add_piece(const crmd_piece_builder *builder, crmd_geometry geometry, crmd_frame frame,
                           const crm_material *material) {
    const crmd_vec scale = builder->scale;
    if (crmd_scale_is_one(scale)) return crmd_push_piece(builder, &geometry, frame, material);
    const bool uniform = crmd_scale_is_uniform(scale), sheared = !uniform && !crmd_rot_is_identity(frame.rot);
    if (!uniform && geometry.radius > 0 && crmd_convex_kind(geometry.type)->radius != CRMD_RADIUS_IGNORED)
        return crm_fail(builder->call, CRM_BAD_ARGUMENT,
                        "scale is not uniform, so geometry with a radius would no longer be round: use a hull");
    if (crmd_is_revolved(geometry.type) && (sheared || crm_abs(scale.x) != crm_abs(crmd_at(scale, 2))))
        return crm_fail(builder->call, CRM_BAD_ARGUMENT,
                        "scale is not uniform across a cylinder or cone, which would no longer be round: use a hull");
    geometry.radius *= crm_abs(scale.x);
    crmd_vec corners[8];
    if (sheared && geometry.type == CRM_BOX) {
        crmd_box_corners(crmd_scale(geometry.size, 0.5f), corners);
        geometry.type = CRM_HULL;
        geometry.points = corners;
        geometry.point_count = 1 << CRMD_DIMENSIONS;
    }
    if (geometry.type == CRM_HULL) return crmd_push_scaled_hull(builder, geometry, frame, material);
    if (sheared) {
        geometry.a = crmd_rotate(frame.rot, geometry.a);
        geometry.b = crmd_rotate(frame.rot, geometry.b);
        frame.rot = crmd_rot_identity();
    }
    geometry.a = crmd_mul(geometry.a, scale);
    geometry.b = crmd_mul(geometry.b, scale);
    geometry.size = crmd_mul(geometry.size, crmd_abs(scale));
    geometry.normal = crmd_unscale(geometry.normal, scale);
    frame = crmd_frame_make(crmd_mul(frame.position, scale), crmd_mirror_rotation(frame.rot, scale));
    // A cone's apex is always up its own axis, so one that is mirrored along that is turned over.
    if (geometry.type == CRM_CONE && scale.y < 0)
        frame.rot = crmd_rot_mul(frame.rot, crmd_rot_exp(crmd_spin_z(CRM_PI)));
    return crmd_check_convex(builder->call, &geometry, builder->range) &&
           crmd_check_coordinates(builder->call, "the scaled position", frame.position, builder->range) &&
           crmd_push_piece(builder, &geometry, frame, material);
}

static bool crmd_add_compound_piece(const crmd_piece_builder *builder, const crmd_piece *piece) {
    const crm_call call = builder->call;
    if (!crmd_check_single_convex(call, &piece->geometry, builder->range) ||
        !crmd_check_coordinates(call, "position", piece->position, builder->range) ||
        !crmd_check_rotation(call, "rotation", piece->rotation) || !crmd_check_material(call, piece->material))
        return false;
    if (crmd_is_unbounded(piece->geometry.type))
        return crm_fail(call, CRM_BAD_ARGUMENT, "geometry is a plane, which a compound cannot have");
    return crmd_add_piece(builder, piece->geometry, crmd_frame_make(piece->position, crmd_rot_import(piece->rotation)),
                          piece->material);
}

static bool crmd_build_compound(const crmd_piece_builder *builder, const crmd_piece *given, int count) {
    if (!crmd_check_count_range(builder->call, "the count of pieces", count, 1, CRMD_MAX_PIECES) ||
        !crm_check_not_null(builder->call, "pieces", given))
        return false;
    for (int i = 0; i < count; i++) {
        crmd_item_call item;
        crmd_piece_builder for_item = *builder;
        for_item.call = crmd_call_for_item(&item, builder->call, "pieces", i);
        if (!crmd_add_compound_piece(&for_item, &given[i])) return false;
    }
    return true;
}

static bool crmd_add_polygon_piece(const void *context, const crmd_vec *corners, int count) {
    return crmd_add_piece((const crmd_piece_builder *)context, crmd_hull(corners, count, 0), crmd_frame_identity(),
                          NULL);
}

static bool crmd_check_some_piece(const crmd_piece_builder *builder) {
    return builder->pieces->list.count ||
           crm_fail(builder->call, CRM_BAD_ARGUMENT, "the simple polygon is too thin to have an inside");
}

bool crmd_build_pieces(const crmd_piece_builder *builder, const crmd_geometry *geometry) {
    const unsigned type = crmd_unchecked_type(geometry);
    if (type == CRM_COMPOUND)
        return crmd_build_compound(builder, (const crmd_piece *)geometry->terrain, geometry->point_count);
    if (type != CRM_SIMPLE_POLYGON)
        return crmd_check_single_convex(builder->call, geometry, builder->range) &&
               crmd_add_piece(builder, *geometry, crmd_frame_identity(), NULL);
    builder->pieces->of_polygon = true;
    return crmd_partition_polygon(builder->call, builder->memory, geometry, builder->range, crmd_add_polygon_piece,
                                  builder) &&
           crmd_check_some_piece(builder);
}

bool crmd_scale_pieces(const crmd_piece_builder *builder, const crmd_pieces *source) {
    builder->pieces->of_polygon = source->of_polygon;
    for (int i = 0; i < source->list.count; i++) {
        const crmd_built_piece *piece = &source->list.at[i];
        crmd_item_call item;
        crmd_piece_builder for_item = *builder;
        if (source->list.count > 1) for_item.call = crmd_call_for_item(&item, builder->call, "pieces", i);
        const int index = builder->pieces->list.count;
        if (!crmd_add_piece(&for_item, crmd_convex_to_geometry(&piece->convex), piece->frame,
                            piece->own_material ? &piece->material : NULL))
            return false;
        if (index == builder->pieces->list.count) continue;
        crmd_built_piece *scaled = &builder->pieces->list.at[index];
        const crmd_vec origin = crmd_mul(crmd_frame_point(piece->frame, crmd_neg(piece->center)), builder->scale);
        scaled->center = crmd_unrotate(scaled->frame.rot, crmd_sub(scaled->frame.position, origin));
    }
    return crmd_check_some_piece(builder);
}
