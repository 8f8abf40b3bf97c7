#pragma once

#include <string>
#include <vector>

#include "kerf/render/json.h"
#include "kerf/results/report.h"

// Pieces that several JSON documents share.
namespace kerf::render {

/// The opening members of a document: its schema, and the kerf that wrote it.
Json document(std::string_view schema);

/// Null where time was seen but executions were not counted.
Json hits_json(int64_t hits, int64_t latency);
std::string address_text(int64_t address);
Json place_json(const Place& place);
Json producers_json(const std::vector<Producer>& producers);
Json hotspot_json(const Hotspot& hotspot);
Json checks_json(const std::vector<Check>& checks);

/// `dispatch_dir`, `trace`, `other_traces`, `inputs` and `skipped`.
Json origin_json(const Origin& origin);
/// `totals`, `stall_taxonomy`, `causes`, `regions`, `barriers` and `time_by_source`.
Json time_json(const StallTable& stalls, const TimeSplit& split);

}  // namespace kerf::render
