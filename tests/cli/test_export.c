/* `qinggong export` writes files that other programs read, and pictures that follow their flags. */
#include "image.h"
#include "import/level.h"
#include "tool.h"

#include <stdio.h>

#define DRAW "export yard.qgnav -o yard.png --size 640x480 "
#define DRAW_OTHER "export yard.qgnav -o other.png --size 640x480 "

static int enter_baked_yard(void **state) {
    if (enter_yard(state) != 0) return -1;
    write_text("links.txt", "teleport 10 0 12 " ISLAND "\n");
    return run_tool_into("stdout.txt", "bake yard.obj -o yard.qgnav --no-links --links links.txt");
}

static colour_shares draw(const char *arguments) {
    succeed(arguments);
    return measure_colours("yard.png");
}

static void json_holds_settings_polygons_and_tracks(void **state) {
    (void)state;
    succeed("export yard.qgnav -o YARD.JSON");
    expect_json("YARD.JSON", false);
    char *json = read_file("YARD.JSON", NULL);
    assert_contains(json, "\"radius\": 0.4, \"ledge_radius\": 0.4, ");
    assert_contains(json,
                    "\"left\": [[10, 0, 12], [44, 0, 0]], \"right\": [[10, 0, 12], [44, 0, 0]]");
    assert_near(count_in(json, "\"surface\": [[["), figure("info yard.qgnav --json", "polygons"),
                0);
    free(json);
}

static double upward_area(const char *path) {
    level scene = {0};
    import_error error;
    assert_true(level_read(path, &scene, &error));
    double sum = 0;
    for (size_t t = 0; t < scene.triangle_count; t++) {
        const float *p[3];
        for (size_t i = 0; i < 3; i++)
            p[i] = &scene.vertices[3 * (size_t)scene.triangles[3 * t + i]];
        sum +=
            (p[1][2] - p[0][2]) * (p[2][0] - p[0][0]) - (p[1][0] - p[0][0]) * (p[2][2] - p[0][2]);
    }
    level_free(&scene);
    return sum / 2;
}

static void obj_holds_the_surface_the_tracks_and_if_asked_the_level(void **state) {
    (void)state;
    const double floor_area = figure("info yard.qgnav --json", "floor_area");
    succeed("export yard.qgnav -o mesh.obj");
    assert_near(upward_area("mesh.obj"), floor_area, 0.1);
    char *text = read_file("mesh.obj", NULL);
    assert_contains(text, "g teleport\nv 10 0 12\nv 44 0 0\nl ");
    free(text);
    succeed("export yard.qgnav -o mesh.obj --scene yard.obj");
    assert_near(upward_area("mesh.obj"), floor_area + upward_area("yard.obj"), 0.1);
}

static void a_picture_shows_what_is_asked_for_and_no_more(void **state) {
    (void)state;
    const colour_shares bare = draw(DRAW "--hide links");
    assert_int_equal(bare.width, 640);
    assert_int_equal(bare.height, 480);
    assert_true(bare.blue > 0.15 && bare.grey < 0.01 && bare.violet == 0 && bare.yellow == 0);
    assert_true(draw(DRAW "--hide leap").violet > 0);
    assert_true(draw(DRAW "--scene yard.obj").grey > 0.02);
    assert_true(draw(DRAW "--path " WEST " " EAST).yellow > 0);
    assert_true(draw("path yard.qgnav -o yard.png --size 640x480 " WEST " " EAST).yellow > 0);
    assert_contains(tool_output(), "complete: ");
}

static void the_view_turns_tilts_and_zooms(void **state) {
    (void)state;
    const colour_shares south = draw(DRAW "--elevation 90 --azimuth 0");
    assert_true(south.blue_x < 0.46); /* most of the floor lies at low x */
    assert_true(draw(DRAW "--elevation 90 --azimuth 180").blue_x > 0.54);
    assert_true(draw(DRAW "--elevation 10 --azimuth 0").blue < south.blue / 2);
    assert_true(draw(DRAW "--elevation 90 --azimuth 0 --box 4 1 3 -4 -1 -3").blue > 0.75);
    assert_true(draw(DRAW "--elevation 90 --azimuth 0 --around " EAST " 2").blue > 0.55);
    refuse(1, DRAW "--around 500 0 0 5", "nothing to draw");
}

static void a_roof_hides_the_mesh_until_it_is_cut_away(void **state) {
    (void)state;
    write_text("roof.obj", "v -20 11 -20\nv -20 11 20\nv 50 11 20\nv 50 11 -20\nf 1 2 3 4\n");
    assert_near(draw(DRAW "--elevation 90 --scene roof.obj").blue, 0, 0);
    assert_true(draw(DRAW "--elevation 90 --scene roof.obj --cut 10.5").blue > 0.1);
}

static void the_camera_goes_round_a_wall_that_hides_the_path(void **state) {
    (void)state;
    write_text("wall.obj", "v -15 0 1\nv 15 0 1\nv 15 20 1\nv -15 20 1\nf 1 2 3 4\n");
    succeed(DRAW "--path " WEST " " EAST " --scene yard.obj");
    succeed(DRAW_OTHER "--path " WEST " " EAST " --scene yard.obj --azimuth 30");
    assert_true(same_bytes("yard.png", "other.png"));
    /* The wall stands on the path's +z side, and 120 degrees is the first view from -z. */
    succeed(DRAW "--path " WEST " " EAST " --scene wall.obj");
    succeed(DRAW_OTHER "--path " WEST " " EAST " --scene wall.obj --azimuth 120");
    assert_true(same_bytes("yard.png", "other.png"));
}

static void a_stray_triangle_does_not_spoil_the_frame(void **state) {
    (void)state;
    write_text("stray.obj", "v 30 -2000 0\nv 30 -2000 6\nv 36 -2000 0\nf 1 2 3\n"
                            "v 3000 0 0\nv 3000 0 6\nv 3006 0 0\nf 4 5 6\n");
    assert_near(figure("bake yard.obj stray.obj -o stray.qgnav --no-links --json", "islands"), 7,
                0);
    const double usual = draw(DRAW "--scene yard.obj --hide links").blue;
    assert_near(draw("export stray.qgnav -o yard.png --size 640x480 --scene yard.obj "
                     "--scene stray.obj")
                    .blue,
                usual, 0.01);
}

static void each_stage_has_a_picture_of_its_own(void **state) {
    (void)state;
    const char *stages[] = {"spans",        "floor",    "distance", "regions",
                            "raw-outlines", "outlines", "polygons", "links"};
    succeed(DRAW_OTHER "--scene yard.obj");
    for (size_t i = 0; i < sizeof stages / sizeof *stages; i++) {
        char command[160];
        (void)snprintf(command, sizeof command,
                       "export yard.obj -o yard.png --size 256x256 --around " CRATE_TOP
                       " 4 --stage %s",
                       stages[i]);
        const colour_shares seen = draw(command);
        assert_true(i == 0 ? seen.grey < 0.01 : seen.grey > 0.01);
        assert_true(i != 1 || seen.blue > 0.1);
        assert_false(same_bytes("yard.png", "other.png"));
        assert_int_equal(rename("yard.png", "other.png"), 0);
    }
    succeed(DRAW "--scene yard.obj");
    succeed(DRAW_OTHER "--scene yard.obj --stage polygons,links");
    assert_true(same_bytes("yard.png", "other.png"));
}

static void stages_follow_the_meshs_settings_or_the_flags(void **state) {
    (void)state;
    succeed("bake yard.obj -o wide.qgnav --no-links --radius 1");
    succeed("export wide.qgnav --scene yard.obj --stage regions -o one.obj --box -15 -1 5 15 1 15");
    succeed("export yard.obj --radius 1 --stage regions -o other.obj --box -15 -1 5 15 1 15");
    assert_true(same_bytes("one.obj", "other.obj"));
    assert_near(upward_area("one.obj"), 27.6 * 8.9, 4);
    char *text = read_file("one.obj", NULL);
    assert_int_equal(count_in(text, "\ng "), 1);
    assert_contains(text, "\ng region\nv ");
    free(text);
    refuse(2, "export wide.qgnav --scene yard.obj --stage floor -o x.png --radius 2",
           "own settings");
    refuse(2, "export wide.qgnav --stage floor -o x.png", "needs the level");
    refuse(2, "export yard.obj --stage floor,walls -o x.png", "raw-outlines");
    refuse(2, "export yard.obj --stage floor -o x.json", ".png or .obj");
    refuse(2, "export yard.obj --stage floor -o yard.obj", "would overwrite");
}

static void a_level_with_no_floor_can_still_be_drawn(void **state) {
    (void)state;
    write_text("steep.obj", "v 0 0 0\nv 0 0 4\nv 4 9 4\nv 4 9 0\nf 1 2 3 4\n");
    assert_int_equal(
        run_tool_into("stdout.txt", "export steep.obj --stage floor -o steep-floor.obj"), 0);
    assert_near(upward_area("steep-floor.obj"), 16, 0.01);
    assert_int_equal(
        run_tool_into("stdout.txt", "export steep.obj --stage floor -o steep.png --size 256x256"),
        0);
    refuse(1, "export steep.obj --stage polygons -o none.png", "steep.obj: ");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(json_holds_settings_polygons_and_tracks),
        cmocka_unit_test(obj_holds_the_surface_the_tracks_and_if_asked_the_level),
        cmocka_unit_test(a_picture_shows_what_is_asked_for_and_no_more),
        cmocka_unit_test(the_view_turns_tilts_and_zooms),
        cmocka_unit_test(a_roof_hides_the_mesh_until_it_is_cut_away),
        cmocka_unit_test(the_camera_goes_round_a_wall_that_hides_the_path),
        cmocka_unit_test(a_stray_triangle_does_not_spoil_the_frame),
        cmocka_unit_test(each_stage_has_a_picture_of_its_own),
        cmocka_unit_test(stages_follow_the_meshs_settings_or_the_flags),
        cmocka_unit_test(a_level_with_no_floor_can_still_be_drawn),
    };
    return cmocka_run_group_tests(tests, enter_baked_yard, leave_folder);
}
