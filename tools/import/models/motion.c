// Reads the "motion" of KHR_physics_rigid_bodies: a body's velocity, gravity and mass.
#include "plan.h"

// How many times the largest finite moment of inertia stands for an infinite one beside it.
static const double immovable = 1e4;

static const json_t *motion_of(const plan_body *body) {
    return json_object_get(gltf_extension(body->node->json, GLTF_PHYSICS), "motion");
}

// The extension writes an infinite mass or moment as zero.
void plan_motion(crm_model *model, plan_body *body, const json_t *motion) {
    crm_level *level = &model->level;
    crm3_body_def *def = &body->def;
    const vec3 zero = {0, 0, 0};
    def->velocity = vec3_to(affine_direction(body->pose, gltf_vec(level, motion, "linearVelocity", zero)));
    def->angular_velocity = vec3_to(affine_direction(body->pose, gltf_vec(level, motion, "angularVelocity", zero)));
    if (def->type != CRM_DYNAMIC) return;
    const double mass = gltf_number(level, motion, "mass", -1, 0);
    if (mass > 0) def->mass = (float)mass;
    if (mass == 0) def->locks |= CRM_LOCK_X | CRM_LOCK_Y | CRM_LOCK_Z;
    if (vec3_length(gltf_vec(level, motion, "inertiaDiagonal", (vec3){1, 1, 1})) == 0) def->locks |= CRM_LOCK_ROTATION;
    const double factor = gltf_number(level, motion, "gravityFactor", 1, -INFINITY);
    def->effects.own_gravity = factor != 1;
    if (factor != 1) def->effects.gravity = vec3_to((vec3){0, -factor * model->gravity, 0});
}

// I = sum over the principal axes u of moment u u^T.
static crm3_inertia inertia_from(crm_level *level, const json_t *motion, vec3 diagonal) {
    double q[4] = {0, 0, 0, 1}, sums[6] = {0};
    gltf_numbers(level, motion, "inertiaOrientation", q, 4);
    const affine axes = affine_from_rotation((crm3_rotation){(float)q[0], (float)q[1], (float)q[2], (float)q[3]});
    const double moments[3] = {diagonal.x, diagonal.y, diagonal.z};
    for (int i = 0; i < 3; i++) {
        if (moments[i] < 0) import_fail(level, "inertiaDiagonal must not be negative");
        const double moment = moments[i] > 0 ? moments[i] : immovable * vec3_length(diagonal);
        const vec3 u = axes.axes[i];
        const double terms[6] = {u.x * u.x, u.y * u.y, u.z * u.z, u.x * u.y, u.x * u.z, u.y * u.z};
        for (int k = 0; k < 6; k++) sums[k] += moment * terms[k];
    }
    return (crm3_inertia){(float)sums[0], (float)sums[1], (float)sums[2],
                          (float)sums[3], (float)sums[4], (float)sums[5]};
}

void plan_mass(crm_model *model, int index) {
    crm_level *level = &model->level;
    plan_body *body = model->bodies.at[index];
    const json_t *motion = motion_of(body);
    const vec3 diagonal = gltf_vec(level, motion, "inertiaDiagonal", (vec3){0, 0, 0});
    const bool has_center = json_object_get(motion, "centerOfMass"), has_inertia = vec3_length(diagonal) > 0;
    body->has_own_mass = body->def.type == CRM_DYNAMIC && (has_center || has_inertia);
    if (!body->has_own_mass) return;
    body->mass = crm3_body_mass(model->trial, model->trial_bodies[index]);
    const affine to_body = affine_compose(affine_inverse(body->pose), body->node->world);
    if (has_center)
        body->mass.center = vec3_to(affine_point(to_body, gltf_vec(level, motion, "centerOfMass", diagonal)));
    if (has_inertia) body->mass.inertia = inertia_from(level, motion, diagonal);
    if (crm3_body_set_mass(model->trial, model->trial_bodies[index], &body->mass) != CRM_OK)
        import_fail(level, "%s", crm3_world_error(model->trial));
}
