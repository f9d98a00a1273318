// What a compiler makes: arguments, hidden arguments, LDS, variables and a pointer to relocate.
__global int table[4] = {1, 2, 3, 4};
__global int* __global second = &table[1];
__global int zeros[1000];

__kernel __attribute__((reqd_work_group_size(64, 2, 1))) void sum(__global int* out, __global const int* in, int n) {
  __local volatile int shared[16];
  shared[n] = in[n];
  __global const int* hidden = (__global const int*)(long)__builtin_amdgcn_implicitarg_ptr();
  out[0] = shared[3] + *second + zeros[n] + hidden[n];
}
