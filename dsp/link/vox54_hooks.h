/* What a board gives a door unit, and what it gets back. The Python host reads this too: keep it free of macros. */
#ifndef VOX54_HOOKS_H
#define VOX54_HOOKS_H

#include "vox54_data.h"

/* Each hook is passed `context`. */
typedef struct {
    void *context;
    void (*send)(void *, int byte);
    int (*receive)(void *);                     /* a byte; or -1 once VOX54_WAIT_SECONDS have passed since a send */
    fx_ulong (*count)(void *);                  /* more than ever before, even across a reset; or 0 if it cannot */
    void (*prompt)(void *);                     /* asks the person to speak, and drops earlier samples */
    const fx_word *(*read)(void *, int *count); /* samples at the recipe's rate: 0 at their end, -1 if some are lost */
    void (*unlock)(void *);
    void (*show)(void *, const fx_word *digits, int count); /* to be said; if it is null, they are a fault */
} vox54_hooks;

typedef struct {
    const vox54_hooks *hooks;
    const vox54_recipe *recipe;
    fx_ulong id;
    const fx_word *key;
    fx_word *words; /* room for a model */
    fx_long *longs;
    fx_word *take; /* room for a recording, when someone is enrolled; or for a prompt and its templates */
    int word_room, long_room, take_room;
} vox54_setup;

/* The first three are the exit statuses of `vox54 access`. */
typedef enum {
    VOX54_OPENED = 0,
    VOX54_DENIED = 1,
    VOX54_TOO_LITTLE_SPEECH = 3,
    VOX54_ENROLLED,
    VOX54_NO_LINK,
    VOX54_WRONG_MODEL, /* made for another recipe, or too large */
    VOX54_UNIT_FAULT   /* of the counter or the samples */
} vox54_door_status;

#endif
