// The drawing of terrain that differs by dimension, under the same names in both.
#pragma once

#include "api/pen.h"
#include "base/scalar.h"
#include "carom/carom.h"
#include "geometry/crease.h"
#include "geometry/field.h"
#include "geometry/probe.h"

// The edges of a face.
CRM_INTERNAL void crmd_pen_border(const crmd_pen *pen, const crmd_vec *corners, int count);

// A triangle for each side that is solid.
CRM_INTERNAL void crmd_outline_facet(const crmd_pen *pen, const crmd_facet *facet, crm_geometry_type type,
                                     bool one_sided);

// Only a mask has an inside to fill.
CRM_INTERNAL void crmd_fill_field(const crmd_pen *pen, const crmd_field *field, const crmd_probe *view);
