// The drawing of terrain that differs by dimension, under the same names in both.
#pragma once

#include "api/pen.h"
#include "base/scalar.h"
#include "carom/carom.h"
#include "geometry/crease.h"
#include "geometry/field.h"
#include "geometry/probe.h"

// The edges of a face, which in 2D is one line.
CRM_INTERNAL void crmd_pen_border(const crmd_pen *pen, const crmd_vec *corners, int count);

// Marks the front of a segment of a one-sided chain.
CRM_INTERNAL void crmd_outline_facet(const crmd_pen *pen, const crmd_facet *facet, crm_geometry_type type,
                                     bool one_sided);

// Each run of solid pixels in a chunk is a rectangle, as high as the rows above it are the same.
CRM_INTERNAL void crmd_fill_field(const crmd_pen *pen, const crmd_field *mask, const crmd_probe *view);
