// Rigid bodies. Given a bad handle, a function that reads returns zeros and leaves a message.
#pragma once

#include "carom/forces.h"
#include "carom/shape.h"

// All zeros is a dynamic body at the origin. Until it has a solid shape, its mass is 1 kg and nothing turns it.
typedef struct crmd_body_def {
    crm_body_type type;         // what moves it
    crmd_vec position;          // m, of the body's origin, which need not be its centre of mass
    crmd_rotation rotation;     // about that origin
    crmd_vec velocity;          // m/s, of the centre of mass
    crmd_spin angular_velocity; // rad/s
    crmd_shape_def shape;       // its first shape, unless the geometry is left zero
    float mass;                 // kg, with the inertia scaled to match; zero takes it from the shapes' density
    crmd_vec constant_force;    // N, at the centre of mass, on every step
    float linear_damping;       // 1/s: left alone, the speed falls as exp(-damping t)
    float angular_damping;      // 1/s: likewise for its spin
    crmd_effects effects;       // its own gravity, drag, thrust, brake and floor
    uint32_t locks;             // CRM_LOCK_ bits
    bool asleep;                // it starts at rest, and stays so until something disturbs it
    bool never_sleep;           // it keeps itself and what it touches awake
    bool disabled;              // it starts outside the simulation
    void *user_data;            // the game's own
    float sleep_speed;          // m/s under which it counts as at rest; zero means 0.05 metres a second
    bool stop_at_hit;           // at its first hit it stops there and is disabled, with a CRM_STOP event
} crmd_body_def;

// Makes a body. Returns a null handle on failure. `def` may be null.
CRM_API crmd_body crmd_body_create(crmd_world *world, const crmd_body_def *def);
// Destroys the body with its shapes and joints, and wakes what touched it.
CRM_API crm_status crmd_body_destroy(crmd_world *world, crmd_body body);
// Whether the handle names a body of this world. Never an error.
CRM_API bool crmd_body_exists(const crmd_world *world, crmd_body body);
// Its shapes, oldest first.
CRM_API int crmd_body_shapes(const crmd_world *world, crmd_body body, crmd_shape *shapes, int capacity);
// The first of those, which is the one in its definition if that had one. A null handle if it has none.
CRM_API crmd_shape crmd_body_shape(const crmd_world *world, crmd_body body);

// Where it is.

// Its origin, in the world.
CRM_API crmd_vec crmd_body_position(const crmd_world *world, crmd_body body);
// The same in doubles, from the world's fixed zero. It does not change when the world's origin moves.
CRM_API crmd_dvec crmd_body_absolute_position(const crmd_world *world, crmd_body body);
// How it is turned.
CRM_API crmd_rotation crmd_body_rotation(const crmd_world *world, crmd_body body);
// Its position and rotation.
CRM_API crmd_pose crmd_body_pose(const crmd_world *world, crmd_body body);
// A pose between the one before the latest step (blend 0) and the one after it (blend 1), for drawing.
CRM_API crmd_pose crmd_body_blended_pose(const crmd_world *world, crmd_body body, float blend);
// The centre of mass, in the world.
CRM_API crmd_vec crmd_body_center(const crmd_world *world, crmd_body body);
// The axis-aligned box around all its shapes, sensors included, in the world. With none, it is the body's origin.
CRM_API crmd_bounds crmd_body_bounds(const crmd_world *world, crmd_body body);
// Puts the body elsewhere at once, with its velocity kept and nothing hit on the way.
CRM_API crm_status crmd_body_teleport(crmd_world *world, crmd_body body, crmd_pose pose);
// Gives a kinematic body the velocity that takes it to `target` in `seconds`, and stops it there.
CRM_API crm_status crmd_body_move_to(crmd_world *world, crmd_body body, crmd_pose target, float seconds);

// How it moves. Setting a velocity wakes the body; a static body has none to set.

// The velocity of its centre of mass, in m/s.
CRM_API crmd_vec crmd_body_velocity(const crmd_world *world, crmd_body body);
// Sets the velocity of its centre of mass.
CRM_API crm_status crmd_body_set_velocity(crmd_world *world, crmd_body body, crmd_vec velocity);
// Its angular velocity, in rad/s.
CRM_API crmd_spin crmd_body_angular_velocity(const crmd_world *world, crmd_body body);
// Sets its angular velocity.
CRM_API crm_status crmd_body_set_angular_velocity(crmd_world *world, crmd_body body, crmd_spin angular_velocity);
// The velocity of the part of the body that is at a world point.
CRM_API crmd_vec crmd_body_velocity_at(const crmd_world *world, crmd_body body, crmd_vec point);

// Its momentum, in N s. This and the next two are zero unless the body is dynamic.
CRM_API crmd_vec crmd_body_momentum(const crmd_world *world, crmd_body body);
// Its angular momentum about its centre of mass, in N m s.
CRM_API crmd_spin crmd_body_angular_momentum(const crmd_world *world, crmd_body body);
// Its kinetic energy, in J.
CRM_API float crmd_body_kinetic_energy(const crmd_world *world, crmd_body body);

// Pushing it. A force or torque lasts for the next step; an impulse acts at once. Points are in the world. These wake
// the body, and do nothing to one that is static, kinematic or disabled.

// A force in N, at the centre of mass.
CRM_API crm_status crmd_body_apply_force(crmd_world *world, crmd_body body, crmd_vec force);
// A force at a point, which also turns the body.
CRM_API crm_status crmd_body_apply_force_at(crmd_world *world, crmd_body body, crmd_vec force, crmd_vec point);
// A torque in N m.
CRM_API crm_status crmd_body_apply_torque(crmd_world *world, crmd_body body, crmd_spin torque);
// An impulse in N s, at the centre of mass.
CRM_API crm_status crmd_body_apply_impulse(crmd_world *world, crmd_body body, crmd_vec impulse);
// An impulse at a point, which also turns the body.
CRM_API crm_status crmd_body_apply_impulse_at(crmd_world *world, crmd_body body, crmd_vec impulse, crmd_vec point);
// An angular impulse in N m s.
CRM_API crm_status crmd_body_apply_angular_impulse(crmd_world *world, crmd_body body, crmd_spin impulse);

// The force, in N, that acts at its centre of mass on every step.
CRM_API crmd_vec crmd_body_constant_force(const crmd_world *world, crmd_body body);
// Sets its constant force, and wakes it if that differs from before.
CRM_API crm_status crmd_body_set_constant_force(crmd_world *world, crmd_body body, crmd_vec force);

// Its mass.

// How much matter a body has, and where.
typedef struct crmd_mass {
    float mass;           // kg
    crmd_vec center;      // m, in the body's frame
    crmd_inertia inertia; // kg m^2 about that centre, in the body's axes; zero when nothing can turn the body
} crmd_mass;

// What the body has as a dynamic body, whatever its type is now.
CRM_API crmd_mass crmd_body_mass(const crmd_world *world, crmd_body body);
// Overrides its mass, centre and inertia, whatever shapes come and go. Null goes back to what the shapes' density
// gives.
CRM_API crm_status crmd_body_set_mass(crmd_world *world, crmd_body body, const crmd_mass *mass);

// Its settings.

// Whether it is dynamic, static or kinematic.
CRM_API crm_body_type crmd_body_type(const crmd_world *world, crmd_body body);
// Changes its type. A body with a plane or terrain cannot become dynamic.
CRM_API crm_status crmd_body_set_type(crmd_world *world, crmd_body body, crm_body_type type);
// Whether it is in the simulation.
CRM_API bool crmd_body_is_enabled(const crmd_world *world, crmd_body body);
// Takes it out or puts it back. A disabled body keeps its state, but does not move or meet anything.
CRM_API crm_status crmd_body_set_enabled(crmd_world *world, crmd_body body, bool enabled);
// Whether steps move it. Static and disabled bodies are never awake.
CRM_API bool crmd_body_is_awake(const crmd_world *world, crmd_body body);
// Wakes it or puts it to sleep, and with it all that it touches or is joined to. Sleep takes their velocity away.
CRM_API crm_status crmd_body_set_awake(crmd_world *world, crmd_body body, bool awake);
// Whether it is kept from falling asleep.
CRM_API bool crmd_body_never_sleeps(const crmd_world *world, crmd_body body);
// Keeps it awake, or lets it sleep again.
CRM_API crm_status crmd_body_set_never_sleep(crmd_world *world, crmd_body body, bool never_sleep);
// The speed, in m/s, that every point of it must stay under for its island to fall asleep: its own, or the default.
CRM_API float crmd_body_sleep_speed(const crmd_world *world, crmd_body body);
// Sets its sleep speed, or with zero the default. Wakes a dynamic body if that is lower than before.
CRM_API crm_status crmd_body_set_sleep_speed(crmd_world *world, crmd_body body, float sleep_speed);
// Its CRM_LOCK_ bits.
CRM_API uint32_t crmd_body_locks(const crmd_world *world, crmd_body body);
// Replaces its locks.
CRM_API crm_status crmd_body_set_locks(crmd_world *world, crmd_body body, uint32_t locks);
// The rate, in 1/s, at which its speed dies away.
CRM_API float crmd_body_linear_damping(const crmd_world *world, crmd_body body);
// Sets its linear damping.
CRM_API crm_status crmd_body_set_linear_damping(crmd_world *world, crmd_body body, float damping);
// The rate, in 1/s, at which its spin dies away.
CRM_API float crmd_body_angular_damping(const crmd_world *world, crmd_body body);
// Sets its angular damping.
CRM_API crm_status crmd_body_set_angular_damping(crmd_world *world, crmd_body body, float damping);
// The game's pointer.
CRM_API void *crmd_body_user_data(const crmd_world *world, crmd_body body);
// Replaces the game's pointer.
CRM_API crm_status crmd_body_set_user_data(crmd_world *world, crmd_body body, void *user_data);

// What it touches.

// A touch between two shapes, as one of their bodies feels it.
typedef struct crmd_contact {
    crmd_shape shape, other_shape; // this body's, and the one that it touches
    crmd_body other_body;          // which has that one
    crmd_vec point;                // m: the centre of pressure, in the world
    crmd_vec normal;               // unit vector, pointing into this body
    crmd_vec force;                // N on this body, friction included, at the end of the latest step it was awake in
    int part;                      // of the shape that is terrain, if one is
    float separation;              // m; negative where the shapes overlap
} crmd_contact;

// What it touches now, also while it sleeps. Sensors are left out.
CRM_API int crmd_body_contacts(const crmd_world *world, crmd_body body, crmd_contact *contacts, int capacity);
