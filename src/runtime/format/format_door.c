/* format_door.c: encodes and decodes a list of doors (runtime/mesh/door.h), for a tile or for the
 * index. */
#include "runtime/format/format.h"

enum { FARTHEST_CORNER = 1 << 30 };

void qg_put_doors(qg_byte_writer *out, const qg_doors *doors) {
    qg_put_varint(out, doors->shapes.count);
    for (uint32_t i = 0; i < doors->shapes.count; i++) {
        const qg_door *door = &doors->shapes.items[i];
        qg_put_varint(out, door->user_id);
        qg_put_varint(out, door->flags);
        qg_put_signed(out, door->low.y);
        qg_put_signed(out, door->high.y);
        qg_put_varint(out, door->corner_count);
        qg_fixed last = {0};
        for (uint32_t k = 0; k < door->corner_count; k++) {
            const qg_fixed corner = doors->corners.items[door->first_corner + k];
            qg_put_signed(out, (int64_t)corner.x - last.x);
            qg_put_signed(out, (int64_t)corner.z - last.z);
            last = corner;
        }
    }
    qg_put_varint(out, doors->contacts.count);
    for (uint32_t i = 0; i < doors->contacts.count; i++) {
        const qg_door_contact contact = doors->contacts.items[i];
        qg_put_varint(out, contact.user_id);
        qg_put_varint(out, contact.flags);
        qg_put_varint(out, contact.is_inside);
        qg_put_varint(out, contact.next);
    }
}

bool qg_get_door(qg_byte_reader *in, qg_door *door, qg_fixed corners[QG_MAX_DOOR_CORNERS]) {
    *door = (qg_door){.user_id = qg_get_varint(in, UINT32_MAX)};
    door->flags = qg_get_varint(in, UINT16_MAX);
    door->low.y = qg_get_offset(in, 0, QG_HEIGHT_LIMIT);
    door->high.y = qg_get_offset(in, 0, QG_HEIGHT_LIMIT);
    door->corner_count = qg_get_varint(in, QG_MAX_DOOR_CORNERS);
    qg_fixed last = {0};
    for (uint32_t k = 0; k < door->corner_count; k++) {
        last.x = qg_get_offset(in, last.x, FARTHEST_CORNER);
        last.z = qg_get_offset(in, last.z, FARTHEST_CORNER);
        corners[k] = last;
    }
    return !in->bad && door->corner_count >= 3;
}

bool qg_get_doors(qg_byte_reader *in, qg_doors *doors, qg_arena *arena) {
    *doors = (qg_doors){0};
    qg_door door;
    qg_fixed corners[QG_MAX_DOOR_CORNERS];
    for (uint32_t left = qg_get_varint(in, qg_bytes_left(in)); left > 0; left--)
        if (!qg_get_door(in, &door, corners) || !qg_doors_add(doors, door, corners, arena))
            return false;
    const uint32_t count = qg_get_varint(in, qg_bytes_left(in));
    for (uint32_t i = 0; i < count && !in->bad; i++) {
        qg_door_contact contact = {.user_id = qg_get_varint(in, UINT32_MAX)};
        contact.flags = (uint16_t)qg_get_varint(in, UINT16_MAX);
        contact.is_inside = (uint16_t)qg_get_varint(in, 1);
        /* An entry can lead only to an earlier one, so every list ends. */
        contact.next = qg_get_varint(in, i);
        if (!QG_APPEND(arena, &doors->contacts, contact)) return false;
    }
    return qg_was_read_to_end(in);
}
