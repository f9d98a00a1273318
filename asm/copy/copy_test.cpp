#include <array>
#include <optional>

#include "harness/harness.h"

using namespace gcnkit;

namespace {

using Triple = std::array<int, 3>;

struct Layout {
  Triple ranks{0, 1, 2};
  std::optional<Triple> strides;

  Triple stridesFor(const Triple& sizes) const {
    Triple dense{1, 1, 1};
    for (int axis = 0; axis < 3; ++axis) {
      for (int other = 0; other < 3; ++other) dense[axis] *= ranks[other] < ranks[axis] ? sizes[other] : 1;
    }
    return strides.value_or(dense);
  }
};

// The smallest buffer that holds an array, so that a stray access is caught.
struct View {
  Triple strides;
  int origin = 0, length = 1;

  View(const Triple& sizes, const Triple& strides) : strides(strides) {
    for (int axis = 0; axis < 3; ++axis) {
      const int reach = std::max(sizes[axis] - 1, 0) * strides[axis];
      origin += std::max(-reach, 0);
      length += std::abs(reach);
    }
  }
  int at(int i, int j, int k) const { return origin + i * strides[0] + j * strides[1] + k * strides[2]; }
};

// The axes past `dims` have a size of 1.
template <class T>
void check(KernelTest& test, const std::string& kernel, int dims, const Triple& sizes, const Triple& tile,
           const Layout& fromLayout, const Layout& toLayout, unsigned groupSize) {
  const View from(sizes, fromLayout.stridesFor(sizes));
  const View to(sizes, toLayout.stridesFor(sizes));
  const Buffer x(test.uniformValues<T>(from.length, 0, static_cast<T>(-1)));
  const Buffer y(test.uniformValues<T>(to.length, 0, static_cast<T>(-1)));
  std::vector<T> expected = y.read();
  for (int i = 0; i < sizes[0]; ++i) {
    for (int j = 0; j < sizes[1]; ++j) {
      for (int k = 0; k < sizes[2]; ++k) expected[to.at(i, j, k)] = x[from.at(i, j, k)];
    }
  }
  std::vector<Argument> arguments{Argument(x.at(from.origin)), Argument(y.at(to.origin))};
  for (int axis = 0; axis < dims; ++axis) arguments.emplace_back(sizes[axis]);
  if (kernel == "copy_strided") {
    for (const View& view : {from, to}) {
      for (const int stride : view.strides) arguments.emplace_back(stride);
    }
  }
  const auto groups = [&](int axis) { return cover(sizes[axis], tile[axis]).groups.x; };
  test.launchWith(kernel, {{groups(0), groups(1), groups(2)}, groupSize}, arguments);
  test.expect(y, expected);
}

// Empty, single, whole and ragged arrays through all four kernels. With no `tile`, each has its default.
template <class T>
void checkAll(KernelTest& test, std::optional<Triple> tile, const Layout& from, const Layout& to) {
  const std::array<Triple, 3> defaultTiles{{{1024, 1, 1}, {32, 32, 1}, {16, 16, 4}}};
  const std::array<Triple, 3> ragged{{{2100, 1, 1}, {70, 37, 1}, {19, 17, 6}}};
  for (int dims = 1; dims <= 3; ++dims) {
    const Triple used = tile.value_or(defaultTiles[dims - 1]);
    for (const Triple& sizes : {Triple{0, 1, 1}, Triple{1, 1, 1}, defaultTiles[dims - 1], ragged[dims - 1]}) {
      for (const unsigned groupSize : {7, 256}) {
        check<T>(test, "copy" + std::to_string(dims) + "d", dims, sizes, used, from, to, groupSize);
        if (dims == 3) check<T>(test, "copy_strided", dims, sizes, used, from, to, groupSize);
      }
    }
  }
}

template <class T>
void checkVariant(KernelTest& test, const Triple& tile, const Layout& from, const Layout& to) {
  test.define("BYTES", sizeof(T));
  for (int axis = 0; axis < 3; ++axis) {
    const std::string n = std::to_string(axis);
    test.define("TS" + n, tile[axis]);
    for (const auto& [array, layout] : {std::pair{"_XS", from}, std::pair{"_YS", to}}) {
      test.define("RANK" + (array + n), layout.ranks[axis]);
      if (layout.strides) test.define("STRIDE" + (array + n), (*layout.strides)[axis]);
    }
  }
  checkAll<T>(test, tile, from, to);
}

}  // namespace

KERNEL_TEST(copy, Defaults) { checkAll<std::uint32_t>(*this, std::nullopt, {}, {}); }

KERNEL_TEST(copy, BetweenLayouts) {
  checkVariant<std::uint16_t>(*this, {8, 128, 2}, {.ranks = {2, 0, 1}}, {.ranks = {1, 2, 0}});
  checkVariant<std::uint64_t>(*this, {16, 1, 4}, {.ranks = {1, 2, 0}}, {.ranks = {2, 1, 0}});
}

// x is read backwards and repeated along axis 2; y has gaps, which must keep their values.
KERNEL_TEST(copy, GivenStrides) {
  checkVariant<std::uint32_t>(*this, {32, 4, 4}, {.strides = {{-3, 1, 0}}}, {.strides = {{2, -141, 2500}}});
}
