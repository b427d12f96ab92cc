/* Every format that Assimp reads gives the triangles that its file means. Most files here hold one
 * right triangle of floor, with sides of 2 m along x and 4 m along z. */
#include "folder.h"
#include "import/arrays.h"
#include "import/formats.h"
#include "import/parts.h"
#include "import/subprocess.h"
#include "shapes.h"

#include <ctype.h>
#include <signal.h>
#include <stdio.h>

static const float floor_corners[9] = {0, 0, 0, 0, 0, 4, 2, 0, 0};

static level load_as(const char *path, file_frame frame) {
    level scene = {0};
    import_error error = {""};
    const bool done = level_load(path, frame, NULL, &scene, &error);
    assert_string_equal(error.message, "");
    assert_true(done);
    return scene;
}

static level load(const char *path) {
    return load_as(path, (file_frame){0});
}

/* Its faces look up, and cover `area` within the box from `low` to `high`. Frees the level. */
static void expect_floor(level scene, double area, qg_vec3 low, qg_vec3 high) {
    assert_near(upward_area(&scene), area, 1e-4);
    expect_box(&scene, low, high);
    level_free(&scene);
}

static void expect_the_triangle(level scene) {
    expect_floor(scene, 4, (qg_vec3){0, 0, 0}, (qg_vec3){2, 0, 4});
}

static void expect_refusal(const char *path, const char *message) {
    level scene = {0};
    import_error error = {""};
    assert_false(level_load(path, (file_frame){0}, NULL, &scene, &error));
    assert_contains(error.message, path);
    assert_contains(error.message, message);
    assert_int_equal(scene.triangle_count, 0);
    level_free(&scene);
}

/* glTF. */

static void write_gltf(const char *path, const char *mark, const char *nodes, uint16_t last_index) {
    struct {
        float corners[9];
        uint16_t indices[4];
    } buffer = {.indices = {0, 1, last_index}};
    memcpy(buffer.corners, floor_corners, sizeof floor_corners);
    write_bytes("my \xE8\xBD\xBB.bin", &buffer, sizeof buffer);
    char text[2048];
    (void)snprintf(
        text, sizeof text,
        "%s{\"asset\": {\"version\": \"2.0\"}, \"scene\": 0, \"scenes\": [{\"nodes\": [0]}],"
        "\"buffers\": [{\"uri\": \"my%%20%%E8%%BD%%BB.bin\", \"byteLength\": 44}],"
        "\"bufferViews\": [{\"buffer\": 0, \"byteLength\": 44}],"
        "\"accessors\": [{\"bufferView\": 0, \"componentType\": 5126, \"count\": 3,"
        "\"type\": \"VEC3\"}, {\"bufferView\": 0, \"byteOffset\": 36, \"componentType\": 5123,"
        "\"count\": 3, \"type\": \"SCALAR\"}], \"materials\": [{\"name\": \"stone\"}],"
        "\"meshes\": [{\"primitives\": [{\"attributes\": {\"POSITION\": 0}, \"indices\": 1,"
        "\"material\": 0}]}], \"nodes\": [%s]}",
        mark, nodes);
    write_text(path, text);
}

static void gltf_may_have_a_mark_and_a_buffer_whose_name_is_escaped(void **state) {
    (void)state;
    write_gltf("Level.GLTF", "\xEF\xBB\xBF", "{\"mesh\": 0}", 2);
    expect_the_triangle(load("Level.GLTF"));
}

static void a_nodes_transform_applies_within_its_parents(void **state) {
    (void)state;
    write_gltf(
        "level.gltf", "",
        "{\"translation\": [10, 1, 0], \"scale\": [2, 2, 2], \"children\": [1]},"
        "{\"mesh\": 0, \"translation\": [0, 1, 0], \"rotation\": [0, 0.70710678, 0, 0.70710678]}",
        2);
    expect_floor(load("level.gltf"), 16, (qg_vec3){10, 3, -4}, (qg_vec3){18, 3, 0});
}

static void each_instance_is_placed_and_a_mirrored_one_still_faces_up(void **state) {
    (void)state;
    write_gltf(
        "level.gltf", "",
        "{\"mesh\": 0, \"children\": [1]}, {\"mesh\": 0, \"scale\": [-1, 1, 1], \"children\": [2]},"
        "{\"mesh\": 0, \"scale\": [1, 1, -1]}",
        2);
    expect_floor(load("level.gltf"), 12, (qg_vec3){-2, 0, -4}, (qg_vec3){2, 0, 4});
}

static void leaving_out_a_node_leaves_out_all_below_it(void **state) {
    (void)state;
    write_gltf("level.gltf", "",
               "{\"name\": \"town\", \"mesh\": 0, \"children\": [1]},"
               "{\"name\": \"old props\", \"translation\": [0, 9, 0], \"children\": [2]},"
               "{\"name\": \"cart\", \"mesh\": 0}",
               2);
    level scene = load("level.gltf");
    assert_int_equal(scene.part_count, 2);
    assert_string_equal(scene.parts[1].group, "town/old props");
    assert_string_equal(scene.parts[1].object, "cart");
    assert_string_equal(scene.parts[1].material, "stone");
    char name[] = "old props";
    level_leave_out(&scene, (char *[]){name}, 1, &(bool){false});
    expect_the_triangle(scene);
}

static void gltf_that_would_be_misread_is_refused(void **state) {
    (void)state;
    write_gltf("level.gltf", "", "{\"mesh\": 0, \"extensions\": {\"EXT_mesh_gpu_instancing\": {}}}",
               2);
    expect_refusal("level.gltf", "\"EXT_mesh_gpu_instancing\"; export the level without it");
    write_gltf("level.gltf", "", "{\"name\": \"far\", \"mesh\": 0, \"scale\": [3e38, 1, 1]}", 2);
    expect_refusal("level.gltf", "node 'far': a vertex or a transform is not finite");
    write_gltf("level.gltf", "", "{\"mesh\": 0}", 3);
    expect_refusal("level.gltf", "face");
    assert_int_equal(remove("my \xE8\xBD\xBB.bin"), 0);
    expect_refusal("level.gltf", ".bin");
    write_bytes("level.glb", "glTF\2\0\0\0\xFF\0\0\0\0\0\0\0JSON", 20);
    expect_refusal("level.glb", "cut short");
    write_bytes("level.gltf", "\xFF\xFE{\0}\0", 6);
    expect_refusal("level.gltf", "it is UTF-16; save it as UTF-8");
}

/* FBX and Collada, which state their unit and up axis. */

static void write_fbx(int up_axis, double centimetres, const char *corners, const char *transform) {
    char text[2048];
    (void)snprintf(
        text, sizeof text,
        "; FBX 7.4.0 project file\nFBXHeaderExtension: {\nFBXVersion: 7400\n}\n"
        "GlobalSettings: {\nProperties70: {\nP: \"UpAxis\", \"int\", \"Integer\", \"\", %d\n"
        "P: \"UnitScaleFactor\", \"double\", \"Number\", \"\", %g\n}\n}\n"
        "Objects: {\nGeometry: 1, \"Geometry::\", \"Mesh\" {\nVertices: *9 {\na: %s\n}\n"
        "PolygonVertexIndex: *3 {\na: 0,1,-3\n}\n}\n"
        "Model: 2, \"Model::floor\", \"Mesh\" {\nVersion: 232\nProperties70: {\n%s\n}\n}\n}\n"
        "Connections: {\nC: \"OO\",2,0\nC: \"OO\",1,2\n}\n",
        up_axis, centimetres, corners, transform);
    write_text("level.fbx", text);
}

static void fbx_comes_in_metres_with_y_up(void **state) {
    (void)state;
    write_fbx(1, 100, "0,0,0,0,0,4,2,0,0", "");
    expect_the_triangle(load("level.fbx"));
    write_fbx(2, 1, "0,0,0,0,-400,0,200,0,0", "");
    expect_the_triangle(load("level.fbx"));
    write_fbx(2, 2.54, "0,0,0,0,-100,0,100,0,0",
              "P: \"Lcl Translation\", \"Lcl Translation\", \"\", \"A\",0,0,100\n"
              "P: \"Lcl Scaling\", \"Lcl Scaling\", \"\", \"A\",-1,1,1");
    expect_floor(load("level.fbx"), 2.54 * 2.54 / 2, (qg_vec3){-2.54f, 2.54f, 0},
                 (qg_vec3){0, 2.54f, 2.54f});
}

static void write_collada(const char *up, const char *metres, const char *corners) {
    char text[2048];
    (void)snprintf(
        text, sizeof text,
        "<COLLADA version='1.4.1'><asset><unit meter='%s'/><up_axis>%s</up_axis></asset>"
        "<library_geometries><geometry id='g'><mesh><source id='s'>"
        "<float_array id='a' count='9'>%s</float_array><technique_common>"
        "<accessor source='#a' count='3' stride='3'><param name='X'/><param name='Y'/>"
        "<param name='Z'/></accessor></technique_common></source>"
        "<vertices id='v'><input semantic='POSITION' source='#s'/></vertices>"
        "<triangles count='1'><input semantic='VERTEX' source='#v' offset='0'/><p>0 1 2</p>"
        "</triangles></mesh></geometry></library_geometries><library_visual_scenes>"
        "<visual_scene id='w'><node name='floor'><instance_geometry url='#g'/></node>"
        "</visual_scene></library_visual_scenes>"
        "<scene><instance_visual_scene url='#w'/></scene></COLLADA>",
        metres, up, corners);
    write_text("level.dae", text);
}

static void collada_comes_in_metres_with_y_up(void **state) {
    (void)state;
    write_collada("Y_UP", "1", "0 0 0 0 0 4 2 0 0");
    expect_the_triangle(load("level.dae"));
    write_collada("Z_UP", "0.01", "0 0 0 0 -400 0 200 0 0");
    expect_the_triangle(load("level.dae"));
    write_collada("X_UP", "2", "0 0 0 0 0 2 0 -1 0");
    expect_the_triangle(load("level.dae"));
}

static void the_users_frame_replaces_the_files_own(void **state) {
    (void)state;
    write_collada("Z_UP", "0.01", "0 0 0 0 0 4 2 0 0");
    expect_the_triangle(load_as("level.dae", (file_frame){UP_Y, 1}));
    write_fbx(2, 1, "0,0,0,0,-400,0,200,0,0", "");
    expect_the_triangle(load_as("level.fbx", (file_frame){UP_Z, 0.01}));
}

/* PLY and STL. */

#define PLY_ELEMENTS                                                                               \
    " 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float z\n"               \
    "element face 1\nproperty list uchar uchar vertex_indices\nend_header\n"
#define PLY_TEXT "ply\nformat ascii" PLY_ELEMENTS "0 0 0\n0 0 4\n2 0 0\n3 0 1 2"
#define PLY_BINARY                                                                                 \
    "ply\nformat binary_big_endian" PLY_ELEMENTS "\0\0\0\0\0\0\0\0\0\0\0\0"                        \
    "\0\0\0\0\0\0\0\0\x40\x80\0\0"                                                                 \
    "\x40\0\0\0\0\0\0\0\0\0\0\0"                                                                   \
    "\3\0\1\2"
#define STL_TEXT                                                                                   \
    "solid floor\nfacet normal 0 1 0\nouter loop\nvertex 0 0 0\nvertex 0 0 4\nvertex 2 0 0\n"      \
    "endloop\nendfacet\nendsolid"

static void expect_whole_file_only(const char *path, const void *bytes, size_t size) {
    write_bytes(path, bytes, size);
    expect_the_triangle(load(path));
    for (size_t length = 0; length < size; length++) {
        write_bytes(path, bytes, length);
        expect_refusal(path, ": ");
    }
}

static void ply_and_stl_are_read_whole_or_not_at_all(void **state) {
    (void)state;
    expect_whole_file_only("level.ply", PLY_TEXT, sizeof PLY_TEXT - 1);
    expect_whole_file_only("level.ply", PLY_BINARY, sizeof PLY_BINARY - 1);
    expect_whole_file_only("level.stl", STL_TEXT, sizeof STL_TEXT - 1);
    uint8_t binary[134] = {'s', 'o', 'l', 'i', 'd', [80] = 1};
    memcpy(binary + 96, floor_corners, sizeof floor_corners);
    expect_whole_file_only("level.stl", binary, sizeof binary);
}

static void a_ply_header_is_not_taken_at_its_word(void **state) {
    (void)state;
    write_text(
        "level.ply",
        "ply\nformat ascii 1.0\nelement vertex 4000000000\nproperty float x\nend_header\n1\n");
    expect_refusal("level.ply", ":7: vertex 2 of 4000000000 is missing");
    write_text("level.ply", PLY_TEXT "\n3 2 1 0\n");
    expect_refusal("level.ply", ":14: the file holds more than its header says");
}

/* The reader's own process. */

static bool die(const char *path, const void *signal_number, level *scene, import_error *error) {
    (void)scene;
    return raise(*(const int *)signal_number) == 0 && import_fail(error, path, "it lived");
}

static void a_reader_that_dies_or_runs_out_of_time_harms_nothing(void **state) {
    (void)state;
    write_text("level.stl", STL_TEXT);
    level scene = load("level.stl");
    import_error error;
    assert_false(level_read_in_subprocess("bad.fbx", die, &(int){SIGKILL}, 9, &scene, &error));
    assert_contains(error.message, "bad.fbx: the file is damaged, or too large for memory");
    assert_false(level_read_in_subprocess("bad.fbx", die, &(int){SIGXCPU}, 9, &scene, &error));
    assert_contains(error.message, "it was not read in 9 s");
    expect_the_triangle(scene);
}

/* Files that Assimp alone would refuse or misread. */

/* Rewrites a text file with the first `old` in it replaced. */
static void edit(const char *path, const char *old, const char *replacement) {
    char *text = read_file(path, NULL), *at = strstr(text, old);
    assert_non_null(at);
    char *edited = format_string("%.*s%s%s", (int)(at - text), text, replacement, at + strlen(old));
    write_text(path, edited);
    free(edited);
    free(text);
}

static void a_gltf_extension_matters_only_where_it_is_used(void **state) {
    (void)state;
    write_gltf("level.gltf", "", "{\"mesh\": 0}", 2);
    edit("level.gltf", "\"scene\"",
         "\"extensionsUsed\": [\"KHR_mesh_quantization\", \"EXT_meshopt_compression\", "
         "\"EXT_mesh_gpu_instancing\"], \"scene\"");
    expect_the_triangle(load("level.gltf"));
    edit("level.gltf", "5126", "5122");
    expect_refusal("level.gltf", "\"KHR_mesh_quantization\"; export the level without it");
}

static void a_double_sided_material_marks_its_parts(void **state) {
    (void)state;
    write_gltf("level.gltf", "", "{\"mesh\": 0}", 2);
    for (int is_two_sided = 0; is_two_sided < 2; is_two_sided++) {
        level scene = load("level.gltf");
        assert_int_equal(scene.parts[0].is_two_sided, is_two_sided);
        level_free(&scene);
        edit("level.gltf", "\"stone\"", "\"stone\", \"doubleSided\": true");
    }
}

static void morph_targets_take_the_meshs_weights_or_the_nodes(void **state) {
    (void)state;
    write_gltf("level.gltf", "", "{\"mesh\": 0}", 2);
    edit("level.gltf", "\"material\": 0}]",
         "\"targets\": [{\"POSITION\": 0}]}], \"weights\": [0.5]");
    expect_floor(load("level.gltf"), 9, (qg_vec3){0, 0, 0}, (qg_vec3){3, 0, 6});
    edit("level.gltf", "{\"mesh\": 0}", "{\"mesh\": 0, \"weights\": [1]}");
    expect_floor(load("level.gltf"), 16, (qg_vec3){0, 0, 0}, (qg_vec3){4, 0, 8});
}

/* Vertex 2 takes the value (4, 2, 0), which starts at the sixth float of the buffer. */
static void a_sparse_accessor_is_applied_or_refused(void **state) {
    (void)state;
    write_gltf("level.gltf", "", "{\"mesh\": 0}", 2);
    edit("level.gltf", "\"VEC3\"",
         "\"VEC3\", \"sparse\": {\"count\": 1, \"values\": {\"bufferView\": 0, \"byteOffset\": 20},"
         "\"indices\": {\"bufferView\": 0, \"byteOffset\": 40, \"componentType\": 5123}}");
    expect_floor(load("level.gltf"), 8, (qg_vec3){0, 0, 0}, (qg_vec3){4, 2, 4});
    edit("level.gltf", "\"buffer\": 0,", "\"buffer\": 0, \"byteStride\": 16,");
    expect_refusal("level.gltf", "without sparse accessors, or without interleaving");
}

#define FBX_VECTOR(name, value) "P: \"" name "\", \"Vector3D\", \"\", \"\"," value "\n"
#define FBX_ENUM(name, value) "P: \"" name "\", \"enum\", \"\", \"\"," value "\n"
#define FBX_TURNED FBX_VECTOR("Lcl Rotation", "0,90,0") FBX_VECTOR("Lcl Translation", "1,0,0")

static level load_fbx_under(const char *parent, const char *own) {
    write_fbx(1, 100, "0,0,0,0,0,4,2,0,0", own);
    char *models = format_string(
        "Model: 3, \"Model::group\", \"Null\" {\nVersion: 232\nProperties70: {\n%s}\n}\nModel: 2",
        parent);
    edit("level.fbx", "Model: 2", models);
    edit("level.fbx", "C: \"OO\",2,0", "C: \"OO\",3,0\nC: \"OO\",2,3");
    free(models);
    return load("level.fbx");
}

static void an_fbx_node_inherits_scale_as_it_says(void **state) {
    (void)state;
    const char *wide = FBX_VECTOR("Lcl Scaling", "3,1,1");
    expect_floor(load_fbx_under(wide, FBX_TURNED FBX_ENUM("InheritType", "0")), 12,
                 (qg_vec3){3, 0, -6}, (qg_vec3){7, 0, 0});
    expect_floor(load_fbx_under(wide, FBX_TURNED FBX_ENUM("InheritType", "1")), 12,
                 (qg_vec3){3, 0, -2}, (qg_vec3){15, 0, 0});
    expect_floor(load_fbx_under(wide, FBX_TURNED FBX_ENUM("InheritType", "2")), 4,
                 (qg_vec3){3, 0, -2}, (qg_vec3){7, 0, 0});
    expect_floor(
        load_fbx_under("", FBX_VECTOR("Lcl Scaling", "2,1,1") FBX_VECTOR("ScalingPivot", "2,0,0")),
        8, (qg_vec3){-2, 0, 0}, (qg_vec3){2, 0, 4});
}

static void an_fbx_geometric_transform_has_one_order_and_is_not_inherited(void **state) {
    (void)state;
    expect_the_triangle(load_fbx_under(
        FBX_VECTOR("GeometricTranslation", "5,5,5") FBX_VECTOR("GeometricScaling", "2,2,2"), ""));
    expect_floor(load_fbx_under("", FBX_ENUM("RotationOrder", "5")
                                        FBX_VECTOR("GeometricRotation", "30,90,0")
                                            FBX_VECTOR("GeometricTranslation", "0,2,0")),
                 2 * sqrt(3), (qg_vec3){0, 0, -2}, (qg_vec3){3.4641016f, 2, 0});
}

static void collada_may_have_white_space_round_its_values(void **state) {
    (void)state;
    write_collada("\n  Z_UP\n", " 0.01 ", "\n  0 0 0\n  0 -400 0\n  200 0 0\n");
    edit("level.dae", "<p>0 1 2</p>", "<!-- it's one --><p>\n 0 1 2 \n</p>");
    expect_the_triangle(load("level.dae"));
}

static void stl_may_be_padded_or_in_capitals(void **state) {
    (void)state;
    uint8_t binary[512] = {'s', 'o', 'l', 'i', 'd', [80] = 1};
    memcpy(binary + 96, floor_corners, sizeof floor_corners);
    for (size_t size = 136; size <= sizeof binary; size += 188) {
        write_bytes("level.stl", binary, size);
        expect_the_triangle(load("level.stl"));
    }
    memcpy(binary + 146, floor_corners, sizeof floor_corners); /* a triangle that is not counted */
    write_bytes("level.stl", binary, 184);
    expect_refusal("level.stl", "does not suit its count");
    char text[sizeof STL_TEXT + 9] = STL_TEXT "\r\n";
    for (char *at = text; *at; at++) *at = (char)toupper(*at);
    write_bytes("level.stl", text, sizeof text);
    expect_the_triangle(load("level.stl"));
}

static void ply_may_have_strips_other_elements_and_any_first_byte(void **state) {
    (void)state;
    write_text("level.ply",
               "ply\nformat ascii 1.0\nelement camera 1\nproperty float x\nelement tristrips 1\n"
               "property list int int vertex_indices\nelement vertex 6\nproperty float z\nproperty "
               "float y\n"
               "property float x\nend_header\n99\n9 0 1 2 3 -1 2 3 4 5\n0 0 0\n4 0 0\n0 0 1\n4 0 "
               "1\n0 0 2\n4 0 2\n");
    expect_floor(load("level.ply"), 8, (qg_vec3){0, 0, 0}, (qg_vec3){2, 0, 4});
    char bytes[] = "ply\nformat binary_little_endian 1.0\nelement vertex 3\nproperty uchar "
                   "red\nproperty char x\n"
                   "property uchar y\nproperty short z\nelement face 1\nproperty list uchar uchar "
                   "vertex_index\n"
                   "end_header\n?\xFE\0\0\0"
                   "\0\xFE\0\4\0"
                   "\0\0\0\0\0"
                   "\3\0\1\2";
    char *first = strchr(bytes, '?');
    for (int byte = 0; byte < 256; byte++) {
        *first = (char)byte;
        write_bytes("level.ply", bytes, sizeof bytes - 1);
        expect_floor(load("level.ply"), 4, (qg_vec3){-2, 0, 0}, (qg_vec3){0, 0, 4});
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gltf_may_have_a_mark_and_a_buffer_whose_name_is_escaped),
        cmocka_unit_test(a_nodes_transform_applies_within_its_parents),
        cmocka_unit_test(each_instance_is_placed_and_a_mirrored_one_still_faces_up),
        cmocka_unit_test(leaving_out_a_node_leaves_out_all_below_it),
        cmocka_unit_test(gltf_that_would_be_misread_is_refused),
        cmocka_unit_test(fbx_comes_in_metres_with_y_up),
        cmocka_unit_test(collada_comes_in_metres_with_y_up),
        cmocka_unit_test(the_users_frame_replaces_the_files_own),
        cmocka_unit_test(ply_and_stl_are_read_whole_or_not_at_all),
        cmocka_unit_test(a_ply_header_is_not_taken_at_its_word),
        cmocka_unit_test(a_reader_that_dies_or_runs_out_of_time_harms_nothing),
        cmocka_unit_test(a_gltf_extension_matters_only_where_it_is_used),
        cmocka_unit_test(a_double_sided_material_marks_its_parts),
        cmocka_unit_test(morph_targets_take_the_meshs_weights_or_the_nodes),
        cmocka_unit_test(a_sparse_accessor_is_applied_or_refused),
        cmocka_unit_test(an_fbx_node_inherits_scale_as_it_says),
        cmocka_unit_test(an_fbx_geometric_transform_has_one_order_and_is_not_inherited),
        cmocka_unit_test(collada_may_have_white_space_round_its_values),
        cmocka_unit_test(stl_may_be_padded_or_in_capitals),
        cmocka_unit_test(ply_may_have_strips_other_elements_and_any_first_byte),
    };
    return cmocka_run_group_tests(tests, enter_folder, leave_folder);
}
