/* map_folder.c lists a folder's maps in the order of their names' bytes, so that a report is the
 * same on every machine. */
#include "map_folder.h"

#include "import/arrays.h"
#include "import/names.h"
#include "output.h"
#include "report.h"

#include <dirent.h>
#include <errno.h>
#include <string.h>
#include <sys/stat.h>

bool is_folder(const char *path) {
    struct stat found;
    return stat(path, &found) == 0 && S_ISDIR(found.st_mode);
}

char *path_in(const char *folder, const char *name) {
    return format_string("%s%s%s", folder, *base_name(folder) ? "/" : "", name);
}

static int compare_names(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

int map_names_add(const char *folder, char ***names) {
    DIR *listing = opendir(folder);
    if (!listing) return fail("%s: cannot open: %s", folder, strerror(errno));
    const size_t known = arrlenu(*names);
    size_t found = 0;
    for (const struct dirent *entry; (entry = readdir(listing));) {
        const char *name = entry->d_name;
        if (name[0] == '.' || !has_extension(name, ".qgnav")) continue;
        found++;
        if (known == 0 || !bsearch(&name, *names, known, sizeof name, compare_names))
            arrput(*names, format_string("%s", name));
    }
    (void)closedir(listing);
    if (found == 0) return fail("%s holds no .qgnav files", folder);
    qsort(*names, arrlenu(*names), sizeof **names, compare_names);
    return EXIT_DONE;
}

void map_names_free(char **names) {
    for (size_t i = 0; i < arrlenu(names); i++) free(names[i]);
    arrfree(names);
}
