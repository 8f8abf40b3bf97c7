#include "kerf/base/parallel.h"

#include <llvm/Support/ThreadPool.h>
#include <llvm/Support/Threading.h>
#include <cstdlib>
#include <exception>
#include <vector>

#include "kerf/base/error.h"
#include "kerf/base/text.h"

namespace kerf {
namespace {

llvm::ThreadPoolStrategy thread_strategy() {
  const char* setting = std::getenv("KERF_THREADS");
  if (setting == nullptr || *setting == '\0') return llvm::hardware_concurrency();
  const int64_t threads = parse_integer(setting).value_or(0);
  if (threads < 1 || threads > 1024) {
    throw Error(ErrorCode::kUsage, std::string("KERF_THREADS is '") + setting + "'",
                "Set it to a number from 1 to 1024, or unset it.");
  }
  return llvm::hardware_concurrency(static_cast<unsigned>(threads));
}

}  // namespace

void parallel_for(size_t count, const std::function<void(size_t)>& task) {
  std::vector<std::exception_ptr> failures(count);
  llvm::DefaultThreadPool pool(thread_strategy());
  for (size_t index = 0; index < count; ++index) {
    pool.async([&, index] {
      // LLVM is built without exceptions, so none may pass through its frames.
      try {
        task(index);
      } catch (...) {
        failures[index] = std::current_exception();
      }
    });
  }
  pool.wait();
  for (const std::exception_ptr& failure : failures) {
    if (failure) std::rethrow_exception(failure);
  }
}

}  // namespace kerf
