// Predicts an aim line by simulation. The ball is stepped in a scratch world, to which each shape of the real world is
// added, as a static one, when the ball comes near it. So every force, material and seam acts as it will, by the same
// code.
//
// This needs the engine's internals: the public API cannot share a hull or terrain between worlds, and building them
// again for each line would be slow and would round differently.
#include "api/shape.h"
#include "base/bits.h"
#include "base/memory.h"
#include "base/report.h"
#include "base/scalar.h"
#include "base/slots.h"
#include "carom/carom.h"
#include "collision/pairs.h"
#include "collision/proxies.h"
#include "dynamics/body.h"
#include "dynamics/step.h"
#include "features/forces/step.h"
#include "features/particles/cast.h"
#include "geometry/convex_kinds.h"
#include "math/frame.h"
#include "math/vector.h"
#include "world/checks.h"
#include "world/effects.h"
#include "world/records.h"
#include "world/terrain.h"
#include "world/tuning.h"
#include "world/world.h"

enum { CRMD_MAX_AIM_STEPS = 100000 };

// As a fraction of a step: a duration that passes a whole number of steps by no more than this takes no extra one.
#define CRMD_AIM_STEP_ROUNDING 0.01f

// Shapes are added within this many times the distance that the ball's speed would take it in a step: a bounce can turn
// spin into speed.
#define CRMD_AIM_LOOKAHEAD 2.0f

// The scratch world borrows the real one's hulls, terrain, regions and pairings of materials, since a step only reads
// them.
typedef struct crmd_aim_line {
    const crmd_world *real;
    crmd_world *scratch;
    int real_body, ball, body; // the ball's body and shape in the real world, and its body in the scratch world
    crm_bits added;            // the shapes of the real world that have been added
    crm_ints originals;        // the real shape for each of the scratch world's
    float boost;               // m/s: the most that an added shape can add to the ball's speed
    bool out_of_memory;

    crmd_aim_point *points;
    int capacity, count, bounces;
} crmd_aim_line;

CRM_INLINE float crmd_material_boost(const crm_material *material) {
    return material->kick + crm_abs(material->surface_speed);
}

// Shares a terrain with the scratch world. Only its `kinds` are copied, as they name their body. Returns its index
// there, or zero when memory runs out.
static int crmd_borrow_terrain(crmd_aim_line *line, const crmd_terrain *real, int body) {
    crmd_world *scratch = line->scratch;
    const int index = crm_max_int(scratch->shapes.terrains.count, 1);
    crmd_terrain copy = *real;
    CRM_CLEAR(copy.kinds);
    if (!CRM_RESERVE(&scratch->memory, scratch->shapes.terrains, index + 1) ||
        !CRM_RESERVE(&scratch->memory, copy.kinds, real->kinds.count))
        return 0;
    for (; copy.kinds.count < real->kinds.count; copy.kinds.count++) {
        crmd_part_kind_record *kind = &copy.kinds.at[copy.kinds.count];
        *kind = real->kinds.at[copy.kinds.count];
        kind->shape.body = body;
        line->boost = crm_max(line->boost, crmd_material_boost(&kind->shape.material));
    }
    scratch->shapes.terrains.at[index] = copy;
    scratch->shapes.terrains.count = index + 1;
    return index;
}

// Gives a shape a body of its own in the scratch world. Returns that, or zero when memory runs out.
static int crmd_aim_add_shape(crmd_aim_line *line, int shape, crmd_body_def *def) {
    const crmd_world *real = line->real;
    crmd_world *scratch = line->scratch;
    crmd_shape_record record = real->shapes.record[shape];
    const int body = crm_slots_find(&scratch->bodies.slots, scratch->tag, crmd_body_create(scratch, def).id);
    if (!body || !crmd_reserve_shape(scratch) ||
        !crmd_reserve_proxies(scratch, 1, def->type == CRM_DYNAMIC, crmd_is_unbounded(record.type)) ||
        !CRM_RESERVE(&scratch->memory, line->originals, crm_slots_needed(&scratch->shapes.slots)))
        return 0;
    if (record.terrain) {
        record.terrain = crmd_borrow_terrain(line, crmd_terrain_of(real, &record), body);
        if (!record.terrain) return 0;
    }
    scratch->bodies.transform[body] = scratch->bodies.start_transform[body] =
        crmd_origin_frame(real, record.body, real->bodies.transform[record.body]);
    record.next = 0;
    record.may_have_pairs = false;
    const crmd_shape_setting *setting = &real->shapes.setting[shape];
    line->originals.at[crmd_attach_shape(scratch, body, &record, setting)] = shape;
    line->boost = crm_max(line->boost, crmd_material_boost(&record.material) + crmd_length(setting->surface_velocity));
    return body;
}

static void crmd_aim_add_obstacle(void *context, int shape) {
    crmd_aim_line *line = (crmd_aim_line *)context;
    const crmd_shape_record *shapes = line->real->shapes.record;
    if (crm_bits_has(&line->added, shape) || shapes[shape].sensor ||
        !crmd_shapes_should_collide(line->real, &shapes[line->ball], &shapes[shape]))
        return;
    crm_bits_add(&line->added, shape);
    crmd_body_def def;
    CRM_CLEAR(def);
    def.type = CRM_STATIC;
    line->out_of_memory |= !crmd_aim_add_shape(line, shape, &def);
}

// Adds every shape that the ball could reach in a step.
static void crmd_aim_add_nearby_shapes(crmd_aim_line *line, float seconds) {
    crmd_world *scratch = line->scratch;
    const int body = line->body;
    const crmd_velocity *velocity = &scratch->bodies.velocity[body];
    const float size = scratch->bodies.sweep[body].max_extent + scratch->bodies.sweep[body].convex_radius;
    float speed = crmd_length(velocity->linear) + size * crmd_spin_length(velocity->angular);
    if (scratch->forces) {
        scratch->seconds = seconds;
        crmd_compute_field_force(scratch, body);
        const crmd_field_force *force = &scratch->bodies.field_force[body];
        speed += crmd_length(scratch->forces->roll[body]) +
                 crmd_length(force->drive) * seconds / (1 + force->linear_damping * seconds);
    }
    speed += crmd_length(crmd_free_acceleration(scratch, body)) * seconds;
    for (float boost = -1; boost < line->boost && !line->out_of_memory;) {
        boost = line->boost;
        const float reach =
            CRMD_AIM_LOOKAHEAD * (speed + 2 * boost) * seconds + CRMD_SPECULATIVE_SLOPS * CRMD_SLOP * scratch->unit;
        const crmd_bounds around = crmd_bounds_make(crmd_splat(-size - reach), crmd_splat(size + reach));
        crmd_visit_shapes_in(line->real,
                             crmd_aabb_in_trees(line->real, scratch->bodies.transform[body].position, around),
                             crmd_aim_add_obstacle, line);
    }
}

static bool crmd_aim_begin(crmd_aim_line *line, const crmd_aim *aim) {
    const crmd_world *real = line->real;
    crmd_world_def world_def;
    CRM_CLEAR(world_def);
    world_def.gravity = real->gravity;
    world_def.units_per_meter = real->unit;
    world_def.substep_rate = real->substep_rate;
    world_def.impact_threshold = crm_min(real->impact_threshold, CRMD_RESTING_SPEED * real->unit);
    world_def.never_sleep = real->never_sleep;
    world_def.allocator = real->memory.allocator;
    crmd_world *scratch = line->scratch = crmd_world_create(&world_def);
    if (!scratch || !crm_bits_reserve(&scratch->memory, &line->added, real->shapes.slots.all.count) ||
        (real->forces && !crmd_enable_forces(scratch)))
        return false;
    scratch->shapes.polytopes.at = real->shapes.polytopes.at;
    scratch->pairings = real->pairings;
    scratch->origin = real->origin;

    const crmd_body_record *record = &real->bodies.record[line->real_body];
    crmd_body_def def;
    CRM_CLEAR(def);
    def.constant_force = record->constant_force;
    def.linear_damping = real->bodies.load[line->real_body].linear_damping;
    def.angular_damping = real->bodies.load[line->real_body].angular_damping;
    def.locks = record->locks;
    def.stop_at_hit = (record->rules & CRMD_STOPS_AT_HIT) != 0;
    def.never_sleep = crmd_body_is(real, line->real_body, CRMD_NEVER_SLEEPS);
    def.sleep_speed = real->bodies.sleep_speed[line->real_body];
    if (real->forces) {
        def.effects = real->forces->effects[line->real_body];
        scratch->forces->regions = real->forces->regions;
    }
    line->body = crmd_aim_add_shape(line, line->ball, &def);
    if (!line->body) return false;
    const crmd_body body = crmd_body_handle(scratch, line->body);
    crmd_body_set_mass(scratch, body, &record->mass);
    crmd_set_velocity(scratch, line->body, aim->velocity, aim->angular_velocity);
    if (def.effects.floor.footing == CRM_FLOOR_ROLLING) crmd_body_set_roll(scratch, body, aim->roll);
    return true;
}

static void crmd_aim_end(crmd_aim_line *line) {
    crmd_world *scratch = line->scratch;
    if (!scratch) return;
    for (int i = 1; i < scratch->shapes.terrains.count; i++)
        CRM_RELEASE(&scratch->memory, scratch->shapes.terrains.at[i].kinds);
    CRM_RELEASE(&scratch->memory, scratch->shapes.terrains);
    CRM_RELEASE(&scratch->memory, line->added);
    CRM_RELEASE(&scratch->memory, line->originals);
    CRM_CLEAR(scratch->shapes.terrains);
    CRM_CLEAR(scratch->shapes.polytopes);
    CRM_CLEAR(scratch->pairings);
    if (scratch->forces) CRM_CLEAR(scratch->forces->regions);
    crmd_world_destroy(scratch);
}

static void crmd_add_aim_point(crmd_aim_line *line, crmd_vec position, double time, int shape, crmd_vec normal) {
    const crmd_aim_point point = {position, (float)time, {shape ? crmd_shape_handle(line->real, shape).id : 0}, normal};
    if (line->count < line->capacity) line->points[line->count] = point;
    line->count++;
}

static void crmd_aim_record_ball(crmd_aim_line *line, double time) {
    const crmd_world *scratch = line->scratch;
    const crmd_shape_record *ball = &scratch->shapes.record[scratch->bodies.record[line->body].first_shape];
    crmd_add_aim_point(line, crmd_export_point(scratch, crmd_shape_frame(scratch, ball).position), time, 0,
                       crmd_zero());
}

// Adds the bounces of the step that began at `time`. Returns whether the line goes on.
static bool crmd_aim_record_bounces(crmd_aim_line *line, const crmd_aim *aim, double time) {
    const crmd_world *scratch = line->scratch, *real = line->real;
    int count;
    const crmd_event *events = crmd_world_events(scratch, &count);
    for (int i = 0; i < count; i++) {
        const crmd_event *event = &events[i];
        if (event->type != CRM_IMPACT) continue;
        const bool first = event->body_a.id == crmd_body_handle(scratch, line->body).id;
        const crmd_shape other = first ? event->shape_b : event->shape_a;
        const int shape = line->originals.at[crm_slots_find(&scratch->shapes.slots, scratch->tag, other.id)];
        const crmd_vec normal = first ? crmd_neg(event->normal) : event->normal;
        crmd_add_aim_point(line, crmd_add_scaled(event->point, normal, real->shapes.record[line->ball].radius),
                           time + (double)event->time, shape, normal);
        if (++line->bounces == aim->bounces || crmd_body_is(real, real->shapes.record[shape].body, CRMD_IS_DYNAMIC))
            return false;
    }
    return true;
}

// False when memory runs out.
static bool crmd_aim_simulate(crmd_aim_line *line, const crmd_aim *aim, int steps) {
    crmd_aim_record_ball(line, 0);
    const crmd_body body = crmd_body_handle(line->scratch, line->body);
    for (int i = 0; i < steps && crmd_body_is_awake(line->scratch, body); i++) {
        crmd_aim_add_nearby_shapes(line, aim->step);
        if (line->out_of_memory || crmd_step(line->scratch, aim->step) < aim->step) return false;
        if (!crmd_aim_record_bounces(line, aim, i * (double)aim->step)) break;
        crmd_aim_record_ball(line, (i + 1) * (double)aim->step);
    }
    return true;
}

// The body's ball, or zero with a message.
static int crmd_find_aimed_ball(const crmd_world *world, crm_call call, int body) {
    int ball = 0, shapes = 0;
    for (int shape = world->bodies.record[body].first_shape; shape; shape = world->shapes.record[shape].next) {
        if (world->shapes.record[shape].sensor) continue;
        shapes++;
        if (world->shapes.record[shape].type == CRM_BALL) ball = shape;
    }
    if (!crmd_body_is(world, body, CRMD_IS_DYNAMIC)) return crm_fail(call, CRM_BAD_ARGUMENT, "body is not dynamic");
    return ball && shapes == 1 ? ball
                               : crm_fail(call, CRM_BAD_ARGUMENT, "body must have a ball as its only solid shape");
}

// Also fills in the defaults.
static bool crmd_check_aim(const crmd_world *world, crm_call call, crmd_aim *aim) {
    if (aim->seconds == 0) aim->seconds = 5;
    if (aim->step == 0) aim->step = 1.0f / 60;
    return crmd_check_velocity(world, call, "velocity", aim->velocity) &&
           crmd_check_spin(call, "angular_velocity", aim->angular_velocity) &&
           crmd_check_velocity(world, call, "roll", aim->roll) &&
           crm_check_not_negative(call, "bounces", (float)aim->bounces) &&
           crm_check_positive(call, "seconds", aim->seconds) &&
           crm_check_range(call, "step", aim->step, CRMD_MIN_STEP, CRMD_MAX_STEP) &&
           (aim->seconds / aim->step <= (float)CRMD_MAX_AIM_STEPS ||
            crm_fail(call, CRM_OVER_LIMIT, "seconds is %g, which is more than %d steps", (double)aim->seconds,
                     CRMD_MAX_AIM_STEPS));
}

int crmd_world_aim(const crmd_world *world, const crmd_aim *aim, crmd_aim_point *points, int capacity) {
    if (!world || !crm_check_not_null(CRMD_CALL(world), "aim", aim)) return 0;
    const crm_call call = CRMD_CALL(world);
    crmd_aim asked = *aim;
    crmd_aim_line line;
    CRM_CLEAR(line);
    line.real = world;
    line.points = points;
    line.capacity = capacity;
    line.real_body = CRMD_FIND_BODY(world, aim->body);
    line.ball = line.real_body ? crmd_find_aimed_ball(world, call, line.real_body) : 0;
    if (!line.ball || !crmd_check_aim(world, call, &asked) || !crm_check_output_array(call, points, capacity)) return 0;
    const bool done = crmd_aim_begin(&line, &asked) &&
                      crmd_aim_simulate(&line, &asked, 1 + (int)(asked.seconds / asked.step - CRMD_AIM_STEP_ROUNDING));
    crmd_aim_end(&line);
    return done ? line.count : crm_fail(call, CRM_OUT_OF_MEMORY, "out of memory");
}
