#include "kerf/read/kernel_trace.h"

#include "kerf/read/csv.h"
#include "kerf/read/launch_columns.h"

namespace kerf::read {

LaunchTable read_kernel_trace(const Path& file) {
  CsvReader csv(file, "Kernel_Name");
  const LaunchColumns columns(csv);
  LaunchTableBuilder table(file.string());
  while (csv.next()) table.add(columns.identity(csv), columns.launch(csv));
  return table.finish();
}

}  // namespace kerf::read
