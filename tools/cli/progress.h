/* A bake's progress on standard error, and stopping it cleanly on Ctrl-C. */
#ifndef QINGGONG_CLI_PROGRESS_H
#define QINGGONG_CLI_PROGRESS_H

#include <qinggong/bake.h>

typedef struct progress_line {
    const char *label;
    bool is_on_terminal; /* one line, written over and over */
    bool is_logged;      /* elsewhere: a line for each tenth, if --progress asks for it */
    double shown_at;     /* seconds; 0 if nothing is shown yet */
    int tenths;
} progress_line;

progress_line progress_start(const char *label, bool is_asked_for);
qg_progress_watcher progress_watch; /* its user is a progress_line */
void progress_end(progress_line *line);

/** Between these two, a signal to stop only makes is_interrupted() true, so that temporary files
 * can be removed. The second then ends the program as that signal would have. */
void interrupts_defer(void);
void interrupts_resume(void);
bool is_interrupted(void);

#endif
