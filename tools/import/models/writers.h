// The forms that a model is written in. Each takes the model's `level`, and is called through import_write.
#pragma once

#include "../writers.h"
#include "plan.h"

enum { MAX_MODEL_MEBIBYTES = 512 };

import_writer model_write_scene, model_write_saved, model_write_source;

static inline crm_model *model_of(crm_level *level) { return (crm_model *)level; }

// A saved world that has only the model, in memory from malloc; or null, with the reason in crm_model_error.
unsigned char *model_save(crm_model *model, size_t *size);
// By its extension.
bool import_is_model(const char *path);
