// Law 8: copies that are taken while a scene plays, and played on afterwards.
#pragma once

#include "../outcome.h"

enum { COPY_KINDS = 3 };

// What is compared after a step, as hashes.
typedef struct digest {
    uint64_t world, events, sleep;
} digest;

typedef struct world_copy {
    bool taken;
    scene scene; // as it was then, with the clone or the loaded world
    crmd_snapshot *snapshot;
} world_copy;

typedef struct copies {
    world_copy kinds[COPY_KINDS];
    digest *original; // one for each step
} copies;

digest take_digest(const scene *s);
// Takes the copy that the latest entry asks for.
void take_copy(copies *c, const scene *s, outcome *out);
// Plays each copy on, and frees it. The snapshot is restored into the scene's own world.
void check_copies(copies *c, const scene *s, outcome *out);
