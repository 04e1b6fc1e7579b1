// Starts children, limits their time, and turns the way in which one died into a failure.
#include "process.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

int cpu_limit = 10;

void restart_cpu_limit(void) { setitimer(ITIMER_PROF, &(struct itimerval){.it_value.tv_sec = cpu_limit}, NULL); }

static void give_up(const char *what) {
    perror(what);
    exit(2);
}

void *allocate_shared(size_t size) {
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) give_up("mmap");
    return memory;
}

void free_shared(void *memory, size_t size) { munmap(memory, size); }

void process_start(process *p, const trial *t) {
    if (!p->out) p->out = allocate_shared(sizeof *p->out);
    memset(p->out, 0, sizeof *p->out);
    p->errors = tmpfile();
    if (!p->errors) give_up("tmpfile");
    fflush(NULL);
    p->id = fork();
    if (p->id < 0) give_up("fork");
    if (p->id > 0) return;

    dup2(fileno(p->errors), STDERR_FILENO);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    restart_cpu_limit();
    run_trial(t, p->out);
    exit(0);
}

// A sanitizer's summary, or else the first line, which is that of an assertion.
static void read_cause(FILE *errors, char *cause, int capacity) {
    char line[MESSAGE_CAPACITY];
    rewind(errors);
    while (fgets(line, sizeof line, errors)) {
        line[strcspn(line, "\n")] = 0;
        if (!cause[0] || strncmp(line, "SUMMARY", strlen("SUMMARY")) == 0)
            snprintf(cause, (size_t)capacity, "%s", line);
    }
}

static void record_death(const process *p, int status) {
    failure *f = &p->out->failures[p->out->running];
    if (f->found) return;
    f->found = true;
    read_cause(p->errors, f->message, sizeof f->message);
    if (f->message[0]) return;
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGPROF)
        snprintf(f->message, sizeof f->message, "hung: a step was still running after %d s of processor time",
                 cpu_limit);
    else
        snprintf(f->message, sizeof f->message, "crashed: %s",
                 WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "exit");
}

process *process_wait(process *all, int count) {
    for (;;) {
        int status;
        const pid_t id = waitpid(count == 1 ? all->id : -1, &status, 0);
        if (id < 0) give_up("waitpid");
        for (process *p = all; p < all + count; p++) {
            if (p->id != id) continue;
            if (status != 0 || !p->out->finished) record_death(p, status);
            fclose(p->errors);
            p->id = 0;
            return p;
        }
    }
}

const outcome *run_in_child(const trial *t) {
    static process p;
    process_start(&p, t);
    return process_wait(&p, 1)->out;
}
