/* The page's data: a stream of numbers, text and bytes, deflated and written as base 64. Nothing
 * from the user's files is ever written into the page as HTML. page/payload.js reads it. */
#ifndef QINGGONG_VIEWER_PAYLOAD_H
#define QINGGONG_VIEWER_PAYLOAD_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

typedef struct payload payload;

/** NULL if memory runs out. */
payload *payload_open(FILE *file);

void payload_bytes(payload *out, const void *bytes, size_t size);

/** Seven bits a byte, lowest first. */
void payload_count(payload *out, uint64_t count);

/** A count that maps 0, -1, 1, -2, ... to 0, 1, 2, 3, ... */
void payload_signed(payload *out, int64_t value);

/** An IEEE 754 double, little-endian. */
void payload_number(payload *out, double value);

/** A count of bytes, and the bytes. */
void payload_text(payload *out, const char *text);

/** Ends the stream and frees it. */
void payload_close(payload *out);

#endif
