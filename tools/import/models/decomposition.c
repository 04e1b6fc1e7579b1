// Splits a concave mesh into hulls with CoACD, by way of its Python package. That runs in a process of its own, since
// CoACD aborts on some meshes and needs a newer C++ runtime library than a game may have loaded.
#include "plan.h"

#include "system.h"

enum { ABSENT = 3, MAX_TRIANGLES = 1 << 17, MAX_OUTPUT = 1 << 26 };

// It follows the mesh, as `bits` and `corners`. It prints an array of coordinates for each hull, where CoACD does not
// log. A script on standard input has the working folder first in its path, where a model's own files may be.
static const char script[] =
    "import sys\n"
    "sys.path = [folder for folder in sys.path if folder]\n"
    "import json, os\n"
    "output = os.fdopen(os.dup(1), 'w')\n"
    "os.dup2(2, 1)\n"
    "os.environ['CONDA_PREFIX'] = sys.prefix # where conda-forge's package looks for its library\n"
    "try:\n"
    "    import coacd, numpy\n"
    "except ImportError:\n"
    "    sys.exit(3)\n"
    "coacd.set_log_level('off')\n"
    "vertices = numpy.array(bits.split(), 'uint32').view('float32').reshape(-1, 3)\n"
    "triangles = numpy.array(corners.split(), 'int32').reshape(-1, 3)\n"
    "pieces = coacd.run_coacd(coacd.Mesh(vertices, triangles))\n"
    "json.dump([points.ravel().tolist() for points, _ in pieces], output)\n"
    "output.close()\n";

// A float goes as its bits, which no locale spells differently.
static void write_job(FILE *stream, const asset_mesh *mesh) {
    fputs("bits = '", stream);
    for (int i = 0; i < mesh->vertex_count; i++) {
        uint32_t bits[3];
        memcpy(bits, &mesh->vertices[i], sizeof bits);
        for (int k = 0; k < 3; k++) fprintf(stream, "%lu ", (unsigned long)bits[k]);
    }
    fputs("'\ncorners = '", stream);
    for (const int *corner = mesh->indices; corner < mesh->indices + 3 * mesh->triangle_count; corner += 3)
        if (corner[0] != corner[1] && corner[1] != corner[2] && corner[2] != corner[0])
            fprintf(stream, "%d %d %d ", corner[0], corner[1], corner[2]);
    fprintf(stream, "'\n%s", script);
}

// Returns the exit status, or -1 if Python could not be started.
static int run_job(const asset_mesh *mesh, json_t **pieces) {
    const char *python = getenv("CAROM_PYTHON");
    FILE *input = system_temporary_file(), *output = system_temporary_file();
    if (input) write_job(input, mesh);
    const bool is_ready = input && output && fflush(input) == 0 && fseek(input, 0, SEEK_SET) == 0;
    const int status =
        is_ready ? system_run_filter(python && python[0] ? python : "python3", input, output) : EXIT_FAILURE;
    const long size = status == 0 && fseek(output, 0, SEEK_END) == 0 ? ftell(output) : 0;
    char *text = size > 0 && size < MAX_OUTPUT && fseek(output, 0, SEEK_SET) == 0 ? malloc((size_t)size) : NULL;
    *pieces = text ? json_loadb(text, fread(text, 1, (size_t)size, output), 0, NULL) : NULL;
    free(text);
    if (input) fclose(input);
    if (output) fclose(output);
    return status;
}

static void add_piece(crm_model *model, const json_t *numbers, plan_geometry *geometry) {
    const size_t count = json_array_size(numbers) / 3;
    crm3_vec *points = import_scratch(&model->level, 0, count * sizeof *points);
    for (size_t i = 0; i < count; i++)
        points[i] = vec3_to((vec3){json_number_value(json_array_get(numbers, 3 * i)),
                                   json_number_value(json_array_get(numbers, 3 * i + 1)),
                                   json_number_value(json_array_get(numbers, 3 * i + 2))});
    // A sliver that is too thin for the engine has no volume to lose.
    const plan_hull hull = plan_find_hull(model, points, (int)count);
    if (hull.count) *IMPORT_PUSH(&model->level, geometry->hulls) = hull;
}

void plan_decompose(crm_model *model, const asset_mesh *mesh, plan_geometry *geometry) {
    crm_level *level = &model->level;
    if (mesh->triangle_count > MAX_TRIANGLES)
        import_fail(level,
                    "it moves and is concave, with %d triangles, over the limit of %d; give it a simpler mesh, or "
                    "take its hull with --convex \"%s\"",
                    mesh->triangle_count, MAX_TRIANGLES, geometry->name);
    json_t *pieces;
    const int status = run_job(mesh, &pieces);
    if (pieces) import_own(level, pieces);
    if (status < 0 || status == ABSENT)
        import_fail(level,
                    "it moves and is concave, and splitting it into hulls needs CoACD. Install the Python "
                    "package coacd, from conda-forge or PyPI, for python3 or for the Python that CAROM_PYTHON "
                    "names; or take its hull with --convex \"%s\"",
                    geometry->name);
    for (size_t i = 0; i < json_array_size(pieces); i++) add_piece(model, json_array_get(pieces, i), geometry);
    if (!geometry->hulls.count)
        import_fail(level, "CoACD could not split it into hulls; take its hull with --convex \"%s\"", geometry->name);
    import_say(level, "\"%.100s\" is concave, and is split into %d hulls", geometry->name, geometry->hulls.count);
}
