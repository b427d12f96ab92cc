/* resources.c: the resources are plain data, which Godot saves, loads and shares. A mesh is the
 * bytes of a .qgnav, and each world loads its own from them, so they can be freed in any order. */
#include "resources.h"

#include <stdlib.h>
#include <string.h>

/* ---- QinggongMove and QinggongMoves ---- */

typedef struct move_resource {
    instance base;
    value name, type;
    qg_named_move row;
} move_resource;

typedef struct moves_resource {
    instance base;
    value moves;
} moves_resource;

static void init_move(void *self) {
    move_resource *move = self;
    move->row = (qg_named_move)QG_NAMED_MOVE_INIT;
    store(&move->type, of_text(qg_move_type_name(QG_TYPE_JUMP)));
}

#define AT(field) offsetof(move_resource, field)
static const property move_properties[] = {{"move_name", TYPE(STRING), AT(name), NO_HINT},
                                           {"type", TYPE(STRING), AT(type), HINT_ENUM,
                                            "jump,flight,drop,mantle,vault,climb,glide,wall_run"},
                                           {"rise", TYPE(FLOAT), AT(row.rise), METRES},
                                           {"reach", TYPE(FLOAT), AT(row.reach), METRES},
                                           {"fall", TYPE(FLOAT), AT(row.fall), METRES},
                                           {"ratio", TYPE(FLOAT), AT(row.ratio), NO_HINT},
                                           {"factor", TYPE(FLOAT), AT(row.factor), NO_HINT},
                                           {"penalty", TYPE(FLOAT), AT(row.penalty), NO_HINT},
                                           {"speed", TYPE(FLOAT), AT(row.speed), NO_HINT},
                                           {0}};

const class_info move_class = {"QinggongMove", "Resource", sizeof(move_resource), move_properties,
                               .init = init_move};

/* The hint says that the items are objects (24) and resources (17) of this class. */
static const property moves_properties[] = {
    {"moves", TYPE(ARRAY), offsetof(moves_resource, moves), HINT_ITEM_TYPE, "24/17:QinggongMove"},
    {0}};

const class_info moves_class = {"QinggongMoves", "Resource", sizeof(moves_resource),
                                .properties = moves_properties};

static bool read_move(void *self, const move_resource *move, qg_named_move *row) {
    char name[2 * QG_MOVE_NAME_SIZE], type[32];
    *row = move->row;
    if (strlen(to_text(move->name, name, sizeof name)) >= sizeof row->name) {
        fail(self, "move '%s': a name has at most %d bytes", name, QG_MOVE_NAME_SIZE - 1);
        return false;
    }
    memcpy(row->name, name, strlen(name) + 1);
    to_text(move->type, type, sizeof type);
    for (row->type = QG_TYPE_JUMP; qg_move_type_name(row->type); row->type++)
        if (strcmp(type, qg_move_type_name(row->type)) == 0) return true;
    fail(self, "move '%s': '%s' is no type of move", name, type);
    return false;
}

bool moves_to_settings(void *self, value moves, qg_settings *settings) {
    if (!to_bool(moves)) return true;
    const moves_resource *table = instance_in(moves, &moves_class);
    if (!table || size_of(table->moves) > QG_MAX_NAMED_MOVES) {
        fail(self, "moves must be a QinggongMoves of at most %d moves", QG_MAX_NAMED_MOVES);
        return false;
    }
    settings->move_count = (uint32_t)size_of(table->moves);
    for (size_t i = 0; i < settings->move_count; i++) {
        const move_resource *move = instance_in(item_of(table->moves, i), &move_class);
        if (!move) fail(self, "item %d of moves is not a QinggongMove", (int)i);
        if (!move || !read_move(self, move, &settings->moves[i])) return false;
    }
    return true;
}

/* ---- QinggongMesh ---- */

typedef struct mesh_resource {
    instance base;
    value data;
} mesh_resource;

static bool gather_bytes(void *user, const void *bytes, size_t size) {
    list_add(user, bytes, size, 1);
    return true;
}

qg_status mesh_to_resource(const qg_mesh *mesh, value *resource, qg_error *error) {
    list bytes = {0};
    const qg_status status = qg_mesh_save(mesh, gather_bytes, &bytes, error);
    *resource = new_object(mesh_class.name);
    CALL(*resource, "set_data", of_bytes(bytes.items, bytes.count));
    free(bytes.items);
    return status;
}

qg_mesh *mesh_from_resource(void *self, value resource) {
    const mesh_resource *source = instance_in(resource, &mesh_class);
    size_t size = 0;
    const uint8_t *bytes = source ? to_bytes(source->data, &size) : NULL;
    qg_mesh *mesh = NULL;
    qg_error error;
    if (!bytes)
        fail(self, "mesh must be a QinggongMesh that holds data");
    else
        outcome(self, qg_mesh_load(bytes, size, NULL, &mesh, &error), &error);
    return mesh;
}

static const property mesh_properties[] = {
    {"data", TYPE(PACKED_BYTE_ARRAY), offsetof(mesh_resource, data), NO_HINT}, {0}};

const class_info mesh_class = {"QinggongMesh", "Resource", sizeof(mesh_resource),
                               .properties = mesh_properties};
