/* page_absent.c: stands in for page.c in a build that lacks the viewer's tools. */
#include "page.h"

const char *page_missing(void) {
    return VIEWER_MISSING;
}

const char *page_write(const page_subject *subject, FILE *file) {
    (void)subject;
    (void)file;
    return page_missing();
}
