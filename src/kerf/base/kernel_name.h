#pragma once

#include <string>
#include <string_view>

namespace kerf {

/// "ns::scale" of "void ns::scale<float>(float*)".
inline std::string bare_kernel_name(std::string_view name) {
  constexpr std::string_view kReturnType = "void ";
  constexpr std::string_view kUnnamed = "(anonymous namespace)::";
  std::string bare(name.starts_with(kReturnType) ? name.substr(kReturnType.size()) : name);
  for (size_t at = bare.find(kUnnamed); at != std::string::npos; at = bare.find(kUnnamed))
    bare.erase(at, kUnnamed.size());
  return bare.substr(0, bare.find_first_of("<("));
}

}  // namespace kerf
