#include "counter.h"

#include <pthread.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

void counter_increment(void)
{
    pthread_mutex_lock(&lock);
    long value = count_read();
    count_write(value + 1);
    pthread_mutex_unlock(&lock);
}
