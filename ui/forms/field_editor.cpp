#include "ui/forms/field_editor.h"

#include <QCheckBox>
#include <QComboBox>
#include <QFileDialog>
#include <QLineEdit>
#include <QSpinBox>
#include <QStyle>
#include <QWheelEvent>

#include "ui/document/file_kinds.h"

namespace kiln::ui {
namespace {

/// Scrolling past a control must not change it.
template <class Control>
class Steady final : public Control {
 public:
  Steady() { this->setFocusPolicy(Qt::StrongFocus); }

 protected:
  void wheelEvent(QWheelEvent* event) override {
    if (this->hasFocus())
      Control::wheelEvent(event);
    else
      event->ignore();
  }
};

QLineEdit* makeLine(const Field& field, const FieldEditor::Commit& commit) {
  auto* line = new QLineEdit;
  QObject::connect(line, &QLineEdit::editingFinished, line, [line, commit, isReal = field.kind == Field::Kind::Real] {
    if (!line->isModified()) return;
    line->setModified(false);
    commit(isReal ? line->text().replace(QLocale().decimalPoint(), ".") : line->text());
  });
  if (field.kind != Field::Kind::File) return line;
  const bool picture = field.about.key.starts_with("task.");
  line->setPlaceholderText(picture ? QObject::tr("painted") : QObject::tr("none"));
  QAction* browse = line->addAction(line->style()->standardIcon(QStyle::SP_DirOpenIcon), QLineEdit::TrailingPosition);
  browse->setToolTip(QObject::tr("Choose a file"));
  QObject::connect(browse, &QAction::triggered, line, [line, commit, picture] {
    const QString file = picture ? askForPicture(line) : QFileDialog::getOpenFileName(line, QObject::tr("Choose data"));
    if (!file.isEmpty()) commit(file);
  });
  return line;
}

}  // namespace

QString askForPicture(QWidget* parent) {
  return QFileDialog::getOpenFileName(parent, QObject::tr("Choose a picture"), {},
                                      fileFilter(QObject::tr("Pictures"), {FileKind::Picture}));
}

FieldEditor::FieldEditor(const Field& field, const Commit& commit) {
  if (field.kind == Field::Kind::Flag) {
    auto* box = new QCheckBox;
    QObject::connect(box, &QCheckBox::clicked, box, [commit](bool on) { commit(on ? "true" : "false"); });
    show = [box](const QString& text) { box->setChecked(text == "true"); };
    widget = box;
  } else if (field.kind == Field::Kind::Integer) {
    auto* box = new Steady<QSpinBox>;
    box->setRange(static_cast<int>(field.low), static_cast<int>(field.high));
    box->setKeyboardTracking(false);
    box->setButtonSymbols(QAbstractSpinBox::NoButtons);
    QObject::connect(box, &QSpinBox::valueChanged, box, [commit](int value) { commit(QString::number(value)); });
    show = [box](const QString& text) {
      const QSignalBlocker blocker(box);
      if (box->value() != text.toInt()) box->setValue(text.toInt());
    };
    widget = box;
  } else if (field.kind == Field::Kind::Choice) {
    auto* box = new Steady<QComboBox>;
    for (const std::string& choice : field.choices) box->addItem(QString::fromStdString(choice));
    QObject::connect(box, &QComboBox::textActivated, box, commit);
    show = [box](const QString& text) { box->setCurrentText(text); };
    widget = box;
  } else {
    QLineEdit* line = makeLine(field, commit);
    show = [line, showEnd = field.kind == Field::Kind::File](const QString& text) {
      if (line->isModified() || line->text() == text) return;
      line->setText(text);
      if (!showEnd) line->setCursorPosition(0);
    };
    widget = line;
  }
  widget->setObjectName(QString::fromStdString(field.about.key));
  widget->setAccessibleName(QString::fromStdString(field.about.label));
  widget->setAccessibleDescription(QString::fromStdString(field.about.help));
  widget->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
}

}  // namespace kiln::ui
