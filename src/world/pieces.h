// Turns a geometry that is not terrain into convex pieces, with a scale applied. Each piece becomes a shape.
#pragma once

#include "base/memory.h"
#include "base/report.h"
#include "base/scalar.h"
#include "carom/carom.h"
#include "geometry/convex_types.h"
#include "geometry/grid_checks.h"
#include "math/frame.h"

enum { CRMD_MAX_PIECES = 1 << 16 };

typedef struct crmd_built_piece {
    crmd_convex convex;
    crmd_polytope *polytope; // the convex's, if it has one, which the list of pieces owns
    crmd_frame frame;        // of the convex, in the geometry's
    crmd_vec center;         // of the convex, from the position that the piece was given, in its own axes
    crm_material material;   // as the game gave it
    bool own_material;       // and not the shape's
} crmd_built_piece;

typedef struct crmd_pieces {
    CRM_ARRAY(crmd_built_piece) list;
    bool of_polygon; // they tile a simple polygon, so one that is too thin to be a hull can be left out
} crmd_pieces;

// What building needs. After a failure the caller releases what is in `pieces`.
typedef struct crmd_piece_builder {
    crm_call call;
    crm_memory *memory;
    crmd_length_range range;
    crmd_vec scale;
    crmd_pieces *pieces;
} crmd_piece_builder;

// Checks and builds a convex, a compound or a simple polygon.
CRM_INTERNAL bool crmd_build_pieces(const crmd_piece_builder *builder, const crmd_geometry *geometry);

// Builds scaled copies of other pieces.
CRM_INTERNAL bool crmd_scale_pieces(const crmd_piece_builder *builder, const crmd_pieces *source);

CRM_INTERNAL void crmd_release_pieces(crm_memory *memory, crmd_pieces *pieces);
