#include "counter.h"

#include <pthread.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

void counter_increment(void)
{
    long value = count_read();
    pthread_mutex_lock(&lock);
    count_write(value + 1);
    pthread_mutex_unlock(&lock);
}
