// Runs a scene on Box3D with its default settings.
#include "engine.h"
#include "memory.h"

#include <box3d/box3d.h>
#include <stdlib.h>

enum { SUBSTEPS = 4 }; // what its manual recommends

typedef struct simulation {
    b3WorldId world;
    b3BodyId *bodies;
    b3MeshData *ground; // which must outlive the world
} simulation;

static b3Vec3 to_peer(vector v) { return (b3Vec3){v.x, v.y, v.z}; }
static void *allocate(int32_t size, int32_t alignment) { return counted_allocate((size_t)size, (size_t)alignment); }

static void add_hull(b3BodyId body, const b3ShapeDef *def, const scene_shape *shape) {
    b3Vec3 points[MAX_HULL_POINTS];
    for (int i = 0; i < MAX_HULL_POINTS; i++) points[i] = to_peer(shape->points[i]);
    b3HullData *hull = memory_or_exit(b3CreateHull(points, shape->point_count, shape->point_count));
    b3CreateHullShape(body, def, hull);
    b3DestroyHull(hull);
}

static void add_shape(b3BodyId body, const scene_shape *shape) {
    b3ShapeDef def = b3DefaultShapeDef();
    def.density = shape->density;
    def.baseMaterial.friction = shape->friction;
    def.baseMaterial.restitution = shape->restitution;
    def.filter.groupIndex = shape->group;
    if (shape->kind == SHAPE_BALL) {
        b3CreateSphereShape(body, &def, &(b3Sphere){.radius = shape->radius});
    } else if (shape->kind == SHAPE_CAPSULE) {
        const b3Vec3 end = to_peer(shape->half_axis);
        b3CreateCapsuleShape(body, &def, &(b3Capsule){b3Neg(end), end, shape->radius});
    } else if (shape->kind == SHAPE_BOX) {
        const vector size = shape->size;
        const b3BoxHull box = b3MakeOffsetBoxHull(size.x / 2, size.y / 2, size.z / 2, to_peer(shape->offset));
        b3CreateHullShape(body, &def, &box.base);
    } else {
        add_hull(body, &def, shape);
    }
}

static b3BodyId add_body(b3WorldId world, const scene *s, const scene_body *body) {
    static const b3BodyType types[] = {
        [BODY_DYNAMIC] = b3_dynamicBody, [BODY_STATIC] = b3_staticBody, [BODY_KINEMATIC] = b3_kinematicBody};
    b3BodyDef def = b3DefaultBodyDef();
    def.type = types[body->kind];
    def.position = to_peer(body->position);
    def.linearVelocity = to_peer(body->velocity);
    def.angularVelocity = (b3Vec3){0, 0, body->spin};
    def.isAwake = !body->asleep;
    def.isBullet = body->bullet;
    def.motionLocks.angularX = def.motionLocks.angularY = def.motionLocks.angularZ = body->upright;
    const b3BodyId made = b3CreateBody(world, &def);
    for (int i = 0; i < body->shape_count; i++) add_shape(made, &s->shapes[body->first_shape + i]);
    return made;
}

// Box3D's joints turn about the z axis of their frames.
static void place_joint(b3JointDef *def, const simulation *run, const scene *s, const scene_joint *joint) {
    const b3Quat rotation =
        joint->cone > 0 ? b3ComputeQuatBetweenUnitVectors((b3Vec3){0, 0, 1}, to_peer(joint->axis)) : b3Quat_identity;
    def->bodyIdA = run->bodies[joint->a];
    def->bodyIdB = run->bodies[joint->b];
    def->localFrameA = (b3Transform){to_peer(scene_local_anchor(s, joint, joint->a)), rotation};
    def->localFrameB = (b3Transform){to_peer(scene_local_anchor(s, joint, joint->b)), rotation};
}

static void add_joint(const simulation *run, const scene *s, const scene_joint *joint) {
    if (joint->hinge) {
        b3RevoluteJointDef def = b3DefaultRevoluteJointDef();
        place_joint(&def.base, run, s, joint);
        def.enableLimit = joint->turn > 0;
        def.lowerAngle = -joint->turn;
        def.upperAngle = joint->turn;
        def.enableMotor = joint->motor_torque > 0;
        def.motorSpeed = joint->motor_speed;
        def.maxMotorTorque = joint->motor_torque;
        b3CreateRevoluteJoint(run->world, &def);
        return;
    }
    b3SphericalJointDef def = b3DefaultSphericalJointDef();
    place_joint(&def.base, run, s, joint);
    def.enableConeLimit = joint->cone > 0;
    def.coneAngle = joint->cone;
    def.enableTwistLimit = joint->turn > 0;
    def.lowerTwistAngle = -joint->turn;
    def.upperTwistAngle = joint->turn;
    b3CreateSphericalJoint(run->world, &def);
}

static b3MeshData *add_ground(b3WorldId world, const scene *s) {
    const b3MeshDef def = {.vertices = (b3Vec3 *)s->ground_vertices,
                           .indices = s->ground_indices,
                           .vertexCount = s->ground_vertex_count,
                           .triangleCount = s->ground_triangle_count,
                           .identifyEdges = true};
    b3MeshData *mesh = memory_or_exit(b3CreateMesh(&def, NULL, 0));
    const b3BodyDef body = b3DefaultBodyDef();
    const b3ShapeDef shape = b3DefaultShapeDef();
    b3CreateMeshShape(b3CreateBody(world, &body), &shape, mesh, (b3Vec3){1, 1, 1});
    return mesh;
}

static void *create(const scene *s, int threads) {
    b3SetAllocator(allocate, counted_release);
    b3WorldDef def = b3DefaultWorldDef();
    def.gravity = (b3Vec3){0, s->gravity, 0};
    def.enableSleep = !s->never_sleep;
    def.workerCount = (uint32_t)threads;
    simulation *run = memory_or_exit(malloc(sizeof *run));
    run->world = b3CreateWorld(&def);
    run->bodies = memory_or_exit(calloc((size_t)s->body_count, sizeof *run->bodies));
    run->ground = s->ground_vertices ? add_ground(run->world, s) : NULL;
    for (int i = 0; i < s->body_count; i++) run->bodies[i] = add_body(run->world, s, &s->bodies[i]);
    for (int i = 0; i < s->joint_count; i++) add_joint(run, s, &s->joints[i]);
    return run;
}

static void step(void *run) { b3World_Step(((simulation *)run)->world, STEP_SECONDS, SUBSTEPS); }

static vector point(void *run, int body, vector local) {
    const b3Pos at = b3Body_GetWorldPoint(((simulation *)run)->bodies[body], to_peer(local));
    return (vector){at.x, at.y, at.z};
}

static vector velocity(void *run, int body) {
    const b3Vec3 v = b3Body_GetLinearVelocity(((simulation *)run)->bodies[body]);
    return (vector){v.x, v.y, v.z};
}

static void set_velocity(void *run, int body, vector v) {
    b3Body_SetLinearVelocity(((simulation *)run)->bodies[body], to_peer(v));
}

static float cast_ray(void *run, vector origin, vector translation) {
    const b3RayResult hit = b3World_CastRayClosest(((simulation *)run)->world, to_peer(origin), to_peer(translation),
                                                   b3DefaultQueryFilter());
    return hit.hit ? hit.fraction : 1;
}

static void destroy(void *context) {
    simulation *run = context;
    b3DestroyWorld(run->world);
    if (run->ground) b3DestroyMesh(run->ground);
    free(run->bodies);
    free(run);
}

const engine box3d_engine = {.name = "Box3D",
                             .create = create,
                             .step = step,
                             .point = point,
                             .velocity = velocity,
                             .set_velocity = set_velocity,
                             .destroy = destroy,
                             .cast_ray = cast_ray};
