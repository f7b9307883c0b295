#include "run.h"

#include "meter.h"
#include "spawn.h"
#include "system.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    OUT,
    ERR,
    REPORT,
    STREAM_COUNT
};
enum {
    CHUNK_BYTES = 65536,
    KEPT_END_BYTES = 16384,
    MAX_REPORT_BYTES = 16 << 20
};

typedef struct {
    int fd; /* -1 once it has ended */
    char *data;
    size_t size, capacity, limit;
} Stream;

typedef struct {
    GrBox *box;
    GrMeter meter;
    int64_t flags;
    pid_t pid;
    bool skipped_shell, has_exited;
    int status;
    int64_t peak_bytes;
    int input_fd; /* -1 once closed */
    const char *input;
    size_t input_left;
    Stream streams[STREAM_COUNT];
} Run;

static void close_once(int *fd)
{
    gr_close_fd(fd);
    *fd = -1;
}

static void feed(Run *run)
{
    ssize_t count = run->input_left ? write(run->input_fd, run->input, run->input_left) : 0;
    if (count < 0 && errno == EAGAIN)
        return;
    run->input += count < 0 ? 0 : count;
    run->input_left = count < 0 ? 0 : run->input_left - count;
    if (run->input_left == 0 && !(run->flags & GR_WIRE_RUN_HOLDS_INPUT))
        close_once(&run->input_fd);
}

/* Returns whether anything was read. */
static bool drain(Stream *stream)
{
    if (stream->fd < 0 || stream->size > stream->limit)
        return false;
    if (stream->capacity - stream->size < CHUNK_BYTES) {
        stream->capacity = stream->capacity * 2 + CHUNK_BYTES;
        stream->data = gr_resize(stream->data, stream->capacity, 1);
    }
    ssize_t count = read(stream->fd, stream->data + stream->size, CHUNK_BYTES);
    if (count == 0)
        close_once(&stream->fd);
    stream->size += count > 0 ? count : 0;
    return count > 0;
}

static void reap(Run *run)
{
    struct signalfd_siginfo signals[2];
    (void)!read(run->box->children, signals, sizeof signals);
    /* Bounded, so that a stream of orphans cannot keep the meter from its turn. */
    for (int i = 0; i < 4096; i++) {
        int status;
        struct rusage usage;
        pid_t pid = wait4(-1, &status, WNOHANG | __WALL, &usage);
        if (pid <= 0)
            return;
        /* PTRACE_TRACEME makes the supervisor a tracer, which is told of stops. */
        if (pid == run->pid && !run->has_exited && !WIFSTOPPED(status)) {
            run->has_exited = true;
            run->status = status;
            run->peak_bytes = usage.ru_maxrss * 1024;
        }
    }
}

static void start(Run *run, const char *command, char **environment)
{
    int pipes[3][2];
    for (int i = 0; i < 3; i++) {
        gr_must(pipe2(pipes[i], O_CLOEXEC), "make a pipe");
        fcntl(pipes[i][i == 0], F_SETFL, O_NONBLOCK);
    }
    const GrRunLimits *limits = &run->meter.limits;
    GrSpawn spawn = {.command = command,
                     .environment = environment,
                     .root = run->box->store.root,
                     .streams = {pipes[0][0], pipes[1][1], pipes[2][1]},
                     .oom_score = run->box->oom_score,
                     .is_confined = run->box->store.is_confined,
                     .processes = limits->processes,
                     .file_bytes = limits->disk.bytes};
    run->input_fd = pipes[0][1];
    run->streams[OUT] = (Stream){.fd = pipes[1][0], .limit = limits->output_bytes};
    run->streams[ERR] = (Stream){.fd = pipes[2][0], .limit = limits->output_bytes};
    run->streams[REPORT] = (Stream){.fd = run->box->channel, .limit = MAX_REPORT_BYTES};
    while (drain(&run->streams[REPORT]))
        continue;
    run->streams[REPORT].size = 0;

    feed(run);
    run->pid = gr_spawn(&spawn, &run->skipped_shell);
    for (int i = 0; i < 3; i++)
        close(spawn.streams[i]);
}

static void wait_for_events(Run *run)
{
    enum {
        INPUT = STREAM_COUNT,
        CHILDREN,
        HOST,
        COUNT
    };
    struct pollfd watched[COUNT] = {
        [INPUT] = {run->input_left ? run->input_fd : -1, POLLOUT},
        [CHILDREN] = {run->box->children, POLLIN},
        [HOST] = {GR_WIRE_FD, POLLIN},
    };
    for (int i = 0; i < STREAM_COUNT; i++)
        watched[i] = (struct pollfd){run->streams[i].fd, POLLIN};
    int64_t wait_ms = run->meter.next_look_ms - gr_now_ms();
    poll(watched, COUNT, wait_ms > 0 ? (int)wait_ms : 0);

    if (watched[HOST].revents)
        exit(0);
    if (watched[INPUT].revents)
        feed(run);
    if (watched[CHILDREN].revents)
        reap(run);
    for (int i = 0; i < STREAM_COUNT; i++) {
        /* Twice, to meet the end that usually follows the last output. */
        if (watched[i].revents && drain(&run->streams[i]))
            drain(&run->streams[i]);
    }
}

static bool overflowed(const Run *run)
{
    for (int i = 0; i < STREAM_COUNT; i++) {
        if (run->streams[i].size > run->streams[i].limit)
            return true;
    }
    return false;
}

static bool is_waiting_for_input(const Run *run)
{
    struct stat pipe;
    return run->input_fd >= 0 && run->input_left == 0 && fstat(run->input_fd, &pipe) == 0 &&
           gr_processes_read_from(&run->meter.processes, pipe.st_ino);
}

/* Returns the limit that stopped it, or GR_WIRE_END_NONE when it finished. */
static GrWireEnd supervise(Run *run)
{
    for (;;) {
        wait_for_events(run);
        if (overflowed(run))
            return GR_WIRE_END_OUTPUT;
        if (run->has_exited && run->streams[OUT].fd < 0 && run->streams[ERR].fd < 0)
            return gr_meter_finish(&run->meter, run->peak_bytes);
        if (gr_now_ms() < run->meter.next_look_ms)
            continue;
        GrWireEnd end = gr_meter_look(&run->meter);
        if (end == GR_WIRE_END_TIME && is_waiting_for_input(run))
            return GR_WIRE_END_WAITING;
        if (end != GR_WIRE_END_NONE)
            return end;
    }
}

static bool was_killed(int status)
{
    return WIFSIGNALED(status) ? WTERMSIG(status) == SIGKILL : WEXITSTATUS(status) == 128 + SIGKILL;
}

static void put_stream(GrWire *reply, Stream *stream, bool only_ends)
{
    static const char gap[] = "\n[...]\n";
    if (only_ends && stream->size > 2 * (size_t)KEPT_END_BYTES + sizeof gap) {
        char *tail = mempcpy(stream->data + KEPT_END_BYTES, gap, strlen(gap));
        memmove(tail, stream->data + stream->size - KEPT_END_BYTES, KEPT_END_BYTES);
        stream->size = tail + KEPT_END_BYTES - stream->data;
    }
    gr_wire_put_bytes(reply, stream->data, stream->size);
    free(stream->data);
}

static void put_reply(GrWire *reply, Run *run, GrWireEnd end, int64_t time_ms)
{
    bool was_stopped = end != GR_WIRE_END_NONE;
    int code = WIFSIGNALED(run->status) ? WTERMSIG(run->status) : WEXITSTATUS(run->status);
    if (!was_stopped) {
        end = WIFSIGNALED(run->status) && !run->skipped_shell ? GR_WIRE_END_SIGNALLED
                                                              : GR_WIRE_END_EXITED;
        code += WIFSIGNALED(run->status) && run->skipped_shell ? 128 : 0;
    }
    gr_wire_put_number(reply, end);
    gr_wire_put_number(reply, code);
    gr_wire_put_number(reply, time_ms);
    gr_wire_put_number(reply, run->meter.cpu_ms);
    gr_wire_put_number(reply, end == GR_WIRE_END_TIME && run->has_exited);
    gr_wire_put_number(reply, end == GR_WIRE_END_TIME && run->meter.is_starved);
    for (int i = 0; i < STREAM_COUNT; i++)
        put_stream(reply, &run->streams[i], was_stopped && i != REPORT);
}

static char **get_environment(GrWire *request)
{
    size_t count = gr_wire_get_number(request);
    char **environment = gr_resize(NULL, count + 1, sizeof *environment);
    for (size_t i = 0; i < count; i++)
        environment[i] = (char *)gr_wire_get_bytes(request, NULL);
    environment[count] = NULL;
    return environment;
}

static GrRunLimits get_limits(GrWire *request)
{
    GrRunLimits limits;
    int64_t *const fields[] = {&limits.time_ms,      &limits.patient_ms,  &limits.cpu_ms,
                               &limits.memory_bytes, &limits.processes,   &limits.disk.bytes,
                               &limits.disk.files,   &limits.output_bytes};
    for (size_t i = 0; i < GR_COUNT(fields); i++)
        *fields[i] = gr_wire_get_number(request);
    return limits;
}

void gr_run(GrBox *box, GrWire *request, GrWire *reply)
{
    Run run = {.box = box, .flags = gr_wire_get_number(request)};
    const char *command = gr_wire_get_bytes(request, NULL);
    char **environment = get_environment(request);
    run.input = gr_wire_get_bytes(request, &run.input_left);
    GrRunLimits limits = get_limits(request);

    /* An earlier command may have locked everyone out of the workspace. */
    struct stat workspace;
    if (fstatat(box->store.root, &GR_WORK[1], &workspace, 0) == 0 && !(workspace.st_mode & S_IXUSR))
        (void)fchmodat(box->store.root, &GR_WORK[1], 0755, 0);

    gr_meter_start(&run.meter, &limits, &box->store, &box->cgroup);
    start(&run, command, environment);
    free(environment);
    GrWireEnd end = supervise(&run);
    int64_t time_ms = gr_now_ms() - run.meter.started_ms;

    if ((end == GR_WIRE_END_NONE && run.status != 0) || end == GR_WIRE_END_TIME)
        gr_meter_check_machine(&run.meter, was_killed(run.status), run.streams[ERR].data,
                               run.streams[ERR].size);
    if (end != GR_WIRE_END_NONE || run.flags & GR_WIRE_RUN_ENDS_STRAGGLERS)
        gr_processes_end();
    if (end == GR_WIRE_END_DISK || end == GR_WIRE_END_FILES)
        gr_store_undo_run(&box->store);
    while (drain(&run.streams[REPORT]))
        continue;
    close_once(&run.input_fd);
    close_once(&run.streams[OUT].fd);
    close_once(&run.streams[ERR].fd);
    put_reply(reply, &run, end, time_ms);
    gr_meter_clear(&run.meter);
}
