#pragma once

#include <QObject>

#include <functional>

#include "engine/data/schema.h"

class QComboBox;
class QListWidget;
class QTableWidget;

namespace kiln::ui {

/// A table's first rows with the role of each column, and the controls that change those roles. The caller places the
/// widgets, and so comes to own them.
class ImportColumns final : public QObject {
  Q_OBJECT

 public:
  /// `changed` is called after the user has changed the settings, which must outlive this.
  ImportColumns(data::Settings& settings, std::function<void()> changed);

  /// Without a schema, no roles are known.
  void showTable(const data::Table& table, const data::Schema* schema);
  /// The first lines of a file that cannot be read as a table.
  void showLines(const QString& file);

  QTableWidget* const rows;
  QListWidget* const inputs;
  QComboBox* const target;

 private:
  void showCells(const data::Table& table, const QStringList& roles);
  void showChoices(const data::Table& table, const data::Schema* schema);
  void toggle(int index);
  /// How the settings name a column.
  [[nodiscard]] std::string entryOf(int index) const;

  data::Settings& settings_;
  std::function<void()> changed_;
  std::vector<std::string> names_;
};

}  // namespace kiln::ui
