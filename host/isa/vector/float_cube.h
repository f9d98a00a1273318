#pragma once

#include "isa/float_format.h"

// Cube map coordinates.
namespace gcnkit::isa {
namespace fp {

// The face of a cube that a direction points at, and the place on it.
struct CubeFace {
  f32 id, s, t, major;
};

[[gnu::always_inline]] inline CubeFace cubeFace(f32 x, f32 y, f32 z) {
  if (absolute(z) >= absolute(x) && absolute(z) >= absolute(y))
    return {z < 0 ? 5.0F : 4.0F, z < 0 ? -x : x, -y, z};
  if (absolute(y) >= absolute(x)) return {y < 0 ? 3.0F : 2.0F, x, y < 0 ? -z : z, y};
  return {x < 0 ? 1.0F : 0.0F, x < 0 ? z : -z, -y, x};
}

}  // namespace fp

inline f32 v_cubeid_f32(f32 x, f32 y, f32 z) { return fp::cubeFace(x, y, z).id; }
inline f32 v_cubesc_f32(f32 x, f32 y, f32 z) { return fp::cubeFace(x, y, z).s; }
inline f32 v_cubetc_f32(f32 x, f32 y, f32 z) { return fp::cubeFace(x, y, z).t; }
inline f32 v_cubema_f32(f32 x, f32 y, f32 z) { return fp::cubeFace(x, y, z).major * 2; }

}  // namespace gcnkit::isa
