/* Numbers, faults and the random generator. Every game's code begins with this. */

#include <setjmp.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

typedef int64_t num;
typedef struct Machine Machine;

#define RW_NONE INT64_MIN
#define RW_FOREVER INT64_MAX
#define RW_GOLDEN 0x9E3779B97F4A7C15u
#define RW_UNFIT (-1) /* in place of a fault: a state that native code cannot hold */
#define RW_RARE(test) __builtin_expect(!!(test), 0)
#define RW_BIT(place) ((uint64_t)1 << ((place) & 63))

#ifdef _WIN32
#define RW_EXPORT __declspec(dllexport)
#define RW_FAILED(m) setjmp((m)->escape)
#define RW_ESCAPE(m) longjmp((m)->escape, 1)
#else
#define RW_EXPORT __attribute__((visibility("default")))
#define RW_FAILED(m) _setjmp((m)->escape)
#define RW_ESCAPE(m) _longjmp((m)->escape, 1)
#endif

static void rw_fail(Machine *m, int fault) __attribute__((noreturn, cold, noinline));

static inline uint64_t rw_mix(uint64_t bits) {
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9u;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBu;
    return bits ^ bits >> 31;
}

static inline uint64_t rw_word(uint64_t key, uint64_t counter) {
    return rw_mix(key + (counter + 1) * RW_GOLDEN);
}

static inline num rw_draw(uint64_t *random, num limit) {
    return (num)((rw_mix(*random += RW_GOLDEN) >> 32) * (uint64_t)limit >> 32);
}

/* The checker proves that indexes are in range. This guards memory against a bug in that proof. */
static inline num rw_index(Machine *m, num index, num limit) {
    if (RW_RARE((uint64_t)index >= (uint64_t)limit)) rw_fail(m, RW_UNFIT);
    return index;
}

#define RW_CHECKED(name, overflows)                                        \
    static inline num name(Machine *m, num a, num b, int fault) {          \
        num result;                                                        \
        if (RW_RARE(overflows(a, b, &result) || result == RW_NONE))        \
            rw_fail(m, fault);                                             \
        return result;                                                     \
    }
RW_CHECKED(rw_add, __builtin_add_overflow)
RW_CHECKED(rw_subtract, __builtin_sub_overflow)
RW_CHECKED(rw_multiply, __builtin_mul_overflow)

static inline num rw_divide_down(num a, num b) { return a / b - (a % b && (a < 0) != (b < 0)); }
static inline num rw_divide_up(num a, num b) { return a / b + (a % b && (a < 0) == (b < 0)); }
static inline num rw_modulo(num a, num b) { return a % b + (a % b && (a < 0) != (b < 0) ? b : 0); }
static inline num rw_least(num a, num b) { return a < b ? a : b; }
static inline num rw_greatest(num a, num b) { return a > b ? a : b; }
static inline num rw_widen(num packed, num none) { return packed == none ? RW_NONE : packed; }

static inline num rw_ones(uint64_t word) { return __builtin_popcountll(word); }

/* A mask of the lowest set bit of `word`, after skipping that many set bits. */
static inline uint64_t rw_select(uint64_t word, num skipped) {
#ifdef __BMI2__
    return __builtin_ia32_pdep_di(RW_BIT(skipped), word);
#else
    while (skipped-- > 0) word &= word - 1;
    return word & -word;
#endif
}
