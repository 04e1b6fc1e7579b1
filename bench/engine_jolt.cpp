// Runs a scene on Jolt with its default settings, but for damping, of which the scenes have none.
#include <Jolt/Jolt.h>

#include <Jolt/Core/Factory.h>
#include <Jolt/Core/JobSystemSingleThreaded.h>
#include <Jolt/Core/JobSystemThreadPool.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/BroadPhase/BroadPhaseLayerInterfaceTable.h>
#include <Jolt/Physics/Collision/BroadPhase/ObjectVsBroadPhaseLayerFilterTable.h>
#include <Jolt/Physics/Collision/GroupFilter.h>
#include <Jolt/Physics/Collision/ObjectLayerPairFilterTable.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/ConvexHullShape.h>
#include <Jolt/Physics/Collision/Shape/MeshShape.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>
#include <Jolt/Physics/Collision/Shape/StaticCompoundShape.h>
#include <Jolt/Physics/Constraints/HingeConstraint.h>
#include <Jolt/Physics/Constraints/PointConstraint.h>
#include <Jolt/Physics/Constraints/SwingTwistConstraint.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/Physics/Vehicle/VehicleCollisionTester.h>
#include <Jolt/Physics/Vehicle/VehicleConstraint.h>
#include <Jolt/Physics/Vehicle/WheeledVehicleController.h>
#include <Jolt/RegisterTypes.h>

#include <cstdio>
#include <cstdlib>
#include <memory>
#include <vector>

extern "C" {
#include "engine.h"
}

using namespace JPH;

namespace {

enum : ObjectLayer { FIXED, MOVING, LAYERS };

// Jolt's tables do not grow. These are enough for every workload, and a step that overflows them ends the run.
constexpr uint PAIRS_PER_BODY = 16, CONTACTS_PER_BODY = 10, SCRATCH_BYTES_PER_BODY = 12000, SPARE_BODIES = 100;

[[noreturn]] void fail(const char *message) {
    std::fprintf(stderr, "carom_bench: Jolt: %s\n", message);
    std::exit(EXIT_FAILURE);
}

Vec3 to_peer(vector v) { return {v.x, v.y, v.z}; }

struct group_filter final : GroupFilter {
    bool CanCollide(const CollisionGroup &a, const CollisionGroup &b) const override {
        return a.GetGroupID() != b.GetGroupID();
    }
};

struct layer_tables {
    BroadPhaseLayerInterfaceTable trees{LAYERS, LAYERS};
    ObjectLayerPairFilterTable pairs{LAYERS};

    layer_tables() {
        for (const ObjectLayer layer : {FIXED, MOVING}) {
            trees.MapObjectToBroadPhaseLayer(layer, BroadPhaseLayer(static_cast<uint8>(layer)));
            pairs.EnableCollision(layer, MOVING);
        }
    }
};

struct simulation {
    layer_tables layers;
    ObjectVsBroadPhaseLayerFilterTable tree_filter{layers.trees, LAYERS, layers.pairs, LAYERS};
    Ref<GroupFilter> groups = new group_filter;
    std::unique_ptr<TempAllocator> scratch;
    std::unique_ptr<JobSystem> jobs;
    PhysicsSystem system;
    std::vector<Body *> bodies;
    std::vector<WheeledVehicleController *> cars; // by body
};

Ref<Shape> made(const ShapeSettings &settings) {
    const Shape::ShapeResult result = settings.Create();
    if (result.HasError()) fail(result.GetError().c_str());
    return result.Get();
}

Ref<Shape> dense(ConvexShapeSettings &&settings, float density) {
    settings.SetDensity(density);
    return made(settings);
}

Ref<Shape> make_convex(const scene_shape &shape) {
    if (shape.kind == SHAPE_BALL) return dense(SphereShapeSettings(shape.radius), shape.density);
    if (shape.kind == SHAPE_BOX) return dense(BoxShapeSettings(to_peer(shape.size) / 2), shape.density);
    if (shape.kind == SHAPE_CAPSULE)
        return dense(CapsuleShapeSettings(to_peer(shape.half_axis).Length(), shape.radius), shape.density);
    Array<Vec3> points;
    for (int i = 0; i < shape.point_count; i++) points.push_back(to_peer(shape.points[i]));
    return dense(ConvexHullShapeSettings(points), shape.density);
}

// A compound of one part comes out as that part.
Ref<Shape> make_shape(const scene_shape *shapes, int count) {
    StaticCompoundShapeSettings compound;
    for (const scene_shape *shape = shapes; shape < shapes + count; shape++) {
        const Quat rotation =
            shape->kind == SHAPE_CAPSULE ? Quat::sFromTo(Vec3::sAxisY(), to_peer(shape->half_axis)) : Quat::sIdentity();
        compound.AddShape(to_peer(shape->offset), rotation, make_convex(*shape));
    }
    return made(compound);
}

Body *add_body(simulation &run, const scene &s, const scene_body &body) {
    const scene_shape &first = s.shapes[body.first_shape];
    const EMotionType type = body.kind == BODY_DYNAMIC  ? EMotionType::Dynamic
                             : body.kind == BODY_STATIC ? EMotionType::Static
                                                        : EMotionType::Kinematic;
    BodyCreationSettings settings(make_shape(&first, body.shape_count), to_peer(body.position), Quat::sIdentity(), type,
                                  body.kind == BODY_STATIC ? FIXED : MOVING);
    settings.mLinearVelocity = to_peer(body.velocity);
    settings.mAngularVelocity = {0, 0, body.spin};
    settings.mLinearDamping = settings.mAngularDamping = 0;
    settings.mFriction = first.friction;
    settings.mRestitution = first.restitution;
    settings.mAllowSleeping = !s.never_sleep;
    if (body.upright)
        settings.mAllowedDOFs = EAllowedDOFs::TranslationX | EAllowedDOFs::TranslationY | EAllowedDOFs::TranslationZ;
    if (body.bullet) settings.mMotionQuality = EMotionQuality::LinearCast;
    if (first.group < 0) settings.mCollisionGroup = {run.groups, static_cast<uint32>(-first.group), 0};
    BodyInterface &bodies = run.system.GetBodyInterfaceNoLock();
    Body *added = bodies.CreateBody(settings);
    bodies.AddBody(added->GetID(), body.asleep ? EActivation::DontActivate : EActivation::Activate);
    return added;
}

Constraint *make_joint(const scene_joint &joint, Body &a, Body &b) {
    if (joint.hinge) {
        HingeConstraintSettings hinge;
        hinge.mPoint1 = hinge.mPoint2 = to_peer(joint.anchor);
        hinge.mHingeAxis1 = hinge.mHingeAxis2 = Vec3::sAxisZ();
        hinge.mLimitsMax = joint.turn > 0 ? joint.turn : JPH_PI;
        hinge.mLimitsMin = -hinge.mLimitsMax;
        hinge.mMotorSettings.SetTorqueLimit(joint.motor_torque);
        auto *constraint = static_cast<HingeConstraint *>(hinge.Create(a, b));
        if (joint.motor_torque > 0) constraint->SetMotorState(EMotorState::Velocity);
        constraint->SetTargetAngularVelocity(joint.motor_speed);
        return constraint;
    }
    if (joint.cone > 0) {
        SwingTwistConstraintSettings ball;
        ball.mPosition1 = ball.mPosition2 = to_peer(joint.anchor);
        ball.mTwistAxis1 = ball.mTwistAxis2 = to_peer(joint.axis);
        ball.mPlaneAxis1 = ball.mPlaneAxis2 = to_peer(joint.axis).GetNormalizedPerpendicular();
        ball.mNormalHalfConeAngle = ball.mPlaneHalfConeAngle = joint.cone;
        ball.mTwistMinAngle = -joint.turn;
        ball.mTwistMaxAngle = joint.turn;
        return ball.Create(a, b);
    }
    PointConstraintSettings pin;
    pin.mPoint1 = pin.mPoint2 = to_peer(joint.anchor);
    return pin.Create(a, b);
}

// Like Carom's default, it has anti-roll bars and drives all four wheels, and it stands about as high.
WheeledVehicleController *add_wheels(simulation &run, const scene &s, Body &chassis) {
    VehicleConstraintSettings car;
    car.mForward = Vec3::sAxisX();
    auto *controller = new WheeledVehicleControllerSettings;
    car.mController = controller;
    for (int i = 0; i < 4; i++) {
        auto *wheel = new WheelSettingsWV;
        wheel->mPosition = {i < 2 ? car_hub.x : -car_hub.x, car_hub.y + 0.2f, i % 2 ? car_hub.z : -car_hub.z};
        wheel->mSuspensionMinLength = 0;
        wheel->mSuspensionMaxLength = 0.31f;
        wheel->mWheelForward = car.mForward;
        wheel->mRadius = CAR_WHEEL_RADIUS;
        wheel->mWidth = CAR_WHEEL_WIDTH;
        wheel->mMaxSteerAngle = i < 2 ? CAR_LOCK : 0;
        car.mWheels.push_back(wheel);
    }
    controller->mDifferentials.resize(2);
    car.mAntiRollBars.resize(2);
    for (int axle = 0; axle < 2; axle++) {
        controller->mDifferentials[axle].mLeftWheel = car.mAntiRollBars[axle].mLeftWheel = 2 * axle;
        controller->mDifferentials[axle].mRightWheel = car.mAntiRollBars[axle].mRightWheel = 2 * axle + 1;
        controller->mDifferentials[axle].mEngineTorqueRatio = 0.5f;
    }
    auto *constraint = new VehicleConstraint(chassis, car);
    if (s.ray_wheels)
        constraint->SetVehicleCollisionTester(new VehicleCollisionTesterRay(MOVING));
    else
        constraint->SetVehicleCollisionTester(new VehicleCollisionTesterCastCylinder(MOVING));
    run.system.AddConstraint(constraint);
    run.system.AddStepListener(constraint);
    return static_cast<WheeledVehicleController *>(constraint->GetController());
}

void add_ground(simulation &run, const scene &s) {
    VertexList vertices;
    IndexedTriangleList triangles;
    for (const vector *v = s.ground_vertices; v < s.ground_vertices + s.ground_vertex_count; v++)
        vertices.emplace_back(v->x, v->y, v->z);
    const int *corner = s.ground_indices;
    for (int i = 0; i < s.ground_triangle_count; i++, corner += 3)
        triangles.emplace_back(corner[0], corner[1], corner[2]);
    BodyCreationSettings settings(made(MeshShapeSettings(vertices, triangles)), Vec3::sZero(), Quat::sIdentity(),
                                  EMotionType::Static, FIXED);
    settings.mFriction = s.shapes[0].friction;
    run.system.GetBodyInterfaceNoLock().CreateAndAddBody(settings, EActivation::DontActivate);
}

void *create(const scene *s, int threads) {
    if (!Factory::sInstance) {
        RegisterDefaultAllocator();
        Factory::sInstance = new Factory;
        RegisterTypes();
    }
    auto *run = new simulation;
    const uint room = static_cast<uint>(s->body_count) + SPARE_BODIES;
    run->scratch = std::make_unique<TempAllocatorImpl>(size_t{room} * SCRATCH_BYTES_PER_BODY);
    if (threads > 1)
        run->jobs = std::make_unique<JobSystemThreadPool>(cMaxPhysicsJobs, cMaxPhysicsBarriers, threads - 1);
    else
        run->jobs = std::make_unique<JobSystemSingleThreaded>(cMaxPhysicsJobs);
    run->system.Init(room, 0, room * PAIRS_PER_BODY, room * CONTACTS_PER_BODY, run->layers.trees, run->tree_filter,
                     run->layers.pairs);
    run->system.SetGravity({0, s->gravity, 0});
    if (s->ground_vertices) add_ground(*run, *s);
    for (int i = 0; i < s->body_count; i++) run->bodies.push_back(add_body(*run, *s, s->bodies[i]));
    for (int i = 0; i < s->body_count; i++)
        run->cars.push_back(s->bodies[i].car ? add_wheels(*run, *s, *run->bodies[i]) : nullptr);
    for (const scene_joint *joint = s->joints; joint < s->joints + s->joint_count; joint++)
        run->system.AddConstraint(make_joint(*joint, *run->bodies[joint->a], *run->bodies[joint->b]));
    run->system.OptimizeBroadPhase();
    return run;
}

void step(void *context) {
    auto *run = static_cast<simulation *>(context);
    if (run->system.Update(STEP_SECONDS, 1, run->scratch.get(), run->jobs.get()) != EPhysicsUpdateError::None)
        fail("a table of pairs or contacts is full");
}

vector point(void *run, int body, vector local) {
    const Vec3 at = static_cast<simulation *>(run)->bodies[body]->GetWorldTransform() * to_peer(local);
    return {at.GetX(), at.GetY(), at.GetZ()};
}

vector velocity(void *run, int body) {
    const Vec3 v = static_cast<simulation *>(run)->bodies[body]->GetLinearVelocity();
    return {v.GetX(), v.GetY(), v.GetZ()};
}

void set_velocity(void *context, int body, vector v) {
    auto *run = static_cast<simulation *>(context);
    run->system.GetBodyInterfaceNoLock().SetLinearVelocity(run->bodies[body]->GetID(), to_peer(v));
}

void drive(void *run, int body, float throttle, float steering) {
    static_cast<simulation *>(run)->cars[body]->SetDriverInput(throttle, steering, 0, 0);
}

void destroy(void *run) { delete static_cast<simulation *>(run); }

} // namespace

extern "C" const engine jolt_engine = {"Jolt",  create,  step,    point,   velocity, set_velocity,
                                       destroy, nullptr, nullptr, nullptr, nullptr,  drive};
