// The memory that a random program and the runner share. This header is both C and C++.
#pragma once

#include <stdint.h>

// NOLINTBEGIN(modernize-use-using, bugprone-macro-parentheses)
typedef uint8_t u8;
typedef int8_t i8;
typedef uint16_t u16;
typedef int16_t i16;
typedef uint32_t u32;
typedef int32_t i32;
typedef uint64_t u64;
typedef int64_t i64;
typedef _Float16 f16;
typedef float f32;
typedef double f64;

#define EACH_TYPE(X) X(u8) X(i8) X(u16) X(i16) X(f16) X(u32) X(i32) X(f32) X(u64) X(i64) X(f64)

// c_types.py repeats kSlots and kMaxItems, and each program asserts that they agree.
enum { kSlots = 32, kMaxItems = 200, kMaxLanes = 4, kGroups = 2 };

#define RECORD_FIELD(T) T T##s[kSlots];
#define COLUMN_FIELD(T) T T##s[kMaxItems * kMaxLanes];
#define ARGUMENT_FIELD(T) T T##s[1];

typedef struct __attribute__((aligned(16))) {
  EACH_TYPE(RECORD_FIELD)
} Record;

typedef struct {
  EACH_TYPE(COLUMN_FIELD)
} Columns;

typedef struct {
  EACH_TYPE(ARGUMENT_FIELD)
} Arguments;

// A program's inputs, or its outputs.
typedef struct {
  Record shared;            // uniform inputs; the targets of atomics
  Columns columns;          // neighbouring work-items have neighbouring elements
  Record items[kMaxItems];  // one for each work-item
} Data;

// On the host, the runner gives each work-item a fiber, and sets this before it resumes one.
typedef struct {
  u32 local[3];
  u32 flat;
  u32 group;
  void (*barrier)(void);  // NOLINT(modernize-redundant-void-arg)
} WorkItem;
// NOLINTEND(modernize-use-using, bugprone-macro-parentheses)
