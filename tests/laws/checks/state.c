// Reads bodies and rigs through the public API, and sums their mass, momentum and energy.
#include "state.h"

static void add_mass(totals *t, double mass, vec3 position, vec3 velocity, vec3 gravity) {
    t->mass += mass;
    t->center = add_scaled(t->center, position, mass);
    t->momentum = add_scaled(t->momentum, velocity, mass);
    t->angular_momentum = add_scaled(t->angular_momentum, cross(position, velocity), mass);
    t->force = add_scaled(t->force, gravity, mass);
    t->kinetic += mass * dot(velocity, velocity) / 2;
    t->potential -= mass * dot(gravity, position);
    t->motion += mass * length(velocity);
}

// Adds what a vehicle's springs and spinning wheels hold. The generator's all face along x, so their axles are along
// -z.
static void read_wheels(const crmd_world *world, crmd_body chassis, body_state *b, totals *t) {
    crmd_wheel_state wheels[CRM_MAX_WHEELS];
    crmd_wheel_def defs[CRM_MAX_WHEELS];
    const int count = crmd_vehicle_wheels(world, chassis, wheels, CRM_MAX_WHEELS);
    crmd_vehicle_wheel_definitions(world, chassis, defs, CRM_MAX_WHEELS);
    t->potential += crmd_vehicle_read(world, chassis).stored_energy;
    for (int i = 0; i < count; i++) {
        const crmd_pose turned = {.rotation = wheels[i].pose.rotation};
        const vec3 axle = IS_3D ? to_world(turned, xyz(0, 0, -1)) : (vec3){0, 0, -1};
        const vec3 momentum = scale(axle, defs[i].inertia * (wheels[i].spin + dot(axle, b->spin)));
        t->angular_momentum = add(t->angular_momentum, momentum);
        b->wheel_momentum += length(momentum);
    }
}

static void read_body(const crmd_world *world, const scene_body *body, body_state *b, state *out) {
    const crmd_body handle = body->handle;
    *b = (body_state){.is_enabled = crmd_body_exists(world, handle) && crmd_body_is_enabled(world, handle)};
    if (!b->is_enabled) return;
    b->is_dynamic = crmd_body_type(world, handle) == CRM_DYNAMIC;
    b->is_awake = crmd_body_is_awake(world, handle);
    b->pose = crmd_body_pose(world, handle);
    b->center = from_vec(crmd_body_center(world, handle));
    b->velocity = from_vec(crmd_body_velocity(world, handle));
    b->spin = from_spin(crmd_body_angular_velocity(world, handle));
    out->awake += b->is_awake;
    if (!b->is_dynamic) return;

    totals *t = &out->total;
    const vec3 force = from_vec(crmd_body_constant_force(world, handle));
    b->mass = crmd_body_mass(world, handle).mass;
    b->angular_momentum = from_spin(crmd_body_angular_momentum(world, handle));
    add_mass(t, b->mass, b->center, b->velocity, out->gravity);
    t->angular_momentum = add(t->angular_momentum, b->angular_momentum);
    t->kinetic += dot(b->angular_momentum, b->spin) / 2;
    t->motion += b->mass * length(b->spin) * body->radius;
    if (crmd_vehicle_exists(world, handle)) read_wheels(world, handle, b, t);
    t->force = add(t->force, force);
    out->has_constant_force |= length(force) > 0;
    out->sleepers += !b->is_awake;
    out->has_foothold |= has_foothold(world, handle);
}

static void read_rig(const scene *s, int index, state *out) {
    const scene_rig *rig = &s->rigs[index];
    out->rig_is_awake[index] = false;
    if (!crmd_rig_exists(s->world, rig->handle)) return;
    out->rig_is_awake[index] = crmd_rig_is_awake(s->world, rig->handle);
    out->awake += out->rig_is_awake[index];
    out->sleepers += !out->rig_is_awake[index];
    for (int i = 0; i < rig->points; i++) {
        point_state *p = &out->points[out->point_count++];
        *p = (point_state){index, i, rig->point_mass, from_vec(crmd_rig_point_position(s->world, rig->handle, i)),
                           from_vec(crmd_rig_point_velocity(s->world, rig->handle, i))};
        add_mass(&out->total, p->mass, p->position, p->velocity, out->gravity);
    }
}

void read_state(const scene *s, state *out) {
    out->total = (totals){0};
    out->point_count = out->awake = out->sleepers = 0;
    out->has_constant_force = out->has_foothold = false;
    out->gravity = from_vec(crmd_world_gravity(s->world));
    for (int i = 0; i < s->body_count; i++) read_body(s->world, &s->bodies[i], &out->bodies[i], out);
    for (int i = 0; i < s->rig_count; i++) read_rig(s, i, out);
    if (out->total.mass > 0) out->total.center = scale(out->total.center, 1 / out->total.mass);
}

bool any_fell_asleep(const scene *s, const state *before, const state *after) {
    for (int i = 0; i < s->body_count; i++)
        if (before->bodies[i].is_awake && !after->bodies[i].is_awake) return true;
    for (int i = 0; i < s->rig_count; i++)
        if (before->rig_is_awake[i] && !after->rig_is_awake[i]) return true;
    return false;
}

static const char totals_helpers[] =
    "// Sums in three dimensions. Angular momentum is about the origin.\n"
    "typedef struct totals {\n"
    "    double mass, moment[3], momentum[3], angular_momentum[3], energy;\n"
    "} totals;\n"
    "\n"
    "static void add_mass(totals *t, const crmd_world *world, double mass, crmd_vec position, crmd_vec velocity) {\n"
    "    const crmd_vec gravity = crmd_world_gravity(world);\n"
    "    float x[3] = {0}, v[3] = {0}, g[3] = {0};\n"
    "    memcpy(x, &position, sizeof position), memcpy(v, &velocity, sizeof velocity);\n"
    "    memcpy(g, &gravity, sizeof gravity);\n"
    "    t->mass += mass;\n"
    "    for (int i = 0, j = 1, k = 2; i < 3; j = k, k = i++) {\n"
    "        t->moment[i] += mass * x[i], t->momentum[i] += mass * v[i];\n"
    "        t->angular_momentum[i] += mass * x[j] * v[k] - mass * x[k] * v[j];\n"
    "        t->energy += mass * v[i] * v[i] / 2 - mass * g[i] * x[i];\n"
    "    }\n"
    "}\n"
    "\n"
    "// `point_masses` has that of a point of each rig.\n"
    "static totals measure(const crmd_world *world, const crmd_rig *rigs, const double *point_masses, int rig_count) "
    "{\n"
    "    totals t = {0};\n"
    "    crmd_placement all[256];\n"
    "    for (int n = crmd_world_bodies(world, all, 256); n--;) {\n"
    "        const crmd_body b = all[n].body;\n"
    "        if (crmd_body_type(world, b) != CRM_DYNAMIC || !crmd_body_is_enabled(world, b)) continue;\n"
    "        add_mass(&t, world, crmd_body_mass(world, b).mass, crmd_body_center(world, b), crmd_body_velocity(world, "
    "b));\n"
    "        const crmd_spin own = crmd_body_angular_momentum(world, b), spin = crmd_body_angular_velocity(world, b);\n"
    "        float l[3] = {0}, w[3] = {0};\n"
    "        memcpy((char *)(l + 3) - sizeof own, &own, sizeof own), memcpy((char *)(w + 3) - sizeof own, &spin, "
    "sizeof own);\n"
    "        for (int i = 0; i < 3; i++) t.angular_momentum[i] += l[i], t.energy += (double)l[i] * w[i] / 2;\n"
    "        if (crmd_vehicle_exists(world, b)) t.energy += crmd_vehicle_read(world, b).stored_energy;\n"
    "    }\n"
    "    for (int r = 0; r < rig_count; r++)\n"
    "        for (int n = crmd_rig_points(world, rigs[r], NULL, 0); n--;)\n"
    "            add_mass(&t, world, point_masses[r], crmd_rig_point_position(world, rigs[r], n),\n"
    "                     crmd_rig_point_velocity(world, rigs[r], n));\n"
    "    return t;\n"
    "}\n";

static void end_with_totals(failure *f, const scene *s, const char *variable) {
    static text rigs, masses;
    text_clear(&rigs), text_clear(&masses);
    int count = 0;
    for (const scene_rig *rig = s->rigs; rig < s->rigs + s->rig_count; rig++) {
        if (!crmd_rig_exists(s->world, rig->handle)) continue;
        text_add(&rigs, "%s%s", count ? ", " : "", name_of(s->transcript, RIG_HANDLE, rig->handle.id));
        text_add(&masses, "%s%.17g", count++ ? ", " : "", rig->point_mass);
    }
    f->helpers = totals_helpers;
    if (count == 0)
        end_with(f, "const totals %s = measure(world, NULL, NULL, 0);", variable);
    else
        end_with(f, "const totals %s = measure(world, (crmd_rig[]){%s}, (double[]){%s}, %d);", variable, rigs.chars,
                 masses.chars, count);
}

void end_with_change(failure *f, const scene *s) {
    end_with_totals(f, s, "before");
    end_with(f, "second_part(world);");
    end_with_totals(f, s, "after");
}
