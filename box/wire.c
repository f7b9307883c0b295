#include "wire.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

typedef struct {
    uint64_t type, size;
} Header;

typedef union {
    struct cmsghdr alignment;
    char bytes[CMSG_SPACE(sizeof(int))];
} Control;

GrWire gr_wire_new(GrWireType type)
{
    return (GrWire){.type = type, .fd = -1};
}

void gr_wire_clear(GrWire *message)
{
    if (message->owns_fd && message->fd >= 0)
        close(message->fd);
    free(message->data);
    *message = gr_wire_new(message->type);
}

static void append(GrWire *message, const void *data, size_t size)
{
    if (message->is_broken || size == 0)
        return;
    if (size > message->capacity - message->size) {
        size_t capacity = message->capacity * 2 + size + 1024;
        char *grown = realloc(message->data, capacity);
        if (!grown) {
            message->is_broken = true;
            return;
        }
        message->data = grown;
        message->capacity = capacity;
    }
    memcpy(message->data + message->size, data, size);
    message->size += size;
}

void gr_wire_put_number(GrWire *message, int64_t number)
{
    append(message, &number, sizeof number);
}

void gr_wire_put_bytes(GrWire *message, const void *data, size_t size)
{
    gr_wire_put_number(message, (int64_t)size);
    append(message, data, size);
    append(message, "", 1);
}

void gr_wire_put_text(GrWire *message, const char *text)
{
    gr_wire_put_bytes(message, text, strlen(text));
}

int64_t gr_wire_get_number(GrWire *message)
{
    int64_t number = 0;
    message->is_broken |= message->size - message->read < sizeof number;
    if (!message->is_broken) {
        memcpy(&number, message->data + message->read, sizeof number);
        message->read += sizeof number;
    }
    return number;
}

const char *gr_wire_get_bytes(GrWire *message, size_t *size)
{
    size_t length = (size_t)gr_wire_get_number(message);
    message->is_broken = message->is_broken || length >= message->size - message->read ||
                         message->data[message->read + length] != '\0';
    if (size)
        *size = message->is_broken ? 0 : length;
    if (message->is_broken)
        return "";
    message->read += length + 1;
    return message->data + message->read - length - 1;
}

bool gr_wire_send(int socket, const GrWire *message)
{
    if (message->is_broken) {
        errno = ENOMEM;
        return false;
    }
    Header header = {message->type, message->size};
    struct iovec parts[] = {{&header, sizeof header}, {message->data, message->size}};
    struct msghdr envelope = {.msg_iov = parts, .msg_iovlen = 2};
    Control control = {0};
    if (message->fd >= 0) {
        envelope.msg_control = &control;
        envelope.msg_controllen = sizeof control;
        control.alignment = (struct cmsghdr){CMSG_LEN(sizeof(int)), SOL_SOCKET, SCM_RIGHTS};
        memcpy(CMSG_DATA(&control.alignment), &message->fd, sizeof(int));
    }
    ssize_t count = TEMP_FAILURE_RETRY(sendmsg(socket, &envelope, MSG_NOSIGNAL));
    if (count < (ssize_t)sizeof header)
        return false;
    for (size_t done = count - sizeof header; done < message->size; done += count) {
        count = TEMP_FAILURE_RETRY(
            send(socket, message->data + done, message->size - done, MSG_NOSIGNAL));
        if (count < 0)
            return false;
    }
    return true;
}

static bool receive_header(int socket, Header *header, int *fd)
{
    struct iovec part = {header, sizeof *header};
    Control control;
    struct msghdr envelope = {.msg_iov = &part,
                              .msg_iovlen = 1,
                              .msg_control = &control,
                              .msg_controllen = sizeof control};
    errno = ECONNRESET;
    ssize_t count = TEMP_FAILURE_RETRY(recvmsg(socket, &envelope, MSG_WAITALL | MSG_CMSG_CLOEXEC));
    if (count != sizeof *header)
        return false;
    const struct cmsghdr *rights = CMSG_FIRSTHDR(&envelope);
    if (rights && rights->cmsg_type == SCM_RIGHTS && rights->cmsg_len == CMSG_LEN(sizeof(int)))
        memcpy(fd, CMSG_DATA(rights), sizeof(int));
    errno = EMFILE;
    return !(envelope.msg_flags & MSG_CTRUNC);
}

bool gr_wire_receive(int socket, GrWire *message)
{
    gr_wire_clear(message);
    message->owns_fd = true;
    Header header;
    if (!receive_header(socket, &header, &message->fd))
        return false;
    errno = EBADMSG;
    if (header.type > GR_WIRE_FAULT || header.size > (uint64_t)1 << 36)
        return false;
    message->type = (GrWireType)header.type;
    message->data = malloc(header.size + 1);
    if (!message->data)
        return false;
    for (message->capacity = header.size; message->size < header.size;) {
        errno = ECONNRESET;
        ssize_t count = TEMP_FAILURE_RETRY(
            recv(socket, message->data + message->size, header.size - message->size, 0));
        if (count <= 0)
            return false;
        message->size += count;
    }
    return true;
}
