/* engine.c wraps Godot's C interface. Methods are called by name on Variants, as a script calls
 * them, so the extension needs no generated bindings. Only the few that a path or a step calls
 * often are looked up once and called directly. */
#include "engine.h"

#include <stdlib.h>
#include <string.h>

/* Godot knows a method by its name and the hash of its signature, from extension_api.json. */
#define RESIZE_HASH 848867239
#define SET_POSITION_HASH 3460891852

godot_interface godot;

/* The temporaries of this thread's open scopes, the oldest first. */
static _Thread_local list temporaries;

bool engine_connect(GDExtensionInterfaceGetProcAddress find, GDExtensionClassLibraryPtr library) {
    godot.library = library;
#define FUNCTION_ENTRY(name, type) {#name, &godot.name},
    const struct {
        const char *name;
        void *pointer;
    } entries[] = {GODOT_FUNCTIONS(FUNCTION_ENTRY)
                       FUNCTION_ENTRY(variant_get_ptr_internal_getter, )};
    for (size_t i = 0; i < sizeof entries / sizeof *entries; i++) {
        const GDExtensionInterfaceFunctionPtr function = find(entries[i].name);
        if (!function) return false;
        memcpy(entries[i].pointer, &function, sizeof function);
    }
    return true;
}

void list_add(list *to, const void *items, size_t count, size_t item_size) {
    if (count == 0) return;
    if (to->count + count > to->capacity) {
        to->capacity = 2 * (to->count + count) + 32;
        void *grown = realloc(to->items, to->capacity * item_size);
        if (!grown) abort();
        to->items = grown;
    }
    memcpy((char *)to->items + to->count * item_size, items, count * item_size);
    to->count += count;
}

/* ---- Lifetimes ---- */

static value temporary(value made) {
    LIST_ADD(&temporaries, made);
    return made;
}

size_t scope_open(void) {
    return temporaries.count;
}

/* Freeing a value can free an object of ours, which opens and closes a scope of its own. So each
 * value leaves the list before it is freed. */
void scope_close(size_t scope) {
    while (temporaries.count > scope) {
        value last = ((value *)temporaries.items)[--temporaries.count];
        godot.variant_destroy(&last);
    }
    if (scope > 0) return;
    free(temporaries.items);
    temporaries = (list){0};
}

void store(value *lasting, value source) {
    value old = *lasting;
    godot.variant_new_copy(lasting, &source);
    godot.variant_destroy(&old);
}

/* ---- From C ---- */

value wrap(value_type type, const void *native) {
    value made = NO_VALUE;
    /* Godot only reads `native`, though its interface does not say so. */
    void *readable;
    memcpy(&readable, &native, sizeof readable);
    godot.get_variant_from_type_constructor(type)(&made, readable);
    return temporary(made);
}

void *inside(value *source) {
    return godot.variant_get_ptr_internal_getter(type_of(*source))(source);
}

value of_bool(bool truth) {
    return wrap(TYPE(BOOL), &(GDExtensionBool){truth});
}

value of_int(int64_t number) {
    return wrap(TYPE(INT), &number);
}

value of_float(double number) {
    return wrap(TYPE(FLOAT), &number);
}

/* Godot's axes and unit are the mesh's own, so a point needs no conversion. */
value of_point(qg_vec3 point) {
    return wrap(TYPE(VECTOR3), &point);
}

static value wrap_and_free(value_type type, void *native) {
    const value made = wrap(type, native);
    godot.variant_get_ptr_destructor(type)(native);
    return made;
}

value of_text(const char *text) {
    void *string;
    godot.string_new_with_utf8_chars(&string, text);
    return wrap_and_free(TYPE(STRING), &string);
}

value of_name(const char *text) {
    void *name;
    godot.string_name_new_with_utf8_chars(&name, text);
    return wrap_and_free(TYPE(STRING_NAME), &name);
}

value of_object(GDExtensionObjectPtr object) {
    return wrap(TYPE(OBJECT), &object);
}

static value sized_array(value_type type, size_t count) {
    static _Thread_local GDExtensionPtrBuiltInMethod resize[TYPE(VARIANT_MAX)];
    if (!resize[type]) {
        value name = of_name("resize");
        resize[type] = godot.variant_get_ptr_builtin_method(type, inside(&name), RESIZE_HASH);
    }
    value array = construct(type, NULL, 0);
    resize[type](inside(&array), (GDExtensionConstTypePtr[]){&(int64_t){(int64_t)count}},
                 &(int64_t){0}, 1);
    return array;
}

value of_bytes(const void *bytes, size_t size) {
    value array = sized_array(TYPE(PACKED_BYTE_ARRAY), size);
    if (size) memcpy(godot.packed_byte_array_operator_index(inside(&array), 0), bytes, size);
    return array;
}

value of_points(const qg_vec3 *points, size_t count) {
    value array = sized_array(TYPE(PACKED_VECTOR3_ARRAY), count);
    if (count)
        memcpy(godot.packed_vector3_array_operator_index(inside(&array), 0), points,
               count * sizeof *points);
    return array;
}

value of_colours(const float *rgba, size_t count) {
    value array = sized_array(TYPE(PACKED_COLOR_ARRAY), count);
    if (count)
        memcpy(godot.packed_color_array_operator_index(inside(&array), 0), rgba,
               4 * count * sizeof *rgba);
    return array;
}

/* An empty string holds no memory, so another can be made in its place. */
value of_texts(const char *const *texts, size_t count) {
    value array = sized_array(TYPE(PACKED_STRING_ARRAY), count);
    for (size_t i = 0; i < count; i++)
        godot.string_new_with_utf8_chars(
            godot.packed_string_array_operator_index(inside(&array), (int64_t)i), texts[i]);
    return array;
}

/* ---- To C ---- */

value_type type_of(value source) {
    return godot.variant_get_type(&source);
}

bool to_bool(value source) {
    return godot.variant_booleanize(&source);
}

int64_t to_int(value source) {
    return type_of(source) == TYPE(INT) ? *(int64_t *)inside(&source) : 0;
}

float to_float(value source) {
    return type_of(source) == TYPE(FLOAT) ? (float)*(double *)inside(&source) : 0;
}

qg_vec3 to_point(value source) {
    return type_of(source) == TYPE(VECTOR3) ? *(qg_vec3 *)inside(&source) : (qg_vec3){0, 0, 0};
}

transform to_transform(value source) {
    return type_of(source) == TYPE(TRANSFORM3D) ? *(transform *)inside(&source) : (transform){0};
}

const char *to_text(value source, char *buffer, size_t size) {
    value string = construct(TYPE(STRING), &source, 1);
    size_t length = 0;
    if (type_of(string) == TYPE(STRING))
        length = (size_t)godot.string_to_utf8_chars(inside(&string), buffer, (int64_t)size - 1);
    buffer[length < size ? length : size - 1] = '\0';
    return buffer;
}

const uint8_t *to_bytes(value array, size_t *size) {
    *size = type_of(array) == TYPE(PACKED_BYTE_ARRAY) ? size_of(array) : 0;
    return *size ? godot.packed_byte_array_operator_index_const(inside(&array), 0) : NULL;
}

const qg_vec3 *to_points(value array, size_t *count) {
    *count = type_of(array) == TYPE(PACKED_VECTOR3_ARRAY) ? size_of(array) : 0;
    return *count ? godot.packed_vector3_array_operator_index_const(inside(&array), 0) : NULL;
}

/* ---- Calls ---- */

enum { MAX_ARGUMENTS = 8 };

value construct(value_type type, const value *arguments, size_t count) {
    GDExtensionConstVariantPtr pointers[MAX_ARGUMENTS] = {0};
    for (size_t i = 0; i < count; i++) pointers[i] = &arguments[i];
    value made = NO_VALUE;
    GDExtensionCallError error;
    godot.variant_construct(type, &made, pointers, (int32_t)count, &error);
    return temporary(made);
}

value call_with(const char *method, const value *self_and_arguments, size_t count) {
    GDExtensionConstVariantPtr pointers[MAX_ARGUMENTS] = {0};
    for (size_t i = 1; i < count; i++) pointers[i - 1] = &self_and_arguments[i];
    value self = self_and_arguments[0], result = NO_VALUE;
    void *name;
    GDExtensionCallError error;
    godot.string_name_new_with_utf8_chars(&name, method);
    godot.variant_call(&self, &name, pointers, (int64_t)count - 1, &result, &error);
    godot.variant_get_ptr_destructor(TYPE(STRING_NAME))(&name);
    return temporary(result);
}

value singleton(const char *name) {
    value key = of_name(name);
    return of_object(godot.global_get_singleton(inside(&key)));
}

value new_object(const char *class_name) {
    return CALL(singleton("ClassDB"), "instantiate", of_name(class_name));
}

bool is_a(value object, const char *class_name) {
    return to_bool(CALL(object, "is_class", of_text(class_name)));
}

size_t size_of(value array) {
    return (size_t)to_int(ASK(array, "size"));
}

value item_of(value array, size_t index) {
    value item = NO_VALUE;
    GDExtensionBool is_valid, is_outside;
    godot.variant_get_indexed(&array, (int64_t)index, &item, &is_valid, &is_outside);
    return temporary(item);
}

value get_item(value container, value key) {
    value item = NO_VALUE;
    GDExtensionBool is_valid;
    godot.variant_get(&container, &key, &item, &is_valid);
    return temporary(item);
}

void set_item(value container, value key, value item) {
    GDExtensionBool is_valid;
    godot.variant_set(&container, &key, &item, &is_valid);
}

static void set_position(GDExtensionMethodBindPtr *method, const char *method_name,
                         GDExtensionObjectPtr node, qg_vec3 position) {
    if (!*method) {
        value class_name = of_name("Node3D"), name = of_name(method_name);
        *method =
            godot.classdb_get_method_bind(inside(&class_name), inside(&name), SET_POSITION_HASH);
    }
    godot.object_method_bind_ptrcall(*method, node, (GDExtensionConstTypePtr[]){&position}, NULL);
}

void set_global_position(GDExtensionObjectPtr node, qg_vec3 position) {
    static _Thread_local GDExtensionMethodBindPtr method;
    set_position(&method, "set_global_position", node, position);
}

void set_local_position(GDExtensionObjectPtr node, qg_vec3 position) {
    static _Thread_local GDExtensionMethodBindPtr method;
    set_position(&method, "set_position", node, position);
}
