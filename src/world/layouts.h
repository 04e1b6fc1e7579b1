// How the small records that both the world's tables and its features contain are stored in a saved world. These
// layouts are frozen: a change to one is a new version of the format. See base/archive.h.
#pragma once

#include "base/archive.h"
#include "base/slots.h"
#include "carom/carom.h"
#include "math/dframe.h"
#include "math/frame.h"
#include "world/records.h"

CRM_MAYBE_UNUSED static const crm_field crmd_vec_layout[] = {CRM_WHOLE(crmd_vec, CRM_BOTH, CRM_AS_NUMBER),
                                                             CRM_END(crmd_vec, "*")};

CRM_MAYBE_UNUSED static const crm_field crmd_slot_layout[] = {
    CRM_KEPT(crm_slot, generation, CRM_AS_INDEX), CRM_KEPT(crm_slot, next_free, CRM_AS_INDEX), CRM_END(crm_slot, "")};

CRM_MAYBE_UNUSED static const crm_field crmd_frame_layout[] = {
    CRM_KEPT(crmd_frame, rot, CRM_AS_UNIT), CRM_KEPT(crmd_frame, position, CRM_AS_NUMBER), CRM_END(crmd_frame, "")};

CRM_MAYBE_UNUSED static const crm_field crmd_dframe_layout[] = {
    CRM_KEPT(crmd_dframe, rot, CRM_AS_UNIT), CRM_KEPT(crmd_dframe, position, CRM_AS_DOUBLE), CRM_END(crmd_dframe, "")};

CRM_MAYBE_UNUSED static const crm_field crmd_bounds_layout[] = {
    CRM_KEPT(crmd_bounds, min, CRM_AS_FLOAT), CRM_KEPT(crmd_bounds, max, CRM_AS_FLOAT), CRM_END(crmd_bounds, "")};

CRM_MAYBE_UNUSED static const crm_field crmd_velocity_layout[] = {CRM_KEPT(crmd_velocity, linear, CRM_AS_NUMBER),
                                                                  CRM_KEPT(crmd_velocity, angular, CRM_AS_NUMBER),
                                                                  CRM_END(crmd_velocity, "")};

CRM_MAYBE_UNUSED static const crm_field crmd_filter_layout[] = {
    CRM_KEPT(crm_filter, layers, CRM_AS_WORD), CRM_KEPT(crm_filter, ignore, CRM_AS_WORD),
    CRM_KEPT(crm_filter, group, CRM_AS_WORD), CRM_END(crm_filter, "")};
