__kernel __attribute__((reqd_work_group_size(64, 1, 1))) void reduce(__global float* data, __global int* count) {
  __local float tile[64];
  tile[get_local_id(0)] = exp(data[get_global_id(0)]);
  barrier(CLK_LOCAL_MEM_FENCE);
  data[get_group_id(0)] = tile[63 - get_local_id(0)] / get_num_groups(0);
  atomic_inc(count);
}

__kernel void math(__global float* data, __global double* wide, __global uint* bits) {
  const size_t i = get_global_id(1) * get_global_size(0) + get_global_id(0);
  const float4 x = vload4(i, data);
  const float4 y = clamp(sin(x), 0.0f, 1.0f) + fmax(x, 0.0f) + native_exp(x) + mad(x, x, sqrt(x));
  vstore4(select(y, x, isnan(y)) * dot(x, y), i, data);
  wide[i] = pow(wide[i], 1.5) + log(wide[i]);
  bits[i] = popcount(bits[i]) + rotate(bits[i], 3u) + min(bits[i], 9u) + convert_uint4(y).x + abs((int)i);
}
