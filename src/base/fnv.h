// A hash of floats and doubles that is cheap enough to take in every step.
#pragma once

#include "base/scalar.h"

#include <stddef.h>
#include <stdint.h>
#include <string.h>

// FNV-1a over whole floats, with the high half folded back in. The sign of a zero is left out.
CRM_INLINE uint64_t crm_fnv_floats(uint64_t digest, const void *floats, size_t size) {
    for (size_t at = 0; at < size; at += sizeof(float)) {
        uint32_t bits;
        memcpy(&bits, (const char *)floats + at, sizeof bits);
        digest = (digest ^ (bits << 1 ? bits : 0)) * UINT64_C(0x100000001B3) + 1;
        digest ^= digest >> 32;
    }
    return digest;
}

CRM_INLINE uint64_t crm_fnv_doubles(uint64_t digest, const void *doubles, size_t size) {
    for (size_t at = 0; at < size; at += sizeof(double)) {
        uint64_t bits;
        memcpy(&bits, (const char *)doubles + at, sizeof bits);
        digest = (digest ^ (bits << 1 ? bits : 0)) * UINT64_C(0x100000001B3) + 1;
        digest ^= digest >> 32;
    }
    return digest;
}
