// Writes the rows of the trace, of the list of events and of the list of particles.
#include "tables.h"

#include "csv.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

void crmd_write_trace_header(FILE *stream) {
    static const char *const columns[] = {"x,y,angle,vx,vy,w", "x,y,z,qx,qy,qz,qw,vx,vy,vz,wx,wy,wz"};
    fprintf(stream, "step,time,body,%s\n", columns[CRMD_DIMENSIONS - 2]);
}

void crmd_write_trace(FILE *stream, const crmd_world *world, const scene_file *scene, int step, double time) {
    for (int i = 0; i < scene->body_count; i++) {
        if (scene->bodies[i].is_static) continue;
        const crmd_body body = {scene->bodies[i].id};
        const crmd_dvec position = crmd_body_absolute_position(world, body);
        const crmd_rotation rotation = crmd_body_rotation(world, body);
        const crmd_vec velocity =
            scene->bodies[i].is_character ? crmd_character_read(world, body).velocity : crmd_body_velocity(world, body);
        const crmd_spin spin = crmd_body_angular_velocity(world, body);
        fprintf(stream, "%d,%.9g", step, time);
        csv_name(stream, scene->bodies[i].name);
        csv_coordinates(stream, &position, sizeof position);
        csv_floats(stream, &rotation, sizeof rotation);
        csv_floats(stream, &velocity, sizeof velocity);
        csv_floats(stream, &spin, sizeof spin);
        fputc('\n', stream);
    }
}

void crmd_write_events_header(FILE *stream) { fputs("time,kind,a,b,speed,impulse,energy\n", stream); }

// Null for the events that the list leaves out.
static const char *kind_of(crm_event_type type) {
    switch (type) {
    case CRM_IMPACT: return "impact";
    case CRM_SENSOR_ENTER: return "enter";
    case CRM_SENSOR_EXIT: return "exit";
    case CRM_TEAR: return "tear";
    case CRM_JOINT_BREAK: return "break";
    case CRM_BLOW_UP: return "blow_up";
    case CRM_GIVE_WAY: return "give_way";
    case CRM_STOP: return "stop";
    default: return NULL;
    }
}

static const char *name_of(const crmd_world *world, crmd_body body) {
    const scene_body *entry = body.id ? crmd_body_user_data(world, body) : NULL;
    return entry ? entry->name : "";
}

static void write_rig_event(FILE *stream, const scene_file *scene, const crmd_event *event) {
    int rig = 0;
    while (scene->rig_ids[rig] != event->rig.id) rig++;
    fprintf(stream, ",rigs[%d],", rig);
    if (event->type == CRM_TEAR) fprintf(stream, "%d", event->stick);
    fputs(",,,\n", stream);
}

void crmd_write_events(FILE *stream, const crmd_world *world, const scene_file *scene, double start, double end) {
    int count;
    const crmd_event *events = crmd_world_events(world, &count);
    for (int i = 0; i < count; i++) {
        const crmd_event *event = &events[i];
        const char *kind = kind_of(event->type);
        if (!kind) continue;
        // The engine's step is rounded to a float, and may end a hair after the next one starts.
        fprintf(stream, "%.9g,%s", fmin(start + event->time, end), kind);
        if (event->rig.id) {
            write_rig_event(stream, scene, event);
            continue;
        }
        csv_name(stream, name_of(world, event->body_a));
        csv_name(stream, name_of(world, event->body_b));
        const float measures[] = {event->speed, event->impulse, event->energy};
        if (event->type == CRM_IMPACT)
            csv_floats(stream, measures, sizeof measures);
        else
            fputs(",,,", stream);
        fputc('\n', stream);
    }
}

static crmd_dvec absolute(const crmd_world *world, crmd_vec position) {
    crmd_dvec sum = crmd_world_origin(world);
    double coordinates[CRMD_DIMENSIONS];
    float offsets[CRMD_DIMENSIONS];
    memcpy(coordinates, &sum, sizeof sum);
    memcpy(offsets, &position, sizeof position);
    for (int i = 0; i < CRMD_DIMENSIONS; i++) coordinates[i] += (double)offsets[i];
    memcpy(&sum, coordinates, sizeof sum);
    return sum;
}

enum { FAR_FROM_ORIGIN = 1000 };

// A set may be far from the origin, where floats are coarse. Such a one is read from an origin at its first particle.
void crmd_write_particles(FILE *stream, crmd_world *world, scene_file *scene) {
    const crmd_dvec origin = crmd_world_origin(world);
    fprintf(stream, "set,%s,life\n", CRMD_DIMENSIONS == 2 ? "x,y,vx,vy" : "x,y,z,vx,vy,vz");
    for (int index = 0; index < scene->particle_set_count; index++) {
        const crmd_particles set = {scene->particle_ids[index]};
        crmd_vec first = {0};
        const int count = crmd_particles_read(world, set, &first, NULL, NULL, 1);
        if (crmd_vec_length(first) > FAR_FROM_ORIGIN) crmd_world_set_origin(world, absolute(world, first));
        crmd_vec *vectors = malloc(2 * ((size_t)count + 1) * sizeof *vectors);
        float *lives = malloc(((size_t)count + 1) * sizeof *lives);
        if (vectors && lives)
            crmd_particles_read(world, set, vectors, vectors + count, lives, count);
        else
            scene_fail(scene, "out of memory for the particles");
        for (int i = 0; vectors && lives && i < count; i++) {
            fprintf(stream, "%d", index);
            const crmd_dvec position = absolute(world, vectors[i]);
            csv_coordinates(stream, &position, sizeof position);
            csv_floats(stream, &vectors[count + i], sizeof *vectors);
            csv_floats(stream, &lives[i], sizeof *lives);
            fputc('\n', stream);
        }
        free(vectors);
        free(lives);
        crmd_world_set_origin(world, origin);
    }
}
