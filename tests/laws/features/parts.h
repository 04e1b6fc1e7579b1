// What features are made from: random shapes, bodies, joints and terrain, and the choice of an edit's target.
#pragma once

#include "../calls.h"

// The smallest size that the generator gives a shape, in m.
#define LEAST_SIZE 0.005

enum { MAX_HULL_POINTS = 32 };

// A shape's definition, with what it points to.
typedef struct shape_storage {
    crm_material material;
    crmd_vec points[MAX_HULL_POINTS];
} shape_storage;

// shapes.c

// In kg. Zero in a world whose masses come from the density.
double random_mass(scene *s);
// In kg: the middle of the world's range of masses.
double typical_mass(const scene *s);
// In N: from a tenth of that mass's weight on Earth to a thousand times it.
double random_force(scene *s, double mass);
crm_material random_material(scene *s);
// A material with enough friction for things to stand on it, and no conveyor or bumper.
crm_material rough_material(scene *s);
crm_filter random_filter(scene *s);
crmd_effects random_effects(scene *s, double mass);
// A convex that holds its origin, and is within `radius` of it.
crmd_geometry random_convex(scene *s, double radius, crmd_vec *points);
// A velocity of about the world's speed, which is mostly towards the middle of the layout.
vec3 random_velocity(scene *s, vec3 from);

scene_body *create_body(scene *s, const crmd_body_def *def, double radius);
// A dynamic box with its edges along the axes.
scene_body *create_box(scene *s, vec3 position, vec3 size, const crm_material *material, double mass);
// A dynamic body of any shape, or a compound, within `radius` of `position`.
scene_body *create_random_body(scene *s, vec3 position, double radius, vec3 velocity);

// stacks.c

// A row of bodies that stand on a level surface, `width` wide about the point `base` of it.
void create_resting_row(scene *s, vec3 base, double width, int count);

// joints.c

bool has_freedom(crm_joint_type type, crm_freedom freedom);
// `rest` is where the freedom is now, which its limits take in.
crm_drive random_drive(scene *s, crm_joint_type type, crm_freedom freedom, double rest, double mass, double lever);
// A joint of any type but a grab, midway between two points. Either body may be null.
void create_random_joint(scene *s, crmd_body a, crmd_body b, vec3 on_a, vec3 on_b);

// terrain.c, and the files of the same name in 2d/ and 3d/

// Each adds one shape to a body. A patch is a square about the body's origin, `width` wide. It lies between y = 0 and
// y = -width / 4, and unless it is `rough` its top is level at y = 0. A room is about the body's origin.
void add_terrain_patch(scene *s, crmd_body body, double width, bool rough);
void add_surface_patch(scene *s, crmd_body body, double width, bool rough); // a chain or mesh
void add_raster_patch(scene *s, crmd_body body, double width, bool rough);  // a mask or height field
void add_surface_room(scene *s, crmd_body body, vec3 half_size);
// Carves or fills a mask near a point. It does nothing in 3D.
void paint_mask(scene *s, crmd_shape mask, vec3 point, double radius);

// uses.c

// Adds a shape to a body. As often as not its geometry is made shared first.
void create_use(scene *s, crmd_body body, crmd_shape_def def);
// A scale that may mirror along x and z, and is from `least_height` to 1 along y. Often it is none.
crmd_vec random_terrain_scale(scene *s, double least_height);

// targets.c

enum { DYNAMIC = 1 << CRM_DYNAMIC, STATIC = 1 << CRM_STATIC, KINEMATIC = 1 << CRM_KINEMATIC };
enum { MOVABLE = DYNAMIC | KINEMATIC, ANY_TYPE = MOVABLE | STATIC, MAX_SHAPES = 16 };

// Each returns null, or a null handle, if there is nothing to choose.
const scene_body *choose_body(scene *s, unsigned types);
crmd_shape choose_shape(scene *s, crmd_body body);
crmd_shape choose_shape_of_type(scene *s, crm_geometry_type type);
crmd_joint choose_joint(scene *s);
const scene_rig *choose_rig(scene *s);
const crmd_ragdoll *choose_ragdoll(scene *s);
scene_character *choose_character(scene *s);
crmd_region choose_region(scene *s);
crmd_particles choose_particles(scene *s);

// A point in the layout, near a body as often as not.
vec3 random_point(scene *s);
bool has_plane_or_terrain(const scene *s, crmd_body body);
