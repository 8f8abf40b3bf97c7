#include "kerf/evidence/shared_citation.h"

#include <gtest/gtest.h>

namespace kerf {
namespace {

TEST(SharedCitation, DropsOnlyRepeatsAndPutsThemBack) {
  const Citations own = {{.file = "library.so", .address = 256}};
  const Citations other = {{.file = "kernel.json", .pointer = "/shared"}};
  CompiledKernel kernel{.cite = own.front(),
                        .vector_registers = {40, Kind::kStatic, own},
                        .local_bytes = {1024, Kind::kStatic, other}};
  share_citation(kernel);
  EXPECT_TRUE(kernel.vector_registers.cites().empty());
  EXPECT_EQ(kernel.local_bytes.cites(), other);
  repeat_citation(kernel);
  EXPECT_EQ(*kernel.vector_registers, 40);
  EXPECT_EQ(kernel.vector_registers.cites(), own);
  EXPECT_FALSE(kernel.spills);
}

}  // namespace
}  // namespace kerf
