#pragma once

#include <QAbstractTableModel>
#include <QTableView>

#include <functional>

class QSortFilterProxyModel;

namespace kiln::ui {

/// Rows of text under headings, sortable by any column; numbers sort by value.
class TextTable final : public QTableView {
  Q_OBJECT

 public:
  using Rows = std::vector<std::vector<std::string>>;

  using Wording = std::function<QString(const std::string& heading)>;

  /// With ticks, each row has a box, which is ticked at first.
  TextTable(const char* id, const QString& name, Wording wording, bool hasTicks);
  /// The first row holds the headings. The selection and the ticks stay with the rows that keep their key.
  void setRows(Rows rows, std::vector<std::string> keys);
  /// Places among the rows that were given, after the headings.
  [[nodiscard]] std::vector<size_t> selectedRows() const;
  [[nodiscard]] std::vector<size_t> tickedRows() const;
  void tickAll(bool ticked);
  [[nodiscard]] size_t rowAt(const QModelIndex& index) const;
  /// In the order shown.
  [[nodiscard]] std::string csv() const;

 Q_SIGNALS:
  void ticked();

 private:
  class Model;
  Model* source_;
  QSortFilterProxyModel* sorted_;
};

}  // namespace kiln::ui
