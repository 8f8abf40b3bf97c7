#pragma once

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "kerf/base/error.h"
#include "kerf/base/files.h"

struct sqlite3;
struct sqlite3_stmt;

namespace kerf::read {

/// A SQLite file, opened to read and nothing else.
class Database {
 public:
  /// Cells are found by the first of several column names that the table has.
  class Row {
   public:
    using Names = std::initializer_list<std::string_view>;
    std::optional<int64_t> integer(Names names) const;
    std::optional<double> number(Names names) const;
    std::string text(Names names) const;
    /// Its place in the table, counted from 1.
    int64_t position() const { return position_; }

   private:
    friend class Database;
    explicit Row(sqlite3_stmt* statement);
    std::optional<int> column(Names names) const;

    sqlite3_stmt* statement_;
    std::vector<std::string> columns_;
    int64_t position_ = 0;
  };

  explicit Database(const Path& file);

  /// Whether it has a table or view of that name.
  bool has(const std::string& table) const;
  void for_each_row(const std::string& table, const std::function<void(const Row&)>& visit) const;
  Error malformed(std::string_view cause) const;

 private:
  std::string file_;
  std::shared_ptr<sqlite3> connection_;
};

}  // namespace kerf::read
