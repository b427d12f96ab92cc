/* parts.c matches parts against name patterns, and removes or flips triangles. --surface and
 * --leave-out both use the one matching rule here, so a name means the same to each. */
#include "parts.h"

#include "arrays.h"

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

bool part_is_named(const level_part *part, const char *pattern) {
    return matches_whole(pattern, part->material) || matches_whole(pattern, part->object) ||
           matches_a_group(pattern, part);
}

/* Removes the vertices that no triangle uses. Those of a sky dome that was left out may lie far
 * outside the world. */
static void drop_unused_vertices(level *scene) {
    uint32_t *new_index = zeroed_or_exit(scene->vertex_count * sizeof *new_index);
    for (size_t i = 0; i < 3 * scene->triangle_count; i++) new_index[scene->triangles[i]] = 1;
    size_t kept = 0;
    for (size_t i = 0; i < scene->vertex_count; i++) {
        if (!new_index[i]) continue;
        memmove(&scene->vertices[3 * kept], &scene->vertices[3 * i], 3 * sizeof(float));
        new_index[i] = (uint32_t)kept++;
    }
    scene->vertex_count = kept;
    for (size_t i = 0; i < 3 * scene->triangle_count; i++)
        scene->triangles[i] = new_index[scene->triangles[i]];
    free(new_index);
}

void level_leave_out(level *scene, char *const *patterns, size_t count, bool *matched) {
    size_t parts = 0, triangles = 0;
    for (size_t i = 0; i < scene->part_count; i++) {
        level_part part = scene->parts[i];
        bool is_left_out = false;
        for (size_t k = 0; k < count; k++)
            if (part_is_named(&part, patterns[k])) is_left_out = matched[k] = true;
        if (is_left_out) continue;
        memmove(&scene->triangles[3 * triangles], &scene->triangles[3 * part.first_triangle],
                part.triangle_count * 3 * sizeof(uint32_t));
        part.first_triangle = triangles;
        scene->parts[parts++] = part;
        triangles += part.triangle_count;
    }
    if (parts == scene->part_count) return;
    scene->part_count = parts;
    scene->triangle_count = triangles;
    drop_unused_vertices(scene);
}

void level_flip(level *scene, size_t first) {
    for (size_t i = first; i < scene->triangle_count; i++) {
        uint32_t *corners = &scene->triangles[3 * i];
        const uint32_t second = corners[1];
        corners[1] = corners[2];
        corners[2] = second;
    }
}
