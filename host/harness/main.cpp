#include "harness/run.h"

int main(int argc, char** argv) { return gcnkit::runKernelTests(argc, argv); }
