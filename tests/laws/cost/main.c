// Law 9: cost follows the job. Ten times the bodies may take at most half as much work again for each, in the worst
// step. Work is counted by the engine, so the result is the same on every machine.
#include "scaled_scene.h"

#include <stdio.h>
#include <stdlib.h>

static const double MOST_GROWTH = 1.5;

// The work for each body in a 60th of a second that is no cliff however it came about: that of a violent pile.
static const double ORDINARY_WORK = IS_3D ? 1000 : 600;

int main(int argc, char **argv) {
    const long first = argc > 1 ? strtol(argv[1], NULL, 10) : 1, scenes = argc > 2 ? strtol(argv[2], NULL, 10) : 100;
    const long count = argc > 3 ? strtol(argv[3], NULL, 10) : 100;
    if (argc > 4 || first < 0 || scenes < 1 || count < 10 || count > 10000) {
        fputs("usage: cost [FIRST SEED (1)] [SCENES (100)] [BODIES in the smaller of each, 10 to 10000 (100)]\n",
              stderr);
        return 2;
    }
    long failed = 0;
    for (long seed = first; seed < first + scenes; seed++) {
        const scaled_scene s = random_scaled_scene((uint64_t)seed);
        const double few = most_work_per_body(&s, (int)count), many = most_work_per_body(&s, 10 * (int)count);
        if (many <= MOST_GROWTH * few || many <= ORDINARY_WORK * fmax(1, 60 * s.step)) continue;
        failed++;
        print_scaled_scene(&s);
        printf(": the work for each body rises from %.0f to %.0f\n", few, many);
        fflush(stdout);
    }
    printf("9. Cost follows the job: %ld of %ld scenes failed\n", failed, scenes);
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
