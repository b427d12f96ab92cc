/* A build without Assimp says what it lacks. This test always links model_absent.c, even in a build
 * that has Assimp. */
#include "import/formats.h"
#include "support/testing.h"

static void a_model_is_refused_with_the_package_and_the_option(void **state) {
    (void)state;
    level scene = {0};
    import_error error;
    assert_false(level_load("town.glb", (file_frame){0}, NULL, &scene, &error));
    assert_contains(error.message, "town.glb: this qinggong was built without Assimp");
    assert_contains(error.message, "(libassimp-dev) and build with -Dassimp=enabled");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_model_is_refused_with_the_package_and_the_option),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
