#include "kerf/evidence/loom.h"

namespace kerf {

const LoomEntry& LoomReport::entry_at(const Citation& cite) const {
  return entries.rows().at(std::stoul(cite.pointer.substr(cite.pointer.rfind('/') + 1)));
}

std::vector<const LoomConstraint*> LoomReport::constraints_of(const LoomEntry& entry) const {
  std::vector<const LoomConstraint*> rows;
  for (const LoomConstraint& row : constraints.unchecked_rows) {
    if (row.function && row.function == entry.function) rows.push_back(&row);
  }
  return rows;
}

Error LoomReport::entries_missing() const {
  return loom_fault(source, "the report's entries were not collected");
}

std::string LoomReport::failure_text() const {
  return "the report does not say that the compile succeeded (status " +
         status.value_or("unnamed") + ')';
}

std::string LoomReport::pointer_of(const Citation& cite) const {
  return cite.pointer.substr(source.cite().pointer.size());
}

Error loom_fault(const JsonInput& place, std::string_view cause) {
  return {ErrorCode::kMalformedInput, place.malformed(cause).what(),
          "Regenerate the report with a current Loom: loom-compile --compile-report=details "
          "--compile-report-output=FILE."};
}

}  // namespace kerf
