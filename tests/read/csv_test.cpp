#include "kerf/read/csv.h"

#include <gtest/gtest.h>

#include <utility>

namespace kerf::read {
namespace {

using Rows = std::vector<std::string>;

/// Each record as "line:name=value".
Rows rows_of(const std::string& text) {
  CsvReader csv = CsvReader::over(text, "in.csv", "Name").value();
  const size_t name = csv.require({"Name"});
  const size_t value = csv.require({"Value"});
  Rows rows;
  while (csv.next()) {
    rows.push_back(std::to_string(csv.cite().row) + ':' + std::string(csv.text(name)) + '=' +
                   std::string(csv.text(value)));
  }
  return rows;
}

/// A reader at a record whose column 1 is `cell`.
CsvReader at_cell(const std::string& cell, char delimiter = ',') {
  const std::string text =
      std::string("Name") + delimiter + "Value\na" + delimiter + '"' + cell + "\"\n";
  CsvReader csv = CsvReader::over(text, "in.csv", "Name").value();
  csv.next();
  return csv;
}

template <class Action>
std::string refusal(Action action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "nothing was refused";
}

TEST(Csv, ReadsQuotedFieldsAndCitesTheLineThatARecordStartsOn) {
  EXPECT_EQ(rows_of("Name,Value\n\"f<a, b>\",1\n\"say \"\"x\"\"\",2\n\"two\nlines\",3\nlast,4"),
            (Rows{"2:f<a, b>=1", "3:say \"x\"=2", "4:two\nlines=3", "6:last=4"}));
}

TEST(Csv, ReadsWhatSpreadsheetsSave) {
  for (const char* text : {"\xEF\xBB\xBFName,Value\r\na,1\r\n", "Name;Value\na;1\n",
                           "Name\tValue\ra\t1\r", " name , VALUE ,,\n a , 1 ,,\n,,,\n"}) {
    EXPECT_EQ(rows_of(text), Rows{"2:a=1"}) << text;
  }
  EXPECT_EQ(rows_of("My run\n\nName,Value\na,1\nName,Value\nb,2\n"), (Rows{"4:a=1", "6:b=2"}));
}

TEST(Csv, GivesNoReaderWithoutItsHeader) {
  EXPECT_FALSE(CsvReader::over("", "in.csv", "Name"));
  EXPECT_FALSE(CsvReader::over("Other,Value\na,1\n", "in.csv", "Name"));
}

TEST(Csv, NamesTheLineOfADamagedRecord) {
  const std::vector<std::pair<const char*, const char*>> cases = {
      {"Name,Other\n", "line 1: the header has no Value column"},
      {"Name,Value\na,1,2\n", "line 2: the row has 3 fields where the header has 2"},
      {"Name,Value\na,1\nb",
       "line 3: the row has 1 field where the header has 2; the file may be cut off"},
      {"Name,Value\na,\"1", "line 2: a quote is never closed, so the file is cut off or damaged"},
  };
  for (const auto& entry : cases) {
    EXPECT_EQ(refusal([&] { rows_of(entry.first); }), std::string("in.csv: ") + entry.second);
  }
}

TEST(Csv, ReadsNumbersInEitherConvention) {
  EXPECT_EQ(at_cell("1,234,567.5").number(1), 1234567.5);
  EXPECT_EQ(at_cell("1.234.567,5", ';').number(1), 1234567.5);
  EXPECT_EQ(at_cell("0,125", ';').number(1), 0.125);
  EXPECT_EQ(at_cell("1,024").integer(1), 1024);
  EXPECT_EQ(at_cell("2.56E+2").integer(1), 256);
  EXPECT_EQ(at_cell("").number(1), std::nullopt);
}

TEST(Csv, RefusesANumberThatItWouldHaveToGuess) {
  EXPECT_THROW(at_cell("1,234", ';').number(1), Error);
  EXPECT_THROW(at_cell("1.234", ';').number(1), Error);
  for (const char* cell : {"", "12x", "nan", "inf", "-1", "1.5", "1e30"}) {
    EXPECT_THROW(at_cell(cell).integer(1), Error) << cell;
  }
}

TEST(Csv, KeepsEveryDigitOfATimestampOrRefusesIt) {
  EXPECT_EQ(at_cell("1234567890123456789").timestamp(1), 1234567890123456789);
  EXPECT_EQ(at_cell("1,234,567,890,123,456,789.00").timestamp(1), 1234567890123456789);
  EXPECT_EQ(refusal([] { at_cell("1.23457E+15").timestamp(1); }),
            "in.csv: line 2: Value is '1.23457E+15': a spreadsheet has rounded it, and durations "
            "are lost");
}

}  // namespace
}  // namespace kerf::read
