/* Godot from C: its values, and calls to its methods by name.
 *
 * Every value that a function here returns is a temporary. It lasts until the enclosing scope is
 * closed, and each call from Godot into the extension is such a scope, so no other file frees a
 * value. To keep one for longer, store() it. */
#ifndef QINGGONG_GODOT_ENGINE_H
#define QINGGONG_GODOT_ENGINE_H

#include <gdextension_interface.h>
#include <qinggong/qinggong.h>

/** The functions of Godot's interface that we use, each with its type. */
#define GODOT_FUNCTIONS(X)                                                                         \
    X(classdb_construct_object2, ClassdbConstructObject2)                                          \
    X(classdb_get_method_bind, ClassdbGetMethodBind)                                               \
    X(classdb_register_extension_class4, ClassdbRegisterExtensionClass4)                           \
    X(classdb_register_extension_class_method, ClassdbRegisterExtensionClassMethod)                \
    X(classdb_register_extension_class_property, ClassdbRegisterExtensionClassProperty)            \
    X(classdb_register_extension_class_signal, ClassdbRegisterExtensionClassSignal)                \
    X(classdb_unregister_extension_class, ClassdbUnregisterExtensionClass)                         \
    X(get_variant_from_type_constructor, GetVariantFromTypeConstructor)                            \
    X(get_variant_to_type_constructor, GetVariantToTypeConstructor)                                \
    X(global_get_singleton, GlobalGetSingleton)                                                    \
    X(object_get_instance_binding, ObjectGetInstanceBinding)                                       \
    X(object_get_instance_from_id, ObjectGetInstanceFromId)                                        \
    X(object_get_instance_id, ObjectGetInstanceId)                                                 \
    X(object_method_bind_ptrcall, ObjectMethodBindPtrcall)                                         \
    X(object_set_instance, ObjectSetInstance)                                                      \
    X(object_set_instance_binding, ObjectSetInstanceBinding)                                       \
    X(packed_byte_array_operator_index, PackedByteArrayOperatorIndex)                              \
    X(packed_color_array_operator_index, PackedColorArrayOperatorIndex)                            \
    X(packed_string_array_operator_index, PackedStringArrayOperatorIndex)                          \
    X(packed_vector3_array_operator_index, PackedVector3ArrayOperatorIndex)                        \
    X(packed_byte_array_operator_index_const, PackedByteArrayOperatorIndexConst)                   \
    X(packed_vector3_array_operator_index_const, PackedVector3ArrayOperatorIndexConst)             \
    X(print_error, PrintError)                                                                     \
    X(print_warning, PrintWarning)                                                                 \
    X(string_name_new_with_utf8_chars, StringNameNewWithUtf8Chars)                                 \
    X(string_new_with_utf8_chars, StringNewWithUtf8Chars)                                          \
    X(string_to_utf8_chars, StringToUtf8Chars)                                                     \
    X(variant_booleanize, VariantBooleanize)                                                       \
    X(variant_call, VariantCall)                                                                   \
    X(variant_can_convert_strict, VariantCanConvertStrict)                                         \
    X(variant_construct, VariantConstruct)                                                         \
    X(variant_destroy, VariantDestroy)                                                             \
    X(variant_get, VariantGet)                                                                     \
    X(variant_get_indexed, VariantGetIndexed)                                                      \
    X(variant_get_object_instance_id, VariantGetObjectInstanceId)                                  \
    X(variant_get_ptr_builtin_method, VariantGetPtrBuiltinMethod)                                  \
    X(variant_get_ptr_destructor, VariantGetPtrDestructor)                                         \
    X(variant_get_type, VariantGetType)                                                            \
    X(variant_new_copy, VariantNewCopy)                                                            \
    X(variant_set, VariantSet)

typedef struct godot_interface {
#define DECLARE_FUNCTION(name, type) GDExtensionInterface##type name;
    GODOT_FUNCTIONS(DECLARE_FUNCTION)
    GDExtensionVariantGetInternalPtrFunc (*variant_get_ptr_internal_getter)(GDExtensionVariantType);
    GDExtensionClassLibraryPtr library;
} godot_interface;
extern godot_interface godot;

/** Fills `godot`. False if this Godot lacks one of the functions. */
bool engine_connect(GDExtensionInterfaceGetProcAddress find, GDExtensionClassLibraryPtr library);

typedef GDExtensionVariantType value_type;
#define TYPE(name) GDEXTENSION_VARIANT_TYPE_##name

/** A Variant of a single-precision build. All zeroes is null. */
typedef struct value {
    uint64_t opaque[3];
} value;
#define NO_VALUE ((value){{0}})

/** Closing a scope frees the temporaries that were made since it was opened, on this thread. */
size_t scope_open(void);
void scope_close(size_t scope);

/** Replaces a lasting value with a copy of `source`. Store NO_VALUE to free it. */
void store(value *lasting, value source);

/** A value from Godot's own form of a type, and the address of that form inside a value. */
value wrap(value_type type, const void *native);
void *inside(value *source);

value of_bool(bool truth);
value of_int(int64_t number);
value of_float(double number);
value of_point(qg_vec3 point);
value of_text(const char *text);
value of_name(const char *text); /* a StringName */
value of_object(GDExtensionObjectPtr object);
value of_bytes(const void *bytes, size_t size);
value of_points(const qg_vec3 *points, size_t count);
value of_colours(const float *rgba, size_t count);
value of_texts(const char *const *texts, size_t count); /* a PackedStringArray */

/** These give zero, or "", for a value of another type. */
value_type type_of(value source);
bool to_bool(value source);
int64_t to_int(value source);
float to_float(value source);
qg_vec3 to_point(value source);
const char *to_text(value source, char *buffer, size_t size); /* cut short if need be */

/** A packed array's items, in place. */
const uint8_t *to_bytes(value array, size_t *size);
const qg_vec3 *to_points(value array, size_t *count);

/** A Transform3D. */
typedef struct transform {
    float rows[3][3];
    qg_vec3 origin;
} transform;
transform to_transform(value source);

/** Calls a constructor of a built-in type, or makes an object of a class. */
value construct(value_type type, const value *arguments, size_t count);
value new_object(const char *class_name);
value singleton(const char *name);

/** CALL(object, "method", arguments...) returns the result, or null if there is no such method. */
value call_with(const char *method, const value *self_and_arguments, size_t count);
#define VALUES(...) (const value[]){__VA_ARGS__}, sizeof((value[]){__VA_ARGS__}) / sizeof(value)
#define CALL(self, method, ...) call_with(method, VALUES(self, __VA_ARGS__))
#define ASK(self, method) call_with(method, VALUES(self))

bool is_a(value object, const char *class_name);
size_t size_of(value array);
value item_of(value array, size_t index);
value get_item(value container, value key); /* null if there is none */
void set_item(value container, value key, value item);

/** Node3D's methods, with none of the cost of a call by name. The local one is the quicker. */
void set_global_position(GDExtensionObjectPtr node, qg_vec3 position);
void set_local_position(GDExtensionObjectPtr node, qg_vec3 position);

/** A growing array of items of one size. Start it zeroed, and free() its items. */
typedef struct list {
    void *items;
    size_t count, capacity;
} list;

/** Appends `count` items. As in Godot itself, running out of memory ends the program. */
void list_add(list *to, const void *items, size_t count, size_t item_size);
#define LIST_ADD(to, item) list_add(to, &(item), 1, sizeof(item))

#endif
