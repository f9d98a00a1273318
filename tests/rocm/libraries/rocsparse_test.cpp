#include <rocsparse/rocsparse.h>

#include <map>
#include <random>

#include "hip/support.h"

#define ASSERT_DONE(call) ASSERT_EQ(call, rocsparse_status_success)

namespace gcnkit {
namespace {

constexpr int kSize = 700;
constexpr auto kPlain = rocsparse_operation_none;

// Small whole numbers, so that a sum is exact in any order.
template <class T>
std::vector<T> wholeNumbers(std::size_t count, unsigned seed) {
  std::mt19937 random(seed);
  std::vector<T> values(count);
  for (T& value : values) value = static_cast<int>(random() % 9) - 4;
  return values;
}

template <class T>
struct Csr {
  using Entries = std::map<std::pair<int, int>, T>;

  explicit Csr(const Entries& entries) : entries(entries), starts(kSize + 1) {
    for (const auto& [place, value] : entries) {
      std::fill(starts.begin() + place.first + 1, starts.end(), static_cast<int>(values.size()) + 1);
      columns.push_back(place.second);
      values.push_back(value);
    }
  }

  // Most rows are short, some empty and some long. A triangular one has 2 on its diagonal.
  static Csr random(bool triangular = false) {
    std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed)
    Entries entries;
    for (int row = 0; row < kSize; ++row) {
      for (unsigned left = row % 50 == 7 ? 400 : random() % 12; left > 0; --left)
        entries[{row, random() % (triangular ? row + 1 : kSize)}] = static_cast<int>(random() % 7) - 3;
      if (triangular) entries[{row, row}] = 2;
    }
    return Csr(entries);
  }

  // alpha A B + beta C, where B and C are stored by columns.
  std::vector<T> times(const std::vector<T>& b, T alpha, T beta, std::vector<T> c) const {
    for (T& value : c) value *= beta;
    for (std::size_t column = 0; column < c.size(); column += kSize) {
      for (const auto& [place, value] : entries)
        c[column + place.first] += alpha * value * b[column + place.second];
    }
    return c;
  }

  Entries entries;
  std::vector<int> starts, columns;
  std::vector<T> values;
};

// A matrix on the current device, with all that rocSPARSE's calls need.
template <class T>
struct OnDevice {
  explicit OnDevice(const Csr<T>& matrix)
      : count(static_cast<int>(matrix.values.size())),
        starts(matrix.starts),
        columns(matrix.columns),
        values(matrix.values) {
    EXPECT_EQ(rocsparse_create_handle(&handle), rocsparse_status_success);
    EXPECT_EQ(rocsparse_create_mat_descr(&description), rocsparse_status_success);
    EXPECT_EQ(rocsparse_create_mat_info(&analysis), rocsparse_status_success);
  }
  OnDevice(const OnDevice&) = delete;
  OnDevice& operator=(const OnDevice&) = delete;
  ~OnDevice() {
    rocsparse_destroy_mat_info(analysis);
    rocsparse_destroy_mat_descr(description);
    rocsparse_destroy_handle(handle);
  }

  int count;
  DeviceArray<int> starts, columns;
  DeviceArray<T> values;
  rocsparse_handle handle = nullptr;
  rocsparse_mat_descr description = nullptr;
  rocsparse_mat_info analysis = nullptr;
};

class Rocsparse : public EveryDevice {
 protected:
  template <class T>
  static void onEachTarget(const Csr<T>& matrix, const auto& check) {
    forEachDevice([&] { check(OnDevice(matrix)); }, ROCM_TARGETS);
  }
};

TEST_F(Rocsparse, CsrmvWithAndWithoutAnalysis) {
  const auto matrix = Csr<float>::random();
  const auto x = wholeNumbers<float>(kSize, 2), y = wholeNumbers<float>(kSize, 3);
  const float alpha = 2, beta = -3;
  onEachTarget(matrix, [&](const auto& a) {
    ASSERT_DONE(rocsparse_scsrmv_analysis(a.handle, kPlain, kSize, kSize, a.count, a.description, a.values,
                                          a.starts, a.columns, a.analysis));
    for (const rocsparse_mat_info analysis : {rocsparse_mat_info(), a.analysis}) {
      const DeviceArray<float> in(x), out(y);
      ASSERT_DONE(rocsparse_scsrmv(a.handle, kPlain, kSize, kSize, a.count, &alpha, a.description, a.values,
                                   a.starts, a.columns, analysis, in, &beta, out));
      EXPECT_EQ(out.values(), matrix.times(x, alpha, beta, y));
    }
  });
}

TEST_F(Rocsparse, Csrmm) {
  constexpr int kColumns = 37;
  const auto matrix = Csr<double>::random();
  const auto b = wholeNumbers<double>(std::size_t{kSize} * kColumns, 2),
             c = wholeNumbers<double>(b.size(), 3);
  const double alpha = 0.5, beta = 2;
  onEachTarget(matrix, [&](const auto& a) {
    const DeviceArray<double> in(b), out(c);
    ASSERT_DONE(rocsparse_dcsrmm(a.handle, kPlain, kPlain, kSize, kColumns, kSize, a.count, &alpha,
                                 a.description, a.values, a.starts, a.columns, in, kSize, &beta, out, kSize));
    EXPECT_EQ(out.values(), matrix.times(b, alpha, beta, c));
  });
}

TEST_F(Rocsparse, Csr2csc) {
  const auto matrix = Csr<float>::random();
  Csr<float>::Entries swapped;
  for (const auto& [place, value] : matrix.entries) swapped[{place.second, place.first}] = value;
  const Csr<float> transposed(swapped);
  onEachTarget(matrix, [&](const auto& a) {
    std::size_t bytes = 0;
    ASSERT_DONE(rocsparse_csr2csc_buffer_size(a.handle, kSize, kSize, a.count, a.starts, a.columns,
                                              rocsparse_action_numeric, &bytes));
    const DeviceArray<char> storage(bytes);
    const DeviceArray<int> starts(kSize + 1), rows(a.count);
    const DeviceArray<float> values(a.count);
    ASSERT_DONE(rocsparse_scsr2csc(a.handle, kSize, kSize, a.count, a.values, a.starts, a.columns, values,
                                   rows, starts, rocsparse_action_numeric, rocsparse_index_base_zero,
                                   storage));
    EXPECT_EQ(starts.values(), transposed.starts);
    EXPECT_EQ(rows.values(), transposed.columns);
    EXPECT_EQ(values.values(), transposed.values);
  });
}

// Its waves wait for each other's rows, across workgroups.
TEST_F(Rocsparse, TriangularSolve) {
  const auto matrix = Csr<double>::random(true);
  const auto solution = wholeNumbers<double>(kSize, 2);
  const auto product = matrix.times(solution, 1, 0, solution);
  const double one = 1;
  onEachTarget(matrix, [&](const auto& a) {
    std::size_t bytes = 0;
    ASSERT_DONE(rocsparse_dcsrsv_buffer_size(a.handle, kPlain, kSize, a.count, a.description, a.values,
                                             a.starts, a.columns, a.analysis, &bytes));
    const DeviceArray<char> storage(bytes);
    const DeviceArray<double> in(product), out(kSize);
    ASSERT_DONE(rocsparse_dcsrsv_analysis(a.handle, kPlain, kSize, a.count, a.description, a.values, a.starts,
                                          a.columns, a.analysis, rocsparse_analysis_policy_force,
                                          rocsparse_solve_policy_auto, storage));
    ASSERT_DONE(rocsparse_dcsrsv_solve(a.handle, kPlain, kSize, a.count, &one, a.description, a.values,
                                       a.starts, a.columns, a.analysis, in, out, rocsparse_solve_policy_auto,
                                       storage));
    EXPECT_EQ(out.values(), solution);
  });
}

}  // namespace
}  // namespace gcnkit
