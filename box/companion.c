#include "companion.h"

#include "system.h"

#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    HOST,
    CHILDREN,
    RESTART,
    NEWCOMER,
    STEPS,
    EVENT_KINDS
};

static void start_meter(GrBox *box, GrMeter *meter)
{
    GrRunLimits limits = box->limits;
    limits.time_ms = limits.patient_ms = INT64_MAX;
    gr_meter_start(meter, &limits, &box->store, &box->cgroup, &box->partner);
}

static bool restart(GrBox *box, GrMeter *meter, GrWire *command)
{
    static const char *const renewed[] = {GR_WIRE_STORE_OWN GR_WIRE_LINK, "root" GR_HOME};
    gr_processes_end();
    for (size_t i = 0; i < GR_COUNT(renewed); i++) {
        (void)chmod(renewed[i], 0755);
        gr_wipe(AT_FDCWD, renewed[i]);
    }
    GrWire unwanted = gr_wire_new(GR_WIRE_DONE);
    command->read = 0;
    bool succeeded = gr_run(box, command, &unwanted);
    gr_wire_clear(&unwanted);
    gr_meter_clear(meter);
    start_meter(box, meter);
    return succeeded;
}

/* Returns whether a limit has been passed; every process has then been ended. */
static bool enforce_limits(GrBox *box, GrMeter *meter)
{
    GrWireEnd limit = gr_meter_look(meter);
    if (limit == GR_WIRE_END_NONE)
        return false;
    box->partner.own->limit = limit;
    box->partner.own->limits_met++;
    gr_processes_end();
    if (limit == GR_WIRE_END_DISK || limit == GR_WIRE_END_FILES)
        gr_store_undo_run(&box->store);
    return true;
}

static void reap(const GrBox *box)
{
    struct signalfd_siginfo signals[2];
    (void)!read(box->children, signals, sizeof signals);
    for (int i = 0; i < GR_MAX_REAPED && waitpid(-1, NULL, WNOHANG | __WALL) > 0; i++)
        continue;
}

static void serve_restart(GrBox *box, GrMeter *meter, GrWire *command)
{
    GR_AUTO_FD asker = accept4(box->partner.restart, NULL, NULL, SOCK_CLOEXEC);
    (void)!write(asker, restart(box, meter, command) ? "1" : "0", 1);
}

static void answer_steps(int steps)
{
    char byte;
    if (read(steps, &byte, 1) != 1 || write(steps, &byte, 1) != 1)
        exit(0);
}

void gr_companion_attend(GrBox *box, GrWire *command)
{
    struct pollfd events[EVENT_KINDS] = {
        [HOST] = {GR_WIRE_FD, POLLIN},
        [CHILDREN] = {box->children, POLLIN},
        [RESTART] = {box->partner.restart, POLLIN},
        [NEWCOMER] = {box->partner.control, POLLIN},
        [STEPS] = {-1, POLLIN},
    };
    GrMeter meter;
    start_meter(box, &meter);
    for (;;) {
        int64_t wait_ms = meter.next_look_ms - gr_now_ms();
        poll(events, EVENT_KINDS, wait_ms > 0 ? (int)wait_ms : 0);
        if (events[HOST].revents)
            exit(0);
        if (events[CHILDREN].revents)
            reap(box);
        if (events[NEWCOMER].revents)
            events[STEPS].fd = gr_must(accept4(box->partner.control, NULL, NULL, SOCK_CLOEXEC),
                                       "join the two sandboxes");
        bool must_look =
            events[RESTART].revents || events[STEPS].revents || gr_now_ms() >= meter.next_look_ms;
        bool was_stopped = must_look && enforce_limits(box, &meter);
        if (events[RESTART].revents)
            serve_restart(box, &meter, command);
        else if (was_stopped)
            restart(box, &meter, command);
        if (events[STEPS].revents)
            answer_steps(events[STEPS].fd);
    }
}
