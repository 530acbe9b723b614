#include "ui/forms/field_editor.h"

#include <QCheckBox>
#include <QFileDialog>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QStyle>
#include <QWheelEvent>

#include "ui/document/file_kinds.h"
#include "ui/widgets/segments.h"
#include "ui/widgets/widgets.h"

namespace kiln::ui {
namespace {

QString valueText(const Field& field) { return QString::fromStdString(toString(field.get())); }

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

/// It wraps, and grows to show all its text.
class GrowingText final : public QPlainTextEdit {
 public:
  explicit GrowingText(FieldEditor::Commit commit) : commit_(std::move(commit)) {
    setTabChangesFocus(true);
    setAcceptDrops(false);
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    document()->setDocumentMargin(1);
    document()->setModified(false);
    const auto fit = [this](QSizeF lines) {
      setFixedHeight(qRound(std::max(1.0, lines.height())) * fontMetrics().lineSpacing() + 10);
    };
    connect(document()->documentLayout(), &QAbstractTextDocumentLayout::documentSizeChanged, this, fit);
    fit({});
  }

 protected:
  void keyPressEvent(QKeyEvent* event) override {
    if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter)
      finish();
    else
      QPlainTextEdit::keyPressEvent(event);
  }

  void focusOutEvent(QFocusEvent* event) override {
    finish();
    QPlainTextEdit::focusOutEvent(event);
  }

 private:
  void finish() {
    if (!document()->isModified()) return;
    document()->setModified(false);
    commit_(toPlainText().replace('\n', ' '));
  }

  FieldEditor::Commit commit_;
};

/// It shows a file's name, and the whole path while that is being typed.
class FileLine final : public QLineEdit {
 public:
  void showPath(const QString& path) {
    path_ = path;
    if (const QString shown = hasFocus() ? path : QFileInfo(path).fileName(); !isModified() && shown != text())
      setText(shown);
  }

 protected:
  void focusInEvent(QFocusEvent* event) override {
    showPath(path_);
    QLineEdit::focusInEvent(event);
  }

  void focusOutEvent(QFocusEvent* event) override {
    QLineEdit::focusOutEvent(event);
    showPath(path_);
  }

 private:
  QString path_;
};

void commitWhenEdited(QLineEdit* line, const FieldEditor::Commit& commit) {
  line->setAcceptDrops(false);
  QObject::connect(line, &QLineEdit::editingFinished, line, [line, commit] {
    if (!line->isModified()) return;
    line->setModified(false);
    commit(line->text());
  });
}

void editFile(FieldEditor& editor, const Field& field, const FieldEditor::Commit& commit) {
  auto* line = new FileLine;
  const bool picture = field.about.key == "task.target";
  line->setPlaceholderText(picture ? QObject::tr("painted") : QObject::tr("none"));
  commitWhenEdited(line, commit);
  QAction* browse = line->addAction(line->style()->standardIcon(QStyle::SP_DirOpenIcon), QLineEdit::TrailingPosition);
  browse->setToolTip(QObject::tr("Choose a file"));
  QObject::connect(browse, &QAction::triggered, line, [line, commit, picture] {
    const QString file = picture ? askForPicture(line) : QFileDialog::getOpenFileName(line, QObject::tr("Choose data"));
    if (!file.isEmpty()) commit(file);
  });
  editor.widget = line;
  editor.show = [line](const Field& shown) { line->showPath(valueText(shown)); };
  editor.isWide = true;
}

void editText(FieldEditor& editor, const FieldEditor::Commit& commit) {
  auto* text = new GrowingText(commit);
  editor.widget = text;
  editor.show = [text](const Field& shown) {
    const QString value = shown.kind == Field::Kind::Integers ? valueText(shown).mid(1).chopped(1) : valueText(shown);
    if (!text->document()->isModified() && text->toPlainText() != value) text->setPlainText(value);
  };
  editor.isWide = true;
}

void editReal(FieldEditor& editor, const FieldEditor::Commit& commit) {
  auto* line = new QLineEdit;
  commitWhenEdited(line, [commit](QString text) { commit(text.replace(QLocale().decimalPoint(), ".")); });
  editor.widget = line;
  editor.show = [line](const Field& shown) {
    if (!line->isModified() && line->text() != valueText(shown)) line->setText(valueText(shown));
  };
}

void editInteger(FieldEditor& editor, const FieldEditor::Commit& commit) {
  auto* box = new Steady<QSpinBox>;
  setRole(box, "plain");
  box->setKeyboardTracking(false);
  box->setButtonSymbols(QAbstractSpinBox::NoButtons);
  QObject::connect(box, &QSpinBox::valueChanged, box, [commit](int value) { commit(QString::number(value)); });
  editor.widget = box;
  editor.show = [box](const Field& shown) {
    const QSignalBlocker blocker(box);
    const QString suffix = shown.unit.empty() ? "" : " " + QString::fromStdString(shown.unit);
    if (box->suffix() != suffix) box->setSuffix(suffix);
    if (box->minimum() != shown.low || box->maximum() != shown.high)
      box->setRange(static_cast<int>(shown.low), static_cast<int>(shown.high));
    if (box->value() != valueText(shown).toInt()) box->setValue(valueText(shown).toInt());
  };
}

void editChoice(FieldEditor& editor, const Field& field, const FieldEditor::Commit& commit) {
  QStringList words;
  for (const std::string& choice : field.choices) words << QString::fromStdString(field.inWords(choice));
  const auto choose = [commit, choices = field.choices](int index) {
    commit(QString::fromStdString(choices.at(index)));
  };
  const auto indexOf = [](const Field& shown) {
    return static_cast<int>(std::ranges::find(shown.choices, toString(shown.get())) - shown.choices.begin());
  };
  if (field.isEssential && words.size() <= 3) {
    auto* segments =
        new Segments(QString::fromStdString(field.about.key), QString::fromStdString(field.about.label), words);
    QObject::connect(segments, &Segments::chosen, segments, choose);
    editor.widget = segments;
    editor.show = [=](const Field& shown) { segments->setCurrent(indexOf(shown)); };
    return;
  }
  auto* box = new Steady<QComboBox>;
  box->addItems(words);
  QObject::connect(box, &QComboBox::activated, box, choose);
  editor.widget = box;
  editor.show = [=](const Field& shown) { box->setCurrentIndex(indexOf(shown)); };
  editor.isWide = std::ranges::max(words, {}, &QString::size).size() > 17;
}

void editFlag(FieldEditor& editor, const FieldEditor::Commit& commit) {
  auto* box = new QCheckBox;
  QObject::connect(box, &QCheckBox::clicked, box, [commit](bool on) { commit(on ? "true" : "false"); });
  editor.widget = box;
  editor.show = [box](const Field& shown) { box->setChecked(shown.get() == FieldValue(true)); };
}

}  // namespace

QString askForPicture(QWidget* parent) {
  return QFileDialog::getOpenFileName(parent, QObject::tr("Choose a picture"), {},
                                      fileFilter(QObject::tr("Pictures"), {FileKind::Picture}));
}

FieldEditor::FieldEditor(const Field& field, const Commit& commit) {
  switch (field.kind) {
    case Field::Kind::Flag: editFlag(*this, commit); break;
    case Field::Kind::Integer: editInteger(*this, commit); break;
    case Field::Kind::Real: editReal(*this, commit); break;
    case Field::Kind::Choice: editChoice(*this, field, commit); break;
    case Field::Kind::File: editFile(*this, field, commit); break;
    default: editText(*this, commit); break;
  }
  widget->setObjectName(QString::fromStdString(field.about.key));
  widget->setAccessibleName(QString::fromStdString(field.about.label));
  widget->setAccessibleDescription(QString::fromStdString(field.about.help));
  widget->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
}

}  // namespace kiln::ui
