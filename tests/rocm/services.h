#pragma once

// The host's side of services.hip, whose kernels call the host through ROCm's device library.
namespace services {

// Each work-item prints its number on a line, and stores what printf returns.
void printNumbers(unsigned groups, unsigned groupSize, int* lengths);
void printConversions(const char* text);
void assertPositive(int value);

}  // namespace services
