/* classes.c is the extension's entry point. It registers each class from its tables, and stands
 * between Godot and every call: it checks the arguments, and opens a scope for the temporaries. */
#include "classes.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static const class_info *classes[] = {&move_class,  &moves_class, &mesh_class,
                                      &world_class, &agent_class, &obstacle_class};
enum { CLASS_COUNT = sizeof classes / sizeof(void *) };

/* ---- Instances ---- */

void *instance_with_id(GDObjectInstanceID id, const class_info *class) {
    GDExtensionObjectPtr object = godot.object_get_instance_from_id(id);
    instance *self = object ? godot.object_get_instance_binding(object, godot.library, NULL) : NULL;
    return self && self->class == class ? self : NULL;
}

void *instance_in(value object, const class_info *class) {
    return instance_with_id(godot.variant_get_object_instance_id(&object), class);
}

value object_of(const void *self) {
    return of_object(((const instance *)self)->object);
}

value fail(void *self, const char *format, ...) {
    instance *base = self;
    char message[1024];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    store(&base->last_error, of_text(message));
    godot.print_error(message, base->class->name, "qinggong", 0, true);
    return of_int(GODOT_FAILED);
}

value outcome(void *self, qg_status status, const qg_error *error) {
    return status == QG_OK ? of_int(GODOT_OK) : fail(self, "%s", error->message);
}

void warn(const char *message) {
    godot.print_warning(message, "bake", "qinggong", 0, true);
}

bool is_in_editor(void) {
    return to_bool(ASK(singleton("Engine"), "is_editor_hint"));
}

static bool is_kept_as_value(const property *field) {
    return field->type != TYPE(FLOAT) && field->type != TYPE(INT) && field->type != TYPE(BOOL);
}

static GDExtensionObjectPtr create_instance(void *entry, GDExtensionBool notify) {
    static const GDExtensionInstanceBindingCallbacks no_callbacks = {0};
    const class_info *class = *(const class_info **)entry;
    instance *self = calloc(1, class->size);
    if (!self) return NULL;
    const size_t scope = scope_open();
    value name = of_name(class->name), parent = of_name(class->parent);
    self->class = class;
    self->object = godot.classdb_construct_object2(inside(&parent));
    self->id = godot.object_get_instance_id(self->object);
    store(&self->last_error, of_text(""));
    for (const property *field = class->properties; field->name; field++)
        if (is_kept_as_value(field) && field->type != TYPE(OBJECT))
            store((void *)((char *)self + field->offset), construct(field->type, NULL, 0));
    godot.object_set_instance(self->object, inside(&name), self);
    godot.object_set_instance_binding(self->object, godot.library, self, &no_callbacks);
    if (class->init) class->init(self);
    if (notify) {
        /* This is Object.notification(POSTINITIALIZE). A call by name would wrap the object in a
         * value, and freeing that would free a resource that nothing else holds yet. */
        value owner = of_name("Object"), notification = of_name("notification");
        godot.object_method_bind_ptrcall(
            godot.classdb_get_method_bind(inside(&owner), inside(&notification), 4023243586),
            self->object, (GDExtensionConstTypePtr[]){&(int64_t){0}, &(GDExtensionBool){0}}, NULL);
    }
    scope_close(scope);
    return self->object;
}

static void free_instance(void *entry, GDExtensionClassInstancePtr pointer) {
    (void)entry;
    instance *self = pointer;
    if (self->class->finish) self->class->finish(self);
    for (const property *field = self->class->properties; field->name; field++)
        if (is_kept_as_value(field)) store((void *)((char *)self + field->offset), NO_VALUE);
    store(&self->last_error, NO_VALUE);
    free(self);
}

static void notify_instance(GDExtensionClassInstancePtr pointer, int32_t what,
                            GDExtensionBool is_reversed) {
    (void)is_reversed;
    const instance *self = pointer;
    if (!self->class->notified) return;
    const size_t scope = scope_open();
    self->class->notified(pointer, what);
    scope_close(scope);
}

/* ---- Calls ---- */

static value read_field(const void *self, const property *field) {
    const void *at = (const char *)self + field->offset;
    if (field->type == TYPE(FLOAT)) return of_float(*(const float *)at);
    if (field->type == TYPE(INT)) return of_int(*(const uint32_t *)at);
    return field->type == TYPE(BOOL) ? of_bool(*(const bool *)at) : *(const value *)at;
}

static void write_field(instance *self, const property *field, value given) {
    void *at = (char *)self + field->offset;
    if (field->type == TYPE(FLOAT))
        *(float *)at = to_float(given);
    else if (field->type == TYPE(INT))
        *(uint32_t *)at = (uint32_t)to_int(given);
    else if (field->type == TYPE(BOOL))
        *(bool *)at = to_bool(given);
    else
        store(at, given);
    if (self->class->changed) self->class->changed(self, field->offset);
}

/* What Godot holds for each method. A property's getter and setter have a field and no `run`. */
typedef struct binding {
    method signature;
    const property *field;
    size_t parameter_count;
} binding;

enum { MAX_BINDINGS = 160 };
static binding bindings[MAX_BINDINGS];
static size_t binding_count;

static value run(const binding *bound, void *self, const value *arguments) {
    if (!bound->field) return bound->signature.run(self, arguments);
    if (bound->parameter_count == 0) return read_field(self, bound->field);
    write_field(self, bound->field, arguments[0]);
    return NO_VALUE;
}

/* A call from untyped code, whose arguments may be anything. */
static void call_with_values(void *user, GDExtensionClassInstancePtr self,
                             const GDExtensionConstVariantPtr *given, GDExtensionInt given_count,
                             GDExtensionVariantPtr result, GDExtensionCallError *error) {
    const binding *bound = user;
    const size_t count = (size_t)given_count, most = bound->parameter_count;
    *error = (GDExtensionCallError){GDEXTENSION_CALL_OK, 0, (int32_t)most};
    if (count > most) error->error = GDEXTENSION_CALL_ERROR_TOO_MANY_ARGUMENTS;
    if (count + bound->signature.optional_count < most)
        error->error = GDEXTENSION_CALL_ERROR_TOO_FEW_ARGUMENTS;
    const size_t scope = scope_open();
    value arguments[MAX_PARAMETERS] = {0};
    for (size_t i = 0; i < most && error->error == GDEXTENSION_CALL_OK; i++) {
        const value_type type = bound->signature.parameters[i].type;
        arguments[i] = i < count ? *(const value *)given[i] : construct(type, NULL, 0);
        if (type_of(arguments[i]) == type) continue;
        if (godot.variant_can_convert_strict(type_of(arguments[i]), type))
            arguments[i] = construct(type, &arguments[i], 1);
        else
            *error = (GDExtensionCallError){GDEXTENSION_CALL_ERROR_INVALID_ARGUMENT, (int32_t)i,
                                            (int32_t)type};
    }
    if (error->error == GDEXTENSION_CALL_OK) store(result, run(bound, self, arguments));
    scope_close(scope);
}

/* A call from typed code, with each argument in Godot's own form of its type. */
static void call_with_natives(void *user, GDExtensionClassInstancePtr self,
                              const GDExtensionConstTypePtr *given, GDExtensionTypePtr result) {
    const binding *bound = user;
    const size_t scope = scope_open();
    value arguments[MAX_PARAMETERS] = {0};
    for (size_t i = 0; i < bound->parameter_count; i++)
        arguments[i] = wrap(bound->signature.parameters[i].type, given[i]);
    value returned = run(bound, self, arguments);
    const value_type type = bound->signature.result;
    if (type == TYPE(OBJECT)) {
        store(result, returned);
    } else if (type != TYPE(NIL)) {
        /* The result holds an empty value already, which must go before another is made there. */
        const GDExtensionPtrDestructor destroy = godot.variant_get_ptr_destructor(type);
        if (destroy) destroy(result);
        godot.get_variant_to_type_constructor(type)(result, &returned);
    }
    scope_close(scope);
}

/* ---- Registration ---- */

enum { USAGE_STORED = 2, USAGE_SHOWN = 4, USAGE_ANY_TYPE = 1 << 17 };

/* Godot reads a description's strings through pointers, so this holds them. */
typedef struct description {
    value name, class_name, hint_text;
} description;

static GDExtensionPropertyInfo describe(description *strings, const property *field) {
    *strings = (description){of_name(field->name),
                             of_name(field->hint == HINT_RESOURCE ? field->hint_text : ""),
                             of_text(field->hint_text)};
    uint32_t usage = USAGE_STORED | USAGE_SHOWN;
    if (field->type == TYPE(CALLABLE)) usage = USAGE_SHOWN;
    if (field->type == TYPE(PACKED_BYTE_ARRAY)) usage = USAGE_STORED;
    return (GDExtensionPropertyInfo){
        field->type, inside(&strings->name),      inside(&strings->class_name),
        field->hint, inside(&strings->hint_text), usage};
}

static size_t describe_parameters(const method *signature, description *strings,
                                  GDExtensionPropertyInfo *infos) {
    size_t i = 0;
    for (const parameter *p = signature->parameters; i < MAX_PARAMETERS && p->name; p++, i++)
        infos[i] = describe(&strings[i], &(property){p->name, p->type, 0, NO_HINT});
    return i;
}

static void register_method(value class_name, method signature, const property *field) {
    if (binding_count == MAX_BINDINGS) abort();
    description strings[MAX_PARAMETERS], result_strings;
    GDExtensionPropertyInfo infos[MAX_PARAMETERS];
    GDExtensionClassMethodArgumentMetadata metadata[MAX_PARAMETERS] = {0};
    const size_t count = describe_parameters(&signature, strings, infos);
    binding *bound = &bindings[binding_count++];
    *bound = (binding){signature, field, count};
    /* An object is returned as a value of any type, which takes care of its reference count. */
    const value_type type = signature.result == TYPE(OBJECT) ? TYPE(NIL) : signature.result;
    GDExtensionPropertyInfo result = describe(&result_strings, &(property){"", type, 0, NO_HINT});
    if (type == TYPE(NIL)) result.usage |= USAGE_ANY_TYPE;
    value name = of_name(signature.name), defaults[MAX_PARAMETERS];
    GDExtensionVariantPtr default_pointers[MAX_PARAMETERS];
    for (size_t i = 0; i < signature.optional_count; i++) {
        const parameter *optional = &signature.parameters[count - signature.optional_count + i];
        defaults[i] = construct(optional->type, NULL, 0);
        default_pointers[i] = &defaults[i];
    }
    const GDExtensionClassMethodInfo info = {.name = inside(&name),
                                             .method_userdata = bound,
                                             .call_func = call_with_values,
                                             .ptrcall_func = call_with_natives,
                                             .method_flags = GDEXTENSION_METHOD_FLAGS_DEFAULT,
                                             .has_return_value = signature.result != TYPE(NIL),
                                             .return_value_info = &result,
                                             .argument_count = (uint32_t)count,
                                             .arguments_info = infos,
                                             .arguments_metadata = metadata,
                                             .default_argument_count =
                                                 (uint32_t)signature.optional_count,
                                             .default_arguments = default_pointers};
    godot.classdb_register_extension_class_method(godot.library, inside(&class_name), &info);
}

static void register_property(value class_name, const property *field) {
    char getter[64], setter[64];
    (void)snprintf(getter, sizeof getter, "get_%s", field->name);
    (void)snprintf(setter, sizeof setter, "set_%s", field->name);
    register_method(class_name, (method){.name = getter, .result = field->type}, field);
    register_method(class_name, (method){.name = setter, .parameters = {{"value", field->type}}},
                    field);
    description strings;
    const GDExtensionPropertyInfo info = describe(&strings, field);
    value get = of_name(getter), set = of_name(setter);
    godot.classdb_register_extension_class_property(godot.library, inside(&class_name), &info,
                                                    inside(&set), inside(&get));
}

static value get_last_error(void *self, const value *arguments) {
    (void)arguments;
    return ((instance *)self)->last_error;
}

static void register_class(const class_info **entry) {
    const class_info *class = *entry;
    value name = of_name(class->name), parent = of_name(class->parent);
    const GDExtensionClassCreationInfo4 info = {.is_exposed = true,
                                                .notification_func = notify_instance,
                                                .create_instance_func = create_instance,
                                                .free_instance_func = free_instance,
                                                .class_userdata = (void *)entry};
    godot.classdb_register_extension_class4(godot.library, inside(&name), inside(&parent), &info);
    register_method(name, (method){"get_last_error", get_last_error, .result = TYPE(STRING)}, NULL);
    for (const method *m = class->methods; m && m->name; m++) register_method(name, *m, NULL);
    for (const property *field = class->properties; field->name; field++)
        register_property(name, field);
    for (const method *signal = class->signals; signal && signal->name; signal++) {
        description strings[MAX_PARAMETERS];
        GDExtensionPropertyInfo infos[MAX_PARAMETERS];
        const size_t count = describe_parameters(signal, strings, infos);
        value signal_name = of_name(signal->name);
        godot.classdb_register_extension_class_signal(godot.library, inside(&name),
                                                      inside(&signal_name), infos, (int64_t)count);
    }
}

static void initialize(void *user, GDExtensionInitializationLevel level) {
    (void)user;
    if (level != GDEXTENSION_INITIALIZATION_SCENE) return;
    const size_t scope = scope_open();
    binding_count = 0;
    for (size_t i = 0; i < CLASS_COUNT; i++) register_class(&classes[i]);
    scope_close(scope);
}

static void deinitialize(void *user, GDExtensionInitializationLevel level) {
    (void)user;
    if (level != GDEXTENSION_INITIALIZATION_SCENE) return;
    const size_t scope = scope_open();
    for (size_t i = CLASS_COUNT; i-- > 0;) {
        value name = of_name(classes[i]->name);
        godot.classdb_unregister_extension_class(godot.library, inside(&name));
    }
    scope_close(scope);
}

#ifdef _WIN32
__declspec(dllexport)
#else
__attribute__((visibility("default")))
#endif
    GDExtensionBool
    qinggong_init(GDExtensionInterfaceGetProcAddress find, GDExtensionClassLibraryPtr library,
                  GDExtensionInitialization *out);

GDExtensionBool qinggong_init(GDExtensionInterfaceGetProcAddress find,
                              GDExtensionClassLibraryPtr library, GDExtensionInitialization *out) {
    *out = (GDExtensionInitialization){GDEXTENSION_INITIALIZATION_SCENE, NULL, initialize,
                                       deinitialize};
    return engine_connect(find, library);
}
