#include "kerf/render/apply.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "kerf/base/subprocess.h"
#include "kerf/base/text.h"
#include "kerf/tune/runner_job.h"

namespace kerf::render {
namespace {

const tune::KernelLaunch* launch_of(const Applied& applied) {
  return applied.winner && applied.winner->launch ? &*applied.winner->launch : nullptr;
}

Json launch_json(const Applied& applied, const tune::KernelLaunch& launch) {
  const auto sides = [](bool is_stated, const Sides& given) {
    return is_stated ? Json::list(given, std::identity()) : Json();
  };
  return Json::object({{"entry", launch.build.entry},
                       {"block", sides(applied.states_block, launch.block)},
                       {"grid", sides(applied.states_grid, launch.grid)},
                       {"dynamic_shared_bytes", tune::added_shared_bytes(launch)}});
}

void add_launch(const Applied& applied, const tune::KernelLaunch& launch, Page& page) {
  std::vector<std::string> words;
  words.reserve(launch.build.definitions.size());
  for (const std::string& each : launch.build.definitions)
    words.push_back(shell_quoted("-D" + each));
  page.heading("DEFINITIONS");
  page.add(Page::Listing{{words.empty() ? "None." : join(words, " ")}});
  if (!launch.build.flags.empty()) {
    page.heading("FLAGS");
    page.add(Page::Listing{{shell_line({.words = launch.build.flags})}});
  }
  page.heading("LAUNCH");
  const auto sides = [](bool is_stated, const Sides& given, const char* unit) {
    return is_stated ? fmt::format("{} {}", fmt::join(given, ","), unit) : "not in the spec";
  };
  page.add(Page::Table{{},
                       {{"Kernel", launch.build.entry},
                        {"Block", sides(applied.states_block, launch.block, "threads")},
                        {"Grid", sides(applied.states_grid, launch.grid, "blocks")},
                        {"Dynamic shared", count_of(tune::added_shared_bytes(launch), "byte")}}});
}

}  // namespace

Json apply_document(const Applied& applied) {
  const tune::Judged& judged = applied.judged();
  const tune::KernelLaunch* launch = launch_of(applied);
  return Json::object(
      {{"schema", "kerf.apply.v1"},
       {"kernel", applied.verdicts.kernel},
       {"id", judged.id},
       {"gate_cc", applied.verdicts.arch},
       {"convergence_gate", applied.verdicts.gate_ran ? "full" : "none"},
       {"verdict", tune::verdict_name(judged.verdict)},
       {"rules", rules_json(judged)},
       {"gate_error", text_or_null(judged.detail)},
       {"notices", Json::list(applied.notices, std::identity())},
       {"config", applied.winner ? Json(judged.config) : Json()},
       {"parameters", applied.winner ? parameters_json(applied.winner->parameters) : Json()},
       {"definitions",
        launch != nullptr ? Json::list(launch->build.definitions, std::identity()) : Json()},
       {"flags", launch != nullptr ? Json::list(launch->build.flags, std::identity()) : Json()},
       {"launch", launch != nullptr ? launch_json(applied, *launch) : Json()},
       {"rejected_faster", applied.winner ? rejected_json(applied.tuning->report) : Json::List()}});
}

Page apply_page(const Applied& applied) {
  const tune::Judged& judged = applied.judged();
  Page page{applied.verdicts.kernel + ": " +
            (applied.winner ? judged.config : "the winner is no longer admitted")};
  if (applied.verdicts.gate_ran) {
    page.add(Page::Item{fmt::format("{} Its verdict is {}.", gate_text(applied.verdicts),
                                    tune::verdict_name(judged.verdict)),
                        judged.detail.empty() ? rule_lines(judged) : std::vector{judged.detail}});
  }
  if (!applied.winner) return page;
  for (const std::string& notice : applied.notices) page.paragraph(notice);
  if (const tune::KernelLaunch* launch = launch_of(applied)) add_launch(applied, *launch, page);
  add_rejected(applied.tuning->report, TuningView::kFirstScreen, page);
  return page;
}

}  // namespace kerf::render
