#pragma once

// What the GEMM test and its kernel share. The kernel places its operands by the formulas of the CDNA4 manual
// (7.1.4 and 7.5), the RDNA3 manual (7.9) and the RDNA4 manual (7.12.2), and uses nothing of host/.
namespace gcnkit::gemm {

inline constexpr unsigned kSize = 64;  // rows and columns of the result
inline constexpr unsigned kSteps = 3;  // instructions along k

struct Problem {
  const unsigned char* a;        // packed rows
  const unsigned char* b;        // packed columns
  const unsigned char* indices;  // a byte for each element of a sparse A
  const unsigned char* scales;   // of the rows of A, then of the columns of B
  unsigned char* result;         // C, and then D
  unsigned instruction;
  unsigned side, depth, blocks;  // the blocks lie side by side in the result
  unsigned bitsOfA, bitsOfB, resultBytes;
  unsigned sparse, scaled;
};

}  // namespace gcnkit::gemm

#ifdef __AMDGCN__

namespace gcnkit::gemm {

// Passes for whichever vector a builtin wants.
struct Registers {
  alignas(16) unsigned char bytes[128];

  template <class Vector>
  operator Vector() const {
    Vector vector;
    __builtin_memcpy(&vector, bytes, sizeof vector);
    return vector;
  }
  template <class Vector>
  void set(Vector vector) {
    __builtin_memcpy(bytes, &vector, sizeof vector);
  }
};

// The test writes this: a call of one builtin for each value of `instruction`.
void multiply(unsigned instruction, const Registers& a, const Registers& b, Registers& c, int extra,
              int scaleOfB);

// The bytes of one step of a row that a lane holds: runs of consecutive ones, a stride apart.
struct Share {
  unsigned count, first, run, stride;

  unsigned offset(unsigned byte) const { return first + byte / run * stride + byte % run; }
};

inline Share shareOf(const Problem& problem, unsigned lane, unsigned bytes, unsigned bits) {
#if defined(__GFX11__)
  return {bytes, 0, bytes, 0};
#elif defined(__GFX12__)
  const unsigned half = bytes / 2, run = bits == 16 ? half / 2 : half, first = lane / 16 % 2 * run;
  if (WAVE_SIZE == 32 || half == 4) return {half, first, run, 2 * run};
  return {half / 2, first + lane / 32 * (bits == 16 ? half : half / 2), half / 2, 0};
#else
  const unsigned width = problem.side * problem.blocks, count = bytes * width / 64;
  const unsigned run = count == 32 ? 16 : count;
  return {count, lane / width * run, run, bytes / 2};
#endif
}

struct ResultPlace {
  unsigned row, block, byte;
};

inline ResultPlace resultOf(const Problem& problem, unsigned lane, unsigned item) {
  const unsigned group = lane / problem.side, byte = item * problem.resultBytes;
#if defined(__GFX11__)
  return {item * (WAVE_SIZE / 16) + group, 0, item * 4};
#elif defined(__GFX12__)
  return {group % 2 * 8 + group / 2 * 4 + item, 0, byte};
#else
  if (problem.resultBytes == 8) return {item * 4 + lane / 16, group % problem.blocks, byte};
  if (problem.side == 4) return {item, group, byte};
  const unsigned row = (item / 4 * (64 / problem.side) + group) * 4 + item % 4;
  return {row % problem.side, row / problem.side, byte};
#endif
}

extern "C" __attribute__((amdgpu_kernel, visibility("default"))) void gemm(Problem problem) {
  const unsigned lane = __builtin_amdgcn_workitem_id_x(), side = problem.side, width = side * problem.blocks;
  const unsigned top = __builtin_amdgcn_workgroup_id_x() * side,
                 left = __builtin_amdgcn_workgroup_id_y() * width;
  const unsigned row = top + lane % side, column = left + lane % width;
  Registers a, b, c;
  const auto forEachResultByte = [&](auto action) {
    for (unsigned item = 0; item < side * width / WAVE_SIZE; ++item) {
      const ResultPlace place = resultOf(problem, lane, item);
      const unsigned element = (top + place.row) * kSize + left + place.block * side + lane % side;
      for (unsigned byte = 0; byte < problem.resultBytes; ++byte)
        action(c.bytes[place.byte + byte], problem.result[element * problem.resultBytes + byte]);
    }
  };
  forEachResultByte([](unsigned char& held, unsigned char stored) { held = stored; });

  const unsigned bytesOfA = (problem.depth >> problem.sparse) * problem.bitsOfA / 8;
  const unsigned bytesOfB = problem.depth * problem.bitsOfB / 8;
  const Share ofA = shareOf(problem, lane, bytesOfA, problem.bitsOfA);
  const Share ofB = shareOf(problem, lane, bytesOfB, problem.bitsOfB);
  for (unsigned step = 0; step < kSteps; ++step) {
    const unsigned inA = (row * kSteps + step) * bytesOfA, inB = (column * kSteps + step) * bytesOfB;
    for (unsigned byte = 0; byte < ofA.count; ++byte) a.bytes[byte] = problem.a[inA + ofA.offset(byte)];
    for (unsigned byte = 0; byte < ofB.count; ++byte) b.bytes[byte] = problem.b[inB + ofB.offset(byte)];
    unsigned extra = 0, scaleOfB = 0;
    for (unsigned item = 0; problem.sparse != 0 && item < ofA.count * 8 / problem.bitsOfA; ++item) {
      const unsigned bit = item * problem.bitsOfA;
      extra |= problem.indices[((inA + ofA.offset(bit / 8)) * 8 + bit % 8) / problem.bitsOfA] << 2 * item;
    }
    if (problem.scaled != 0) {
      const unsigned parts = problem.depth / 32;
      extra = problem.scales[(row * kSteps + step) * parts + lane / side] << 8;
      scaleOfB = problem.scales[((kSize + column) * kSteps + step) * parts + lane / side] << 16;
    }
    multiply(problem.instruction, a, b, c, extra, scaleOfB);
  }
  forEachResultByte([](unsigned char held, unsigned char& stored) { stored = held; });
}

}  // namespace gcnkit::gemm

#endif
