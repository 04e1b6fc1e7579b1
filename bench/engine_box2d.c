// Runs a scene on Box2D 3 with its default settings.
#include "engine.h"
#include "ground.h"
#include "memory.h"

#include <box2d/box2d.h>
#include <stdlib.h>

enum { SUBSTEPS = 4 }; // what its manual recommends

typedef struct simulation {
    b2WorldId world;
    b2BodyId *bodies;
} simulation;

static b2Vec2 to_peer(vector v) { return (b2Vec2){v.x, v.y}; }
static void *allocate(size_t size, int alignment) { return counted_allocate(size, (size_t)alignment); }

static void release(void *memory, size_t size) {
    (void)size;
    counted_release(memory);
}

// Box2D reports a buffer that it outgrows from inside its step, and should not be charged for the printing.
static void ignore_message(const char *message) { (void)message; }

static b2Polygon make_polygon(const scene_shape *shape) {
    if (shape->kind == SHAPE_BOX)
        return b2MakeOffsetBox(shape->size.x / 2, shape->size.y / 2, to_peer(shape->offset), b2Rot_identity);
    b2Vec2 points[MAX_HULL_POINTS];
    for (int i = 0; i < MAX_HULL_POINTS; i++) points[i] = to_peer(shape->points[i]);
    const b2Hull hull = b2ComputeHull(points, shape->point_count);
    return b2MakePolygon(&hull, 0);
}

static void add_shape(b2BodyId body, const scene_shape *shape) {
    b2ShapeDef def = b2DefaultShapeDef();
    def.density = shape->density;
    def.material.friction = shape->friction;
    def.material.restitution = shape->restitution;
    def.filter.groupIndex = shape->group;
    if (shape->kind == SHAPE_BALL) {
        b2CreateCircleShape(body, &def, &(b2Circle){.radius = shape->radius});
    } else if (shape->kind == SHAPE_CAPSULE) {
        const b2Vec2 end = to_peer(shape->half_axis);
        b2CreateCapsuleShape(body, &def, &(b2Capsule){b2Neg(end), end, shape->radius});
    } else {
        const b2Polygon polygon = make_polygon(shape);
        b2CreatePolygonShape(body, &def, &polygon);
    }
}

static b2BodyId add_body(b2WorldId world, const scene *s, const scene_body *body) {
    static const b2BodyType types[] = {
        [BODY_DYNAMIC] = b2_dynamicBody, [BODY_STATIC] = b2_staticBody, [BODY_KINEMATIC] = b2_kinematicBody};
    b2BodyDef def = b2DefaultBodyDef();
    def.type = types[body->kind];
    def.position = to_peer(body->position);
    def.linearVelocity = to_peer(body->velocity);
    def.angularVelocity = body->spin;
    def.isAwake = !body->asleep;
    def.isBullet = body->bullet;
    def.motionLocks.angularZ = body->upright;
    const b2BodyId made = b2CreateBody(world, &def);
    for (int i = 0; i < body->shape_count; i++) add_shape(made, &s->shapes[body->first_shape + i]);
    return made;
}

static void add_joint(const simulation *run, const scene *s, const scene_joint *joint) {
    b2RevoluteJointDef def = b2DefaultRevoluteJointDef();
    def.base.bodyIdA = run->bodies[joint->a];
    def.base.bodyIdB = run->bodies[joint->b];
    def.base.localFrameA.p = to_peer(scene_local_anchor(s, joint, joint->a));
    def.base.localFrameB.p = to_peer(scene_local_anchor(s, joint, joint->b));
    def.enableLimit = joint->turn > 0;
    def.lowerAngle = -joint->turn;
    def.upperAngle = joint->turn;
    def.enableMotor = joint->motor_torque > 0;
    def.motorSpeed = joint->motor_speed;
    def.maxMotorTorque = joint->motor_torque;
    b2CreateRevoluteJoint(run->world, &def);
}

static void add_ground(b2WorldId world, const scene *s) {
    b2Vec2 *points = flat_ground_points(s);
    const b2BodyDef body = b2DefaultBodyDef();
    b2ChainDef def = b2DefaultChainDef();
    def.points = points;
    def.count = s->ground_vertex_count;
    b2CreateChain(b2CreateBody(world, &body), &def);
    free(points);
}

static void *create(const scene *s, int threads) {
    b2SetAllocator(allocate, release);
    b2SetLogFcn(ignore_message);
    b2WorldDef def = b2DefaultWorldDef();
    def.gravity = (b2Vec2){0, s->gravity};
    def.enableSleep = !s->never_sleep;
    def.workerCount = threads;
    simulation *run = memory_or_exit(malloc(sizeof *run));
    run->world = b2CreateWorld(&def);
    run->bodies = memory_or_exit(calloc((size_t)s->body_count, sizeof *run->bodies));
    if (s->ground_vertices) add_ground(run->world, s);
    for (int i = 0; i < s->body_count; i++) run->bodies[i] = add_body(run->world, s, &s->bodies[i]);
    for (int i = 0; i < s->joint_count; i++) add_joint(run, s, &s->joints[i]);
    return run;
}

static void step(void *run) { b2World_Step(((simulation *)run)->world, STEP_SECONDS, SUBSTEPS); }

static vector point(void *run, int body, vector local) {
    const b2Pos at = b2Body_GetWorldPoint(((simulation *)run)->bodies[body], to_peer(local));
    return (vector){at.x, at.y, 0};
}

static vector velocity(void *run, int body) {
    const b2Vec2 v = b2Body_GetLinearVelocity(((simulation *)run)->bodies[body]);
    return (vector){v.x, v.y, 0};
}

static void set_velocity(void *run, int body, vector v) {
    b2Body_SetLinearVelocity(((simulation *)run)->bodies[body], to_peer(v));
}

static float cast_ray(void *run, vector origin, vector translation) {
    const b2RayResult hit = b2World_CastRayClosest(((simulation *)run)->world, to_peer(origin), to_peer(translation),
                                                   b2DefaultQueryFilter());
    return hit.hit ? hit.fraction : 1;
}

static void destroy(void *context) {
    simulation *run = context;
    b2DestroyWorld(run->world);
    free(run->bodies);
    free(run);
}

const engine box2d_engine = {.name = "Box2D",
                             .create = create,
                             .step = step,
                             .point = point,
                             .velocity = velocity,
                             .set_velocity = set_velocity,
                             .destroy = destroy,
                             .cast_ray = cast_ray};
