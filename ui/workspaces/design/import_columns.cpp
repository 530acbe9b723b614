#include "ui/workspaces/design/import_columns.h"

#include <QFile>
#include <QHeaderView>
#include <QListWidget>
#include <QTableWidget>
#include <QTextStream>

#include "engine/base/numbers.h"
#include "engine/base/text.h"
#include "ui/widgets/widgets.h"

namespace kiln::ui {
namespace {

constexpr int importedRowsShown = 50;
constexpr int importedColumnsShown = 100;

bool isInputOf(const data::Schema& schema, const std::string& name) {
  return std::ranges::count(schema.columns, name) > 0;
}

QString roleOfColumn(const data::Schema& schema, const std::string& name) {
  if (name == schema.target) return QObject::tr("target");
  if (isInputOf(schema, name)) return QObject::tr("input");
  if (name == schema.layout()->group) return QObject::tr("group");
  return std::ranges::count(schema.layout()->time, name) > 0 ? QObject::tr("time") : QObject::tr("left out");
}

/// Numbers and dates as they were read, so that a misreading shows.
QString cellAsRead(const data::Column& column, size_t row) {
  const bool isNumber = column.numeric && !std::isnan(column.numbers[row]);
  return isNumber ? QString::number(column.numbers[row], 'g', 14) : QString::fromStdString(column.text(row));
}

}  // namespace

ImportColumns::ImportColumns(data::Settings& settings, std::function<void()> changed)
    : rows(named(new QTableWidget, "importTable")),
      inputs(named(new QListWidget, "importColumns")),
      target(choiceBox("importTarget", tr("Target"), {tr("Auto")})),
      settings_(settings),
      changed_(std::move(changed)) {
  rows->setAccessibleName(tr("The first rows"));
  rows->setEditTriggers(QAbstractItemView::NoEditTriggers);
  rows->verticalHeader()->setDefaultSectionSize(20);
  rows->setMinimumHeight(80);
  inputs->setAccessibleName(tr("Input columns"));
  connect(inputs, &QListWidget::itemChanged, this, [this](const QListWidgetItem* item) { toggle(inputs->row(item)); });
  connect(target, &QComboBox::activated, this, [this](int index) {
    settings_.target = index > 0 ? names_.at(index - 1) : "";
    changed_();
  });
}

std::string ImportColumns::entryOf(int index) const {
  return names_.at(index).find(';') == std::string::npos ? names_.at(index) : std::to_string(index + 1);
}

void ImportColumns::toggle(int index) {
  const bool wanted = inputs->item(index)->checkState() == Qt::Checked;
  std::string& from = wanted ? settings_.ignore : settings_.keep;
  std::string& to = wanted ? settings_.keep : settings_.ignore;
  std::vector<std::string> others = tables::entriesOf(from);
  const auto namesIt = [&](const std::string& entry) {
    const bool byNumber = entry == std::to_string(index + 1) && std::ranges::count(names_, entry) == 0;
    return byNumber || lowerCase(entry) == lowerCase(entryOf(index));
  };
  if (std::erase_if(others, namesIt) == 0) to += (to.empty() ? "" : "; ") + entryOf(index);
  from = joined(others, "; ");
  changed_();
}

void ImportColumns::showTable(const data::Table& table, const data::Schema* schema) {
  QStringList roles;
  for (const data::Column& column : table.columns) roles << (schema ? roleOfColumn(*schema, column.name) : "");
  showCells(table, roles);
  showChoices(table, schema);
}

void ImportColumns::showCells(const data::Table& table, const QStringList& roles) {
  rows->clear();
  rows->setRowCount(static_cast<int>(std::min<size_t>(table.rows(), importedRowsShown)));
  rows->setColumnCount(std::min(countOf(table.columns), importedColumnsShown));
  for (int index = 0; index < rows->columnCount(); ++index) {
    const data::Column& column = table.columns[index];
    rows->setHorizontalHeaderItem(index,
                                  new QTableWidgetItem(QString::fromStdString(column.name) + "\n" + roles[index]));
    for (int line = 0; line < rows->rowCount(); ++line)
      rows->setItem(line, index, new QTableWidgetItem(cellAsRead(column, line)));
  }
  for (int line = 0; line < rows->rowCount() && !table.lines.empty(); ++line)
    rows->setVerticalHeaderItem(line, new QTableWidgetItem(QString::number(table.lineOf(line))));
  rows->resizeColumnsToContents();
}

void ImportColumns::showChoices(const data::Table& table, const data::Schema* schema) {
  const QSignalBlocker blocker(inputs);
  std::vector<std::string> names;
  for (const data::Column& column : table.columns) names.push_back(column.name);
  if (names != names_) {
    names_ = names;
    inputs->clear();
    target->clear();
    target->addItem({});
    for (const std::string& name : names_) {
      inputs->addItem(QString());
      target->addItem(QString::fromStdString(name));
    }
  }
  const bool isFound = schema && settings_.target.empty();
  target->setItemText(0, isFound ? tr("Auto: %1").arg(QString::fromStdString(schema->target)) : tr("Auto"));
  const std::vector<std::string> ignored = tables::entriesOf(settings_.ignore);
  for (int index = 0; index < countOf(names_); ++index) {
    const data::Column& column = table.columns[index];
    const size_t gaps = column.gaps();
    const bool used = schema ? isInputOf(*schema, column.name) || column.name == schema->target
                             : std::ranges::count(ignored, entryOf(index)) == 0;
    inputs->item(index)->setText(QString::fromStdString(column.name) + (column.numeric ? "" : tr("  · words")) +
                                 (gaps > 0 ? tr("  · %1 missing").arg(gaps) : ""));
    inputs->item(index)->setCheckState(used ? Qt::Checked : Qt::Unchecked);
  }
  const data::Column* chosen = table.find(settings_.target);
  target->setCurrentIndex(chosen ? static_cast<int>(chosen - table.columns.data()) + 1 : 0);
}

void ImportColumns::showLines(const QString& file) {
  QFile device(file);
  QString start = device.open(QIODevice::ReadOnly) ? QTextStream(&device).read(20'000) : "";
  if (start.contains(QChar::Null)) start.clear();
  const QStringList lines = start.remove('\r').split('\n').mid(0, importedRowsShown);
  rows->clear();
  rows->setColumnCount(1);
  rows->setRowCount(static_cast<int>(lines.size()));
  rows->setHorizontalHeaderLabels({tr("The file's lines")});
  for (int line = 0; line < lines.size(); ++line) rows->setItem(line, 0, new QTableWidgetItem(lines[line].left(200)));
  rows->resizeColumnsToContents();
}

}  // namespace kiln::ui
