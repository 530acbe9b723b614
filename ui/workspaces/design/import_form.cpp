#include "ui/workspaces/design/import_form.h"

#include <QDoubleSpinBox>
#include <QFileInfo>
#include <QFormLayout>
#include <QLineEdit>

#include "ui/widgets/widgets.h"
#include "ui/workspaces/design/import_dialog.h"

namespace kiln::ui {
namespace {

QString settingText(const Field& field) { return QString::fromStdString(field.inWords(toString(field.get()))); }

double settingNumber(const Field& field) {
  const FieldValue value = field.get();
  return field.kind == Field::Kind::Real ? std::get<double>(value) : static_cast<double>(std::get<int64_t>(value));
}

QString autoText(const QString& found) {
  return found.isEmpty() ? QObject::tr("Auto") : QObject::tr("Auto: %1").arg(found);
}

}  // namespace

ImportForm::ImportForm(data::Settings& settings, const std::vector<std::string>& keys, std::function<void()> changed)
    : settings_(settings), changed_(std::move(changed)), form_(new QFormLayout) {
  const Fields fields = describe(settings_);
  for (const std::string& key : keys) {
    const Field& field = *findField(fields, key);
    const Control control = field.kind == Field::Kind::Choice ? choiceControl(field)
                            : field.kind == Field::Kind::File ? fileControl(field)
                            : field.kind == Field::Kind::Text ? textControl(field)
                                                              : numberControl(field);
    control.widget->setObjectName(QString::fromStdString(key));
    control.widget->setAccessibleName(QString::fromStdString(field.about.label));
    control.widget->setToolTip(QString::fromStdString(field.about.help + " (" + key + ")"));
    control.widget->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    form_->addRow(control.widget->accessibleName(), control.widget);
    controls_.push_back(control);
  }
  form_->setFieldGrowthPolicy(QFormLayout::AllNonFixedFieldsGrow);
  form_->setContentsMargins(0, 4, 4, 0);
  form_->setVerticalSpacing(4);
  auto* content = new QWidget;
  content->setLayout(form_);
  setWidget(content);
  content->setAutoFillBackground(false);
  viewport()->setAutoFillBackground(false);
  setWidgetResizable(true);
  setFrameShape(QFrame::NoFrame);
  setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
}

void ImportForm::prepend(QWidget* control) {
  control->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  form_->insertRow(0, control->accessibleName(), control);
}

void ImportForm::showRow(QWidget* control, bool visible) { form_->setRowVisible(control, visible); }

bool ImportForm::has(const std::string& key) const { return std::ranges::count(controls_, key, &Control::key) > 0; }

void ImportForm::refresh(data::Settings found, const std::vector<std::string>& hidden) {
  const Fields fields = describe(settings_);
  const Fields foundFields = describe(found);
  for (const Control& control : controls_) {
    const Field& field = *findField(fields, control.key);
    const QSignalBlocker blocker(control.widget);
    control.show(field, *findField(foundFields, control.key));
    showRow(control.widget, field.applies && std::ranges::count(hidden, control.key) == 0);
  }
}

void ImportForm::assign(const std::string& key, const FieldValue& value) {
  const Fields fields = describe(settings_);
  if (!findField(fields, key)->assign(value)) changed_();
}

ImportForm::Control ImportForm::choiceControl(const Field& field) {
  auto* box = new QComboBox;
  for (const std::string& choice : field.choices)
    box->addItem(QString::fromStdString(field.inWords(choice)), QString::fromStdString(choice));
  connect(box, &QComboBox::activated, this,
          [this, box, key = field.about.key] { assign(key, box->currentData().toString().toStdString()); });
  return {field.about.key, box, [box](const Field& own, const Field& found) {
            box->setCurrentIndex(box->findData(QString::fromStdString(toString(own.get()))));
            const bool isFound = box->currentIndex() == 0 && found.get() != own.get();
            box->setItemText(0, autoText(isFound ? settingText(found).toLower() : ""));
          }};
}

ImportForm::Control ImportForm::numberControl(const Field& field) {
  const bool isShare = field.high <= 1;
  const double scale = isShare ? 100 : 1;
  auto* box = new QDoubleSpinBox;
  box->setDecimals(field.kind == Field::Kind::Real && !isShare ? 3 : 0);
  box->setRange(scale * field.low, scale * field.high);
  box->setSuffix(isShare ? "%" : field.unit.empty() ? "" : " " + QString::fromStdString(field.unit));
  box->setKeyboardTracking(false);
  connect(box, &QDoubleSpinBox::valueChanged, this,
          [this, scale, key = field.about.key](double value) { assign(key, value / scale); });
  return {field.about.key, box, [box, scale, isShare](const Field& own, const Field& found) {
            const double number = settingNumber(found);
            const QString special = autoText(number > 0 ? QLocale().toString(number, 'g', 7) + box->suffix() : "");
            // Either would replace what is being typed.
            if (own.low == 0 && !isShare && box->specialValueText() != special) box->setSpecialValueText(special);
            if (box->value() != scale * settingNumber(own)) box->setValue(scale * settingNumber(own));
          }};
}

ImportForm::Control ImportForm::textControl(const Field& field) {
  auto* line = new QLineEdit;
  connect(line, &QLineEdit::editingFinished, this, [this, line, key = field.about.key] {
    if (!line->isModified()) return;
    line->setModified(false);
    assign(key, line->text().trimmed().toStdString());
  });
  return {field.about.key, line, [line](const Field& own, const Field& found) {
            if (!line->isModified()) line->setText(settingText(own));
            line->setPlaceholderText(autoText(settingText(found)));
          }};
}

ImportForm::Control ImportForm::fileControl(const Field& field) {
  QPushButton* chooser = button({}, this, [this, key = field.about.key] {
    const bool isSet = !toString(findField(describe(settings_), key)->get()).empty();
    const bool folder = key == "data.test" && QFileInfo(QString::fromStdString(settings_.train)).isDir();
    if (key == "data.test") settings_.testLabels.clear();
    assign(key, isSet ? "" : ImportDialog::askForData(this, folder).toStdString());
  });
  return {field.about.key, chooser, [chooser](const Field& own, const Field& /*found*/) {
            const QString file = QFileInfo(settingText(own)).fileName().replace('&', "&&");
            chooser->setText(file.isEmpty() ? tr("Choose…") : "✕ " + file);
          }};
}

}  // namespace kiln::ui
