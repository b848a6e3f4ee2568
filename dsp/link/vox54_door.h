/* A unit at a door, which fetches one model from a server for each attempt. docs/reference/link.md has the protocol.
 *
 * A byte is kept in a word of its own, so nothing here depends on the width of a char.
 */
#ifndef VOX54_DOOR_H
#define VOX54_DOOR_H

#include "vox54.h"
#include "vox54_hooks.h"
#include "vox54_prompt.h"

#define VOX54_KEY_BYTES 32
#define VOX54_NONCE_BYTES 12
#define VOX54_TAG_BYTES 16
#define VOX54_BODY_BYTES 240
#define VOX54_FRAME_BYTES (1 + VOX54_BODY_BYTES + VOX54_TAG_BYTES + 2)

#define VOX54_MODEL_MEMBER(id, name, model) model name;

/* A model that points into the setup's `words` and `longs`. */
typedef struct {
    vox54_model model;
    union { VOX54_MATCHERS(VOX54_MODEL_MEMBER) } speaker;
} vox54_loaded;

/* The memory of one attempt. It needs no clearing. */
typedef struct {
    const vox54_setup *setup;
    fx_word key[VOX54_KEY_BYTES];
    fx_ulong number; /* of the exchange */
    fx_word request[VOX54_FRAME_BYTES], reply[VOX54_FRAME_BYTES];
    int reply_bytes, read_bytes; /* of its body */
    vox54_loaded loaded;
    vox54_claim claim;
} vox54_door;

#ifdef __cplusplus
extern "C" {
#endif

/* All of one attempt by `name`, which is UTF-8. The lock opens only through the hook, and only with VOX54_OPENED. */
VOX54_API vox54_door_status vox54_attempt(vox54_door *door, const vox54_setup *setup, vox54_verifier *verifier,
                                          const char *name);

/* Its parts. */

VOX54_API void vox54_chacha20(const fx_word *key, const fx_word *nonce, fx_ulong block, fx_word *text, int count);
VOX54_API void vox54_seal(const fx_word *key, const fx_word *nonce, fx_word *text, int clear, int count);
VOX54_API int vox54_unseal(const fx_word *key, const fx_word *nonce, fx_word *text, int clear, int count);

VOX54_API void vox54_send_frame(const vox54_hooks *hooks, const fx_word *frame, int count);
VOX54_API int vox54_receive_frame(const vox54_hooks *hooks, fx_word *frame);

VOX54_API int vox54_load_model(vox54_loaded *loaded, const vox54_setup *setup, int words, int longs);

#ifdef __cplusplus
}
#endif

#endif
