#pragma once

#include <QAbstractTableModel>
#include <QTableView>

class QSortFilterProxyModel;

namespace kiln::ui {

/// Rows of text under headings, sortable by any column; numbers sort by value.
class TextTable final : public QTableView {
  Q_OBJECT

 public:
  using Rows = std::vector<std::vector<std::string>>;

  TextTable(const char* id, const QString& name);
  /// The first row holds the headings. The selection stays with the rows that keep their key.
  void setRows(Rows rows, std::vector<std::string> keys);
  /// Places among the rows that were given, after the headings.
  [[nodiscard]] std::vector<size_t> selectedRows() const;
  [[nodiscard]] size_t rowAt(const QModelIndex& index) const;
  /// In the order shown.
  [[nodiscard]] std::string csv() const;

 private:
  class Model;
  Model* source_;
  QSortFilterProxyModel* sorted_;
  std::vector<std::string> keys_;
};

}  // namespace kiln::ui
