#include "partner.h"

#include "system.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

static const struct sockaddr_un control_address = {AF_UNIX, "control"};
static const struct sockaddr_un restart_address = {AF_UNIX, GR_WIRE_STORE_RESTART};

static GrPulse *map_pulse(void)
{
    GR_AUTO_FD fd = gr_must(open("pulse", O_RDWR | O_CREAT | O_CLOEXEC, 0600), "open the pulse");
    /* Allocated now, as the store may be full by the time that it is first written. */
    gr_must(fallocate(fd, 0, 0, sizeof(GrPulse)), "make the pulse");
    void *pulse = mmap(NULL, sizeof(GrPulse), PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    gr_must(pulse == MAP_FAILED ? -1 : 0, "map the pulse");
    return pulse;
}

static int make_socket(void)
{
    return gr_must(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0), "make a socket");
}

static int listen_at(const struct sockaddr_un *address)
{
    int fd = make_socket();
    gr_must(bind(fd, (const struct sockaddr *)address, sizeof *address), "name a socket");
    gr_must(listen(fd, SOMAXCONN), "listen on a socket");
    return fd;
}

void gr_partner_offer(GrPartner *partner)
{
    partner->own = map_pulse();
    partner->control = listen_at(&control_address);
    partner->restart = listen_at(&restart_address);
}

void gr_partner_join(GrPartner *partner, int store)
{
    gr_must(fchdir(store), "enter the companion's store");
    partner->watched = map_pulse();
    partner->control = make_socket();
    gr_must(connect(partner->control, (const struct sockaddr *)&control_address,
                    sizeof control_address),
            "reach the companion");
}

static void require_alive(bool is_alive)
{
    errno = ECONNRESET;
    gr_must(is_alive ? 0 : -1, "reach the companion");
}

void gr_partner_settle(const GrPartner *partner)
{
    if (!partner->watched)
        return;
    char byte = 0;
    require_alive(write(partner->control, &byte, 1) == 1);
    struct pollfd watched[] = {{GR_WIRE_FD, POLLIN}, {partner->control, POLLIN}};
    TEMP_FAILURE_RETRY(poll(watched, GR_COUNT(watched), -1));
    if (watched[0].revents)
        exit(0);
    require_alive(read(partner->control, &byte, 1) == 1);
}

void gr_partner_check(const GrPartner *partner)
{
    if (partner->watched)
        require_alive(poll(&(struct pollfd){partner->control, POLLIN}, 1, 0) <= 0);
}
