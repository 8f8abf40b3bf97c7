#include "kerf/render/tile.h"

#include <fmt/format.h>
#include <string>
#include <utility>
#include <vector>

#include "kerf/base/text.h"

namespace kerf::render {
namespace {

std::string title_of(const TilePlan& plan) {
  const Gemm& gemm = plan.gemm;
  const std::string product = plan.gpu.product ? *plan.gpu.product + ", " : "";
  return fmt::format("Tiles for {}{}x{}x{}, {} to {}, on {}{} (estimated)",
                     plan.kernel.empty() ? "" : plan.kernel + ", ", gemm.m, gemm.n, gemm.k,
                     gemm.input.name, gemm.output.name, product, plan.gpu.arch->name);
}

std::string_view domain_name(const TileGpu& gpu) {
  return gpu.arch->cus_per_domain == 1 ? "CU" : "WGP";
}

std::vector<std::string> row_of(std::string label, const TileCandidate& candidate) {
  const Tile& tile = candidate.tile;
  const Fact<TileTime>& time = candidate.time;
  return {std::move(label),
          fmt::format("{}x{}x{}", tile.bm, tile.bn, tile.bk),
          std::to_string(tile.split_k),
          time ? duration_text(time->total_ns) : "-",
          time ? std::string(time->bottleneck) : "no fit",
          with_commas(candidate.fit.lds_bytes),
          with_commas(candidate.fit.vgprs),
          std::to_string(candidate.fit.resident_waves),
          percent_text(candidate.grid.fill_pct),
          percent_text(candidate.grid.padding_pct),
          candidate.compute_bound ? "compute" : "memory"};
}

Page::Table ranking(const TilePlan& plan) {
  Page::Table table{.header = {">#", "BMxBNxBK", ">split", ">time", "held by", ">LDS", ">VGPRs",
                               fmt::format(">waves/{}", domain_name(plan.gpu)), ">fill", ">padding",
                               "side"}};
  if (plan.evaluated) table.rows.push_back(row_of("yours", *plan.evaluated));
  int rank = 0;
  for (const TileCandidate& candidate : plan.candidates) {
    table.rows.push_back(row_of(std::to_string(++rank), candidate));
  }
  return table;
}

Page::Table details(const TileCandidate& candidate, const TileGpu& gpu) {
  const TileFit& fit = candidate.fit;
  const TileGrid& grid = candidate.grid;
  return {
      .rows = {
          {"workgroup",
           fmt::format("{} threads, {} in LDS, {} along K", fit.threads,
                       count_of(candidate.tile.buffers, "buffer"), count_of(grid.k_steps, "step"))},
          {"occupancy", fmt::format("room for {} on a {} ({} of its wave slots); limiter: {}",
                                    count_of(fit.workgroups, "workgroup"), domain_name(gpu),
                                    percent_text(fit.occupancy_pct), limiter_name(fit.limiter))},
          {"grid",
           fmt::format("{} on {}: {} and {} left over", count_of(grid.workgroups, "workgroup"),
                       count_of(gpu.domains, domain_name(gpu)),
                       count_of(grid.full_rounds, "full round"), grid.tail)},
          {"roofline",
           fmt::format("{:.1f} FLOP a byte from memory; the ridge is at {:.1f} ({:.0f} TFLOP/s "
                       "over {:.3g} TB/s)",
                       candidate.memory_flops_per_byte, gpu.ridge_flops_per_byte, gpu.peak_tflops,
                       *gpu.nominal_tb_per_s)},
      }};
}

void add_body(Page& page, const TilePlan& plan) {
  for (const std::string& warning : plan.warnings) page.add(Page::Item{.title = warning});
  page.paragraph(plan.headline);
  page.add(ranking(plan));
  page.heading(plan.evaluated ? "Your tile" : "The first tile");
  page.add(details(plan.evaluated.value_or(plan.candidates.front()), plan.gpu));
  page.paragraph(
      "Every figure is estimated, by a model that no GPU has checked. The times assume peak rates "
      "and serve only to rank: measure the first few tiles.");
}

}  // namespace

void add_tile(Page& page, const TilePlan& plan) {
  page.heading(title_of(plan));
  add_body(page, plan);
}

Page tile_page(const TilePlan& plan) {
  Page page{.title = title_of(plan)};
  add_body(page, plan);
  return page;
}

}  // namespace kerf::render
