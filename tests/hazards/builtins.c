// Kernels that make clang meet each kind of hazard. They are only compiled and checked.
#define KERNEL __attribute__((amdgpu_kernel, amdgpu_flat_work_group_size(1, 256))) void
#define GLOBAL __attribute__((address_space(1)))
#define VECTOR(type, count) __typeof__(type __attribute__((ext_vector_type(count))))
#define HAS(name) __has_builtin(__builtin_amdgcn_##name)
#define LANE __builtin_amdgcn_workitem_id_x()

typedef VECTOR(float, 4) f32x4;
typedef VECTOR(_Float16, 2) f16x2;

KERNEL transcendentals(GLOBAL float* data, GLOBAL double* wide, GLOBAL _Float16* narrow, int count) {
  float sum = 0;
  for (int i = LANE; i < count; i += 64) {
    const float x = data[i];
    sum += __builtin_amdgcn_rsqf(x) * __builtin_amdgcn_sinf(sum) + __builtin_amdgcn_logf(x) / x;
    if (x > sum) sum = __builtin_amdgcn_exp2f(__builtin_amdgcn_rcpf(sum)) + __builtin_sqrtf(x);
    wide[i] = __builtin_sqrt(wide[i]) / sum;
    narrow[i] = narrow[i] / narrow[i + 1] + (_Float16)(count / i);
  }
  data[LANE] = sum;
}

KERNEL lanes(GLOBAL int* data, GLOBAL f32x4* wide, int count) {
  int x = data[LANE];
  for (int i = 0; i < count; ++i) {
    x += __builtin_amdgcn_update_dpp(0, x, 0x111, 15, 15, 1);
    x ^= __builtin_amdgcn_update_dpp(x * 3, x, 0x112, 15, 7, 0);
    x *= __builtin_amdgcn_mov_dpp(x, 0x1b, 15, 15, 1);
    const int lane = __builtin_amdgcn_readfirstlane(x);
    x += __builtin_amdgcn_readlane(x + i, lane);
    x += (data + __builtin_amdgcn_readfirstlane(x))[LANE & 63];
    wide[x] = (f32x4){x, i, lane, x + i};
    wide[x + 9] = (f32x4){i * x, x - 1, x >> 3, x & i};
#if HAS(permlanex16)
    if (x > i) x = __builtin_amdgcn_permlanex16(x, x, lane, i, 0, 0);
#endif
#if HAS(permlane32_swap)
    x += __builtin_amdgcn_permlane32_swap(x, x + i, 0, 0)[1];
#endif
  }
  data[LANE] = x;
}

KERNEL modes(GLOBAL unsigned* data, unsigned mode) {
  __builtin_amdgcn_s_setreg(0x0801, __builtin_amdgcn_readfirstlane(mode));
  data[LANE] = __builtin_amdgcn_s_getreg(0xf801);
  __builtin_amdgcn_s_sendmsg(1, mode);
}

#if HAS(fdot2)
KERNEL dots(GLOBAL f16x2* halves, GLOBAL unsigned* bytes, GLOBAL float* out, int count) {
  float sum = 0;
  unsigned total = 0;
  for (int i = LANE; i < count; i += 64) {
    sum = __builtin_amdgcn_fdot2(halves[i], halves[i + 1], sum, 0);
    sum = __builtin_amdgcn_fdot2(halves[i + 2], halves[i + 3], sum, 0);
    total = __builtin_amdgcn_udot4(total, bytes[i], total, 0);
    total = __builtin_amdgcn_udot8(bytes[i], total, 1, 0);
    out[i] = sum * total;
  }
}
#endif

#if HAS(cvt_pk_fp8_f32)
KERNEL narrowing(GLOBAL f32x4* data, GLOBAL int* out) {
  const f32x4 x = data[LANE];
  int packed = __builtin_amdgcn_cvt_pk_fp8_f32(x[0], x[1], 0, 0);
  packed = __builtin_amdgcn_cvt_pk_fp8_f32(x[2], x[3], packed, 1);
  out[LANE] = __builtin_amdgcn_cvt_sr_fp8_f32(x[0], packed, packed, 1) + 1;
}
#endif

// A chain in a loop, a result that is scaled under a branch, and one that becomes an operand. The arguments
// after the types are those of the builtin, in terms of a, b and c.
#define MULTIPLY(name, A, B, C, ...)                                       \
  KERNEL name(GLOBAL A* left, GLOBAL B* right, GLOBAL C* out, int count) { \
    C c = out[LANE];                                                       \
    for (int i = 0; i < count; ++i) {                                      \
      A a = left[LANE + i];                                                \
      const B b = right[LANE + i];                                         \
      c = __builtin_amdgcn_##name(__VA_ARGS__);                            \
      c = __builtin_amdgcn_##name(__VA_ARGS__);                            \
      if (i % 3 == 0) c += c;                                              \
      __builtin_memcpy(&a, &c, sizeof a < sizeof c ? sizeof a : sizeof c); \
      out[LANE + i] = __builtin_amdgcn_##name(__VA_ARGS__);                \
    }                                                                      \
  }
#define MFMA(name, A, C) MULTIPLY(mfma_##name, A, A, C, a, b, c, 0, 0, 0)

#if HAS(mfma_f32_4x4x1f32)
MFMA(f32_4x4x1f32, float, f32x4)
MFMA(f32_16x16x4f32, float, f32x4)
MFMA(f32_32x32x2f32, float, VECTOR(float, 16))
MFMA(f32_4x4x4f16, VECTOR(_Float16, 4), f32x4)
MFMA(f32_16x16x16f16, VECTOR(_Float16, 4), f32x4)
MFMA(f32_32x32x8f16, VECTOR(_Float16, 4), VECTOR(float, 16))
MFMA(i32_32x32x4i8, int, VECTOR(int, 32))
#endif
#if defined(__gfx90a__) || defined(__gfx942__) || defined(__gfx950__)
MFMA(f64_4x4x4f64, double, double)
MFMA(f64_16x16x4f64, double, VECTOR(double, 4))
#endif
#if defined(__gfx942__) || defined(__gfx950__)
MFMA(f32_16x16x32_fp8_fp8, long, f32x4)
MULTIPLY(smfmac_f32_16x16x32_f16, VECTOR(_Float16, 4), VECTOR(_Float16, 8), f32x4, a, b, c, i, 0, 0)
#endif
#if defined(__gfx950__)
MFMA(f32_32x32x16_f16, VECTOR(_Float16, 8), VECTOR(float, 16))
MULTIPLY(mfma_scale_f32_16x16x128_f8f6f4, VECTOR(int, 8), VECTOR(int, 8), f32x4, a, b, c, 0, 0, 0, i, 0,
         count)
#endif
#if defined(__GFX11__) && WAVE == 32
MULTIPLY(wmma_f32_16x16x16_f16_w32, VECTOR(_Float16, 16), VECTOR(_Float16, 16), VECTOR(float, 8), a, b, c)
#elif defined(__GFX11__)
MULTIPLY(wmma_f32_16x16x16_f16_w64, VECTOR(_Float16, 16), VECTOR(_Float16, 16), f32x4, a, b, c)
#elif defined(__GFX12__) && WAVE == 32
MULTIPLY(wmma_f32_16x16x16_f16_w32_gfx12, VECTOR(_Float16, 8), VECTOR(_Float16, 8), VECTOR(float, 8), a, b, c)
MULTIPLY(swmmac_f32_16x16x32_f16_w32, VECTOR(_Float16, 8), VECTOR(_Float16, 16), VECTOR(float, 8), a, b, c, i)
#elif defined(__GFX12__)
MULTIPLY(wmma_f32_16x16x16_f16_w64_gfx12, VECTOR(_Float16, 4), VECTOR(_Float16, 4), f32x4, a, b, c)
#endif
