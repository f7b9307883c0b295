/* What joins the supervisor of the steps to that of their companion. Both reach it through the
 * companion's store, where no command can. */
#pragma once
#include "wire.h"

/* In memory that both map. The companion writes it after each look of its meter. */
typedef struct {
    _Atomic int64_t runnable, cpu_ms;
    _Atomic int64_t limits_met; /* how often, so far */
    _Atomic GrWireEnd limit;    /* the latest */
} GrPulse;

/* All zero in a sandbox that has no partner. */
typedef struct {
    GrPulse *own;           /* in a companion */
    const GrPulse *watched; /* in the steps' sandbox */
    int control;            /* a socket; the companion's is listening */
    int restart;            /* in a companion: listening */
} GrPartner;

/* In a companion, whose working directory is its store. */
void gr_partner_offer(GrPartner *partner);
/* Changes the working directory to `store`, the companion's. */
void gr_partner_join(GrPartner *partner, int store);

/* Waits until the companion has had a fresh look at its limits, and is not being started. */
void gr_partner_settle(const GrPartner *partner);
/* Exits with a fault if the companion's supervisor has gone. */
void gr_partner_check(const GrPartner *partner);
