// Grows a bit set, and lists its members a word at a time.
#include "base/bits.h"

CRM_INLINE int crm_words_for(int indices) { return (indices + 63) / 64; }

bool crm_bits_reserve(crm_memory *memory, crm_bits *bits, int indices) {
    if (!CRM_RESERVE(memory, *bits, crm_words_for(indices))) return false;
    bits->count = crm_max_int(bits->count, crm_words_for(indices));
    return true;
}

int crm_bits_list(const crm_bits *bits, int *list) {
    int count = 0;
    for (int word = 0; word < bits->count; word++)
        for (uint64_t rest = bits->at[word]; rest; rest &= rest - 1) list[count++] = word * 64 + crm_lowest_bit(rest);
    return count;
}
