/* The extension's classes. Each is a C struct that starts with an `instance`, and tables of its
 * properties, methods and signals, from which classes.c registers it. */
#ifndef QINGGONG_GODOT_CLASSES_H
#define QINGGONG_GODOT_CLASSES_H

#include "engine.h"

typedef struct instance {
    const struct class_info *class;
    GDExtensionObjectPtr object;
    GDObjectInstanceID id; /* unlike a pointer, it is safe to keep after the object is freed */
    value last_error;
} instance;

/** Godot's numbers for the notifications, errors and property hints that we use. */
enum { ENTER_TREE = 10, EXIT_TREE = 11, READY = 13, INTERNAL_PHYSICS_PROCESS = 26 };
enum { GODOT_OK = 0, GODOT_FAILED = 1 };
enum {
    HINT_NONE = 0,
    HINT_RANGE = 1,
    HINT_ENUM = 2,
    HINT_RESOURCE = 17,
    HINT_ITEM_TYPE = 23,
    HINT_NODE_TYPES = 26,
    HINT_BUTTON = 39
};

/** A field of the struct: a float, a uint32_t or a bool for those types, and otherwise a value. */
/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): the tables read best in this order. */
typedef struct property {
    const char *name; /* NULL ends a table */
    value_type type;
    size_t offset;
    uint32_t hint;
    const char *hint_text;
} property;
#define METRES HINT_RANGE, "0,20,0.01,or_greater,suffix:m"
#define NO_HINT HINT_NONE, ""

typedef struct parameter {
    const char *name; /* NULL ends a list */
    value_type type;
} parameter;
enum { MAX_PARAMETERS = 4 };

/** A method, or a signal, which has only a name and parameters. The arguments that `run` gets have
 *  the types that are declared here. */
typedef struct method {
    const char *name; /* NULL ends a table */
    value (*run)(void *self, const value *arguments);
    value_type result;
    parameter parameters[MAX_PARAMETERS];
    size_t optional_count; /* the last ones, which default to empty or false */
} method;

/** The methods, the signals and the functions may be NULL. */
typedef struct class_info {
    const char *name, *parent;
    size_t size;
    const property *properties;
    const method *methods, *signals;
    void (*init)(void *self);
    void (*changed)(void *self, size_t offset); /* of the property that was set */
    void (*notified)(void *self, int32_t what);
    void (*finish)(void *self);
} class_info;

extern const class_info move_class, moves_class, mesh_class, world_class, agent_class,
    obstacle_class;

/** The struct of a living object of this class, or NULL. */
void *instance_with_id(GDObjectInstanceID id, const class_info *class);
void *instance_in(value object, const class_info *class);

value object_of(const void *self);

/** Reports an error in Godot's way, keeps it for get_last_error(), and returns FAILED. */
__attribute__((format(printf, 2, 3))) value fail(void *self, const char *format, ...);

/** OK; or FAILED, reporting the library's message. */
value outcome(void *self, qg_status status, const qg_error *error);

void warn(const char *message);
bool is_in_editor(void);

#endif
