#include "kerf/analyze/helper_kernels.h"

#include "kerf/base/text.h"

namespace kerf::analyze {

bool is_helper_kernel(std::string_view name) {
  if (name.starts_with("void ")) name.remove_prefix(5);
  // Kokkos launches the user's code too, as Kokkos::Impl::launch<ParallelFor<FUNCTOR, ...>>.
  if (name.starts_with("Kokkos::") && contains(name, "hip_parallel_launch")) {
    const size_t pattern = name.find("::Parallel");
    if (pattern != std::string_view::npos) name.remove_prefix(name.find('<', pattern) + 1);
    constexpr std::string_view kReducer = "Kokkos::Impl::CombinedFunctorReducer<";
    if (name.starts_with(kReducer)) name.remove_prefix(kReducer.size());
  }
  return starts_with_any(name, {"at::", "c10::", "_ZN2at", "__amd_rocclr_", "Kokkos::", "desul::",
                                "rocprim::", "thrust::", "hipcub::", "rocrand_"}) ||
         contains_any(name,
                      {"at::native::", "elementwise_kernel_with_index", "softmax_warp_forward"});
}

}  // namespace kerf::analyze
