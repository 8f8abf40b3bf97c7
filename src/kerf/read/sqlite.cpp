#include "kerf/read/sqlite.h"

#include <fmt/format.h>
#include <sqlite3.h>
#include <algorithm>

namespace kerf::read {
namespace {

using Statement = std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)>;

Statement prepare(sqlite3* connection, const std::string& sql) {
  sqlite3_stmt* statement = nullptr;
  sqlite3_prepare_v2(connection, sql.c_str(), -1, &statement, nullptr);
  return {statement, sqlite3_finalize};
}

}  // namespace

Database::Row::Row(sqlite3_stmt* statement) : statement_(statement) {
  for (int i = 0; i < sqlite3_column_count(statement); ++i)
    columns_.emplace_back(sqlite3_column_name(statement, i));
}

std::optional<int> Database::Row::column(Names names) const {
  const auto found = std::ranges::find_first_of(columns_, names);
  const int index = static_cast<int>(found - columns_.begin());
  if (found == columns_.end() || sqlite3_column_type(statement_, index) == SQLITE_NULL)
    return std::nullopt;
  return index;
}

std::optional<int64_t> Database::Row::integer(Names names) const {
  const std::optional<int> index = column(names);
  return index ? std::optional<int64_t>(sqlite3_column_int64(statement_, *index)) : std::nullopt;
}

std::optional<double> Database::Row::number(Names names) const {
  const std::optional<int> index = column(names);
  return index ? std::optional(sqlite3_column_double(statement_, *index)) : std::nullopt;
}

std::string Database::Row::text(Names names) const {
  const std::optional<int> index = column(names);
  const auto* text = index ? sqlite3_column_text(statement_, *index) : nullptr;
  return text == nullptr ? "" : reinterpret_cast<const char*>(text);
}

Database::Database(const Path& file) : file_(file.string()) {
  sqlite3* connection = nullptr;
  const int status = sqlite3_open_v2(file.c_str(), &connection, SQLITE_OPEN_READONLY, nullptr);
  connection_.reset(connection, sqlite3_close);
  if (status != SQLITE_OK || !prepare(connection, "SELECT * FROM sqlite_master")) {
    throw malformed(sqlite3_errmsg(connection));
  }
}

bool Database::has(const std::string& table) const {
  return prepare(connection_.get(), "SELECT * FROM " + table) != nullptr;
}

void Database::for_each_row(const std::string& table,
                            const std::function<void(const Row&)>& visit) const {
  // A view is a program, and a damaged one may never end. Real ones take steps in proportion to
  // the size of the file.
  constexpr int kStepsPerCheck = 10'000;
  constexpr int64_t kBytesPerCheck = 200;
  int64_t checks_left =
      1000 + static_cast<int64_t>(std::filesystem::file_size(file_)) / kBytesPerCheck;
  sqlite3_progress_handler(
      connection_.get(), kStepsPerCheck,
      [](void* left) { return --*static_cast<int64_t*>(left) < 0 ? 1 : 0; }, &checks_left);
  const std::shared_ptr<sqlite3> stop_checking(connection_.get(), [](sqlite3* connection) {
    sqlite3_progress_handler(connection, 0, nullptr, nullptr);
  });

  const Statement statement = prepare(connection_.get(), "SELECT * FROM " + table);
  int status = SQLITE_ERROR;
  if (statement) {
    for (Row row(statement.get()); (status = sqlite3_step(statement.get())) == SQLITE_ROW;) {
      ++row.position_;
      visit(row);
    }
  }
  if (status != SQLITE_DONE) {
    throw malformed(fmt::format(
        "reading {}: {}", table,
        status == SQLITE_INTERRUPT ? "the view does not end" : sqlite3_errmsg(connection_.get())));
  }
}

Error Database::malformed(std::string_view cause) const {
  return {ErrorCode::kMalformedInput, fmt::format("{}: {}", file_, cause),
          "Copy the database again, or capture with rocprofv3 -f csv."};
}

}  // namespace kerf::read
