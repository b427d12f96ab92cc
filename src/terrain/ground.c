/* ground.c: a ground with obstacles on it is a scenery with no faces, whose source gives its spans.
 * So the passes after the rasterizer need not know where it came from. */
#include "terrain/ground.h"

#include "base/error.h"
#include "terrain/clutter.h"
#include "terrain/packing.h"

static qg_scenery scenery_at(int32_t x, int32_t z, const qg_measures *m) {
    static const qg_surface plain = {0};
    return (qg_scenery){.tile_x = x,
                        .tile_z = z,
                        .x = x * QG_TILE_CELLS - m->margin,
                        .z = z * QG_TILE_CELLS - m->margin,
                        .surface_count = 1,
                        .surfaces = &plain};
}

bool qg_ground_make_bare(qg_ground *ground, int32_t x, int32_t z, const qg_measures *m,
                         qg_arena *arena) {
    *ground = (qg_ground){.scene = scenery_at(x, z, m)};
    return qg_spans_make(&ground->spans, m, 0, arena);
}

/* Adds the chamber that stands for all the insides of solids that lie wholly in the tile. */
static bool add_solid_chamber(qg_chambers *chambers, qg_arena *arena) {
    qg_chamber *all = QG_NEW(arena, qg_chamber, chambers->count + 1);
    if (!all) return false;
    for (uint32_t c = 0; c < chambers->count; c++) all[c] = chambers->chambers[c];
    all[chambers->count++] =
        (qg_chamber){.cells = 1, .walls = 1, .ceiling_vote = QG_VOTE, .wall_vote = QG_VOTE};
    chambers->chambers = all;
    return true;
}

/* A chamber that reaches no other tile can be judged now, and then needs no number of its own. */
bool qg_ground_enclose(qg_ground *ground, qg_enclosure found, qg_arena *arena) {
    qg_chambers *chambers = &found.chambers;
    uint32_t *number = QG_NONES(arena, chambers->count), kept = 0;
    if (!number) return false;
    for (int side = 0; side < 4; side++)
        for (uint32_t i = 0; i < chambers->contacts[side].count; i++)
            number[chambers->contacts[side].items[i].chamber] = 0;
    for (uint32_t c = 0; c < chambers->count; c++)
        if (number[c] == 0) number[c] = kept++;
    for (uint32_t c = 0; c < chambers->count; c++) {
        if (number[c] != QG_NONE)
            chambers->chambers[number[c]] = chambers->chambers[c];
        else if (qg_chamber_is_solid(&chambers->chambers[c]))
            number[c] = kept;
    }
    for (int side = 0; side < 4; side++) {
        qg_contact *contacts = chambers->contacts[side].items;
        for (uint32_t i = 0; i < chambers->contacts[side].count; i++)
            contacts[i].chamber = number[contacts[i].chamber];
    }
    bool is_any_enclosed = false;
    for (uint32_t s = 0; chambers->count > 0 && s < ground->spans.count; s++) {
        if (found.chamber_of[s] != QG_NONE) found.chamber_of[s] = number[found.chamber_of[s]];
        is_any_enclosed |= found.chamber_of[s] != QG_NONE;
    }
    chambers->count = kept;
    ground->enclosure = is_any_enclosed ? found : (qg_enclosure){0};
    return !is_any_enclosed || add_solid_chamber(&ground->enclosure.chambers, arena);
}

/* A ground with obstacles on it. It is a scenery's `source`. */
typedef struct covered {
    const qg_ground *ground;
    qg_clutter clutter;
    qg_enclosure enclosure;
} covered;

/* The scenery has no faces, so there is nothing in `spans` to keep. */
static bool draw_covered(const qg_scenery *scene, const qg_measures *m, uint8_t rules,
                         qg_spans *spans, qg_arena *arena, qg_arena *scratch) {
    const covered *c = scene->source;
    const qg_spans *kept = rules == QG_RULE_NO_CLIMB ? &c->ground->slippery : &c->ground->spans;
    if (kept->first) *spans = *kept;
    if (c->clutter.obstacles.count == 0) return true;
    const qg_arena_mark mark = qg_arena_here(scratch);
    qg_pile pile = qg_pile_make(scene, m, rules, scratch);
    if (scratch->failed) return false;
    qg_clutter_draw(&c->clutter, &pile);
    if (!qg_pile_settle(&pile, spans, arena)) return false;
    qg_arena_rewind(scratch, mark);
    return true;
}

/* Gives each gap of `now` the chamber of the ground's gap that it is part of. */
static uint32_t *inherit_chambers(const qg_ground *ground, const qg_spans *now, qg_arena *arena) {
    const qg_spans *before = &ground->spans;
    uint32_t *chamber_of = QG_NEW(arena, uint32_t, now->count);
    for (uint32_t c = 0; chamber_of && c < (uint32_t)(now->width * now->width); c++) {
        uint32_t old = before->first[c], chamber = QG_NONE;
        for (uint32_t s = now->first[c]; s < now->first[c + 1]; s++) {
            while (old < before->first[c + 1] && before->high[old] <= now->high[s])
                chamber = ground->enclosure.chamber_of[old++];
            chamber_of[s] = chamber;
        }
    }
    return chamber_of;
}

qg_status qg_ground_cover(const qg_ground *ground, qg_prisms obstacles, const qg_measures *m,
                          qg_scenery *scene, qg_spans *spans, qg_arena *arena, qg_arena *scratch,
                          qg_error *err) {
    covered *c = QG_NEW(arena, covered, 1);
    if (!c) return QG_OUT_OF_MEMORY(err);
    *c = (covered){.ground = ground, .enclosure = ground->enclosure};
    *scene = ground->scene;
    scene->face_count = 0;
    scene->more_faces = NULL;
    scene->more_spans = draw_covered;
    scene->source = c;
    scene->enclosure = &c->enclosure;
    const qg_status status = qg_clutter_gather(&c->clutter, obstacles, scene, m, arena, err);
    if (status != QG_OK) return status;
    if (!draw_covered(scene, m, 0, spans, arena, scratch)) return QG_OUT_OF_MEMORY(err);
    if (spans->count > QG_MAX_SPANS)
        return QG_FAIL(err, QG_ERR_LIMIT, "obstacles make more than %d solid spans in one tile",
                       QG_MAX_SPANS);
    if (c->enclosure.chamber_of && c->clutter.obstacles.count > 0)
        c->enclosure.chamber_of = inherit_chambers(ground, spans, arena);
    return arena->failed ? QG_OUT_OF_MEMORY(err) : QG_OK;
}

void qg_put_ground(qg_out *out, const qg_ground *ground, const qg_measures *m) {
    const qg_scenery *scene = &ground->scene;
    qg_prisms volumes = {scene->prisms, scene->prism_count};
    if (!qg_prisms_near(volumes, scene->tile_x, scene->tile_z, m, &volumes, out->arena)) return;
    const uint32_t start = qg_open_section(out, QG_GROUND_NOTE);
    qg_put_count(out, scene->surface_count - 1);
    for (uint32_t i = 0; i < scene->surface_count; i++) qg_put_surface(out, scene->surfaces[i]);
    qg_put_prisms(out, volumes);
    qg_put_spans(out, &ground->spans, ground->enclosure.chamber_of);
    if (ground->slippery.count > 0) qg_put_spans(out, &ground->slippery, NULL);
    qg_close_section(out, start);
}

static void get_scenery(qg_in *in, qg_scenery *scene, qg_arena *arena) {
    scene->surface_count = qg_get_count(in, QG_MAX_SURFACES - 1) + 1;
    qg_surface *surfaces = QG_NEW(arena, qg_surface, scene->surface_count);
    for (uint32_t i = 0; surfaces && i < scene->surface_count; i++)
        surfaces[i] = qg_get_surface(in);
    scene->surfaces = surfaces;
    const qg_prisms volumes = qg_get_prisms(in, arena);
    for (uint32_t i = 0; i < volumes.count; i++) in->bad |= volumes.items[i].corner_count == 0;
    scene->prisms = volumes.items;
    scene->prism_count = volumes.count;
}

qg_status qg_get_ground(const qg_tile *tile, const qg_chambers *chambers, const qg_measures *m,
                        qg_ground *out, qg_arena *arena, qg_error *err) {
    qg_in in = qg_in_of(qg_tile_note(tile, QG_GROUND_NOTE));
    *out = (qg_ground){.scene = scenery_at(tile->x, tile->z, m)};
    get_scenery(&in, &out->scene, arena);
    const qg_span_limits limits = {m, out->scene.surface_count, chambers->count + 1};
    qg_get_spans(&in, limits, &out->spans, &out->enclosure.chamber_of, arena);
    uint32_t *unused;
    if (in.at != in.end) qg_get_spans(&in, limits, &out->slippery, &unused, arena);
    if (out->enclosure.chamber_of) {
        out->enclosure.chambers = *chambers;
        (void)add_solid_chamber(&out->enclosure.chambers, arena);
    }
    if (arena->failed) return QG_OUT_OF_MEMORY(err);
    if (qg_read_whole(&in)) return QG_OK;
    return QG_FAIL(err, QG_ERR_FORMAT, "tile (%d, %d): its kept spans are malformed", tile->x,
                   tile->z);
}
