#include "kerf/workflow/report.h"

#include <algorithm>
#include <array>
#include <functional>
#include <utility>

#include "kerf/advise/advise.h"
#include "kerf/advise/bank_advice.h"
#include "kerf/advise/headline.h"
#include "kerf/advise/knobs.h"
#include "kerf/analyze/trace_checks.h"
#include "kerf/base/error.h"
#include "kerf/base/parallel.h"
#include "kerf/base/text.h"
#include "kerf/render/html/profile.h"
#include "kerf/render/report_json.h"
#include "kerf/render/report_page.h"
#include "kerf/workflow/load.h"
#include "kerf/workflow/out_folder.h"
#include "kerf/workflow/profile_pictures.h"

namespace kerf::workflow {
namespace {

advise::Language language_of(const Examined& examined, const Input& input) {
  read::SourceFiles sources = source_files_of(examined, input);
  if (!examined.kernel.code) return advise::Language::kAny;
  return advise::detect_language(
      *examined.kernel.code, [&](const std::string& path, std::string_view package) {
        const read::SourceFiles::File* file = sources.find(path);
        const std::string name(package);
        return file != nullptr && std::ranges::any_of(file->lines, [&](std::string_view line) {
                 return starts_with_any(trim(line), {"import " + name, "from " + name});
               });
      });
}

TilePlan tiles_for(TileOptions options, const Report& report) {
  if (report.gpu.vendor == Vendor::kNvidia) {
    throw Error(ErrorCode::kUsage,
                "cannot choose a tile: kerf models tiles only for AMD's GPUs, and the profile is "
                "of an NVIDIA GPU",
                "Leave out --shape.");
  }
  if (!options.dtype && report.roofline.matrix_type)
    options.dtype = target::matrix_type_name(*report.roofline.matrix_type);
  options.kernel = report.kernel;
  return plan_tile(parse_tile_request(options), report.gpu);
}

void add_advice(const Examined& examined, advise::Language language, Report& report) {
  report.advice_withheld =
      !report.checks.empty() && report.checks.front().severity == Severity::kError;
  if (report.advice_withheld) {
    const std::string reason = "the evidence failed the check " + report.checks.front().id;
    report.roofline.bound = Unknown{reason};
    report.roofline.basis = "No bound is called, as " + reason + '.';
    report.advice = advise::no_advice(report.gpu.vendor, RuleState::kUnknown, reason);
  } else if (report.roofline.at_roof) {
    report.optimal = true;
    report.advice =
        advise::no_advice(report.gpu.vendor, RuleState::kClear, "the kernel is at its roof");
  } else {
    report.advice = advise::advise(examined.kernel, examined.measures, language);
    if (report.inspection)
      advise::add_bank_advice(report.inspection->kernels.front(), language, report.advice);
  }
}

// A mistake in an option should not show only after a long read.
Examined examine_for(const Input& input, const ReportOptions& options) {
  if (options.language) advise::parse_language(*options.language);
  return examine(input);
}

Report report_on(const Examined& examined, const Input& input, const ReportOptions& options) {
  const std::optional<advise::Language> asked =
      options.language ? std::optional(advise::parse_language(*options.language)) : std::nullopt;
  const advise::Language language =
      advise::language_on(examined.kernel.gpu.vendor, asked.value_or(language_of(examined, input)));
  const analyze::Measures& measures = examined.measures;

  Report result{.kernel = examined.kernel.name,
                .language = std::string(advise::language_name(language)),
                .language_version = advise::checked_version(language),
                .origin = examined.origin,
                .gpu = examined.kernel.gpu,
                .launch = examined.kernel.launch,
                .waves_launched = measures.waves_launched,
                .time_ns = measures.time_ns,
                .time_source = examined.kernel.time_source,
                .conditions = examined.conditions,
                .operation = examined.operation,
                .counters = examined.kernel.counters,
                .occupancy = measures.occupancy,
                .roofline = measures.roofline,
                .checks = examined.checks,
                .inspection = examined.inspection};
  if (measures.code) {
    result.mapped_pct = measured(100 * analyze::mapped_share(examined.kernel.code.value()),
                                 {measures.code->stalls.totals.cite});
    result.stalls = measures.code->stalls;
    result.time_split = measures.code->time_split;
  }
  add_advice(examined, language, result);
  if (options.tile) result.tile = tiles_for(*options.tile, result);
  result.headline = advise::write_headline(result);
  return result;
}

render::html::Document document_of(const Input& input, Examined examined, const Report& report) {
  if (report.is_static()) return render::html::static_document(report);
  return render::html::profile_document(report,
                                        picture_profile(input, std::move(examined), report));
}

}  // namespace

Report report(const Input& input, const ReportOptions& options) {
  return report_on(examine_for(input, options), input, options);
}

WrittenReport write_report(const Input& input, const ReportOptions& options, const Path& folder) {
  check_out_folder(folder, ReportKind::kProfile);
  Examined examined = examine_for(input, options);
  Report report = report_on(examined, input, options);
  const Path base = normal_path(folder);
  ReportFiles files{base / "REPORT.md", base / "report.json", base / "headlines.json"};
  const std::array<std::function<void()>, 2> writers = {
      [&] {
        // First, as it is what marks the others as kerf's.
        write_file(files.json, render::report_json(report).text());
        write_file(files.markdown, render::to_markdown(render::report_page(report, true)));
        write_file(files.headlines, render::headlines_json(report).text());
      },
      [&] {
        files.html =
            render::html::write_document(base, document_of(input, std::move(examined), report));
      }};
  parallel_for(writers.size(), [&](size_t i) { writers.at(i)(); });
  return {std::move(report), std::move(files)};
}

}  // namespace kerf::workflow
