/* progress.c shows a bake's progress and handles Ctrl-C. The two belong together because the
 * progress callback is also how a bake is cancelled: the signal handler only sets a flag, and the
 * callback then returns false. */
#include "progress.h"

#include "print.h"
#include "report.h"

#include <signal.h>
#include <unistd.h>

#define FIRST_SHOWN 0.5 /* seconds; a quick bake shows nothing */
#define SHOWN_EVERY 0.2

progress_line progress_start(const char *label, bool is_asked_for) {
    return (progress_line){
        .label = label, .is_on_terminal = isatty(STDERR_FILENO), .is_logged = is_asked_for};
}

static void print_state(const char *label, const qg_progress *progress) {
    print_escaped(stderr, "%.50s: %3d%%", label, (int)(progress->fraction * 100));
    if (progress->seconds_left < 0) return;
    const long left = (long)(progress->seconds_left + 0.5);
    if (left >= 3600)
        print(stderr, ", %ld h %02ld min left", left / 3600, left / 60 % 60);
    else if (left >= 60)
        print(stderr, ", %ld min %02ld s left", left / 60, left % 60);
    else
        print(stderr, ", %ld s left", left);
}

bool progress_watch(void *user, const qg_progress *progress) {
    progress_line *line = user;
    const double due = line->shown_at > 0 ? line->shown_at + SHOWN_EVERY : FIRST_SHOWN;
    const int tenths = (int)(progress->fraction * 10);
    if (line->is_on_terminal && progress->seconds_elapsed >= due) {
        print(stderr, "\r");
        print_state(line->label, progress);
        print(stderr, "\033[K");
        line->shown_at = progress->seconds_elapsed;
    } else if (!line->is_on_terminal && line->is_logged && tenths > line->tenths) {
        print_state(line->label, progress);
        print(stderr, "\n");
        line->tenths = tenths;
    }
    return !is_interrupted();
}

void progress_end(progress_line *line) {
    if (line->shown_at > 0) print(stderr, "\r\033[K");
    line->shown_at = 0;
}

static const int stop_signals[] = {SIGINT, SIGTERM, SIGHUP};
enum { STOP_SIGNALS = sizeof stop_signals / sizeof *stop_signals };
static struct sigaction saved_actions[STOP_SIGNALS];
static _Atomic int caught; /* any thread may take the signal, and any may ask */

static void note_signal(int number) {
    caught = number;
}

/* A signal that is already ignored, as under nohup, stays ignored. */
void interrupts_defer(void) {
    const struct sigaction deferring = {.sa_handler = note_signal, .sa_flags = SA_RESTART};
    for (size_t i = 0; i < STOP_SIGNALS; i++) {
        (void)sigaction(stop_signals[i], NULL, &saved_actions[i]);
        if (saved_actions[i].sa_handler != SIG_IGN)
            (void)sigaction(stop_signals[i], &deferring, NULL);
    }
}

void interrupts_resume(void) {
    for (size_t i = 0; i < STOP_SIGNALS; i++)
        (void)sigaction(stop_signals[i], &saved_actions[i], NULL);
    if (!caught) return;
    report("stopped; no file is left half written");
    (void)fflush(stdout);
    (void)raise(caught);
}

bool is_interrupted(void) {
    return caught != 0;
}
