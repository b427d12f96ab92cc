/* format_link.c: encodes and decodes links. Each position is stored as its difference from a
 * nearby one, which keeps the varints short. */
#include "runtime/format/format.h"

#include "runtime/mesh/hand_link.h"

enum { MAX_COORDINATE = (QG_MAX_CELL + 2 * QG_TILE_CELLS) * QG_SUBCELLS, MIN_LINK_BYTES = 14 };

enum { HAS_HAND_TRACK = 1 }; /* stored in place of `proven`, which a hand-placed link lacks */

static void put_fixed(qg_byte_writer *out, qg_fixed p, qg_fixed base) {
    qg_put_signed(out, p.x - base.x);
    qg_put_signed(out, p.y - base.y);
    qg_put_signed(out, p.z - base.z);
}

static qg_fixed get_fixed(qg_byte_reader *in, qg_fixed base) {
    base.x = qg_get_offset(in, base.x, MAX_COORDINATE);
    base.y = qg_get_offset(in, base.y, QG_HEIGHT_LIMIT);
    base.z = qg_get_offset(in, base.z, MAX_COORDINATE);
    return base;
}

/* Writes the parameters of a link's tracks, leaving out those of tracks that it does not have. */
static void put_tracks(qg_byte_writer *out, const qg_link *link) {
    for (int side = 0; side < 2; side++)
        qg_put_signed(out, link->cross[side] - qg_max(link->from[side].y, link->to[side].y));
    for (int side = 0; side < 2 && link->proven & QG_LINK_PARABOLA; side++)
        qg_put_varint(out, (uint32_t)link->bulge[side]);
    if (link->proven & QG_LINK_WALL) qg_put_bytes(out, link->knots, sizeof link->knots);
    if (link->proven & QG_LINK_FAR_WALL) qg_put_bytes(out, link->far_knots, sizeof link->far_knots);
    for (int side = 0; side < 2 && link->proven & QG_LINK_GLIDE; side++)
        qg_put_bytes(out, link->knots[side], 1);
    qg_put_bytes(out, &link->ledge, 1);
    qg_put_signed(out, link->ledge_rise);
    qg_put_signed(out, link->normal_x);
    qg_put_signed(out, link->normal_z);
}

static void get_tracks(qg_byte_reader *in, qg_link *link) {
    for (int side = 0; side < 2; side++)
        link->cross[side] =
            qg_get_offset(in, qg_max(link->from[side].y, link->to[side].y), QG_HEIGHT_LIMIT);
    for (int side = 0; side < 2 && link->proven & QG_LINK_PARABOLA; side++)
        link->bulge[side] = (int32_t)qg_get_varint(in, QG_HEIGHT_LIMIT);
    for (int k = 0; k < 2 * QG_KNOTS && link->proven & QG_LINK_WALL; k++)
        link->knots[k / QG_KNOTS][k % QG_KNOTS] = qg_get_byte(in);
    for (int k = 0; k < 2 * QG_KNOTS && link->proven & QG_LINK_FAR_WALL; k++)
        link->far_knots[k / QG_KNOTS][k % QG_KNOTS] = qg_get_byte(in);
    for (int side = 0; side < 2 && link->proven & QG_LINK_GLIDE; side++)
        link->knots[side][0] = qg_get_byte(in);
    link->ledge = qg_get_byte(in);
    link->ledge_rise = qg_get_offset(in, 0, QG_HEIGHT_LIMIT);
    link->normal_x = (int8_t)qg_get_offset(in, 0, INT8_MAX);
    link->normal_z = (int8_t)qg_get_offset(in, 0, INT8_MAX);
}

static void put_hand_track(qg_byte_writer *out, const qg_hand_track *track) {
    qg_put_float(out, track->speed);
    qg_put_varint(out, track->shift);
    qg_put_varint(out, track->count);
    for (uint32_t i = 0; i < 3U * track->count; i++)
        qg_put_signed(out, track->offsets[i / 3][i % 3]);
}

static void get_hand_track(qg_byte_reader *in, qg_hand_track *track) {
    track->speed = qg_get_float(in);
    track->shift = (uint16_t)qg_get_varint(in, QG_MAX_VIA_SHIFT);
    track->count = (uint16_t)qg_get_varint(in, QG_MAX_VIA_POINTS);
    for (uint32_t i = 0; i < 3U * track->count; i++)
        track->offsets[i / 3][i % 3] = (int16_t)qg_get_offset(in, 0, INT16_MAX);
    in->bad |= !(track->speed >= 0 && track->speed <= QG_MAX_HAND_SPEED);
}

void qg_put_links(qg_byte_writer *out, const qg_link *links, uint32_t count, qg_fixed origin) {
    qg_put_varint(out, count);
    for (uint32_t i = 0; i < count; i++) {
        const qg_link *link = &links[i];
        qg_put_varint(out, link->kind);
        const bool has_hand_track =
            !qg_link_was_found(link) && (link->hand.count > 0 || link->hand.speed > 0);
        qg_put_varint(out, has_hand_track ? HAS_HAND_TRACK : link->proven);
        put_fixed(out, link->from[0], origin);
        put_fixed(out, link->from[1], link->from[0]);
        put_fixed(out, link->to[0], link->from[0]);
        put_fixed(out, link->to[1], link->to[0]);
        /* A hand-placed link has an id and a cost, an automatic link has tracks, and a labelled
         * link has both. */
        const bool labelled = link->proven & QG_LINK_LABELLED;
        if (labelled || !qg_link_was_found(link)) {
            qg_put_varint(out, link->user_id);
            qg_put_float(out, link->cost);
        }
        if (qg_link_was_found(link)) put_tracks(out, link);
        if (has_hand_track) put_hand_track(out, &link->hand);
    }
}

static bool too_wide(const qg_fixed end[2]) {
    return qg_max(qg_abs(end[1].x - end[0].x), qg_abs(end[1].z - end[0].z)) >
           QG_MAX_LINK_WIDTH * QG_SUBCELLS;
}

static qg_link get_link(qg_byte_reader *in, qg_fixed origin, bool hand_placed) {
    qg_link link = {.kind = (uint8_t)qg_get_varint(in, QG_MOVE_COUNT - 1)};
    const uint32_t bits = qg_get_varint(in, hand_placed ? HAS_HAND_TRACK : QG_LINK_ALL_BITS);
    link.proven = hand_placed ? 0 : bits;
    link.from[0] = get_fixed(in, origin);
    link.from[1] = get_fixed(in, link.from[0]);
    link.to[0] = get_fixed(in, link.from[0]);
    link.to[1] = get_fixed(in, link.to[0]);
    const bool labelled = link.proven & QG_LINK_LABELLED;
    if (hand_placed || labelled) {
        link.user_id = qg_get_varint(in, UINT32_MAX);
        link.cost = qg_get_float(in);
    }
    if (!hand_placed) get_tracks(in, &link);
    if (hand_placed && bits == HAS_HAND_TRACK) get_hand_track(in, &link.hand);
    /* Reject what no bake writes: an unknown kind, a kind in the wrong list, an invalid cost, or
     * an end that is too wide. */
    in->bad |= link.kind == QG_MOVE_WALK || !qg_move_name(link.kind) ||
               qg_link_was_found(&link) == hand_placed ||
               (link.kind == QG_MOVE_TELEPORT && !hand_placed) ||
               !(link.cost >= 0 && isfinite(link.cost)) || too_wide(link.from) || too_wide(link.to);
    return link;
}

qg_link *qg_get_links(qg_byte_reader *in, qg_fixed origin, bool hand_placed, uint32_t *count,
                      qg_arena *arena) {
    /* An absent section is an empty list. Otherwise the bytes that remain limit the count. */
    *count = in->at ? qg_get_varint(in, qg_bytes_left(in) / MIN_LINK_BYTES) : 0;
    qg_link *links = QG_NEW(arena, qg_link, *count);
    for (uint32_t i = 0; links && i < *count; i++) links[i] = get_link(in, origin, hand_placed);
    return links;
}
