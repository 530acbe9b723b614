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
  Model(QObject* parent, Wording wording, bool hasTicks)
      : QAbstractTableModel(parent), wording_(std::move(wording)), hasTicks_(hasTicks) {}

  [[nodiscard]] const Rows& rows() const { return rows_; }
  [[nodiscard]] const std::vector<std::string>& keys() const { return keys_; }
  [[nodiscard]] bool isTicked(size_t row) const { return !unticked_.contains(keys_[row]); }

  void set(Rows rows, std::vector<std::string> keys) {
    beginResetModel();
    rows_ = std::move(rows);
    keys_ = std::move(keys);
    endResetModel();
  }

  void tickAll(bool ticked) {
    unticked_.clear();
    if (!ticked) unticked_.insert(keys_.begin(), keys_.end());
    if (!keys_.empty()) Q_EMIT dataChanged(index(0, 0), index(countOf(keys_) - 1, 0), {Qt::CheckStateRole});
  }

  [[nodiscard]] Qt::ItemFlags flags(const QModelIndex& index) const override {
    return QAbstractTableModel::flags(index).setFlag(Qt::ItemIsUserCheckable, hasTicks_ && index.column() == 0);
  }

  bool setData(const QModelIndex& index, const QVariant& value, int role) override {
    if (role != Qt::CheckStateRole) return false;
    if (value.toInt() == Qt::Checked)
      unticked_.erase(keys_[index.row()]);
    else
      unticked_.insert(keys_[index.row()]);
    Q_EMIT dataChanged(index, index, {role});
    return true;
  }
  [[nodiscard]] int rowCount(const QModelIndex& parent) const override {
    return parent.isValid() ? 0 : countOf(rows_) - 1;
  }
  [[nodiscard]] int columnCount(const QModelIndex& parent) const override {
    return parent.isValid() ? 0 : countOf(rows_[0]);
  }

  [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override {
    if (role != Qt::DisplayRole || orientation != Qt::Horizontal) return {};
    return wording_(rows_[0][section]);
  }

  [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override {
    if (!index.isValid()) return {};
    const std::string& cell = rows_[index.row() + 1][index.column()];
    if (role == Qt::DisplayRole) return QString::fromStdString(cell);
    if (role == Qt::CheckStateRole && flags(index).testFlag(Qt::ItemIsUserCheckable))
      return isTicked(index.row()) ? Qt::Checked : Qt::Unchecked;
    if (role == Qt::ToolTipRole && cell.size() > 24) return plainToolTip(QString::fromStdString(cell));
    if (role != Qt::UserRole) return {};
    const std::optional<double> number = parseReal(cell);
    return number ? QVariant(*number) : cell.empty() ? QVariant() : QString::fromStdString(cell);
  }

 private:
  Wording wording_;
  bool hasTicks_;
  Rows rows_{1};
  std::vector<std::string> keys_;
  std::set<std::string> unticked_;
};

TextTable::TextTable(const char* id, const QString& name, Wording wording, bool hasTicks)
    : source_(new Model(this, std::move(wording), hasTicks)), sorted_(new QSortFilterProxyModel(this)) {
  setObjectName(id);
  setAccessibleName(name);
  sorted_->setSourceModel(source_);
  sorted_->setSortRole(Qt::UserRole);
  QTableView::setModel(sorted_);
  connect(source_, &Model::dataChanged, this, &TextTable::ticked);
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
  for (const size_t row : selectedRows()) selected.insert(source_->keys()[row]);
  const bool reshaped = rows[0] != source_->rows()[0] || source_->rows().size() < 12;
  source_->set(std::move(rows), std::move(keys));
  QItemSelection selection;
  for (int row = 0; row < countOf(source_->keys()); ++row) {
    const QModelIndex index =
        selected.contains(source_->keys()[row]) ? sorted_->mapFromSource(source_->index(row, 0)) : QModelIndex();
    if (index.isValid()) selection.select(index, index);
  }
  selectionModel()->select(selection, QItemSelectionModel::Select | QItemSelectionModel::Rows);
  if (reshaped) resizeColumnsToContents();
}

void TextTable::tickAll(bool ticked) { source_->tickAll(ticked); }

std::vector<size_t> TextTable::tickedRows() const {
  std::vector<size_t> rows;
  for (size_t row = 0; row < source_->keys().size(); ++row) {
    if (source_->isTicked(row)) rows.push_back(row);
  }
  return rows;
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
