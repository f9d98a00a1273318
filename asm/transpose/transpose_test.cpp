#include "harness/harness.h"

using namespace gcnkit;

KERNEL_TEST(transpose, AnyShape) {
  using Shape = std::pair<unsigned, unsigned>;
  const unsigned size = number("size", 0, 32'000).value_or(161);
  for (const auto& [rows, columns] :
       {Shape{0, 5}, {1, 1}, {1, 70}, {70, 1}, {32, 64}, {95, 33}, {size, size}}) {
    const Buffer in(edgeValues<unsigned>(std::size_t{rows} * columns));
    const Buffer<unsigned> out(in.size());
    launch("transpose", tiles({columns, rows}, {32, 32}, {32, 8}), rows, columns, in, out);
    expect(out, [&](std::size_t i) { return in[i % rows * columns + i / rows]; });
  }
}
