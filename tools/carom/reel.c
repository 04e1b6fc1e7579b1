// Thins a replay's frames, and writes them into the page that web/replay/embed.cmake makes.
#include "reel.h"

#include "system.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

// What comes before and after the recording's JSON.
extern const unsigned char replay_page_head[], replay_page_tail[];

static bool is_full(const replay_reel *reel) {
    return reel->frames >= REEL_MAX_FRAMES || reel->numbers.count * sizeof(float) >= (size_t)REEL_MAX_MEBIBYTES << 20;
}

static void halve(replay_reel *reel) {
    float *kept = reel->numbers.at;
    const float *frame = kept;
    for (int i = 0; i < reel->frames; i++) {
        const size_t length = 1 + (size_t)frame[0];
        if (i % 2 == 0) kept = (float *)memmove(kept, frame, length * sizeof *frame) + length;
        frame += length;
    }
    reel->numbers.count = (size_t)(kept - reel->numbers.at);
    reel->frames = (reel->frames + 1) / 2;
    reel->halvings++;
}

void reel_make_room(replay_reel *reel) {
    while (!reel->numbers.failed && reel->frames > 1 && is_full(reel)) halve(reel);
}

// The floats are little-endian on any machine.
static uint32_t byte_at(const view_numbers *numbers, size_t index) {
    uint32_t bits = 0;
    if (index / sizeof bits < numbers->count) memcpy(&bits, numbers->at + index / sizeof bits, sizeof bits);
    return bits >> 8 * (index % sizeof bits) & 0xff;
}

static void write_base64(FILE *stream, const view_numbers *numbers) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    const size_t bytes = numbers->count * sizeof(float);
    for (size_t at = 0; at < bytes; at += 3) {
        const uint32_t group = byte_at(numbers, at) << 16 | byte_at(numbers, at + 1) << 8 | byte_at(numbers, at + 2);
        char text[4];
        for (size_t i = 0; i < 4; i++) text[i] = (char)(at + i <= bytes ? digits[group >> (18 - 6 * i) & 63] : '=');
        fwrite(text, sizeof text, 1, stream);
    }
}

void reel_write_page(const replay_reel *reel, FILE *stream, const char *scene_path, int steps, double hz) {
    fprintf(stream, "%s{\"title\":", (const char *)replay_page_head);
    view_write_string(stream, system_file_name(scene_path));
    fprintf(stream, ",\"hz\":%.17g,\"steps\":%d,\"stride\":%lld,\"model\":%s,\n\"frames\":\"", hz, steps,
            1LL << reel->halvings, reel->model);
    write_base64(stream, &reel->numbers);
    fprintf(stream, "\"}%s", (const char *)replay_page_tail);
}

void reel_destroy(replay_reel *reel) {
    free(reel->numbers.at);
    free(reel->model);
}
