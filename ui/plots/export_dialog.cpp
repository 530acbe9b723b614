#include "ui/plots/export_dialog.h"

#include <QClipboard>
#include <QComboBox>
#include <QDialogButtonBox>
#include <QDir>
#include <QDoubleSpinBox>
#include <QFileInfo>
#include <QFormLayout>
#include <QGuiApplication>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QRegularExpression>
#include <QSettings>

#include "engine/base/error.h"
#include "ui/plots/text.h"
#include "ui/widgets/save_dialog.h"
#include "ui/widgets/widgets.h"

namespace kiln::ui {
namespace {

constexpr QSize previewSize(560, 360);

QDoubleSpinBox* lengthBox(const char* name, double value) {
  auto* box = named(new QDoubleSpinBox, name);
  box->setRange(5, 100);
  box->setDecimals(1);
  box->setSuffix(" cm");
  box->setValue(value);
  box->setKeyboardTracking(false);
  return box;
}

}  // namespace

ExportDialog::ExportDialog(FigurePtr figure, QSizeF shownSize, QWidget* parent)
    : QDialog(parent),
      figure_(std::move(figure)),
      preview_(named(new QLabel, "preview")),
      title_(named(new QLineEdit(figure_->title()), "title")),
      format_(named(new QComboBox, "format")),
      width_(lengthBox("width", shownSize.width() > shownSize.height() ? 16 : 9)),
      height_(lengthBox("height", std::max(figure_->frames().empty() ? 7.0 : 5.0,
                                           std::round(width_->value() * shownSize.height() / shownSize.width())))),
      resolution_(named(new QSpinBox, "resolution")),
      file_(named(new QLineEdit, "file")),
      message_(named(styledLabel("problem"), "message")) {
  setWindowTitle(tr("Export figure"));
  setAttribute(Qt::WA_DeleteOnClose);
  preview_->setFixedSize(previewSize);
  preview_->setAlignment(Qt::AlignCenter);
  format_->addItems({tr("PNG picture"), tr("SVG vector drawing"), tr("PDF vector drawing"), tr("CSV data")});
  if (!figure_->frames().empty()) format_->addItem(tr("GIF animation"));
  const int remembered = QSettings().value("export/format").toInt();
  format_->setCurrentIndex(remembered >= 0 && remembered < format_->count() ? remembered : 0);
  resolution_->setRange(50, 1200);
  resolution_->setValue(300);
  resolution_->setSuffix(" DPI");
  const QString stem = figure_->title().toLower().replace(QRegularExpression("\\W+"), "-");
  file_->setText(QDir(QSettings().value("export/folder", QDir::currentPath()).toString()).filePath(stem));
  file_->setMinimumWidth(220);

  auto* form = new QFormLayout;
  form->addRow(tr("&Title"), title_);
  form->addRow(tr("&Format"), format_);
  form->addRow(tr("&Width"), width_);
  form->addRow(tr("&Height"), height_);
  form->addRow(tr("&Resolution"), resolution_);
  form->addRow(tr("Fi&le"), file_);
  form->addRow("", button(tr("&Browse…"), this, [this] { browse(); }));
  form->addRow(message_);
  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
  buttons->addButton(named(button(tr("&Copy"), this, [this] { copy(); }), "copy"), QDialogButtonBox::ActionRole);
  auto* confirm = named(primary(button(tr("&Export"), this, [this] { save(); })), "export");
  buttons->addButton(confirm, QDialogButtonBox::AcceptRole);
  connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
  setLayout(row({preview_, column({form, stretch, buttons})}));
  layout()->setContentsMargins(14, 14, 14, 14);
  layout()->setSpacing(14);
  confirm->setDefault(true);

  connect(format_, &QComboBox::currentIndexChanged, this, &ExportDialog::changeFormat);
  connect(title_, &QLineEdit::textChanged, this, &ExportDialog::showPreview);
  for (QDoubleSpinBox* box : {width_, height_})
    connect(box, &QDoubleSpinBox::valueChanged, this, &ExportDialog::showPreview);
  changeFormat();
  showPreview();
}

ExportFormat ExportDialog::format() const { return static_cast<ExportFormat>(format_->currentIndex()); }
ExportOptions ExportDialog::options() const {
  return {title_->text(), {width_->value(), height_->value()}, resolution_->value()};
}

void ExportDialog::changeFormat() {
  file_->setText(file_->text().remove(QRegularExpression(R"(\.(png|svg|pdf|csv|gif)$)")) + "." + suffixOf(format()));
  resolution_->setEnabled(format() == ExportFormat::Png);
  for (QWidget* widget : std::initializer_list<QWidget*>{title_, width_, height_})
    widget->setEnabled(format() < ExportFormat::Csv);
}

void ExportDialog::showPreview() {
  ExportOptions fitted = options();
  const double pixelsPerCentimetre =
      std::min(previewSize.width() / fitted.centimetres.width(), previewSize.height() / fitted.centimetres.height());
  fitted.dotsPerInch = static_cast<int>(2.54 * pixelsPerCentimetre * devicePixelRatio());
  QPixmap picture = QPixmap::fromImage(renderImage(*figure_, fitted));
  picture.setDevicePixelRatio(devicePixelRatio());
  preview_->setPixmap(picture);
}

void ExportDialog::browse() {
  const auto choice =
      askWhereToSave(this, windowTitle(), file_->text(), {{format_->currentText(), suffixOf(format())}});
  if (!choice) return;
  mayReplace_ = QString::fromStdString(choice->file.path());
  file_->setText(mayReplace_);
}

void ExportDialog::complain(const QString& message) { message_->setText(message); }

void ExportDialog::save() {
  for (int index = 0; index < format_->count(); ++index) {  // A suffix that was typed decides.
    if (file_->text().endsWith("." + suffixOf(static_cast<ExportFormat>(index)))) format_->setCurrentIndex(index);
  }
  const QString file = file_->text();
  if (QFileInfo::exists(file) && std::exchange(mayReplace_, file) != file) {
    complain(tr("That file exists. Export again to replace it."));
    return;
  }
  try {
    Destination(file.toStdString(), {}).write(exportFigure(*figure_, format(), options()).toStdString());
  } catch (const Error& error) {
    complain(sentence(error.what()));
    return;
  }
  QSettings().setValue("export/folder", QFileInfo(file).absolutePath());
  QSettings().setValue("export/format", format_->currentIndex());
  accept();
}

void ExportDialog::copy() {
  try {
    if (format() == ExportFormat::Csv)
      QGuiApplication::clipboard()->setText(QString::fromStdString(figure_->csv()));
    else
      QGuiApplication::clipboard()->setImage(renderImage(*figure_, options()));
    accept();
  } catch (const Error& error) {
    complain(sentence(error.what()));
  }
}

}  // namespace kiln::ui
