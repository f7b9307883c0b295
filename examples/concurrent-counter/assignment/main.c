/* Usage: counter THREADS INCREMENTS */
#include "counter.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static atomic_long count;
static pthread_barrier_t start;

long count_read(void)
{
    long value = count;
    usleep(100); /* lets other threads in, so that a race shows even on one CPU */
    return value;
}

void count_write(long value)
{
    count = value;
}

static void *work(void *increments)
{
    pthread_barrier_wait(&start);
    for (int i = 0; i < *(int *)increments; i++)
        counter_increment();
    return NULL;
}

int main(int argc, char **argv)
{
    if (argc != 3)
        return 2;
    int thread_count = atoi(argv[1]);
    int increments = atoi(argv[2]);
    pthread_t threads[thread_count];
    pthread_barrier_init(&start, NULL, thread_count);
    for (int i = 0; i < thread_count; i++)
        pthread_create(&threads[i], NULL, work, &increments);
    for (int i = 0; i < thread_count; i++)
        pthread_join(threads[i], NULL);
    printf("%ld\n", (long)count);
    return 0;
}
