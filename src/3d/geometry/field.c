// Queries of a height field, which find triangles and their neighbours from the grid and need no tree.
#include "geometry/field.h"

#include "base/copier.h"
#include "geometry/facet.h"

void crmd_release_field(crm_memory *memory, crmd_field *field) {
    CRM_RELEASE(memory, field->heights);
    CRM_RELEASE(memory, field->materials);
}

void crmd_field_probe(const crmd_field *field, crmd_probe *probe) {
    crmd_cell_iterator cells;
    for (bool more = crmd_first_cell(&cells, &field->lattice, probe); more; more = crmd_next_cell(&cells)) {
        const int part = 2 * crmd_lattice_index(&field->lattice, cells.at);
        for (int half = 0; half < 2 && crmd_field_kind(field, part) != CRM_HOLE; half++) {
            const crmd_facet facet = crmd_field_half(field, cells.at[0], cells.at[2], half);
            crmd_probe_test_part(probe, part + half, crmd_facet_bounds(&facet));
        }
    }
}

// The six vertices around one, in order, and the first again. A row is {x, z, cell x, cell z, half}: the step to the
// vertex, and the triangle that it and the next make with the centre.
static const int8_t crmd_field_ring[7][5] = {{1, 0, 0, 0, 0},    {0, 1, -1, 0, 1},  {-1, 1, -1, 0, 0},
                                             {-1, 0, -1, -1, 1}, {0, -1, 0, -1, 0}, {1, -1, 0, -1, 1},
                                             {1, 0, 0, 0, 0}};

void crmd_field_crease(const crmd_field *field, crmd_vec scale, int part, crmd_crease *crease) {
    const int columns = field->lattice.count[0];
    const uint8_t *a = crmd_field_steps[part % 2][crease->corner], *b = crmd_field_steps[part % 2][crease->other];
    const int x = part / 2 % columns + a[0], z = part / 2 / columns + a[1];
    for (int i = 0; i < 6; i++) {
        const int at[3] = {x + crmd_field_ring[i][2], 0, z + crmd_field_ring[i][3]};
        const int neighbor = 2 * crmd_lattice_index(&field->lattice, at) + crmd_field_ring[i][4];
        if (!crmd_lattice_has(&field->lattice, at) || neighbor == part || crmd_field_kind(field, neighbor) == CRM_HOLE)
            continue;
        for (int k = 0; k < 2; k++) {
            const int8_t *step = crmd_field_ring[i + k], *other = crmd_field_ring[i + 1 - k];
            if (a == b || (other[0] == b[0] - a[0] && other[1] == b[1] - a[1]))
                crmd_crease_add(crease, crmd_mul(crmd_field_vertex(field, x + step[0], z + step[1]), scale));
        }
    }
}

bool crmd_field_contains(const crmd_field *field, crmd_vec point) {
    const float x = point.x / field->lattice.size.x, z = point.z / field->lattice.size.z;
    if (!(x >= 0 && z >= 0 && x < (float)field->lattice.count[0] && z < (float)field->lattice.count[2])) return false;
    const int at[3] = {(int)x, 0, (int)z};
    if (crmd_field_kind(field, 2 * crmd_lattice_index(&field->lattice, at)) == CRM_HOLE) return false;
    const crmd_facet facet = crmd_field_half(field, at[0], at[2], x - (float)at[0] + z - (float)at[2] > 1);
    return crmd_dot(crmd_facet_area(&facet), crmd_sub(point, facet.corners[0])) < 0;
}

uint64_t crmd_fingerprint_field(uint64_t hash, const crmd_field *field) {
    hash = crm_fingerprint(hash, &field->lattice, sizeof field->lattice) + field->edited;
    return CRM_FINGERPRINT_ARRAY(CRM_FINGERPRINT_ARRAY(hash, field->heights), field->materials);
}
