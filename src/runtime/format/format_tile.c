/* format_tile.c: encodes and decodes one tile. Its polygons, their height surfaces and its links
 * each have a section, and its optional sections follow. A section that would be empty is left
 * out. */
#include "runtime/format/format.h"

#include "base/error.h"
#include "runtime/mesh/edge_gap.h"

enum { POLYGONS, SURFACES, LINKS, EDGE_GAPS, DOORS, SECTION_COUNT };
#define TAGS "POLYSURFLINKGAPSDOOR"

/* These are added to a polygon's corner count: the first if its attributes differ from the previous
 * one's, and the second if its corners are stored in subcells. Otherwise they are whole cells,
 * which take half the space, and are all that version 1 of the format has. */
enum { NEW_ATTRIBUTES = 32, FINE_CORNERS = 64 };

enum { CORNER_BYTES = 4, POINT_BYTES = 3, TRIANGLE_BYTES = 3 }; /* the fewest bytes of each */

static qg_fixed origin_of(const qg_tile_draft *tile) {
    return (qg_fixed){tile->x * QG_TILE_SUBCELLS, 0, tile->z * QG_TILE_SUBCELLS};
}

/* Encodes what lies across an edge: 0 is nothing, odd codes are polygons, and even codes are
 * stretches of a seam. */
static uint32_t encode_across(uint32_t across) {
    if (across == QG_OPEN_EDGE) return 0;
    return qg_is_seam(across) ? 2 * (across - QG_SEAM) + 2 : 2 * across + 1;
}

static uint32_t decode_across(uint32_t code) {
    if (code == 0) return QG_OPEN_EDGE;
    return code & 1 ? code / 2 : QG_SEAM + code / 2 - 1;
}

static bool has_fine_corners(const qg_tile_draft *tile, uint32_t polygon) {
    for (uint32_t c = tile->first_corner[polygon]; c < tile->first_corner[polygon + 1]; c++)
        if (tile->corner_x[c] % QG_SUBCELLS || tile->corner_z[c] % QG_SUBCELLS) return true;
    return false;
}

static void put_coordinate(qg_byte_writer *out, uint16_t subcells, bool is_fine) {
    const uint8_t parts[2] = {(uint8_t)(subcells / QG_SUBCELLS), (uint8_t)(subcells % QG_SUBCELLS)};
    qg_put_bytes(out, parts, is_fine ? 2 : 1);
}

static uint16_t get_coordinate(qg_byte_reader *in, bool is_fine) {
    const uint32_t cells = qg_get_byte(in);
    return (uint16_t)(cells * QG_SUBCELLS + (is_fine ? qg_get_varint(in, QG_SUBCELLS - 1) : 0));
}

static bool has_doors(const qg_tile_draft *tile) {
    return tile->doors.shapes.count > 0;
}

static void put_polygons(qg_byte_writer *out, const qg_tile_draft *tile) {
    qg_attributes last = {0};
    qg_put_varint(out, tile->polygon_count);
    for (uint32_t p = 0; p < tile->polygon_count; p++) {
        const qg_attributes attributes = tile->attributes[p];
        /* Consecutive polygons mostly share their attributes, so only changes are stored. */
        const bool has_new_attributes = !qg_same_attributes(attributes, last);
        const bool is_fine = has_fine_corners(tile, p);
        qg_put_varint(out, tile->first_corner[p + 1] - tile->first_corner[p] +
                               (has_new_attributes ? NEW_ATTRIBUTES : 0) +
                               (is_fine ? FINE_CORNERS : 0));
        const uint32_t fields[] = {attributes.area, attributes.rules, attributes.flags,
                                   attributes.user_id};
        for (int i = 0; has_new_attributes && i < 4; i++) qg_put_varint(out, fields[i]);
        if (has_new_attributes && has_doors(tile)) qg_put_varint(out, attributes.contacts);
        last = attributes;
        for (uint32_t c = tile->first_corner[p]; c < tile->first_corner[p + 1]; c++) {
            put_coordinate(out, tile->corner_x[c], is_fine);
            put_coordinate(out, tile->corner_z[c], is_fine);
            /* Each height is stored as its difference from the previous corner's. */
            qg_put_signed(out, tile->corner_y[c] - (c ? tile->corner_y[c - 1] : 0));
            qg_put_varint(out, encode_across(tile->across[c]));
        }
    }
}

static bool get_polygons(qg_byte_reader *in, qg_tile_draft *tile, qg_arena *arena) {
    /* The number of corners is not stored, so allocate for as many as the section could hold. */
    const uint32_t max_corners = qg_bytes_left(in) / CORNER_BYTES,
                   count = in->at ? qg_get_varint(in, max_corners / 3) : 0;
    tile->polygon_count = count;
    tile->first_corner = QG_ZEROS(arena, uint32_t, count + 1);
    tile->attributes = QG_NEW(arena, qg_attributes, count);
    tile->corner_x = QG_NEW(arena, uint16_t, max_corners);
    tile->corner_z = QG_NEW(arena, uint16_t, max_corners);
    tile->corner_y = QG_NEW(arena, int32_t, max_corners);
    tile->across = QG_NEW(arena, uint32_t, max_corners);
    qg_attributes attributes = {0};
    for (uint32_t p = 0, c = 0; p < count && !in->bad && !arena->failed; p++) {
        const uint32_t head = qg_get_varint(in, 2 * FINE_CORNERS - 1),
                       end = c + head % NEW_ATTRIBUTES;
        if (head & NEW_ATTRIBUTES) {
            attributes.area = (uint8_t)qg_get_varint(in, UINT8_MAX);
            attributes.rules = (uint8_t)qg_get_varint(in, UINT8_MAX);
            attributes.flags = (uint16_t)qg_get_varint(in, UINT16_MAX);
            attributes.user_id = qg_get_varint(in, UINT32_MAX);
            if (has_doors(tile))
                attributes.contacts = qg_get_varint(in, tile->doors.contacts.count);
        }
        tile->attributes[p] = attributes;
        for (in->bad |= end > max_corners; c < end && !in->bad; c++) {
            tile->corner_x[c] = get_coordinate(in, head & FINE_CORNERS);
            tile->corner_z[c] = get_coordinate(in, head & FINE_CORNERS);
            tile->corner_y[c] = qg_get_offset(in, c ? tile->corner_y[c - 1] : 0, QG_HEIGHT_LIMIT);
            tile->across[c] = decode_across(qg_get_varint(in, INT32_MAX));
        }
        tile->first_corner[p + 1] = c;
    }
    return !arena->failed && qg_was_read_to_end(in);
}

static void put_surfaces(qg_byte_writer *out, const qg_tile_draft *tile) {
    for (uint32_t p = 0; p < tile->polygon_count; p++) {
        qg_put_varint(out, tile->first_triangle[p + 1] - tile->first_triangle[p]);
        /* A polygon with no triangles is a fan of its corners, and has no height points. */
        if (tile->first_triangle[p + 1] == tile->first_triangle[p]) continue;
        qg_put_varint(out, tile->first_point[p + 1] - tile->first_point[p]);
        for (uint32_t i = tile->first_point[p]; i < tile->first_point[p + 1]; i++) {
            qg_put_varint(out, (uint32_t)tile->points[i].x);
            qg_put_varint(out, (uint32_t)tile->points[i].z);
            qg_put_signed(out, tile->points[i].y - tile->corner_y[tile->first_corner[p]]);
        }
        for (uint32_t t = tile->first_triangle[p]; t < tile->first_triangle[p + 1]; t++)
            for (int k = 0; k < 3; k++) qg_put_varint(out, tile->triangles[t].v[k]);
    }
}

static bool get_surfaces(qg_byte_reader *in, qg_tile_draft *tile, qg_arena *arena) {
    /* As with corners, allocate for as many points and triangles as the section could hold. */
    const uint32_t max_points = qg_bytes_left(in) / POINT_BYTES;
    const uint32_t max_triangles = qg_bytes_left(in) / TRIANGLE_BYTES;
    tile->first_point = QG_ZEROS(arena, uint32_t, tile->polygon_count + 1);
    tile->first_triangle = QG_ZEROS(arena, uint32_t, tile->polygon_count + 1);
    tile->points = QG_NEW(arena, qg_fixed, max_points);
    tile->triangles = QG_NEW(arena, qg_triangle, max_triangles);
    uint32_t i = 0, t = 0;
    for (uint32_t p = 0; p < tile->polygon_count && !in->bad && !arena->failed; p++) {
        const uint32_t triangle_end = t + qg_get_varint(in, max_triangles - t);
        const uint32_t point_end = triangle_end > t ? i + qg_get_varint(in, max_points - i) : i;
        const uint32_t corner = tile->first_corner[p];
        const int32_t base = corner < tile->first_corner[p + 1] ? tile->corner_y[corner] : 0;
        for (; i < point_end; i++) {
            tile->points[i].x = (int32_t)qg_get_varint(in, QG_TILE_SUBCELLS);
            tile->points[i].z = (int32_t)qg_get_varint(in, QG_TILE_SUBCELLS);
            tile->points[i].y = qg_get_offset(in, base, QG_HEIGHT_LIMIT);
        }
        for (; t < triangle_end; t++)
            for (int k = 0; k < 3; k++)
                tile->triangles[t].v[k] = (uint16_t)qg_get_varint(in, UINT16_MAX);
        tile->first_point[p + 1] = i;
        tile->first_triangle[p + 1] = t;
    }
    return !arena->failed && qg_was_read_to_end(in);
}

/* Returns whether a tile knows its gaps. One that was read from a file of version 1 does not. */
static bool has_edge_gaps(const qg_tile_draft *tile) {
    return tile->first_gap && tile->first_gap[tile->polygon_count] > 0;
}

/* A run's first byte is its head without the edge's number, plus these. */
enum { HAS_POSITION = QG_RUN_EDGE, HAS_TWO_WIDTHS = 16, EDGE_GOES_ON = 32 };

/* Writes the runs of one edge, which start at `run` if it has any. Returns the run after them. */
static const qg_gap_run *put_gap_runs(qg_byte_writer *out, uint32_t edge, const qg_gap_run *run,
                                      const qg_gap_run *end) {
    if (run == end || qg_run_edge(*run) != edge) qg_put_varint(out, QG_GAP_UNKNOWN);
    for (; run < end && qg_run_edge(*run) == edge; run++) {
        const bool has_position = run->position != 1, is_sloped = run->widths[0] != run->widths[1];
        const bool goes_on = run + 1 < end && qg_run_edge(run[1]) == edge;
        qg_put_varint(out, (uint32_t)run->head % QG_RUN_EDGE + (has_position ? HAS_POSITION : 0) +
                               (is_sloped ? HAS_TWO_WIDTHS : 0) + (goes_on ? EDGE_GOES_ON : 0));
        if (has_position) qg_put_bytes(out, &run->position, 1);
        qg_put_bytes(out, run->widths, is_sloped ? 2 : 1);
    }
    return run;
}

static void put_edge_gaps(qg_byte_writer *out, const qg_tile_draft *tile) {
    for (uint32_t p = 0; p < tile->polygon_count; p++) {
        const qg_gap_run *run = tile->gaps + tile->first_gap[p];
        for (uint32_t c = tile->first_corner[p]; c < tile->first_corner[p + 1]; c++)
            if (tile->across[c] == QG_OPEN_EDGE)
                run = put_gap_runs(out, c - tile->first_corner[p], run,
                                   tile->gaps + tile->first_gap[p + 1]);
    }
}

/* Reads the runs of one edge into `gaps` from `count` on, and returns the new count. */
static uint32_t get_gap_runs(qg_byte_reader *in, uint32_t edge, qg_gap_run *gaps, uint32_t count) {
    for (uint32_t head = EDGE_GOES_ON, least = 0; head & EDGE_GOES_ON;) {
        head = qg_get_varint(in, 2 * EDGE_GOES_ON - 1);
        if (head % QG_ROUGH_RUN == QG_GAP_UNKNOWN) break;
        qg_gap_run run = {.head = (uint8_t)(edge * QG_RUN_EDGE + head % QG_RUN_EDGE)};
        run.position = head & HAS_POSITION ? qg_get_byte(in) : 1;
        run.widths[0] = qg_get_byte(in);
        run.widths[1] = head & HAS_TWO_WIDTHS ? qg_get_byte(in) : run.widths[0];
        in->bad |= run.position < least;
        if (in->bad) break;
        least = run.position + 1U;
        gaps[count++] = run;
    }
    return count;
}

static bool get_edge_gaps(qg_byte_reader *in, qg_tile_draft *tile, qg_arena *arena) {
    if (!in->at) return true;
    tile->first_gap = QG_ZEROS(arena, uint32_t, tile->polygon_count + 1);
    tile->gaps = QG_NEW(arena, qg_gap_run, qg_bytes_left(in) / 2);
    for (uint32_t p = 0, count = 0; p < tile->polygon_count && !arena->failed; p++) {
        for (uint32_t c = tile->first_corner[p]; c < tile->first_corner[p + 1]; c++)
            if (tile->across[c] == QG_OPEN_EDGE)
                count = get_gap_runs(in, c - tile->first_corner[p], tile->gaps, count);
        tile->first_gap[p + 1] = count;
    }
    return !arena->failed && qg_was_read_to_end(in);
}

void qg_put_draft(qg_byte_writer *out, const qg_tile_draft *tile) {
    if (tile->polygon_count > 0) {
        uint32_t start = qg_open_section(out, "POLY");
        put_polygons(out, tile);
        qg_close_section(out, start);
        start = qg_open_section(out, "SURF");
        put_surfaces(out, tile);
        qg_close_section(out, start);
    }
    if (has_edge_gaps(tile)) {
        const uint32_t start = qg_open_section(out, "GAPS");
        put_edge_gaps(out, tile);
        qg_close_section(out, start);
    }
    if (has_doors(tile)) {
        const uint32_t start = qg_open_section(out, "DOOR");
        qg_put_doors(out, &tile->doors);
        qg_close_section(out, start);
    }
    if (tile->link_count > 0) {
        const uint32_t start = qg_open_section(out, "LINK");
        qg_put_links(out, tile->links, tile->link_count, origin_of(tile));
        qg_close_section(out, start);
    }
    qg_put_bytes(out, tile->optional_sections.bytes, tile->optional_sections.size);
}

void qg_put_tile(qg_byte_writer *out, const qg_tile *tile) {
    enum { BYTES_PER_POLYGON = 256 }; /* enough for most drafts, so that one block serves */
    qg_arena scratch = qg_arena_make(&out->arena->allocator,
                                     ((size_t)tile->polygon_count + 1) * BYTES_PER_POLYGON);
    const qg_tile_draft draft = qg_tile_unpack(tile, &scratch);
    if (scratch.failed)
        out->arena->failed = true;
    else
        qg_put_draft(out, &draft);
    qg_arena_release(&scratch);
}

/* Decodes the sections into `draft` and validates it. Returns what is wrong, or NULL. */
static const char *get_draft(qg_byte_reader *sections, qg_tile_draft *draft, qg_arena *arena) {
    /* The doors come first, because the polygons refer to them. */
    if (sections[DOORS].at && !qg_get_doors(&sections[DOORS], &draft->doors, arena))
        return "its doors are malformed";
    if (!get_polygons(&sections[POLYGONS], draft, arena)) return "its polygons are malformed";
    if (!get_surfaces(&sections[SURFACES], draft, arena)) return "its surfaces are malformed";
    if (!get_edge_gaps(&sections[EDGE_GAPS], draft, arena)) return "its edge gaps are malformed";
    draft->links =
        qg_get_links(&sections[LINKS], origin_of(draft), false, &draft->link_count, arena);
    return qg_was_read_to_end(&sections[LINKS]) ? qg_tile_find_defect(draft)
                                                : "its links are malformed";
}

qg_status qg_get_tile(qg_byte_reader in, int32_t x, int32_t z, qg_arena *scratch, qg_tile **out,
                      qg_error *err) {
    qg_byte_reader sections[SECTION_COUNT];
    const qg_status status = qg_get_sections(in, TAGS, SECTION_COUNT, sections, err);
    if (status != QG_OK) return status;
    /* Decode into oversized scratch arrays, and then copy them into a tile of the exact size. */
    const qg_arena_mark mark = qg_arena_get_mark(scratch);
    qg_tile_draft draft = {.x = x, .z = z};
    draft.optional_sections = qg_get_optional_sections(in, scratch);
    const char *defect = get_draft(sections, &draft, scratch);
    if (scratch->failed) return QG_OUT_OF_MEMORY(err);
    if (defect) return QG_FAIL(err, QG_ERR_FORMAT, "tile (%d, %d): %s", x, z, defect);
    *out = qg_tile_create(&draft, &scratch->allocator);
    qg_arena_rewind(scratch, mark);
    return *out ? QG_OK : QG_OUT_OF_MEMORY(err);
}
