// A row for each thing that a cell of the matrix can say.
#include "harness/harness.h"

using namespace gcnkit;

KERNEL_TEST(counted, Runs) {
  launch("three", cover(1));
  launch("one", cover(1));
}

KERNEL_TEST(undeclared, Runs) { launch("undeclared", cover(1)); }

KERNEL_TEST(misspelt, Runs) { launch("none", cover(1)); }

KERNEL_TEST(wrong, Stores) {
  const Buffer<unsigned> out(1);
  launch("stores_nothing", cover(1), out);
  expect(out, std::vector{7U});
}
