/* Gives Python the register of matchers, as the compiler reads it. */
#include "backend.h"
#include "matchers/register.h"

#define ENTRY(id, name, model) {id, #name, #model},

const vox54_registration *vox54_registered_matcher(int index)
{
    static const vox54_registration entries[] = {VOX54_MATCHERS(ENTRY)};

    return (size_t)index < sizeof entries / sizeof *entries ? entries + index : NULL;
}
