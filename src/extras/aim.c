// Finds an aim line by a rehearsal: the ball is stepped in a world of its own, which takes in each shape, standing
// still, as the ball comes near it. So every force, material and seam acts as it will, by the same code.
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
#include "math/frame.h"
#include "math/vector.h"
#include "world/checks.h"
#include "world/effects.h"
#include "world/records.h"
#include "world/terrain.h"
#include "world/tuning.h"
#include "world/world.h"

enum { CRMD_MAX_AIM_STEPS = 100000 };

// The rehearsal looks this many times as far ahead as the ball's speed would take it in a step: a bounce can turn spin
// into speed.
#define CRMD_AIM_FORESIGHT 2.0f

// Hulls, terrain, regions and the pair table are borrowed, since a step only reads them.
typedef struct crmd_rehearsal {
    const crmd_world *real;
    crmd_world *stage;
    int real_body, ball, body; // the ball's body and shape in the real world, and its body on the stage
    crm_bits taken;            // shapes of the real world
    crm_ints originals;        // of each shape on the stage
    float boost;               // m/s: the most that a shape on the stage can add to the ball's speed
    bool out_of_memory;

    crmd_aim_point *points;
    int capacity, count, bounces;
} crmd_rehearsal;

CRM_INLINE float crmd_material_boost(const crm_material *material) {
    return material->kick + crm_abs(material->surface_speed);
}

// Its kinds name their body, so those alone are copied. Returns its index on the stage, or zero.
static int crmd_borrow_terrain(crmd_rehearsal *play, const crmd_terrain *real, int body) {
    crmd_world *stage = play->stage;
    const int index = crm_max_int(stage->shapes.terrains.count, 1);
    crmd_terrain copy = *real;
    CRM_CLEAR(copy.kinds);
    if (!CRM_RESERVE(&stage->memory, stage->shapes.terrains, index + 1) ||
        !CRM_RESERVE(&stage->memory, copy.kinds, real->kinds.count))
        return 0;
    for (; copy.kinds.count < real->kinds.count; copy.kinds.count++) {
        crmd_kind *kind = &copy.kinds.at[copy.kinds.count];
        *kind = real->kinds.at[copy.kinds.count];
        kind->shape.body = body;
        play->boost = crm_max(play->boost, crmd_material_boost(&kind->shape.material));
    }
    stage->shapes.terrains.at[index] = copy;
    stage->shapes.terrains.count = index + 1;
    return index;
}

// Gives a shape a body of its own on the stage. Returns that, or zero when memory runs out.
static int crmd_stage_shape(crmd_rehearsal *play, int shape, crmd_body_def *def) {
    const crmd_world *real = play->real;
    crmd_world *stage = play->stage;
    crmd_shape_record record = real->shapes.record[shape];
    const int body = crm_slots_find(&stage->bodies.slots, stage->tag, crmd_body_create(stage, def).id);
    if (!body || !crmd_reserve_shape(stage) ||
        !crmd_reserve_proxies(stage, 1, def->type == CRM_DYNAMIC, record.type == CRM_PLANE) ||
        !CRM_RESERVE(&stage->memory, play->originals, crm_slots_needed(&stage->shapes.slots)))
        return 0;
    if (record.terrain) {
        record.terrain = crmd_borrow_terrain(play, crmd_terrain_of(real, &record), body);
        if (!record.terrain) return 0;
    }
    stage->bodies.transform[body].frame = stage->bodies.start_transform[body].frame =
        crmd_origin_frame(real, record.body, real->bodies.transform[record.body].frame);
    record.next = 0;
    record.may_have_pairs = false;
    play->originals.at[crmd_attach_shape(stage, body, &record)] = shape;
    play->boost = crm_max(play->boost, crmd_material_boost(&record.material));
    return body;
}

static void crmd_stage_scenery(void *context, int shape) {
    crmd_rehearsal *play = (crmd_rehearsal *)context;
    const crmd_shape_record *shapes = play->real->shapes.record;
    if (crm_bits_has(&play->taken, shape) || shapes[shape].sensor ||
        !crmd_shapes_should_collide(play->real, &shapes[play->ball], &shapes[shape]))
        return;
    crm_bits_add(&play->taken, shape);
    crmd_body_def def;
    CRM_CLEAR(def);
    def.type = CRM_STATIC;
    play->out_of_memory |= !crmd_stage_shape(play, shape, &def);
}

// Takes in all that the ball could reach in a step.
static void crmd_dress_stage(crmd_rehearsal *play, float seconds) {
    crmd_world *stage = play->stage;
    const int body = play->body;
    const crmd_velocity *velocity = &stage->bodies.velocity[body];
    const float size = stage->bodies.sweep[body].max_extent + stage->bodies.sweep[body].convex_radius;
    float speed = crmd_length(velocity->linear) + size * crmd_spin_length(velocity->angular);
    if (stage->forces) {
        stage->seconds = seconds;
        crmd_compute_field_force(stage, body);
        const crmd_field_force *pull = &stage->bodies.field_force[body];
        speed += crmd_length(stage->forces->roll[body]) +
                 crmd_length(pull->drive) * seconds / (1 + pull->linear_damping * seconds);
    }
    speed += crmd_length(crmd_free_acceleration(stage, body)) * seconds;
    const crmd_bounds now = crmd_body_surround(stage, body, stage->bodies.transform[body].frame.position);
    for (float boost = -1; boost < play->boost && !play->out_of_memory;) {
        boost = play->boost;
        const float reach =
            CRMD_AIM_FORESIGHT * (speed + 2 * boost) * seconds + CRMD_SPECULATIVE_SLOPS * CRMD_SLOP * stage->unit;
        crmd_visit_shapes_in(play->real, crmd_bounds_grow(now, reach), crmd_stage_scenery, play);
    }
}

static bool crmd_open_rehearsal(crmd_rehearsal *play, const crmd_aim *aim) {
    const crmd_world *real = play->real;
    crmd_world_def setting;
    CRM_CLEAR(setting);
    setting.gravity = real->gravity;
    setting.units_per_meter = real->unit;
    setting.substep_rate = real->substep_rate;
    setting.impact_threshold = crm_min(real->impact_threshold, CRMD_RESTING_SPEED * real->unit);
    setting.never_sleep = real->never_sleep;
    setting.allocator = real->memory.allocator;
    crmd_world *stage = play->stage = crmd_world_create(&setting);
    if (!stage || !crm_bits_reserve(&stage->memory, &play->taken, real->shapes.slots.all.count) ||
        (real->forces && !crmd_open_forces(stage)))
        return false;
    stage->shapes.polytopes.at = real->shapes.polytopes.at;
    stage->pairings = real->pairings;

    const crmd_body_record *record = &real->bodies.record[play->real_body];
    crmd_body_def def;
    CRM_CLEAR(def);
    def.constant_force = record->constant_force;
    def.linear_damping = real->bodies.load[play->real_body].linear_damping;
    def.angular_damping = real->bodies.load[play->real_body].angular_damping;
    def.locks = record->locks;
    def.never_sleep = crmd_body_is(real, play->real_body, CRMD_NEVER_SLEEPS);
    if (real->forces) {
        def.effects = real->forces->effects[play->real_body];
        stage->forces->regions = real->forces->regions;
    }
    play->body = crmd_stage_shape(play, play->ball, &def);
    if (!play->body) return false;
    const crmd_body body = crmd_body_handle(stage, play->body);
    crmd_body_set_mass(stage, body, &record->mass);
    crmd_set_velocity(stage, play->body, aim->velocity, aim->angular_velocity);
    if (def.effects.floor.footing == CRM_FLOOR_ROLLING) crmd_body_set_roll(stage, body, aim->roll);
    return true;
}

static void crmd_close_rehearsal(crmd_rehearsal *play) {
    crmd_world *stage = play->stage;
    if (!stage) return;
    for (int i = 1; i < stage->shapes.terrains.count; i++)
        CRM_RELEASE(&stage->memory, stage->shapes.terrains.at[i].kinds);
    CRM_RELEASE(&stage->memory, stage->shapes.terrains);
    CRM_RELEASE(&stage->memory, play->taken);
    CRM_RELEASE(&stage->memory, play->originals);
    CRM_CLEAR(stage->shapes.terrains);
    CRM_CLEAR(stage->shapes.polytopes);
    CRM_CLEAR(stage->pairings);
    if (stage->forces) CRM_CLEAR(stage->forces->regions);
    crmd_world_destroy(stage);
}

static void crmd_add_aim_point(crmd_rehearsal *play, crmd_vec position, double time, int shape, crmd_vec normal) {
    const crmd_aim_point point = {position, (float)time, {shape ? crmd_shape_handle(play->real, shape).id : 0}, normal};
    if (play->count < play->capacity) play->points[play->count] = point;
    play->count++;
}

static void crmd_mark_ball(crmd_rehearsal *play, double time) {
    const crmd_world *stage = play->stage;
    const crmd_shape_record *ball = &stage->shapes.record[stage->bodies.record[play->body].first_shape];
    crmd_add_aim_point(play, crmd_shape_frame(stage, ball).position, time, 0, crmd_zero());
}

// Adds the bounces of the step that began at `time`. Returns whether the line goes on.
static bool crmd_mark_bounces(crmd_rehearsal *play, const crmd_aim *aim, double time) {
    const crmd_world *stage = play->stage, *real = play->real;
    for (int i = 0; i < stage->events.count; i++) {
        const crmd_event *event = &stage->events.at[i];
        if (event->type != CRM_IMPACT) continue;
        const bool first = event->body_a.id == crmd_body_handle(stage, play->body).id;
        const int shape =
            play->originals
                .at[crm_slots_find(&stage->shapes.slots, stage->tag, (first ? event->shape_b : event->shape_a).id)];
        const crmd_vec normal = first ? crmd_neg(event->normal) : event->normal;
        crmd_add_aim_point(play, crmd_add_scaled(event->point, normal, real->shapes.record[play->ball].radius),
                           time + (double)event->time, shape, normal);
        if (++play->bounces == aim->bounces || crmd_body_is(real, real->shapes.record[shape].body, CRMD_IS_DYNAMIC))
            return false;
    }
    return true;
}

// False when memory runs out.
static bool crmd_rehearse(crmd_rehearsal *play, const crmd_aim *aim, int steps) {
    crmd_mark_ball(play, 0);
    for (int i = 0; i < steps && crmd_body_is(play->stage, play->body, CRMD_IS_AWAKE); i++) {
        crmd_dress_stage(play, aim->step);
        if (play->out_of_memory || !crmd_step(play->stage, aim->step)) return false;
        if (!crmd_mark_bounces(play, aim, i * (double)aim->step)) break;
        crmd_mark_ball(play, (i + 1) * (double)aim->step);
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
    if (!world || !crm_check_given(CRMD_CALL(world), "aim", aim)) return 0;
    const crm_call call = CRMD_CALL(world);
    crmd_aim asked = *aim;
    crmd_rehearsal play;
    CRM_CLEAR(play);
    play.real = world;
    play.points = points;
    play.capacity = capacity;
    play.real_body = CRMD_FIND_BODY(world, aim->body);
    play.ball = play.real_body ? crmd_find_aimed_ball(world, call, play.real_body) : 0;
    if (!play.ball || !crmd_check_aim(world, call, &asked) || !crm_check_room(call, points, capacity)) return 0;
    const bool done = crmd_open_rehearsal(&play, &asked) &&
                      crmd_rehearse(&play, &asked, 1 + (int)(asked.seconds / asked.step - 0.01f));
    crmd_close_rehearsal(&play);
    return done ? play.count : crm_fail(call, CRM_OUT_OF_MEMORY, "out of memory");
}
