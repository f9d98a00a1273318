#include "harness/harness.h"
#include "harness/print.h"

using namespace gcnkit;

// With four work-items the original prints 0000.
KERNEL_TEST(dot, PrintsAndStoresZeros) {
  for (const Grid& grid : {Grid{1, 4}, Grid{3, 100}}) {
    const std::size_t count = grid.groups.x * grid.groupSize.x;
    const Buffer<float> c(count);
    PrintCapture printed;
    launch("dot", grid, Buffer(edgeValues<float>(count)), Buffer(edgeValues<float>(count)), c);
    expect(c, std::vector<float>(count), bitwise());
    if (printed.text != std::string(count, '0')) fail("the kernel printed '" + printed.text + "'");
  }
}
