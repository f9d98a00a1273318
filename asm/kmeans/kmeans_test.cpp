#include <bit>
#include <cmath>
#include <numeric>

#include "harness/harness.h"
#include "harness/recorded.h"

using namespace gcnkit;

namespace {

using Ints = std::vector<int>;

struct Problem {
  int coords, count, k;
  std::vector<float> objects, clusters;

  float distance(int i, int centre) const {
    float sum = 0;
    for (int c = 0; c < coords; ++c) {
      const float difference = objects[c * count + i] - clusters[c * k + centre];
      sum = std::fma(difference, difference, sum);
    }
    return sum;
  }

  Ints nearest() const {
    Ints result(count);
    for (int i = 0; i < count; ++i) {
      for (int centre = 1; centre < k; ++centre) {
        if (distance(i, centre) < distance(i, result[i])) result[i] = centre;
      }
    }
    return result;
  }

  // Moves each centre that has members to their mean.
  void recentre(const Ints& membership) {
    std::vector<double> sums(clusters.size());
    Ints members(k);
    for (int i = 0; i < count; ++i) {
      ++members[membership[i]];
      for (int c = 0; c < coords; ++c) sums[c * k + membership[i]] += objects[c * count + i];
    }
    for (std::size_t at = 0; at < sums.size(); ++at) {
      if (members[at % k] > 0) clusters[at] = sums[at] / members[at % k];
    }
  }
};

struct Step {
  Ints membership, intermediates;
  int delta = 0;
};

// One pass, launched as the original program does.
Step runStep(KernelTest& test, const Problem& problem, const Ints& before, const Grid& grid,
             unsigned rounded) {
  const Buffer objects(problem.objects);
  const Buffer clusters(problem.clusters);
  const Buffer membership(before);
  const Buffer<int> predicted(before.size());
  const Buffer<int> intermediates(grid.groups.x);
  test.launch("find_nearest_cluster", {grid.groups, grid.groupSize, grid.groupSize.x}, problem.coords,
              problem.count, problem.k, objects, clusters, membership, intermediates);
  Step step{membership.read(), intermediates.read()};
  const unsigned lanes = std::min(rounded, 1024U);
  test.launch("compute_delta", {1, lanes, 4 * lanes}, intermediates, grid.groups.x, rounded);
  step.delta = intermediates.read().front();
  test.launch("predict", grid, problem.coords, problem.count, problem.k, objects, clusters, predicted);
  test.expect(predicted, step.membership);
  return step;
}

void expectStep(KernelTest& test, const std::string& name, const Step& actual, const Step& expected) {
  test.expect(name + "/membership", actual.membership, expected.membership);
  test.expect(name + "/intermediates", actual.intermediates, expected.intermediates);
  test.expect(name + "/delta", Ints{actual.delta}, Ints{expected.delta});
}

Step check(KernelTest& test, const Problem& problem, const Ints& before, unsigned groupSize) {
  const Grid grid = cover(problem.count, groupSize);
  Step expected{problem.nearest(), Ints(grid.groups.x)};
  for (int i = 0; i < problem.count; ++i)
    expected.intermediates[i / groupSize] += before[i] != expected.membership[i];
  expected.delta = std::reduce(expected.intermediates.begin(), expected.intermediates.end());
  Step actual = runStep(test, problem, before, grid, std::bit_ceil(grid.groups.x));
  expectStep(test, "step", actual, expected);
  return actual;
}

// Small whole numbers times `scale`, so that many distances are equal.
Problem lattice(KernelTest& test, int coords, int count, int k, float scale = 1) {
  const auto points = [&](int size) {
    std::vector<float> result;
    for (const int value : test.uniformValues(size * coords, -3, 3)) result.push_back(value * scale);
    return result;
  };
  return {coords, count, k, points(count), points(k)};
}

}  // namespace

KERNEL_TEST(kmeans, TiesAndDenormalDistances) {
  for (const int k : {1, 2, 3, 8}) {
    for (const int coords : {0, 1, 5}) {
      for (const float scale : {1.0F, 0.1F, 0x1.3p-75F})
        check(*this, lattice(*this, coords, 150, k, scale), uniformValues(150, -1, k - 1), 64);
    }
  }
}

KERNEL_TEST(kmeans, InfinitiesAndNans) {
  for (int k = 1; k < 12; ++k)
    check(*this, {2, 200, k, edgeValues<float>(2 * 200), edgeValues<float>(2 * k)}, Ints(200), 128);
  check(*this, {1, 2, 3, {1, 2}, {NAN, 1, 2}}, {-1, -1}, 64);
}

// Every object moves, so a full group of 256 or more overflows a byte. Groups of 2 give over 1024 counts to
// add.
KERNEL_TEST(kmeans, CountsWithAnyGroupSize) {
  for (const unsigned size : {2, 96, 256, 1000, 1024})
    check(*this, lattice(*this, 2, 2100, 3), Ints(2100, -1), size);
}

KERNEL_TEST(kmeans, GroupsPastTheEndStoreNothing) {
  const Buffer values(std::vector{1.0F});
  const Buffer intermediates(Ints{7, 7, 7});
  launch("find_nearest_cluster", {3, 128}, 1, 1, 1, values, values, Buffer(Ints{-1}), intermediates);
  expect(intermediates, Ints{1, 7, 7});
}

// Four clouds along a line. The second starts split between two centres.
KERNEL_TEST(kmeans, Converges) {
  constexpr int kCount = 600;
  Problem problem{2, kCount, 4, uniformValues(2 * kCount, -1.0F, 1.0F), {0, 6, 14, 29, 0, 0, 0, 0}};
  for (int i = 0; i < kCount; ++i) problem.objects[i] += i % 4 * 10;
  Step step{Ints(kCount, -1), {}, kCount};
  for (int pass = 0; step.delta > 0; ++pass) {
    if (pass == 20) fail("objects are still moving after 20 passes");
    step = check(*this, problem, step.membership, 256);
    problem.recentre(step.membership);
  }
  expect("membership", step.membership, [](std::size_t i) { return static_cast<int>(i % 4); });
}

KERNEL_TEST(kmeans, MatchesTheOriginal) {
  for (const Recorded& run : Recorded::find(setting("golden").value_or("../../tests/golden"), "kmeans-")) {
    const auto size = [&](const char* key) { return static_cast<int>(run.number(key)); };
    const Problem problem{size("numCoords"), size("numObjs"), size("numClusters"),
                          run.array<float>("in_objects"), run.array<float>("in_clusters")};
    const Step actual = runStep(*this, problem, run.array<int>("in_membership"),
                                {run.number("grid"), run.number("block")}, run.number("numIntermediates2"));
    expectStep(*this, run.name(), actual,
               {run.array<int>("out_membership"), run.array<int>("out_intermediates"),
                run.array<int>("out_delta").at(0)});
  }
}
