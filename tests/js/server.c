// A native game for lockstep.test.js to play beside. It answers each line with its world's hash:
//
//     step PUSH RUN | save FILE | load FILE
#include "carom/carom.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CRATES = 12, LARGEST_FILE = 1 << 20 };

static crmd_vec vec(float x, float y) { return (crmd_vec){.x = x, .y = y}; }

static bool make_slippery(void *user, const crmd_world *world, crmd_collision *collision) {
    (void)user;
    (void)world;
    collision->friction = 0.125f;
    return true;
}

static crmd_world *exchange(crmd_world *world, const char *path, bool saves) {
    static unsigned char bytes[LARGEST_FILE];
    FILE *file = fopen(path, saves ? "wb" : "rb");
    if (!file) exit(1);
    if (saves) {
        fwrite(bytes, 1, crmd_world_save(world, bytes, sizeof bytes), file);
    } else {
        crmd_world_destroy(world);
        world = crmd_world_load(bytes, fread(bytes, 1, sizeof bytes, file), NULL);
    }
    fclose(file);
    return world;
}

int main(void) {
    crmd_world *world = crmd_world_create(&(crmd_world_def){.gravity = vec(0, -9.81f), .tag = 7});
    crmd_body_create(world, &(crmd_body_def){.type = CRM_STATIC, .shape.geometry = crmd_plane(vec(0, 1))});
    crmd_body crates[CRATES];
    for (int i = 0; i < CRATES; i++) {
        const crmd_shape_def shape = {.geometry = crmd_capsule(vec(-0.3f, 0), vec(0.3f, 0.1f), 0.2f),
                                      .material = i % 2 ? &crm_rubber : CRM_MATERIAL(.density = 300),
                                      .hooks = i % 3 ? 0 : CRM_HOOK_PRE_SOLVE};
        crates[i] = crmd_body_create(world, &(crmd_body_def){.position = vec(0, (float)i + 1), .shape = shape});
    }
    crmd_joint_create(
        world,
        &(crmd_joint_def){.type = CRM_BALL_JOINT, .body_a = crates[0], .body_b = crates[1], .anchor = vec(0, 1)});
    crmd_humanoid_create(world, &(crmd_humanoid_def){.settings.position = vec(1, 2)});
    crmd_rig_attach(world, crmd_rope_create(world, &(crmd_rope_def){.from = vec(0, 3), .to = vec(2, 3)}), 0, crates[2]);
    const crmd_body hero =
        crmd_character_create(world, &(crmd_character_def){.geometry = crmd_ball(0.5f), .position = vec(-2, 1)});

    for (char line[512]; fgets(line, sizeof line, stdin); fflush(stdout)) {
        line[strcspn(line, "\n")] = '\0';
        if (strncmp(line, "step", 4) == 0) {
            char *rest;
            const float push = (float)strtod(line + 5, &rest), run = (float)strtod(rest, NULL);
            crmd_world_set_contact_hooks(world, &(crmd_contact_hooks){.pre_solve = make_slippery});
            crmd_body_apply_impulse(world, crates[3], vec(push, 0));
            crmd_character_drive(world, hero, &(crmd_platformer){.run_speed = 4}, &(crmd_controls){.run = vec(run, 0)},
                                 1.0f / 60, NULL);
            crmd_world_step(world, 1.0f / 60);
        } else {
            world = exchange(world, line + 5, line[0] == 's');
        }
        printf("%" PRIu64 "\n", crmd_world_hash(world));
    }
    crmd_world_destroy(world);
}
