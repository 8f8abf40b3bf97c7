#include "kerf/render/readiness.h"

#include <utility>

#include "kerf/render/json_parts.h"

namespace kerf::render {
namespace {

Json profiler_json(const std::optional<Profiler>& profiler) {
  if (!profiler) return nullptr;
  return Json::object({{"path", profiler->path.string()},
                       {"version", text_or_null(profiler->version)},
                       {"rocm_version", text_or_null(profiler->rocm_version)},
                       {"decoder", text_or_null(profiler->decoder.value_or("").string())}});
}

Json gpu_json(const InstalledGpu& gpu) {
  return Json::object({{"arch", gpu.arch}, {"cus", gpu.cus}, {"node", gpu.node}});
}

Json requirement_json(const Requirement& requirement) {
  return Json::object({{"id", requirement.id},
                       {"ok", requirement.met},
                       {"finding", requirement.finding},
                       {"remedy", text_or_null(requirement.remedy)}});
}

std::string state_text(const Requirement& requirement) {
  if (requirement.met) return "ok";
  return requirement.blocks_capture ? "missing" : "limited";
}

}  // namespace

Json readiness_json(const Readiness& readiness) {
  Json::List blockers;
  for (const Requirement& requirement : readiness.requirements) {
    if (requirement.is_blocker())
      blockers.emplace_back(requirement.finding + ". " + requirement.remedy);
  }
  const bool has_gpu = readiness.gpu_index < std::ssize(readiness.gpus);
  return document("kerf.doctor.v1")
      .set("verdict", readiness.can_capture() ? "ready" : "not-ready")
      .set("blockers", std::move(blockers))
      .set("rocprofv3", profiler_json(readiness.profiler))
      .set("gpu", has_gpu ? gpu_json(readiness.gpus[readiness.gpu_index]) : nullptr)
      .set("gpu_index", readiness.gpu_index)
      .set("gpus", Json::list(readiness.gpus, gpu_json))
      .set("driver", text_or_null(readiness.driver_version))
      .set("checks", Json::list(readiness.requirements, requirement_json))
      .set("compilers", Json::list(readiness.compilers, requirement_json));
}

Page readiness_page(const Readiness& readiness) {
  Page page{readiness.can_capture()
                ? "This machine can capture and analyze profiles"
                : "This machine can analyze profiles, but is not ready to capture"};
  page.paragraph("Only capture and run need these. Reading a profile needs no GPU or ROCm.");
  Page::Table found;
  for (const Requirement& requirement : readiness.requirements)
    found.rows.push_back({state_text(requirement), requirement.id, requirement.finding});
  page.add(std::move(found));
  page.paragraph("To gate or inspect source takes clang, with lld for AMD and nvcc for CUDA.");
  Page::Table compilers;
  for (const Requirement& compiler : readiness.compilers)
    compilers.rows.push_back({compiler.met ? "ok" : "missing", compiler.id, compiler.finding});
  page.add(std::move(compilers));
  std::vector<Requirement> unmet = readiness.requirements;
  unmet.insert(unmet.end(), readiness.compilers.begin(), readiness.compilers.end());
  std::erase_if(unmet, [](const Requirement& requirement) { return requirement.met; });
  if (!unmet.empty()) page.heading("What to do");
  for (const Requirement& requirement : unmet)
    page.add(Page::Item{requirement.id, {requirement.remedy}});
  return page;
}

}  // namespace kerf::render
