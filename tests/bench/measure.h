#pragma once

#include <benchmark/benchmark.h>

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

namespace gcnkit::bench {

// Registers a benchmark that times itself. It starts on one CPU, and an exception fails it.
void addBenchmark(const std::string& name, int iterations, std::function<void(benchmark::State&)> body);

// Confines the calling thread to so many CPUs. The emulator starts one thread for each.
void useCpus(int count);

// Seconds of CPU time, over all threads. Unlike wall time, it leaves out what other processes take.
double cpuSeconds(const std::function<void()>& work);
double wallSeconds(const std::function<void()>& work);
double median(std::vector<double> values);

// The most memory that the process held while it did the work.
std::size_t peakResidentBytes(const std::function<void()>& work);

}  // namespace gcnkit::bench
