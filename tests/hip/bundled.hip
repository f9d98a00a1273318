// Tells which of a bundle's code objects was chosen.
extern "C" __attribute__((global)) void name(char* out) {
#ifdef __HIP_DEVICE_COMPILE__
  __builtin_memcpy(out, __amdgcn_target_id__, sizeof __amdgcn_target_id__);
#endif
}
