// Composes affine maps, and takes them apart into a pose and a scale.
#include "affine.h"

// The cosine between two axes that a file's single precision can leave when they are meant to be square.
static const double square_enough = 1e-5;

vec3 affine_direction(affine map, vec3 v) {
    return vec3_add(vec3_add(vec3_scale(map.axes[0], v.x), vec3_scale(map.axes[1], v.y)), vec3_scale(map.axes[2], v.z));
}

vec3 affine_point(affine map, vec3 point) { return vec3_add(affine_direction(map, point), map.origin); }

affine affine_compose(affine outer, affine inner) {
    affine both = {.origin = affine_point(outer, inner.origin)};
    for (int i = 0; i < 3; i++) both.axes[i] = affine_direction(outer, inner.axes[i]);
    return both;
}

double affine_determinant(affine map) { return vec3_dot(map.axes[0], vec3_cross(map.axes[1], map.axes[2])); }

// The rows of the inverse are the cross products of the columns, over the determinant.
affine affine_inverse(affine map) {
    vec3 rows[3];
    for (int i = 0; i < 3; i++)
        rows[i] = vec3_scale(vec3_cross(map.axes[(i + 1) % 3], map.axes[(i + 2) % 3]), 1 / affine_determinant(map));
    affine inverse = {.axes = {{rows[0].x, rows[1].x, rows[2].x},
                               {rows[0].y, rows[1].y, rows[2].y},
                               {rows[0].z, rows[1].z, rows[2].z}}};
    inverse.origin = vec3_scale(affine_direction(inverse, map.origin), -1);
    return inverse;
}

affine affine_stretch(vec3 scale) { return (affine){.axes = {{scale.x, 0, 0}, {0, scale.y, 0}, {0, 0, scale.z}}}; }

// v' = v + 2 u x (u x v + w v) / |q|^2, for the quaternion q = (u, w).
affine affine_from_rotation(crm3_rotation rotation) {
    const vec3 u = {rotation.x, rotation.y, rotation.z};
    const double w = rotation.w, norm = vec3_dot(u, u) + w * w;
    affine turn = affine_identity;
    for (vec3 *v = turn.axes; norm > 0 && v < turn.axes + 3; v++)
        *v = vec3_add(*v, vec3_scale(vec3_cross(u, vec3_add(vec3_cross(u, *v), vec3_scale(*v, w))), 2 / norm));
    return turn;
}

// Gram-Schmidt, from the first pair of axes that spans a plane.
affine affine_rigid_part(affine map) {
    affine rigid = affine_identity;
    rigid.origin = map.origin;
    for (int first = 1; first <= 3; first++) {
        const vec3 a = map.axes[first % 3], normal = vec3_cross(a, map.axes[(first + 1) % 3]);
        if (!(vec3_length(normal) > 0)) continue;
        rigid.axes[first % 3] = vec3_scale(a, 1 / vec3_length(a));
        rigid.axes[(first + 2) % 3] = vec3_scale(normal, 1 / vec3_length(normal));
        rigid.axes[(first + 1) % 3] = vec3_cross(rigid.axes[(first + 2) % 3], rigid.axes[first % 3]);
        break;
    }
    return rigid;
}

// Each row of 4 q q^T is a multiple of q, and that with the largest diagonal is the most exact (Shepperd, 1978).
crm3_rotation affine_rotation(affine rigid) {
    const vec3 x = rigid.axes[0], y = rigid.axes[1], z = rigid.axes[2];
    const double rows[4][4] = {{1 + x.x - y.y - z.z, x.y + y.x, x.z + z.x, y.z - z.y},
                               {x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y, z.x - x.z},
                               {x.z + z.x, y.z + z.y, 1 - x.x - y.y + z.z, x.y - y.x},
                               {y.z - z.y, z.x - x.z, x.y - y.x, 1 + x.x + y.y + z.z}};
    int best = 3;
    for (int i = 0; i < 3; i++)
        if (rows[i][i] > rows[best][best]) best = i;
    float q[4];
    for (int i = 0; i < 4; i++) q[i] = (float)(round(1e9 * rows[best][i] / (2 * sqrt(rows[best][best]))) / 1e9) + 0.0f;
    return (crm3_rotation){q[0], q[1], q[2], q[3]};
}

bool affine_scale(affine map, vec3 *scale) {
    const affine rigid = affine_rigid_part(map);
    double along[3];
    bool is_square = true;
    for (int i = 0; i < 3; i++) {
        along[i] = vec3_dot(map.axes[i], rigid.axes[i]);
        const vec3 across = vec3_sub(map.axes[i], vec3_scale(rigid.axes[i], along[i]));
        is_square &= vec3_length(across) <= square_enough * fabs(along[i]);
    }
    *scale = (vec3){along[0], along[1], along[2]};
    return is_square;
}
