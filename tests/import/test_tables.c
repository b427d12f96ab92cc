/* Link, trip and volume files: typed or saved from a spreadsheet, and never misread in silence. */
#include "folder.h"
#include "import/links.h"
#include "import/trips.h"
#include "import/volumes.h"
#include "support/testing.h"

#define COUNT(array) (sizeof(array) / sizeof *(array))

static void expect_point(qg_vec3 point, double x, double y, double z) {
    assert_near(point.x, x, 0);
    assert_near(point.y, y, 0);
    assert_near(point.z, z, 0);
}

static void every_way_to_write_a_trip_gives_the_same_trip(void **state) {
    (void)state;
    const char *forms[] = {"1.5 0 -2 8 0 3",
                           "1.5,0,-2,8,0,3\r\n",
                           "1.5, 0, -2,\t8, 0, 3,,\n,,,,,\n",
                           "1.5,0,-2 8,0,3\n",
                           "who x y z x y z laps\nAnn 1.5 0 -2 8 0 3 4\n",
                           "from x y z to x y z\n1.5 0 -2 8 0 3\n",
                           "x z y x z y\n1.5 -2 0 8 3 0\n",
                           "x2,y2,z2,x1,y1,z1\n8,0,3,1.5,0,-2 # the gate, east\n",
                           "To_X;To_Y;To_Z;index;From_X;From_Y;From_Z\n8;0;3;2,5;1.5;0;-2\n",
                           "gz,Start X (m),startY,z start,gx,gy\n3,1.5,0,-2,8,0\n",
                           "look x,look y,look z,x,y,z,x,y,z\n9,9,9,1.5,0,-2,8,0,3\n",
                           "x,y,z,x,y,z,story\n1.5,0,-2,8,0,3,\"two\n# lines\"\n",
                           "a,b,c,d,e,f,note\n1.5,0,-2,8,0,3,\"7, 8\"\n",
                           "id\tname\tx1\ty1\tz1\tx2\ty2\tz2\n4\tgate #2\t1.5\t0\t-2\t8\t0\t3\n",
                           "name,x,y,z,x,y,z\ngate,1.5,0,-2,8,0,3\nTOTAL,1.5,0,-2,8,0,3\n",
                           "1.5 0 -2 8 0 3\nSum 1.5 0 -2 8 0 3\n",
                           "(1.5, 0, -2) [8, 0, 3]\n",
                           "\xEF\xBB\xBFsep=;\nx1;y1;z1;x2;y2;z2\n\"1.5\";\"0\";\"-2\";8;0;3\n",
                           ("# patrol\n\nstart x,start y,start z,goal x,goal y,goal z\n"
                            "1.5 0 -2 8 0 3 # the gate\n// no more\n"),
                           ("1.5\xC2\xA0"
                            "0 \xE2\x88\x92"
                            "2 8 0 3\n")};
    for (size_t i = 0; i < COUNT(forms); i++) {
        trip_list list = {0};
        import_error error;
        write_text("trips.txt", forms[i]);
        assert_true(trip_list_read("trips.txt", &list, &error));
        assert_int_equal(list.count, 1);
        expect_point(list.trips[0].start, 1.5, 0, -2);
        expect_point(list.trips[0].goal, 8, 0, 3);
        trip_list_free(&list);
    }
}

static void a_doubtful_trip_names_its_line_and_cause(void **state) {
    (void)state;
    const char *cases[][2] = {
        {"1 2 3 4 5 6\n1 2 3 4 5\n", "trips.txt:2: a trip needs 6 numbers, and has 5"},
        {"1 2 3 4 5 6 7\n", "trips.txt:1: unexpected '7'"},
        {"1,5 2,5 3,5\n", "trips.txt:1: '1,5' may be one number or two"},
        {"1;2;3,25;4;5;6\n", "trips.txt:1: '3,25' may be one number or two"},
        {"1,2,,4,5,6,7\n", "trips.txt:1: a value is missing after field 2"},
        {"1 2 nan 4 5 6\n", "trips.txt:1: 'nan' is not a finite number"},
        {"1,2,3,4,5,#N/A\n", "trips.txt:1: '#N/A' is not a number"},
        {"#VALUE!,2,3,4,5,6\n", "trips.txt:1: '#VALUE!' is not a number"},
        {"x1,y1,z1,x2,z2\n", "trips.txt:1: column 'x2' is part of a point that lacks"},
        {"x;y;z;x;y;z\n1;2,5;3;4;5;6\n", "trips.txt:2: column 2: '2,5' has a comma"},
        {"x,y,z,x,y,z,who\n1,,3,4,5,6,7\n", "trips.txt:2: column 2: '' is not a number"},
        {"name,x,y,z,x,y,z\n\"a,1,2,3,4,5,6\n", "trips.txt:2: a quote is never closed"},
        {"1 2 3 4 5 6\nx y z x y z\n", "trips.txt:2: 'x' is not a number"},
        {"1,2,(3.5),4,5,6\n", "trips.txt:1: (3.5) may be negative"},
        {"name,x,y,z,x,y,z\n1 2 3 4 5 6\n", "trips.txt:2: the row lacks the header's columns"},
        {"name,x,y,z,x,y,z\na,1,2,3,4,5,6\nTotal,7,2,3,4,5,6\n",
         "trips.txt:3: 'Total' is not the sum"},
        {"some words\n", "trips.txt:1: 'some words' is neither a row nor a header"},
        {"x,y,z,x,y,z\nm,m,m,m,m,m\n1,2,3,4,5,6\n", "trips.txt:2: column 1: 'm' is not a number"}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        trip_list list = {0};
        import_error error;
        write_text("trips.txt", cases[i][0]);
        assert_false(trip_list_read("trips.txt", &list, &error));
        assert_contains(error.message, cases[i][1]);
        trip_list_free(&list);
    }
}

static void links_are_points_or_wide_and_take_their_number_as_id(void **state) {
    (void)state;
    link_list list = {0};
    import_error error;
    write_text("links.txt", "kind,x,y,z,x,y,z\n\nTeleport,1,2,3,4,5,6\n"
                            "user15 1 2 3 4 5 6 7 8 9 10 11 12 cost 2.5 both id 77\n");
    assert_true(link_list_read("links.txt", &list, &error));
    assert_int_equal(list.count, 2);
    const qg_hand_link *point = &list.links[0], *wide = &list.links[1];
    assert_int_equal(point->move, QG_MOVE_TELEPORT);
    assert_int_equal(point->user_id, 1);
    assert_int_equal(point->two_way, 0);
    expect_point(point->from[1], 1, 2, 3);
    expect_point(point->to[0], 4, 5, 6);
    assert_int_equal(wide->move, QG_MOVE_USER + 15);
    assert_int_equal(wide->user_id, 77);
    assert_int_equal(wide->two_way, 1);
    assert_near(wide->cost, 2.5, 0);
    expect_point(wide->from[1], 4, 5, 6);
    expect_point(wide->to[0], 7, 8, 9);
    assert_int_equal(list.lines[1], 4);
    link_list_free(&list);
}

static void a_header_may_name_columns_for_a_links_options(void **state) {
    (void)state;
    link_list list = {0};
    import_error error;
    write_text("links.csv", "ID,Note,Kind,x1,y1,z1,x2,y2,z2,Two_Way,Cost\r\n"
                            "70,\"east, #2\",teleport,1,2,3,4,5,6,TRUE,2.5\r\n"
                            "# the slow one\r\n,,user1,1,2,3,4,5,7,,\r\n");
    assert_true(link_list_read("links.csv", &list, &error));
    assert_int_equal(list.count, 2);
    assert_int_equal(list.links[0].user_id, 70);
    assert_int_equal(list.links[0].two_way, 1);
    assert_near(list.links[0].cost, 2.5, 0);
    assert_int_equal(list.links[1].user_id, 2);
    assert_int_equal(list.links[1].two_way, 0);
    assert_near(list.links[1].cost, 0, 0);
    expect_point(list.links[1].to[0], 4, 5, 7);
    link_list_free(&list);
}

static void a_bad_link_names_its_line_and_cause(void **state) {
    (void)state;
    const char *cases[][2] = {
        {"\nleap 1 2 3 4 5 6\n", "links.txt:2: unexpected 'leap'"},
        {"1 2 3 4 5 6\n", "kind first"},
        {"teleport 1 2 3 4 5 both\n", "'both' is not a number; a link needs 6 numbers"},
        {"teleport 1 2 3 4 5 6 7\n", "a wide link needs 12 numbers, and has 7"},
        {"teleport 1 2 3 4 5 6 twice\n", "unexpected 'twice'"},
        {"teleport 1 2 3 4 5 6 id -1\n", "id needs a whole number"},
        {"teleport 1 2 3 4 5 6 cost -1\n", "cost must not be negative"},
        {"k;x;y;z;x;y;z;cost\nteleport;1;2;3;4;5;6;2,5\n", ":2: the cost '2,5' has a comma"},
        {"k,x,y,z,x,y,z,cost\nteleport,1,2,3,4,5,6,2,5\n",
         ":2: the row has more cells than the header"},
        {"k,x,y,z,x,y,z,both\nteleport,1,2,3,4,5,6,maybe\n", "both is 'maybe'"},
        {"teleport 1 2 3 4 5 6 cost\n", "cost needs 1 number"}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        link_list list = {0};
        import_error error;
        write_text("links.txt", cases[i][0]);
        assert_false(link_list_read("links.txt", &list, &error));
        assert_contains(error.message, cases[i][1]);
        link_list_free(&list);
    }
}

static void volumes_take_their_parts_in_any_order(void **state) {
    (void)state;
    volume_list list = {0};
    import_error error;
    write_text("volumes.txt", "area 3 flags 0x10 id 9 bottom -1 top 2 outline 0 0 4 0 4 4\n"
                              "outline 1 1 2 1 2 2 1 2.5 no-links not_walkable top 1 bottom 0\n");
    assert_true(volume_list_read("volumes.txt", &list, &error));
    assert_int_equal(list.count, 2);
    const qg_volume *lake = &list.volumes[0], *block = &list.volumes[1];
    assert_int_equal(lake->surface.area, 3);
    assert_int_equal(lake->surface.flags, 16);
    assert_int_equal(lake->surface.rules, 0);
    assert_int_equal(lake->user_id, 9);
    assert_near(lake->bottom, -1, 0);
    assert_near(lake->top, 2, 0);
    assert_near(lake->outline[2], 4, 0);
    assert_int_equal(block->surface.rules,
                     QG_RULE_KEEP_AREA | QG_RULE_NO_LINKS | QG_RULE_NOT_WALKABLE);
    assert_int_equal(block->user_id, 2);
    assert_int_equal(block->corner_count, 4);
    assert_near(block->outline[7], 2.5, 0);
    volume_list_free(&list);
}

static void a_bad_volume_names_its_line_and_cause(void **state) {
    (void)state;
    const char *cases[][2] = {
        {"\nbottom 0 outline 0 0 4 0 4 4\n", "volumes.txt:2: a volume needs a bottom, a top and"},
        {"bottom 2 top 1 outline 0 0 4 0 4 4\n", "the bottom is above the top"},
        {"bottom 0 top 1 outline 0 0 4 0 4 4 0\n", "this has 7 numbers"},
        {"outline 0 0 4 0 4 4 outline 0 0 4 0 4 4\n", "only one outline"},
        {"area 64\n", "area needs a whole number from 0 to 63"},
        {"top 1 no-climb\n", "unexpected 'no-climb'"}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        volume_list list = {0};
        import_error error;
        write_text("volumes.txt", cases[i][0]);
        assert_false(volume_list_read("volumes.txt", &list, &error));
        assert_contains(error.message, cases[i][1]);
        volume_list_free(&list);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_way_to_write_a_trip_gives_the_same_trip),
        cmocka_unit_test(a_doubtful_trip_names_its_line_and_cause),
        cmocka_unit_test(links_are_points_or_wide_and_take_their_number_as_id),
        cmocka_unit_test(a_header_may_name_columns_for_a_links_options),
        cmocka_unit_test(a_bad_link_names_its_line_and_cause),
        cmocka_unit_test(volumes_take_their_parts_in_any_order),
        cmocka_unit_test(a_bad_volume_names_its_line_and_cause),
    };
    return cmocka_run_group_tests(tests, enter_folder, leave_folder);
}
