/* Reads a model from untrusted words and longs. They hold a struct's fields in order, with what a pointer points to in
 * its place. link/reader.c has the functions, so only a build that loads models has them.
 *
 * After a fault every call gives something harmless, so a matcher reads straight on, and the caller checks once.
 */
#ifndef VOX54_READER_H
#define VOX54_READER_H

#include "vox54.h"

#define VOX54_ANY_COUNT 512 /* the most, for a count that the recipe does not bound */

typedef struct {
    const fx_word *words;
    const fx_long *longs;
    fx_long words_left, longs_left;
    int valid;
} vox54_reader;

/* Marks a fault unless the condition holds. Returns whether there has been none. */
VOX54_API int vox54_require(vox54_reader *from, int condition);

/* After a fault these give the place reached, which is not to be read. */
VOX54_API const fx_word *vox54_read_words(vox54_reader *from, fx_long count);
VOX54_API const fx_long *vox54_read_longs(vox54_reader *from, fx_long count);

/* After a fault these give the least value allowed. */
VOX54_API fx_word vox54_read_within(vox54_reader *from, int least, int most);
VOX54_API fx_word vox54_read_word(vox54_reader *from);

/* A layer of least..most outputs, and a codebook, each for inputs of `width` words. */
VOX54_API void vox54_read_layer(vox54_reader *from, vox54_layer *layer, int least, int most, int width);
VOX54_API void vox54_read_codebook(vox54_reader *from, vox54_codebook *book, int width);

#endif
