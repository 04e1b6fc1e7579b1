// The game's say in contacts: as data, which is copied and saved with the world, and through hooks.
#pragma once

#include "carom/types.h"

// The most impulse, in N s, that a shape takes from one body. Zero means no limit.
CRM_API float crmd_shape_max_impulse(const crmd_world *world, crmd_shape shape);
// Sets it. Past that impulse, or 60 times as many newtons of steady load, the shape gives way: CRM_GIVE_WAY is sent,
// and a dynamic body passes through it until they have parted. Terrain cannot have one.
CRM_API crm_status crmd_shape_set_max_impulse(crmd_world *world, crmd_shape shape, float max_impulse);

// The velocity of its surface, in m/s in its own axes.
CRM_API crmd_vec crmd_shape_surface_velocity(const crmd_world *world, crmd_shape shape);
// Sets it, and wakes what touches the shape. Each face carries things along at the part of it that lies in that face.
CRM_API crm_status crmd_shape_set_surface_velocity(crmd_world *world, crmd_shape shape, crmd_vec velocity);

// Whether a body stops at its first hit.
CRM_API bool crmd_body_stops_at_hit(const crmd_world *world, crmd_body body);
// Sets that. It acts only while the body is dynamic.
CRM_API crm_status crmd_body_set_stop_at_hit(crmd_world *world, crmd_body body, bool stop_at_hit);

// Whether two bodies have been set to ignore each other.
CRM_API bool crmd_body_is_ignoring(const crmd_world *world, crmd_body body, crmd_body other);
// Has two bodies pass through each other, sensors included, or meet again. It lasts until either is destroyed.
CRM_API crm_status crmd_body_set_ignoring(crmd_world *world, crmd_body body, crmd_body other, bool ignoring);

// A contact or an impact that is about to be solved. The hook may change the fields from `friction` on.
typedef struct crmd_collision {
    crmd_shape shape_a, shape_b;                 // a has asked for the hook, and b may have too
    crmd_body body_a, body_b;                    // of those shapes
    const crm_material *material_a, *material_b; // where they meet; valid during the call
    int part;                                    // of the shape that is terrain, if one is
    bool impact;      // they hit at `time`. Otherwise they touch at the start of the step, or may come to in it
    float time;       // s since the start of the step, or of its part if it is a long one
    crmd_vec point;   // m, in the world
    crmd_vec normal;  // unit vector from a to b
    float speed;      // m/s at which they close along the normal; negative if they part
    float separation; // m; negative where they overlap

    float friction;            // coefficient. A change to this alone sets the static friction too
    float static_friction;     // coefficient; raised to `friction` when lower
    float restitution;         // 0 to 1
    crmd_vec surface_velocity; // m/s in the world's axes, at which a's surface carries b along
    float max_impulse;         // N s past which they pass through each other. Zero means no limit
    bool until_apart;          // a contact that is cancelled stays so, with no more calls, until they have parted
} crmd_collision;

// Game code that a step calls, on the thread that called the step, and in an order that does not depend on threads.
// Either may be null. They may read bodies and shapes; a call that would change or copy the world is refused.
typedef struct crmd_contact_hooks {
    // Whether two shapes meet, a sensor included. It is asked in each step in which they touch or are about to.
    bool (*filter)(void *user, const crmd_world *world, crmd_shape a, crmd_shape b);
    // Returns false to cancel the contact for this step.
    bool (*pre_solve)(void *user, const crmd_world *world, crmd_collision *collision);
    void *user; // passed to both
} crmd_contact_hooks;

// Sets a world's hooks, or with null removes them. They are no part of its state: a restore keeps them, and a clone or
// a loaded world starts with none.
CRM_API crm_status crmd_world_set_contact_hooks(crmd_world *world, const crmd_contact_hooks *hooks);
// The CRM_HOOK_ bits that a shape has asked for.
CRM_API uint32_t crmd_shape_hooks(const crmd_world *world, crmd_shape shape);
// Replaces them, and wakes what touches it.
CRM_API crm_status crmd_shape_set_hooks(crmd_world *world, crmd_shape shape, uint32_t hooks);
