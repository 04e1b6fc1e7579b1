// Counts what the data of a PNG file unpacks to.
#include "png_check.h"

#include <stdbool.h>
#include <string.h>

#define ZLIB_CONST
#include <zlib.h>

enum { SIGNATURE = 8, HEAD = 8, CHECKSUM = 4, PIECE = 1 << 14 };

int64_t png_number(const uint8_t bytes[4]) {
    return (int64_t)bytes[0] << 24 | bytes[1] << 16 | bytes[2] << 8 | bytes[3];
}

const char *png_data_fault(const uint8_t *file, size_t size, int64_t width, int64_t height) {
    // A pixel has up to eight bytes, and interlacing adds a few to each row.
    const uLong most = (uLong)(8 * (width + 1) * (height + 1));
    z_stream stream = {0};
    if (inflateInit(&stream) != Z_OK) return "out of memory";
    int status = Z_OK;
    uint8_t discarded[PIECE];
    for (int64_t at = SIGNATURE; at + HEAD <= (int64_t)size; at += HEAD + png_number(file + at) + CHECKSUM) {
        const int64_t length = png_number(file + at);
        if (memcmp(file + at + 4, "IDAT", 4) != 0 || at + HEAD + length > (int64_t)size) continue;
        stream.next_in = file + at + HEAD;
        stream.avail_in = (uInt)length;
        while (status == Z_OK && stream.avail_in && stream.total_out <= most) {
            stream.next_out = discarded;
            stream.avail_out = PIECE;
            status = inflate(&stream, Z_NO_FLUSH);
        }
    }
    const bool too_much = stream.total_out > most;
    inflateEnd(&stream);
    if (too_much) return "its data unpacks to more than an image of its size holds";
    return status == Z_STREAM_END ? NULL : "its data is broken or cut short";
}
