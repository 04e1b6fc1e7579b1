// Fuzzes the hull builder: it refuses a cloud with a reason, or gives a convex that holds every point of it.
//
// An input is a header, then points: whole numbers, which are often on one line or plane, or else any floats. They are
// stretched, turned and moved, so that rounding blurs those lines and planes.
#include "geometry/hull.h"
#include "base/memory.h"
#include "base/scalar.h"
#include "carom/carom.h"
#include "fuzz.h"
#include "geometry/convex_types.h"
#include "geometry/mass_properties.h"
#include "geometry/polytope.h"
#include "math/frame.h"
#include "math/vector.h"

enum { HEAD = 8, MAX_POINTS = 200 };

static int read_cloud(const uint8_t *data, size_t size, crmd_vec *cloud) {
    const bool raw = data[0] % 4 == 0;
    const int levels = data[0] % 4 == 1 ? 4 : 256;
    const size_t each = CRMD_DIMENSIONS * (raw ? sizeof(float) : 1);
    crmd_spin turn = crmd_spin_zero();
    for (int axis = 0; axis < CRMD_SPIN_AXES; axis++)
        turn =
            crmd_spin_add_scaled(turn, crmd_spin_unit(axis), (float)(data[4] >> 2 * axis & 15) * (float)data[5] / 99);
    const crmd_frame frame =
        crmd_frame_make(crmd_splat(ldexpf((float)(int8_t)data[6], data[7] % 32 - 20)), crmd_rot_exp(turn));
    int count = 0;
    for (size_t at = HEAD; at + each <= size && count < MAX_POINTS; at += each) {
        float parts[CRMD_DIMENSIONS];
        for (int axis = 0; !raw && axis < CRMD_DIMENSIONS; axis++)
            parts[axis] = ldexpf((float)(data[at + axis] % levels), data[1 + axis] % 40 - 28);
        memcpy(&cloud[count], raw ? (const void *)(data + at) : parts, sizeof parts);
        cloud[count] = crmd_frame_point(frame, cloud[count]);
        // The public functions refuse any other before the builder sees it.
        count += crmd_length(cloud[count]) <= 1e6f;
    }
    return count;
}

static void check_hull(const crmd_polytope *hull, crmd_vec centroid, const crmd_vec *cloud, int count) {
    const crmd_convex convex = {CRM_HULL, 0, crmd_zero(), hull};
    const double tolerance = 1e-4 * hull->max_extent + 32 * FLT_EPSILON * crmd_largest(crmd_abs(centroid)) + 1e-18;
    REQUIRE(hull->corner_count > CRMD_DIMENSIONS && hull->corner_count <= CRMD_MAX_CORNERS);
    REQUIRE(hull->min_extent >= 0 && hull->min_extent <= hull->max_extent + tolerance && hull->max_extent <= 4e6f);
    crmd_vec corners[CRMD_MAX_CORNERS], normal;
    int faces = 0, sides = 0;
    const crmd_vec *all = crmd_polytope_corners(hull);
    for (int size; (size = crmd_convex_face(&convex, faces, corners, &normal)); faces++) {
        sides += size;
        REQUIRE(size >= CRMD_DIMENSIONS && fabsf(crmd_length(normal) - 1) < 1e-5f);
        // A face's plane is moved out to the farthest corner, which matters for a sliver, whose normal is uncertain.
        float offset = 0;
        for (int i = 0; i < hull->corner_count; i++) offset = crm_max(offset, crmd_dot(normal, all[i]));
        REQUIRE(offset - crmd_dot(normal, corners[0]) <= 100 * tolerance);
        // A cloud with more corners than a hull may have is approximated from inside.
        for (int i = 0; count <= CRMD_MAX_CORNERS && i < count; i++)
            REQUIRE(crmd_dot(normal, crmd_sub(cloud[i], centroid)) - offset <= tolerance);
    }
    REQUIRE(CRMD_DIMENSIONS == 2 ? faces == hull->corner_count : hull->corner_count - sides / 2 + faces == 2);
    const crmd_mass_properties bulk = crmd_convex_mass_properties(&convex);
    REQUIRE(bulk.volume >= 0 && crm_is_finite(bulk.volume) && crm_is_finite(crmd_length(bulk.center)));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size < HEAD) return 0;
    crmd_vec cloud[MAX_POINTS], centroid;
    const int count = read_cloud(data, size, cloud);
    crm_memory memory = {0};
    crmd_polytope *hull = NULL;
    const char *why = NULL;
    if (crmd_polytope_build(&memory, cloud, count, &hull, &centroid, &why) == CRM_OK) {
        check_hull(hull, centroid, cloud, count);
        crm_release(&memory, hull, hull->size);
    } else {
        REQUIRE(why && !hull);
    }
    REQUIRE(memory.bytes == 0);
    return 0;
}
