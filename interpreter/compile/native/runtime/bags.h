/* Converts between a bag and an array. It is included after each copy of bits.h or counts.h. */

static inline num BAG_list(num *out, BAG bag) {
    num n = 0, item;
    for (BAG_cursor cursor = BAG_start(bag); BAG_next(&cursor, &item);) out[n++] = item;
    return n;
}

static inline BAG BAG_of(const num *items, num n) {
    BAG bag = {0};
    for (num i = 0; i < n; i++) BAG_put(&bag, items[i]);
    return bag;
}

static num BAG_read(const void *cell, num *out) { return BAG_list(out, *(const BAG *)cell); }

static int BAG_write(void *cell, const num *items, num n) {
    BAG bag = BAG_of(items, n);
    *(BAG *)cell = bag;
    return BAG_length(bag) == n;
}
