#include "ui/widgets/segments.h"

#include <QButtonGroup>
#include <QToolButton>

#include "ui/widgets/widgets.h"

namespace kiln::ui {

Segments::Segments(const QString& id, const QString& name, const QStringList& choices)
    : buttons_(new QButtonGroup(this)) {
  setObjectName(id);
  setAccessibleName(name);
  setLayout(row({}, 0));
  for (int index = 0; index < choices.size(); ++index) {
    auto* segment = named(new QToolButton, QString("%1.%2").arg(id).arg(index));
    setRole(segment, "segment");
    segment->setProperty("end", index == 0 ? "first" : index + 1 == choices.size() ? "last" : "");
    segment->setText(choices[index]);
    segment->setAccessibleName(name + ": " + choices[index]);
    segment->setCheckable(true);
    segment->setChecked(index == 0);
    segment->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
    buttons_->addButton(segment, index);
    layout()->addWidget(segment);
  }
  setFocusProxy(buttons_->button(0));
  connect(buttons_, &QButtonGroup::idToggled, this, [this](int index, bool on) {
    if (on) Q_EMIT chosen(index);
  });
}

int Segments::count() const { return static_cast<int>(buttons_->buttons().size()); }

int Segments::current() const { return buttons_->checkedId(); }

void Segments::setCurrent(int index) {
  const QSignalBlocker blocker(this);
  buttons_->setExclusive(false);
  for (int each = 0; each < count(); ++each) buttons_->button(each)->setChecked(each == index);
  buttons_->setExclusive(true);
}

void Segments::setTips(const QStringList& tips) {
  for (int index = 0; index < count(); ++index) buttons_->button(index)->setToolTip(tips.value(index));
}

}  // namespace kiln::ui
