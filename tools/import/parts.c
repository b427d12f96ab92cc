/* parts.c matches parts against name patterns, and removes or flips triangles. --surface and
 * --leave-out both use the one matching rule here, so a name means the same to each. */
#include "parts.h"

#include "arrays.h"
#include "unicode.h"

#include <string.h>

/* Matches a wildcard pattern. On a mismatch, it is enough to backtrack to the last * and let it
 * take one more character. */
static bool matches(const char *pattern, const char *text, size_t length) {
    const char *after_star = NULL;
    for (size_t at = 0, star_end = 0; at < length;) {
        if (*pattern == '*') {
            after_star = ++pattern;
            star_end = at;
        } else if (*pattern == text[at]) {
            pattern++;
            at++;
        } else if (after_star) {
            pattern = after_star;
            at = ++star_end;
        } else {
            return false;
        }
    }
    return pattern[strspn(pattern, "*")] == '\0';
}

static bool matches_whole(const char *pattern, const char *text) {
    return *text && matches(pattern, text, strlen(text));
}

/* "g walls north" puts its faces in two groups; "town/inn" is two nodes. */
static bool matches_a_group(const char *pattern, const level_part *part) {
    const char *separators = part->is_node ? "/" : " \t";
    for (const char *word = part->group; *word; word += strspn(word, separators)) {
        const size_t length = strcspn(word, separators);
        if (matches(pattern, word, length)) return true;
        word += length;
    }
    return matches_whole(pattern, part->group);
}

static bool part_is_named(const level_part *part, const char *pattern) {
    return matches_whole(pattern, part->material) || matches_whole(pattern, part->object) ||
           matches_a_group(pattern, part);
}

static bool part_is_named_in_any_case(const level_part *part, const char *pattern) {
    char *texts[] = {fold_case(pattern), fold_case(part->material), fold_case(part->group),
                     fold_case(part->object)};
    const level_part folded = {
        .material = texts[1], .group = texts[2], .object = texts[3], .is_node = part->is_node};
    const bool is_named = part_is_named(&folded, texts[0]);
    for (size_t i = 0; i < 4; i++) free(texts[i]);
    return is_named;
}

bool level_mark_parts(const level *scene, const char *pattern, uint8_t mark, uint8_t *marks) {
    bool found = false;
    for (int any_case = 0; !found && any_case < 2; any_case++) {
        for (size_t i = 0; i < scene->part_count; i++) {
            if (!(any_case ? part_is_named_in_any_case : part_is_named)(&scene->parts[i], pattern))
                continue;
            marks[i] = mark;
            found = true;
        }
    }
    return found;
}

void level_drop_unused_vertices(level *scene, size_t first_vertex, size_t first_triangle) {
    const size_t count = scene->vertex_count - first_vertex, end = 3 * scene->triangle_count;
    uint32_t *new_index = zeroed_or_exit(count * sizeof *new_index);
    for (size_t i = 3 * first_triangle; i < end; i++)
        new_index[scene->triangles[i] - first_vertex] = 1;
    size_t kept = first_vertex;
    for (size_t i = 0; i < count; i++) {
        if (!new_index[i]) continue;
        memmove(&scene->vertices[3 * kept], &scene->vertices[3 * (first_vertex + i)],
                3 * sizeof(float));
        new_index[i] = (uint32_t)kept++;
    }
    for (size_t i = 3 * first_triangle; kept < scene->vertex_count && i < end; i++)
        scene->triangles[i] = new_index[scene->triangles[i] - first_vertex];
    scene->vertex_count = kept;
    free(new_index);
}

void level_leave_out(level *scene, char *const *patterns, size_t count, bool *matched) {
    uint8_t *is_left_out = zeroed_or_exit(scene->part_count);
    for (size_t k = 0; k < count; k++)
        matched[k] |= level_mark_parts(scene, patterns[k], 1, is_left_out);
    size_t parts = 0, triangles = 0;
    for (size_t i = 0; i < scene->part_count; i++) {
        level_part part = scene->parts[i];
        if (is_left_out[i]) continue;
        memmove(&scene->triangles[3 * triangles], &scene->triangles[3 * part.first_triangle],
                part.triangle_count * 3 * sizeof(uint32_t));
        part.first_triangle = triangles;
        scene->parts[parts++] = part;
        triangles += part.triangle_count;
    }
    free(is_left_out);
    scene->part_count = parts;
    scene->triangle_count = triangles;
    level_drop_unused_vertices(scene, 0, 0);
}

void level_flip(level *scene, size_t first) {
    for (size_t i = first; i < scene->triangle_count; i++) {
        uint32_t *corners = &scene->triangles[3 * i];
        const uint32_t second = corners[1];
        corners[1] = corners[2];
        corners[2] = second;
    }
}
