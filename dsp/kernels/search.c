/* The two codebook searches that matchers use. vox54_search.h has the method. */
#include "vox54_search.h"

VOX54_API void vox54_find_nearest(const vox54_codebook *book, const fx_word *vectors, int count, vox54_found *found)
{
    vox54_search(book, vectors, count, 1, 1, found);
}

VOX54_API void vox54_find_shortlist(const vox54_codebook *book, const fx_word *vectors, int count, vox54_found *found)
{
    vox54_search(book, vectors, count, VOX54_SHORTLIST, 1, found);
}
