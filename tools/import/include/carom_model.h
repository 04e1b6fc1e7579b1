// Reads a glTF, GLB or OBJ model, and adds its collision to a 3D world. See docs/models.md.
//
// Lengths are the model's own, with y up.
#pragma once

#include <carom3d.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

// A model that has been read, or the reason why it could not be.
typedef struct crm_model crm_model;

// What a node becomes, with all that is under it.
typedef enum crm_model_role {
    CRM_MODEL_SOLID,   // its meshes collide
    CRM_MODEL_CONVEX,  // each of its meshes collides as one hull
    CRM_MODEL_DYNAMIC, // it is one dynamic body
    CRM_MODEL_SENSOR,  // its meshes' hulls are sensors
    CRM_MODEL_SKIP     // it is left out
} crm_model_role;

// Overrules what the file says of the nodes that have a name. The file's own name, without its extension, is the root.
typedef struct crm_model_choice {
    const char *name;    // with or without its suffix
    crm_model_role role; // what it is to be
} crm_model_choice;

// All zeros reads a model in metres from the disk.
typedef struct crm_model_options {
    const crm_model_choice *choices; // as the command's --solid, --convex, --dynamic, --sensor and --skip
    int choice_count;                // how many there are
    float units_per_meter;           // ratio of a metre to the model's unit; zero means 1
    const float *gravity;            // metres/s^2 down the y axis; null means 9.81
    // Gives a file's bytes in place of the disk, or null if there is no such file. They are copied at once.
    const void *(*read)(void *user, const char *path, size_t *size);
    void *user; // passed to it
} crm_model_options;

// Reads a model. Returns null only when memory runs out; otherwise ask crm_model_error. `options` may be null, and is
// not kept. Call it from one thread at a time.
crm_model *crm_model_open(const char *path, const crm_model_options *options);
// Frees it. Worlds do not need their model to stay open. Null is allowed.
void crm_model_close(crm_model *model);

// "file: place: cause", or null if nothing has failed.
const char *crm_model_error(const crm_model *model);
// Lines that say what was taken as solid and what was skipped.
const char *crm_model_report(const crm_model *model);

// The gravity and length unit that suit the model. A world that it is added to must have that unit.
crm3_world_def crm_model_world_def(const crm_model *model);
// Makes the bodies and joints, with null user data, and a label for each node and material. Find them with
// crm3_world_find_label. On failure the bodies are taken out again.
bool crm_model_add(crm_model *model, crm3_world *world);

#ifdef __cplusplus
}
#endif
