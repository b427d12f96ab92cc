/* text.c: reads a file a chunk at a time, so a huge level is never in memory as text.
 *     bytes --(UTF-8 or UTF-16)--> chunk --(LF, CRLF or CR)--> lines --(backslash)--> joined */
#include "text.h"

#include "arrays.h"
#include "import_limits.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

enum { CHUNK_BYTES = 64 * 1024, MAX_CHARACTER_BYTES = 4 };

bool text_fail(text_file *text, const char *format, ...) {
    if (text->failed) return false;
    text->failed = true;
    va_list arguments;
    va_start(arguments, format);
    import_fail_with(text->error, text->path, text->line_number, format, arguments);
    va_end(arguments);
    return false;
}

static bool fail_whole_file(text_file *text, const char *what, const char *why) {
    text->line_number = 0;
    return text_fail(text, "%s: %s", what, why);
}

static bool check_size(text_file *text, uint64_t bytes) {
    if (bytes <= text->max_bytes) return true;
    text->line_number = 0;
    return text_fail(text, TOO_LARGE_FORMAT, (unsigned long long)(text->max_bytes >> 20));
}

/* UTF-16 opens with a byte-order mark or, failing that, with the zero half of an ASCII letter. */
static text_encoding guess_encoding(const unsigned char first[2]) {
    if ((first[0] == 0xFF && first[1] == 0xFE) || (first[0] && !first[1])) return TEXT_UTF16_LITTLE;
    if ((first[0] == 0xFE && first[1] == 0xFF) || (!first[0] && first[1])) return TEXT_UTF16_BIG;
    return TEXT_UTF8;
}

static char *put_utf8(char *out, uint32_t code) {
    static const uint32_t lead[] = {0x00, 0xC0, 0xE0, 0xF0};
    int tail = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    *out++ = (char)(lead[tail] | code >> 6 * tail);
    while (tail-- > 0) *out++ = (char)(0x80 | (code >> 6 * tail & 0x3F));
    return out;
}

static uint32_t utf16_unit(const text_file *text, const unsigned char bytes[2]) {
    const int high = text->encoding == TEXT_UTF16_LITTLE;
    return (uint32_t)bytes[high] << 8 | bytes[!high];
}

/* Adds to the chunk the character that opens with `bytes`, reading any second half of it. */
static void decode_utf16(text_file *text, unsigned char bytes[2]) {
    uint32_t code = utf16_unit(text, bytes);
    if (code >= 0xD800 && code < 0xDC00 && fread(bytes, 1, 2, text->stream) == 2)
        code = 0x10000 + ((code & 0x3FF) << 10) + (utf16_unit(text, bytes) & 0x3FF);
    text->end = put_utf8(text->end, code);
}

static bool refill(text_file *text) {
    text->at = text->end = text->chunk;
    if (text->encoding == TEXT_UTF8) {
        text->end += fread(text->chunk, 1, CHUNK_BYTES, text->stream);
    } else {
        unsigned char bytes[2];
        while (text->end - text->chunk <= CHUNK_BYTES - MAX_CHARACTER_BYTES &&
               fread(bytes, 1, 2, text->stream) == 2)
            decode_utf16(text, bytes);
    }
    *text->end = '\0';
    if (ferror(text->stream)) return fail_whole_file(text, "cannot read", strerror(errno));
    text->bytes_read += (size_t)(text->end - text->chunk); /* a pipe has no size to ask for */
    return check_size(text, text->bytes_read) && text->end != text->chunk;
}

bool text_open(text_file *text, const char *path, uint64_t max_bytes, import_error *error) {
    const bool standard_input = strcmp(path, "-") == 0;
    *text = (text_file){
        .path = standard_input ? "standard input" : path, .error = error, .max_bytes = max_bytes};
    text->stream = standard_input ? stdin : fopen(path, "rb");
    if (!text->stream) return fail_whole_file(text, "cannot open", strerror(errno));
    struct stat found;
    if (fstat(fileno(text->stream), &found) == 0 && S_ISREG(found.st_mode) &&
        !check_size(text, (uint64_t)found.st_size))
        return false;
    text->chunk = text->at = text->end = resize_or_exit(NULL, CHUNK_BYTES + 1);

    unsigned char first[2];
    const size_t count = fread(first, 1, sizeof first, text->stream);
    if (ferror(text->stream)) return fail_whole_file(text, "cannot read", strerror(errno));
    text->encoding = count == sizeof first ? guess_encoding(first) : TEXT_UTF8;
    if (text->encoding == TEXT_UTF8) {
        memcpy(text->chunk, first, count);
        text->end += count;
    } else {
        decode_utf16(text, first);
    }
    *text->end = '\0';
    return true;
}

/* Adds the file's next line to text->line. False if there is none. */
static bool append_line(text_file *text) {
    const size_t length_before = arrlenu(text->line);
    while (text->at != text->end || refill(text)) {
        if (text->after_return && *text->at == '\n') text->at++;
        text->after_return = false;
        const size_t length = strcspn(text->at, "\r\n");
        if (arrlenu(text->line) + length > MAX_LINE_BYTES)
            return text_fail(text, "the line is longer than %d bytes", MAX_LINE_BYTES);
        if (length) memcpy(arraddnptr(text->line, length), text->at, length);
        text->at += length;
        if (text->at == text->end) continue;
        if (*text->at == '\0') return text_fail(text, "holds binary data, where text is needed");
        text->after_return = *text->at++ == '\r';
        return true;
    }
    return arrlenu(text->line) > length_before;
}

/* Looks at the line from `start` on. A comment is never continued: it may well end in a Windows
 * folder's name. */
static bool take_continuation(text_file *text, size_t start) {
    size_t end = arrlenu(text->line);
    while (end > start && (text->line[end - 1] == ' ' || text->line[end - 1] == '\t')) end--;
    if (end == start || text->line[end - 1] != '\\' || memchr(text->line + start, '#', end - start))
        return false;
    text->line[end - 1] = ' ';
    return true;
}

char *text_next_line(text_file *text) {
    if (text->failed) return NULL;
    if (text->line) arrdeln(text->line, 0, arrlenu(text->line));
    text->line_number = ++text->lines_read;
    if (!append_line(text)) {
        text->line_number = 0;
        return NULL;
    }
    for (size_t start = 0; take_continuation(text, start); text->lines_read++) {
        start = arrlenu(text->line);
        if (!append_line(text)) break;
    }
    if (text->failed) return NULL;
    arrput(text->line, '\0');
    /* Files that were joined end to end have byte-order marks in the middle too. */
    return text->line + (strncmp(text->line, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0);
}

bool text_close(text_file *text) {
    if (text->stream && text->stream != stdin) (void)fclose(text->stream);
    free(text->chunk);
    arrfree(text->line);
    return !text->failed;
}
