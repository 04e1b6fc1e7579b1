// The broad phase is asked once for all of a vehicle's wheels, and terrain once for each wheel.
#include "features/vehicles/join.h"

#include "collision/parts.h"
#include "collision/proxies.h"
#include "dynamics/body.h"
#include "dynamics/coupling.h"
#include "features/vehicles/surroundings.h"
#include "features/vehicles/wheel_search.h"
#include "features/vehicles/work.h"
#include "world/sleep.h"
#include "world/work.h"

// A loose body with less than this fraction of a wheel's sprung mass is debris. The tyre of a real wheel would flatten
// or swallow it, and no affordable substep rate would let it carry the load.
#define CRMD_DEBRIS_MASS_SHARE 0.005f

// At speed, so is one with less than this fraction that is smaller than the wheel, and stands higher in its way than
// this fraction of its radius. Climbing it would set it spinning under the chassis.
#define CRMD_KICKED_MASS_SHARE 0.1f
#define CRMD_KICKED_HEIGHT 0.35f

// Of taking a wheel through the substeps: see world/work.h.
enum { CRMD_WORK_OF_WHEEL = 100 };

// Finds the candidates of an awake vehicle.
typedef struct crmd_candidate_search {
    crmd_wheel_search search;
    crmd_world *world;
    crmd_vehicle_step *step;
    bool out_of_memory;
    int shape;        // that is being searched
    crmd_frame frame; // its frame, from the origin
    crmd_axes axes;
    crmd_vec origin;        // in that frame
    crmd_wheel_work *wheel; // whose candidates they are
    const crmd_vehicle *vehicle;
    const crmd_wheel *record; // of that wheel
} crmd_candidate_search;

// The shapes are kept in order of index, so that results do not depend on the trees. The key of each is its bits from
// crmd_wheels_near.
static void crmd_list_shape_near_wheels(void *context, int index) {
    crmd_candidate_search *finder = (crmd_candidate_search *)context;
    const crmd_shape_record *shape = &finder->world->shapes.record[index];
    if (!crmd_wheels_meet(&finder->search, index)) return;
    const uint32_t near = crmd_wheels_near(&finder->search, shape,
                                           crmd_shape_frame_near(finder->search.world, shape, finder->search.origin));
    if (!near) return;
    const crm_sort_item item = {near, index};
    if (!CRM_PUSH(&finder->world->memory, finder->step->shapes, item)) {
        finder->out_of_memory = true;
        return;
    }
    crm_sort_item *shapes = finder->step->shapes.at;
    int at = finder->step->shapes.count - 1;
    for (; at > 0 && shapes[at - 1].index > index; at--) shapes[at] = shapes[at - 1];
    shapes[at] = item;
}

// Whether a body is smaller than a wheel that is too fast to push it along. That would sweep up all that lay in its
// track, and the heap would jam under the chassis.
static bool crmd_is_run_over(const crmd_candidate_search *finder, int body) {
    const crmd_body_sweep *sweep = &finder->world->bodies.sweep[body];
    return crm_abs(finder->vehicle->motion.speed) > finder->vehicle->speed_scale &&
           sweep->max_extent + sweep->convex_radius < finder->record->def.radius;
}

// From the bottom of the wheel to a body's centre, and on by its least extent.
static float crmd_height_in_way(const crmd_candidate_search *finder, int body) {
    const crmd_world *world = finder->world;
    const int chassis = finder->search.chassis;
    const crmd_vec center =
        crmd_unrotate(world->bodies.transform[chassis].rot, crmd_offset_between(world, chassis, body));
    const crmd_vec hub =
        crmd_sub(crmd_hub_at(finder->record, finder->wheel->motion.length), world->bodies.local_center[chassis]);
    return crmd_dot(crmd_sub(center, hub), finder->vehicle->def.up) + finder->record->def.radius +
           world->bodies.sweep[body].min_extent;
}

// Debris that is run over gets at most the force that would bring it to the vehicle's speed scale in half a radius.
static void crmd_classify_debris(const crmd_candidate_search *finder, int body, crmd_wheel_candidate *candidate) {
    const crmd_body_record *record = &finder->world->bodies.record[body];
    candidate->is_debris = false;
    candidate->max_force = CRM_HUGE;
    if (!crmd_body_is(finder->world, body, CRMD_IS_DYNAMIC) || record->joint_count || record->locks) return;
    const float mass = record->mass.mass, sprung_mass = finder->record->sprung_mass;
    const float radius = finder->record->def.radius, speed = finder->vehicle->speed_scale;
    const bool run_over = crmd_is_run_over(finder, body);
    candidate->is_debris =
        mass < CRMD_DEBRIS_MASS_SHARE * sprung_mass || (run_over && mass < CRMD_KICKED_MASS_SHARE * sprung_mass &&
                                                        crmd_height_in_way(finder, body) > CRMD_KICKED_HEIGHT * radius);
    if (candidate->is_debris && run_over) candidate->max_force = mass * speed * speed / radius;
}

static void crmd_add_wheel_candidate(crmd_probe *probe, int index) {
    crmd_candidate_search *finder = (crmd_candidate_search *)probe->context;
    crmd_world *world = finder->world;
    crmd_vehicle_step *step = finder->step;
    crmd_part part;
    crmd_load_part_without_hull(world, &world->shapes.record[finder->shape], index, &part);
    if (part.shape->sensor) return;
    if (!CRM_RESERVE(&world->memory, step->candidates, step->candidates.count + 1)) {
        finder->out_of_memory = true;
        probe->limit = -1;
        return;
    }
    crmd_wheel_candidate *candidate = &step->candidates.at[step->candidates.count++];
    const int body = part.shape->body;
    candidate->surface = part.shape;
    candidate->shape = finder->shape;
    candidate->part = index;
    candidate->moves = crmd_body_is(world, body, CRMD_IS_AWAKE);
    crmd_classify_debris(finder, body, candidate);
    candidate->one_sided = part.one_sided;
    candidate->is_facet = crmd_length_squared(part.normal) > 0;
    candidate->one_way = crmd_axes_apply(&finder->axes, part.one_way);
    if (!candidate->is_facet) {
        candidate->placed.convex = part.convex;
        candidate->placed.frame = crmd_frame_mul(finder->frame, part.frame);
        return;
    }
    candidate->has_sides = false;
    if (index == finder->wheel->motion.part)
        finder->wheel->first_tried = step->candidates.count - 1 - finder->wheel->first_candidate;
    candidate->normal = crmd_axes_apply(&finder->axes, part.normal);
    for (int i = 0; i < CRMD_DIMENSIONS; i++)
        candidate->facet.corners[i] = crmd_axes_apply(&finder->axes, crmd_sub(part.facet.corners[i], finder->origin));
}

static void crmd_find_wheel_candidates(crmd_candidate_search *finder, int wheel) {
    const crmd_world *world = finder->world;
    for (int i = 0; i < finder->step->shapes.count; i++) {
        const crm_sort_item *near = &finder->step->shapes.at[i];
        if (!(near->key >> wheel & 1)) continue;
        const crmd_shape_record *shape = &world->shapes.record[near->index];
        const crmd_body_sweep *sweep = &world->bodies.sweep[shape->body];
        finder->shape = near->index;
        finder->frame = crmd_shape_frame_near(finder->search.world, shape, finder->search.origin);
        finder->axes = crmd_rot_axes(finder->frame.rot);
        finder->origin = crmd_frame_local(finder->frame, crmd_zero());
        crmd_bounds bounds = finder->search.bounds[wheel];
        if (sweep->flags & CRMD_IS_AWAKE) {
            const crmd_vec arm = crmd_sub(crmd_lerp(bounds.min, bounds.max, 0.5f),
                                          crmd_offset_between(world, finder->search.chassis, shape->body));
            const crmd_vec velocity = crmd_point_velocity(&world->bodies.velocity[shape->body], arm);
            bounds = crmd_bounds_sweep(bounds, crmd_scale(velocity, -world->seconds));
            finder->wheel->candidate_speed = crm_max(finder->wheel->candidate_speed, crmd_length(velocity));
        }
        crmd_probe probe = crmd_probe_make(finder->frame, bounds, crmd_zero(), crmd_add_wheel_candidate, finder);
        crmd_probe_parts(world, shape, &probe);
    }
}

// Copies what the step changes. A suspension that has been teleported starts from its bump stop, as a new one does.
// Wheels that were in the air also roll as new ones do; for the others, see crmd_match_wheels_to_motion.
static bool crmd_begin_vehicle_work(crmd_candidate_search *finder, crmd_vehicle *vehicle) {
    crmd_world *world = finder->world;
    crmd_vehicle_step *step = finder->step;
    const int count = vehicle->def.wheel_count;
    if (!CRM_RESERVE(&world->memory, step->vehicles, step->vehicles.count + 1) ||
        !CRM_RESERVE(&world->memory, step->wheels, step->wheels.count + count))
        return false;
    crmd_vehicle_work *work = &step->vehicles.at[step->vehicles.count++];
    work->vehicle = vehicle;
    work->wheels = crmd_wheels_of(world, vehicle);
    work->first_wheel_work = step->wheels.count;
    work->wheel_count = count;
    work->chassis = finder->search.chassis;
    work->motion = vehicle->motion;
    const bool teleported = crmd_body_is(world, work->chassis, CRMD_WAS_TELEPORTED);
    work->left_ground = false;
    for (int i = 0; i < count; i++) {
        crmd_wheel_work *wheel = &step->wheels.at[step->wheels.count++];
        wheel->motion = work->wheels[i].motion;
        if (teleported) {
            work->left_ground |= wheel->motion.ground.id != 0;
            wheel->motion.length = 0;
            crmd_clear_wheel_contacts(&wheel->motion);
        }
        wheel->surface = NULL;
        wheel->first_tried = 0;
        wheel->candidate_speed = 0;
        finder->wheel = wheel;
        wheel->first_candidate = step->candidates.count;
        finder->record = &work->wheels[i];
        crmd_find_wheel_candidates(finder, i);
        wheel->candidate_count = step->candidates.count - wheel->first_candidate;
    }
    if (teleported && !work->left_ground) {
        const crmd_vec forward = crmd_rotate(world->bodies.transform[work->chassis].rot, vehicle->def.forward);
        work->motion.speed = crmd_dot(world->bodies.velocity[work->chassis].linear, forward);
        work->motion.side_speed = 0;
        for (int i = 0; i < count; i++)
            step->wheels.at[work->first_wheel_work + i].motion.spin =
                work->motion.speed / work->wheels[work->wheels[i].rotor].def.radius;
    }
    return !finder->out_of_memory;
}

static bool crmd_join_vehicle(crmd_world *world, crmd_vehicle *vehicle) {
    crmd_candidate_search finder;
    crmd_begin_wheel_search(&finder.search, world, vehicle, world->seconds);
    finder.world = world;
    finder.vehicle = vehicle;
    finder.step = world->vehicles->step;
    finder.out_of_memory = false;
    finder.step->shapes.count = 0;
    crmd_query_shapes(world, crmd_aabb_in_trees(world, finder.search.origin, finder.search.all),
                      crmd_list_shape_near_wheels, &finder);
    const int object = finder.step->vehicles.count;
    if (finder.out_of_memory || !crmd_add_constraint_edge(world, object, finder.search.chassis)) return false;
    for (int i = 0; i < finder.step->shapes.count; i++) {
        const int body = world->shapes.record[finder.step->shapes.at[i].index].body;
        if (!crmd_body_is(world, body, CRMD_IS_DYNAMIC)) continue;
        crmd_wake_island(world, body);
        if (!crmd_add_constraint_edge(world, object, body)) return false;
    }
    crmd_wake_wheel_contacts(world, vehicle);
    return crmd_begin_vehicle_work(&finder, vehicle);
}

// A vehicle whose chassis is disabled, or no longer dynamic, stands on nothing.
static void crmd_lift_vehicle(crmd_world *world, crmd_vehicle *vehicle) {
    crmd_wake_wheel_contacts(world, vehicle);
    vehicle->surroundings = 0;
    for (int i = 0; i < vehicle->def.wheel_count; i++)
        crmd_clear_wheel_contacts(&crmd_wheels_of(world, vehicle)[i].motion);
}

static int crmd_count_awake_bodies(const crmd_world *world) {
    int count = 0;
    for (int word = 0; word < world->bodies.awake.count; word++)
        for (uint64_t rest = world->bodies.awake.at[word]; rest; rest &= rest - 1) count++;
    return count;
}

bool crmd_join_vehicles(crmd_step_progress *progress) {
    crmd_world *world = progress->world;
    crmd_vehicles *vehicles = world->vehicles;
    if (!vehicles->step)
        vehicles->step = (crmd_vehicle_step *)crm_allocate_zeroed(&world->memory, sizeof *vehicles->step);
    crmd_vehicle_step *step = vehicles->step;
    if (!step) return false;
    step->vehicles.count = step->wheels.count = step->candidates.count = 0;
    for (int i = 0; i < world->bodies.stepped_count; i++)
        world->bodies.sweep[world->bodies.stepped[i]].flags &= ~(uint32_t)CRMD_IS_COUPLED;
    const int awake = crmd_count_awake_bodies(world);
    for (crmd_vehicle *vehicle = vehicles->records.at; vehicle < vehicles->records.at + vehicles->records.count;
         vehicle++) {
        const int chassis = crmd_chassis_slot(vehicle);
        if (!crmd_is_enabled_dynamic(world, chassis)) {
            crmd_lift_vehicle(world, vehicle);
            continue;
        }
        if (!crmd_body_is(world, chassis, CRMD_IS_AWAKE) && crmd_vehicle_is_disturbed(world, vehicle))
            crmd_wake_island(world, chassis);
        if (crmd_body_is(world, chassis, CRMD_IS_AWAKE) && !crmd_join_vehicle(world, vehicle)) return false;
    }
    for (int i = 0; i < step->vehicles.count; i++)
        step->vehicles.at[i].wheel_work = step->wheels.at + step->vehicles.at[i].first_wheel_work;
    crmd_count_work(world, CRMD_WORK_OF_MANIFOLD, step->candidates.count);
    crmd_count_work(world, CRMD_WORK_OF_WHEEL, step->wheels.count);
    // What has woken may disturb a vehicle or a rig that has been passed over.
    progress->join_again |= crmd_count_awake_bodies(world) != awake;
    return true;
}

void crmd_release_vehicle_step(crm_memory *memory, crmd_vehicle_step *step) {
    if (!step) return;
    CRM_RELEASE(memory, step->vehicles);
    CRM_RELEASE(memory, step->wheels);
    CRM_RELEASE(memory, step->candidates);
    CRM_RELEASE(memory, step->shapes);
    crm_release(memory, step, sizeof *step);
}
