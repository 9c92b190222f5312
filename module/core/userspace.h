/* SPDX-License-Identifier: GPL-2.0 */
/* The kernel's spellings of what the core uses, for builds in user space. */
#ifndef KSTALL_CORE_USERSPACE_H
#define KSTALL_CORE_USERSPACE_H

#include <errno.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

typedef uint8_t u8;
typedef uint16_t u16;
typedef uint32_t u32;
typedef unsigned long long u64;
typedef long long s64;

typedef struct {
	int counter;
} atomic_t;

typedef struct {
	s64 counter;
} atomic64_t;

#define U64_MAX UINT64_MAX
#ifndef ARRAY_SIZE
#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))
#endif
#define BIT(n) (1ul << (n))
#define BITS_PER_LONG 64
#define BITS_TO_LONGS(n) (((n) + 63) / 64)
#define ____cacheline_aligned __attribute__((__aligned__(64)))
#define barrier() ((void)0)
#define cond_resched() ((void)0)
#define sort(base, count, size, compare, ...) qsort(base, count, size, compare)
#define likely(x) (x)
#define unlikely(x) (x)
#define min(a, b) ((a) < (b) ? (a) : (b))
#define max(a, b) ((a) > (b) ? (a) : (b))
#define __ffs(word) __builtin_ctzl(word)
#define fls64(word) (64 - __builtin_clzll(word))
#define roundup_pow_of_two(n) (1ul << (64 - __builtin_clzl((unsigned long)(n)-1)))

#define READ_ONCE(x) __atomic_load_n(&(x), __ATOMIC_RELAXED)
#define WRITE_ONCE(x, v) __atomic_store_n(&(x), v, __ATOMIC_RELAXED)
#define smp_load_acquire(p) __atomic_load_n(p, __ATOMIC_ACQUIRE)
#define smp_store_release(p, v) __atomic_store_n(p, v, __ATOMIC_RELEASE)
#define xchg(p, v) __atomic_exchange_n(p, v, __ATOMIC_SEQ_CST)
#define smp_rmb() __atomic_thread_fence(__ATOMIC_ACQUIRE)
#define smp_wmb() __atomic_thread_fence(__ATOMIC_RELEASE)
#define cmpxchg(p, old, new) __sync_val_compare_and_swap(p, old, new)

#define atomic_read(a) READ_ONCE((a)->counter)
#define atomic_set(a, v) WRITE_ONCE((a)->counter, v)
#define atomic_add_return(v, a) __atomic_add_fetch(&(a)->counter, v, __ATOMIC_SEQ_CST)
#define atomic_add(v, a) ((void)atomic_add_return(v, a))
#define atomic_inc_return(a) atomic_add_return(1, a)
#define atomic_inc(a) atomic_add(1, a)
#define atomic_dec(a) atomic_add(-1, a)
#define atomic64_read atomic_read
#define atomic64_set atomic_set
#define atomic64_add atomic_add
#define atomic64_inc atomic_inc
#define atomic64_inc_return atomic_inc_return
#define atomic64_cmpxchg(a, old, new) cmpxchg(&(a)->counter, old, new)

#define clear_bit_unlock(n, map) \
	__atomic_fetch_and(&(map)[(n) / 64], ~BIT((n) % 64), __ATOMIC_RELEASE)

#endif
