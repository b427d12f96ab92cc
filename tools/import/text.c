/* text.c: reads a file a chunk at a time, so a huge level is never in memory as text.
 *     bytes --(iconv)--> chunk --(LF, CRLF or CR)--> lines --(backslash)--> joined */
#include "text.h"

#include "arrays.h"
#include "import_limits.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

/* UTF-8 takes less than twice the bytes of UTF-16, so what is read always fits when decoded. */
enum { READ_BYTES = 64 * 1024, CHUNK_BYTES = 2 * READ_BYTES };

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

const char *marked_encoding(const char *bytes, size_t count) {
    if (count >= 4 &&
        (memcmp(bytes, "\xFF\xFE\0\0", 4) == 0 || memcmp(bytes, "\0\0\xFE\xFF", 4) == 0))
        return "UTF-32";
    if (count >= 2 && (memcmp(bytes, "\xFF\xFE", 2) == 0 || memcmp(bytes, "\xFE\xFF", 2) == 0))
        return "UTF-16";
    return NULL;
}

/* Decodes the raw bytes into the chunk. Part of a character may be left, for the next read. */
static bool decode(text_file *text) {
    char *rest = text->raw;
    size_t room = CHUNK_BYTES;
    if (iconv(text->decoder, &rest, &text->raw_count, &text->end, &room) == (size_t)-1 &&
        (errno != EINVAL || feof(text->stream)))
        return fail_whole_file(text, "cannot decode", "it is not as its byte-order mark says");
    memmove(text->raw, rest, text->raw_count);
    return true;
}

static bool start_decoding(text_file *text, const char *encoding, size_t count) {
    iconv_t decoder = iconv_open("UTF-8", encoding);
    if ((intptr_t)decoder == -1) return fail_whole_file(text, encoding, strerror(errno));
    text->decoder = decoder;
    text->raw = memcpy(resize_or_exit(NULL, READ_BYTES), text->chunk, count);
    return true;
}

static bool refill(text_file *text) {
    text->at = text->end = text->chunk;
    const size_t count = fread(text->decoder ? text->raw + text->raw_count : text->chunk, 1,
                               READ_BYTES - text->raw_count, text->stream);
    if (ferror(text->stream)) return fail_whole_file(text, "cannot read", strerror(errno));
    const char *encoding = text->bytes_read == 0 ? marked_encoding(text->chunk, count) : NULL;
    if (encoding && !start_decoding(text, encoding, count)) return false;
    if (text->decoder) {
        text->raw_count += count;
        if (!decode(text)) return false;
    } else {
        text->end += count;
    }
    *text->end = '\0';
    text->bytes_read += count; /* a pipe has no size to ask for */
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
    return true;
}

/* ZBrush ends a file with a NUL, and other tools pad it with several. Many NULs that begin in the
 * middle of a line are different: that is how a file looks when its writer crashed. */
static bool skip_final_nuls(text_file *text, bool is_line_empty) {
    size_t count = 0;
    for (; text->at != text->end || refill(text); text->at++) {
        count += *text->at == '\0';
        if (!strchr("\r\n", *text->at) || (count > 1 && !is_line_empty))
            return text_fail(text, "holds binary data, where text is needed; if it is UTF-16, save "
                                   "it as UTF-8, or with a byte-order mark");
    }
    return !text->failed;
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
        if (*text->at == '\0') return skip_final_nuls(text, arrlenu(text->line) == 0);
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
    if (text->decoder) (void)iconv_close(text->decoder);
    free(text->raw);
    free(text->chunk);
    arrfree(text->line);
    return !text->failed;
}
