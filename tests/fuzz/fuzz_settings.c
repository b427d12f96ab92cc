/* Any bytes as a settings file: its lines, and the reader of every flag that they can name. */
#include "harness.h"

#include "cli/report.h"
#include "cli/settings_file.h"
#include "import/arrays.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char word[64], *words[] = {word, NULL};
    (void)snprintf(word, sizeof word, "--settings=%s", input_file(data, size));
    bake_request request = BAKE_REQUEST_INIT;
    const flag_group groups[] = {REQUEST_FLAG_GROUPS(&request), {0}};
    const command_line command = {.name = "bake", .groups = groups};
    size_t operands = 0;
    if (request_parse(&command, words, &request, &operands) == EXIT_DONE) {
        require(arrlenu(request.bodies) > 0);
        for (size_t i = 0; i < arrlenu(request.bodies); i++) {
            require(qg_settings_check(&request.bodies[i].settings, NULL) == QG_OK);
            require(!strpbrk(request.bodies[i].name, "/\\.")); /* it goes in a file's name */
        }
    }
    request_free(&request);
    return 0;
}
