#pragma once

#include "engine/data/schema.h"

namespace kiln::data {

/// The part of `chooseColumns` for tables.
void chooseRoles(Schema& schema, const Source& source, const Settings& settings, const Form& form, Notes& notes);

/// The columns of one table that a schema asks for.
class MatchedTable {
 public:
  /// Throws InputError if one is missing, or holds something else.
  MatchedTable(const Table& table, const Schema& schema, Purpose purpose, Notes& notes);

  [[nodiscard]] const Table& table() const { return *table_; }
  /// Of a column of words, the place of each among its channel's.
  [[nodiscard]] const tables::Numbers& input(size_t index) const {
    return recoded_[index].size() > 0 ? recoded_[index] : inputs_[index]->numbers;
  }
  /// Empty if the table has no target. One to regress is written as a plain number.
  [[nodiscard]] std::string label(size_t row) const;
  [[nodiscard]] const Column* group() const { return group_; }

 private:
  const Table* table_;
  std::vector<const Column*> inputs_;
  std::vector<tables::Numbers> recoded_;
  const Column* target_;
  const Column* group_;
  bool regresses_;
};

/// A case for each row, or for each window. Their targets are still their labels.
Cases casesOfTables(const Source& source, const Schema& schema, Purpose purpose, Account& account);

}  // namespace kiln::data
