// The public functions on the terrain that is particular to 3D.
#include "api/terrain.h"
#include "carom/carom.h"

crmd_geometry crmd_mesh(const crmd_mesh_def *def) { return crmd_terrain_geometry(CRM_MESH, def); }
crmd_geometry crmd_height_field(const crmd_height_field_def *def) {
    return crmd_terrain_geometry(CRM_HEIGHT_FIELD, def);
}
