/* Ask for huge pages under a large array, as NumPy does: random reads then miss the TLB less. */
#ifndef SEGFAST_PAGES_H
#define SEGFAST_PAGES_H

#if defined(__linux__)
#include <sys/mman.h>
static CYTHON_INLINE void sf_huge_pages(void *data, size_t size) {
    size_t skip = -(size_t)data % 4096;
    if (size >= (size_t)1 << 22) madvise((char *)data + skip, size - skip, MADV_HUGEPAGE);
}
#else
#define sf_huge_pages(data, size) ((void)0)
#endif

#endif
