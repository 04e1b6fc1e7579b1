// Takes the place of assimp.c where that library was not found.
#include "asset.h"

void asset_decode(asset *model) {
    import_fail(model->level, "this build reads no 3D models; install Assimp (libassimp-dev) and build it again");
}

void asset_release(asset *model) { (void)model; }
