#pragma once

#include "kerf/render/json.h"
#include "kerf/render/page.h"
#include "kerf/results/capture_record.h"

namespace kerf::render {

/// `capture.json`
Json capture_json(const CaptureRecord& record);
Json capture_plan_json(const CapturePlan& plan);

Page capture_page(const CaptureRecord& record);
Page capture_plan_page(const CapturePlan& plan);
/// The capture's warnings and the command that would do better, for the end of a report.
void add_capture_doubts(const CaptureRecord& record, Page& page);

}  // namespace kerf::render
