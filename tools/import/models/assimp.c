// Has Assimp decode a model from memory, and takes its transforms and triangles, in the pose that the file leaves them.
#include "asset.h"

#include "../document.h"
#include "system.h"

#include <assimp/cfileio.h>
#include <assimp/cimport.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>

typedef struct open_file {
    struct aiFile calls; // first, so that Assimp's pointer is to the whole
    const asset_file *file;
    size_t at;
} open_file;

static size_t read_items(struct aiFile *calls, char *buffer, size_t size, size_t count) {
    open_file *open = (open_file *)calls;
    const size_t left = size ? (open->file->size - open->at) / size : 0, taken = count < left ? count : left;
    memcpy(buffer, (const char *)open->file->bytes + open->at, taken * size);
    open->at += taken * size;
    return taken;
}

static size_t tell(struct aiFile *calls) { return ((open_file *)calls)->at; }
static size_t tell_size(struct aiFile *calls) { return ((open_file *)calls)->file->size; }

static enum aiReturn seek(struct aiFile *calls, size_t offset, enum aiOrigin origin) {
    const size_t at = offset + (origin == aiOrigin_SET ? 0 : origin == aiOrigin_CUR ? tell(calls) : tell_size(calls));
    if (at > tell_size(calls)) return aiReturn_FAILURE;
    ((open_file *)calls)->at = at;
    return aiReturn_SUCCESS;
}

static struct aiFile *open_named(struct aiFileIO *files, const char *path, const char *mode) {
    (void)mode;
    const asset *model = (const void *)files->UserData;
    for (const asset_file *file = model->files.at; file < model->files.at + model->files.count; file++) {
        open_file *open = strcmp(file->name, system_file_name(path)) == 0 ? malloc(sizeof *open) : NULL;
        if (!open) continue;
        *open = (open_file){
            {.ReadProc = read_items, .TellProc = tell, .FileSizeProc = tell_size, .SeekProc = seek}, file, 0};
        return &open->calls;
    }
    return NULL;
}

static void close_file(struct aiFileIO *files, struct aiFile *calls) {
    (void)files;
    free(calls);
}

typedef struct decoder {
    asset *model;
    const struct aiScene *scene;
    const asset_material **materials; // for each of Assimp's
    asset_mesh **meshes;              // by the first of Assimp's that is in each
} decoder;

static vec3 to_vec3(struct aiVector3D v) { return (vec3){v.x, v.y, v.z}; }

static affine to_affine(struct aiMatrix4x4 m) {
    return (affine){{{m.a1, m.b1, m.c1}, {m.a2, m.b2, m.c2}, {m.a3, m.b3, m.c3}}, {m.a4, m.b4, m.c4}};
}

// The index in a name that is "#INDEX", or -1.
static int index_in(const struct aiString *name, int count) {
    const long index = name->data[0] == '#' ? strtol(name->data + 1, NULL, 10) : -1;
    return index < count ? (int)index : -1;
}

// An OBJ file does not say how its names are encoded. One that is not UTF-8 keeps its other bytes as in a URL.
static const char *obj_name(crm_level *level, const char *name) {
    json_t *checked = json_string(name);
    const bool is_utf8 = checked != NULL;
    json_decref(checked);
    char escaped[IMPORT_MAX_NAME + 4] = "";
    for (size_t i = 0, length = 0; !is_utf8 && name[i] && length < IMPORT_MAX_NAME; i++)
        length += (size_t)snprintf(escaped + length, 4, name[i] & 0x80 ? "%%%02X" : "%c", (unsigned char)name[i]);
    return import_copy(level, is_utf8 ? name : escaped, IMPORT_MAX_NAME);
}

static void take_materials(decoder *in) {
    asset *model = in->model;
    const unsigned count = in->scene->mNumMaterials;
    in->materials = (const asset_material **)import_allocate(model->level, count, sizeof *in->materials);
    if (!model->gltf) model->materials = import_allocate(model->level, count, sizeof *model->materials);
    for (unsigned i = 0; i < count; i++) {
        struct aiString name = {0};
        aiGetMaterialString(in->scene->mMaterials[i], AI_MATKEY_NAME, &name);
        if (model->gltf) {
            const int index = index_in(&name, model->material_count);
            in->materials[i] = index < 0 ? NULL : &model->materials[index];
        } else if (name.length && strcmp(name.data, AI_DEFAULT_MATERIAL_NAME) != 0) {
            model->materials[model->material_count].name = obj_name(model->level, name.data);
            in->materials[i] = &model->materials[model->material_count++];
        }
    }
}

static const json_t *gltf_mesh_of(const asset *model, const asset_node *node) {
    return gltf_item(model->level, node->json, "mesh", json_object_get(model->gltf, "meshes"));
}

// p = base + sum of weight (target - base), by the node's weights or else the mesh's.
static void morph(const asset *model, const asset_node *node, const struct aiMesh *part, crm3_vec *vertices) {
    const json_t *weights = json_object_get(node->json, "weights");
    if (!weights) weights = json_object_get(gltf_mesh_of(model, node), "weights");
    for (unsigned k = 0; k < part->mNumAnimMeshes; k++) {
        const struct aiVector3D *target = part->mAnimMeshes[k]->mVertices;
        const double weight = json_number_value(json_array_get(weights, k));
        if (weight == 0 || !target) continue;
        import_spend(model->level, IMPORT_STEPS, part->mNumVertices);
        for (unsigned i = 0; i < part->mNumVertices; i++) {
            const vec3 shift = vec3_sub(to_vec3(target[i]), to_vec3(part->mVertices[i]));
            vertices[i] = vec3_to(vec3_add(vec3_from(vertices[i]), vec3_scale(shift, weight)));
        }
    }
}

// In the world, p = sum of weight bone inverse_bind p, whatever the node's own transform is.
static void skin(const asset *model, const asset_node *node, const struct aiMesh *part, crm3_vec *vertices) {
    if (!part->mNumBones || !json_object_get(node->json, "skin") || affine_determinant(node->world) == 0) return;
    vec3 *sums = memset(import_scratch(model->level, 0, part->mNumVertices * sizeof *sums), 0,
                        part->mNumVertices * sizeof *sums);
    for (unsigned k = 0; k < part->mNumBones; k++) {
        const struct aiBone *bone = part->mBones[k];
        const int index = index_in(&bone->mName, model->node_count);
        if (index < 0) continue;
        const affine pose = affine_compose(model->nodes[index].world, to_affine(bone->mOffsetMatrix));
        const affine map = affine_compose(affine_inverse(node->world), pose);
        for (const struct aiVertexWeight *w = bone->mWeights; w && w < bone->mWeights + bone->mNumWeights; w++)
            if (w->mVertexId < part->mNumVertices)
                sums[w->mVertexId] = vec3_add(
                    sums[w->mVertexId], vec3_scale(affine_point(map, vec3_from(vertices[w->mVertexId])), w->mWeight));
    }
    for (unsigned i = 0; i < part->mNumVertices; i++) vertices[i] = vec3_to(sums[i]);
}

static void add_part(const decoder *in, const asset_node *node, const struct aiMesh *part, asset_mesh *mesh) {
    crm3_vec *vertices = mesh->vertices + mesh->vertex_count;
    for (unsigned i = 0; i < part->mNumVertices; i++) vertices[i] = vec3_to(to_vec3(part->mVertices[i]));
    morph(in->model, node, part, vertices);
    skin(in->model, node, part, vertices);
    for (const struct aiFace *face = part->mFaces; face && face < part->mFaces + part->mNumFaces; face++) {
        if (face->mNumIndices != 3) continue;
        for (int k = 0; k < 3; k++) {
            if (face->mIndices[k] >= part->mNumVertices ||
                !isfinite(vec3_length(vec3_from(vertices[face->mIndices[k]]))))
                import_fail(in->model->level, "a triangle has a vertex that is missing or is not a number");
            mesh->indices[3 * mesh->triangle_count + k] = mesh->vertex_count + (int)face->mIndices[k];
        }
        mesh->materials[mesh->triangle_count++] = in->materials[part->mMaterialIndex];
    }
    mesh->vertex_count += (int)part->mNumVertices;
}

// Assimp has a mesh for each material.
static asset_mesh *join_parts(const decoder *in, const asset_node *node, const struct aiNode *source) {
    crm_level *level = in->model->level;
    size_t vertices = 0, faces = 0;
    for (unsigned i = 0; i < source->mNumMeshes; i++) {
        const struct aiMesh *part = in->scene->mMeshes[source->mMeshes[i]];
        vertices += part->mVertices ? part->mNumVertices : 0;
        faces += part->mNumFaces;
    }
    asset_mesh *mesh = asset_allocate_mesh(level, vertices, faces);
    for (unsigned i = 0; i < source->mNumMeshes; i++)
        if (in->scene->mMeshes[source->mMeshes[i]]->mVertices)
            add_part(in, node, in->scene->mMeshes[source->mMeshes[i]], mesh);
    // Assimp leaves such triangles out.
    if (mesh->triangle_count < json_integer_value(json_object_get(gltf_mesh_of(in->model, node), "@triangles")))
        import_fail(level, "its mesh has triangles whose vertices are missing");
    return mesh;
}

static asset_node *node_for(const decoder *in, const struct aiNode *source) {
    const int index = index_in(&source->mName, in->model->node_count);
    return index < 0 ? NULL : &in->model->nodes[index];
}

static void take_mesh(const decoder *in, asset_node *node, const struct aiNode *source) {
    if (!source->mNumMeshes) return;
    import_at(in->model->level, in->model->level->path, NULL, "node \"%.100s\"", node->name);
    const bool is_posed = json_object_get(node->json, "skin") || json_object_get(node->json, "weights");
    asset_mesh *own = NULL, **mesh = is_posed ? &own : &in->meshes[source->mMeshes[0]];
    if (!*mesh) *mesh = join_parts(in, node, source);
    node->mesh = (*mesh)->triangle_count ? *mesh : NULL;
}

static void take_transforms(const decoder *in, const struct aiNode *source, affine above) {
    asset_node *node = node_for(in, source);
    const affine local = to_affine(source->mTransformation), world = affine_compose(above, local);
    if (node) node->local = local, node->world = world;
    for (unsigned i = 0; i < source->mNumChildren; i++) take_transforms(in, source->mChildren[i], world);
}

static void take_gltf_meshes(const decoder *in, const struct aiNode *source) {
    asset_node *node = node_for(in, source);
    if (node) take_mesh(in, node, source);
    for (unsigned i = 0; i < source->mNumChildren; i++) take_gltf_meshes(in, source->mChildren[i]);
}

// Objects and groups have no transforms, and one with no faces is only a heading.
static void take_obj_nodes(const decoder *in, const struct aiNode *source) {
    crm_level *level = in->model->level;
    if (source->mNumMeshes) {
        import_spend(level, IMPORT_SHAPES, 1);
        asset_node *node = import_allocate(level, 1, sizeof *node);
        const bool is_unnamed = strcmp(source->mName.data, "defaultobject") == 0 || !source->mName.length;
        node->name = is_unnamed ? in->model->root.name : obj_name(level, source->mName.data);
        node->mesh_name = "";
        node->local = node->world = affine_identity;
        take_mesh(in, node, source);
        *IMPORT_PUSH(level, in->model->root.children) = node;
    }
    for (unsigned i = 0; i < source->mNumChildren; i++) take_obj_nodes(in, source->mChildren[i]);
}

void asset_decode(asset *model) {
    struct aiFileIO files = {open_named, close_file, (aiUserData)model};
    decoder in = {model, aiImportFileEx(model->files.at[0].name, aiProcess_Triangulate, &files), NULL, NULL};
    model->decoded = in.scene;
    if (!in.scene || !in.scene->mRootNode) import_fail(model->level, "it is damaged: %.300s", aiGetErrorString());
    in.meshes = (asset_mesh **)import_allocate(model->level, in.scene->mNumMeshes, sizeof *in.meshes);
    take_materials(&in);
    if (model->gltf) {
        take_transforms(&in, in.scene->mRootNode, affine_identity);
        take_gltf_meshes(&in, in.scene->mRootNode);
    } else {
        take_obj_nodes(&in, in.scene->mRootNode);
    }
    asset_release(model);
}

void asset_release(asset *model) {
    aiReleaseImport(model->decoded);
    model->decoded = NULL;
}
