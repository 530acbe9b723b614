#include "ui/widgets/text_table.h"

#include <QHeaderView>
#include <QSortFilterProxyModel>

#include <set>

#include "engine/base/numbers.h"
#include "engine/base/text.h"
#include "ui/plots/text.h"

namespace kiln::ui {

class TextTable::Model final : public QAbstractTableModel {
 public:
  using QAbstractTableModel::QAbstractTableModel;

  [[nodiscard]] const Rows& rows() const { return rows_; }
  void set(Rows rows) {
    beginResetModel();
    rows_ = std::move(rows);
    endResetModel();
  }
  [[nodiscard]] int rowCount(const QModelIndex& parent) const override {
    return parent.isValid() ? 0 : countOf(rows_) - 1;
  }
  [[nodiscard]] int columnCount(const QModelIndex& parent) const override {
    return parent.isValid() ? 0 : countOf(rows_[0]);
  }

  [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override {
    if (role != Qt::DisplayRole || orientation != Qt::Horizontal) return {};
    return QString::fromStdString(rows_[0][section]).replace('_', ' ');
  }

  [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override {
    if (!index.isValid()) return {};
    const std::string& cell = rows_[index.row() + 1][index.column()];
    if (role == Qt::DisplayRole) return QString::fromStdString(cell);
    if (role == Qt::ToolTipRole && cell.size() > 24) return plainToolTip(QString::fromStdString(cell));
    if (role != Qt::UserRole) return {};
    const std::optional<double> number = parseReal(cell);
    return number ? QVariant(*number) : cell.empty() ? QVariant() : QString::fromStdString(cell);
  }

 private:
  Rows rows_{1};
};

TextTable::TextTable(const char* id, const QString& name)
    : source_(new Model(this)), sorted_(new QSortFilterProxyModel(this)) {
  setObjectName(id);
  setAccessibleName(name);
  sorted_->setSourceModel(source_);
  sorted_->setSortRole(Qt::UserRole);
  QTableView::setModel(sorted_);
  setFrameShape(NoFrame);
  setShowGrid(false);
  setWordWrap(false);
  setTabKeyNavigation(false);
  setSelectionBehavior(SelectRows);
  sortByColumn(-1, Qt::AscendingOrder);
  setSortingEnabled(true);
  verticalHeader()->hide();
  verticalHeader()->setDefaultSectionSize(22);
  horizontalHeader()->setDefaultAlignment(Qt::AlignLeft);
  horizontalHeader()->setResizeContentsPrecision(12);
  horizontalHeader()->setMaximumSectionSize(260);
  horizontalHeader()->setStretchLastSection(true);
  setStyleSheet("QTableView::item { padding-right: 12px; }");
}

void TextTable::setRows(Rows rows, std::vector<std::string> keys) {
  if (rows == source_->rows()) return;
  std::set<std::string> selected;
  for (const size_t row : selectedRows()) selected.insert(keys_[row]);
  const bool reshaped = rows[0] != source_->rows()[0] || source_->rows().size() < 12;
  source_->set(std::move(rows));
  keys_ = std::move(keys);
  QItemSelection selection;
  for (int row = 0; row < countOf(keys_); ++row) {
    const QModelIndex index =
        selected.contains(keys_[row]) ? sorted_->mapFromSource(source_->index(row, 0)) : QModelIndex();
    if (index.isValid()) selection.select(index, index);
  }
  selectionModel()->select(selection, QItemSelectionModel::Select | QItemSelectionModel::Rows);
  if (reshaped) resizeColumnsToContents();
}

size_t TextTable::rowAt(const QModelIndex& index) const { return sorted_->mapToSource(index).row(); }

std::vector<size_t> TextTable::selectedRows() const {
  std::set<size_t> rows;
  for (const QItemSelectionRange& range : selectionModel()->selection()) {
    for (int row = range.top(); row <= range.bottom(); ++row) rows.insert(rowAt(sorted_->index(row, 0)));
  }
  return {rows.begin(), rows.end()};
}

std::string TextTable::csv() const {
  std::string text;
  for (int row = -1; row < sorted_->rowCount(); ++row) {
    std::vector<std::string> cells = source_->rows()[row < 0 ? 0 : 1 + rowAt(sorted_->index(row, 0))];
    for (std::string& cell : cells) cell = csvCell(cell);
    text += joined(cells, ",") + "\n";
  }
  return text;
}

}  // namespace kiln::ui
